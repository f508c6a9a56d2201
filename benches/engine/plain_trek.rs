//! `trek` on an array, with a move list whose length is the last ply's count.

const ROW: usize = 64;
const LAKE: usize = 3;

struct Table {
    sides: [u8; ROW * ROW],
    tiles: Vec<(usize, usize)>,
    bag: [u8; 5],
    fires: [u8; 3],
}

impl Table {
    fn beside(&self, wanted: impl Fn(usize) -> bool, moves: &mut Vec<usize>) {
        for &(square, _) in self.tiles.iter().filter(|&&(_, terrain)| wanted(terrain)) {
            for next in [square - 1, square + 1, square - ROW, square + ROW] {
                if self.sides[next] == 0 && !moves.contains(&next) {
                    moves.push(next);
                }
            }
        }
    }

    fn makes_line(&self, square: usize, side: u8) -> bool {
        [1, ROW - 1, ROW, ROW + 1]
            .into_iter()
            .any(|step| (0..3).any(|back| (0..3).all(|along| self.sides[square + along * step - back * step] == side)))
    }

    fn count(&mut self, hand: usize, side: u8, lists: &mut [Vec<usize>]) -> u64 {
        let (moves, deeper) = lists.split_first_mut().unwrap();
        moves.clear();
        self.beside(|terrain| terrain == hand || terrain == LAKE || hand == LAKE, moves);
        if moves.is_empty() {
            self.beside(|_| true, moves);
        }
        if deeper.is_empty() {
            return moves.len() as u64;
        }
        let mut total = 0;
        self.bag[hand] -= 1;
        for &square in moves.iter() {
            self.sides[square] = side;
            self.tiles.push((square, hand));
            let lights = u8::from(self.fires[usize::from(side)] < 6 && self.makes_line(square, side));
            self.fires[usize::from(side)] += lights;
            for drawn in 0..5 {
                if self.bag[drawn] > 0 && self.fires[1] + self.fires[2] < 12 {
                    total += self.count(drawn, 3 - side, deeper);
                }
            }
            self.fires[usize::from(side)] -= lights;
            self.tiles.pop();
            self.sides[square] = 0;
        }
        self.bag[hand] += 1;
        total
    }
}

/// From `xl@0,0/om@1,0 x f`.
pub fn perft(depth: u8) -> u64 {
    let origin = 32 * ROW + 32;
    let tiles = vec![(origin, LAKE), (origin + 1, 4)];
    let mut table = Table { sides: [0; ROW * ROW], tiles, bag: [6, 6, 6, 1, 5], fires: [0; 3] };
    (table.sides[origin], table.sides[origin + 1]) = (1, 2);
    table.count(1, 1, &mut vec![Vec::new(); depth.into()])
}
