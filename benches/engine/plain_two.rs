//! `two-hard` on an array, with a move list whose length is the last ply's count.

const LINES: [[i8; 3]; 8] =
    [[-6, -5, -4], [-1, 0, 1], [4, 5, 6], [-6, -1, 4], [-5, 0, 5], [-4, 1, 6], [-6, 0, 6], [-4, 0, 4]];
const GRID: [i8; 9] = [-6, -5, -4, -1, 0, 1, 4, 5, 6];

#[derive(Clone, Copy)]
enum Move {
    Add(i8),
    Shift(i8, i8),
    Grid(i8),
}

#[derive(Clone, Copy)]
struct Board {
    squares: [u8; 25],
    placed: [u8; 3],
    grid: i8,
    turn: u8,
}

impl Board {
    fn at(&self, square: i8) -> u8 {
        self.squares[square as usize]
    }

    fn has_line(&self) -> bool {
        let owners = |line: &[i8; 3]| line.iter().fold(3, |owners, step| owners & self.at(self.grid + step));
        LINES.iter().any(|line| owners(line) != 0)
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        let opening = self.placed[1] < 2 || self.placed[2] < 2;
        for square in GRID.map(|step| self.grid + step) {
            if self.at(square) == 0 && self.placed[usize::from(self.turn)] < 4 {
                moves.push(Move::Add(square));
            } else if self.at(square) == self.turn && !opening {
                moves.extend((0..25).filter(|&to| self.at(to) == 0).map(|to| Move::Shift(square, to)));
            }
        }
        for to in [-5, -1, 1, 5].map(|step| self.grid + step) {
            if !opening && (1..4).contains(&(to % 5)) && (1..4).contains(&(to / 5)) {
                moves.push(Move::Grid(to));
            }
        }
    }

    fn after(mut self, mv: Move) -> Self {
        match mv {
            Move::Add(to) => {
                self.squares[to as usize] = self.turn;
                self.placed[usize::from(self.turn)] += 1;
            }
            Move::Shift(from, to) => self.squares.swap(from as usize, to as usize),
            Move::Grid(to) => self.grid = to,
        }
        self.turn = 3 - self.turn;
        self
    }

    fn count(&self, lists: &mut [Vec<Move>]) -> u64 {
        let (moves, deeper) = lists.split_first_mut().unwrap();
        moves.clear();
        if !self.has_line() {
            self.moves(moves);
        }
        if deeper.is_empty() { moves.len() as u64 } else { moves.iter().map(|&mv| self.after(mv).count(deeper)).sum() }
    }
}

/// From `startpos`, where repetition bars nothing in the first ten plies.
pub fn perft(depth: u8) -> u64 {
    Board { squares: [0; 25], placed: [0; 3], grid: 12, turn: 1 }.count(&mut vec![Vec::new(); depth.into()])
}
