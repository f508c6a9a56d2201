//! Slow and obvious implementations of both games, which share no code with the real ones.

pub mod mistakes;
pub mod trek;
pub mod two;

pub fn other(side: char) -> char {
    if side == 'x' { 'o' } else { 'x' }
}

pub fn win(side: char) -> &'static str {
    if side == 'x' { "p1win" } else { "p2win" }
}

pub trait Reference: Clone {
    fn fen(&self) -> String;
    fn turn(&self) -> char;
    fn result(&self) -> &'static str;
    /// In byte order.
    fn moves(&self) -> Vec<String>;
    fn play(&mut self, mv: &str);

    /// The game as it is after each draw that could follow a move.
    fn draws(&self) -> Vec<Self> {
        vec![self.clone()]
    }

    fn perft(&self, depth: u8) -> u64 {
        let after = |mv: &String| {
            let mut next = self.clone();
            next.play(mv);
            next.draws().iter().map(|drawn| drawn.perft(depth - 1)).sum::<u64>()
        };
        self.moves().iter().map(|mv| if depth == 1 { 1 } else { after(mv) }).sum()
    }
}
