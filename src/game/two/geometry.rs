//! Squares and sets of them. A bitboard has eight bits a rank, whatever the board's size.

use super::GridStep;
use crate::game::bit_set::{BitSet, Member};

/// A square of the board. `a1` is at the bottom left.
///
/// ```
/// # use tictac::game::*;
/// let game = Game::start(Setup::new(RuleSet::default()));
/// let centre: two::Square = game.two().unwrap().grid();
/// assert_eq!((centre.file(), centre.rank()), (2, 2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    pub(crate) fn at(file: u8, rank: u8) -> Self {
        Self(rank * RANK + file)
    }

    #[inline(always)]
    pub(crate) fn from_index(index: usize) -> Self {
        Self(index as u8 & 63)
    }

    /// The column, from 0 at the left.
    pub fn file(self) -> u8 {
        self.0 % RANK
    }

    /// The row, from 0 at the bottom.
    pub fn rank(self) -> u8 {
        self.0 / RANK
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0 & 63)
    }

    #[inline(always)]
    pub(crate) fn bit(self) -> Bitboard {
        Bitboard::single(self)
    }
}

impl Member for Square {
    #[inline(always)]
    fn from_index(index: usize) -> Self {
        Square::from_index(index)
    }

    #[inline(always)]
    fn index(self) -> usize {
        Square::index(self)
    }
}

pub(crate) type Bitboard = BitSet<Square>;

/// The distance in bits from a square to the one above it.
const RANK: u8 = 8;
/// The bit of `b2`. Shapes around the grid are written for a centre there, and shifted into place.
const B2: u8 = RANK + 1;
const FILE_A: u64 = 0x0101_0101_0101_0101;
const GRID_AROUND_B2: Bitboard = Bitboard::new(0x07_0707);
const NEXT_TO_B2: Bitboard = Bitboard::new(0x02_0502);

/// The squares of the board, for each size.
const BOARDS: [u64; 9] = {
    let mut boards = [0; 9];
    let mut size = 1;
    while size <= 8 {
        boards[size] = (((1 << size) - 1) * FILE_A) & (u64::MAX >> (64 - 8 * size));
        size += 1;
    }
    boards
};

#[inline(always)]
pub(crate) fn board(size: u8) -> Bitboard {
    Bitboard::new(BOARDS[usize::from(size)])
}

/// Where the grid's centre may be.
#[inline(always)]
pub(crate) fn centres(size: u8) -> Bitboard {
    board(size - 2) << B2
}

/// The nine squares of the grid.
#[inline(always)]
pub(crate) fn grid(centre: Square) -> Bitboard {
    GRID_AROUND_B2 << (centre.0 - B2)
}

/// Where the grid's centre can go in one move.
#[inline(always)]
pub(crate) fn grid_targets(size: u8, centre: Square, step: GridStep) -> Bitboard {
    let reach = match step {
        GridStep::Straight => NEXT_TO_B2 << (centre.0 - B2),
        GridStep::Adjacent => grid(centre),
        GridStep::Anywhere => Bitboard::FULL,
    };
    reach & centres(size) & !centre.bit()
}

/// The grid centres that show a line of `pieces`. Bits on the board's rim mean nothing.
#[inline(always)]
pub(crate) fn centres_showing_line(pieces: Bitboard) -> Bitboard {
    let middles = |step: u8| pieces & (pieces << step) & (pieces >> step);
    let (rows, columns) = (middles(1), middles(RANK));
    rows | (rows << RANK)
        | (rows >> RANK)
        | columns
        | (columns << 1)
        | (columns >> 1)
        | middles(RANK - 1)
        | middles(RANK + 1)
}

/// The eight lines of a grid centred on `b2`.
const LINES: [u64; 8] = [0x07, 0x0700, 0x07_0000, 0x01_0101, 0x02_0202, 0x04_0404, 0x04_0201, 0x01_0204];

pub(crate) fn lines(centre: Square) -> [Bitboard; 8] {
    LINES.map(|line| Bitboard::new(line) << (centre.0 - B2))
}

/// For each way to fill the grid, packed into nine bits, the squares that would complete a line.
const COMPLETIONS: [u32; 512] = {
    let mut table = [0; 512];
    let mut packed = 0;
    while packed < 512 {
        let pieces = ((packed & 7) | ((packed & 0x38) << 5) | ((packed & 0x1c0) << 10)) as u64;
        let mut line = 0;
        while line < LINES.len() {
            let missing = LINES[line] & !pieces;
            if missing.count_ones() == 1 {
                table[packed] |= missing as u32;
            }
            line += 1;
        }
        packed += 1;
    }
    table
};

/// The squares of the grid on which one more piece would give `pieces` a line.
#[inline(always)]
pub(crate) fn completions(pieces: Bitboard, centre: Square) -> Bitboard {
    let window = (pieces >> (centre.0 - B2)).bits();
    let packed = (window & 7) | ((window >> 5) & 0x38) | ((window >> 10) & 0x1c0);
    Bitboard::new(COMPLETIONS[packed as usize].into()) << (centre.0 - B2)
}

/// One of the eight ways to turn or mirror the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    const MIRROR_FILES: u8 = 1;
    const MIRROR_RANKS: u8 = 2;
    const SWAP_AXES: u8 = 4;
    pub(crate) const IDENTITY: Self = Self(0);

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    #[inline(always)]
    pub(crate) fn of_square(self, size: u8, square: Square) -> Square {
        let mirror = |flag: u8, along: u8| if self.0 & flag == 0 { along } else { size - 1 - along };
        let (file, rank) = (mirror(Self::MIRROR_FILES, square.file()), mirror(Self::MIRROR_RANKS, square.rank()));
        if self.0 & Self::SWAP_AXES == 0 { Square::at(file, rank) } else { Square::at(rank, file) }
    }

    pub(crate) fn of_set(self, size: u8, set: Bitboard) -> Bitboard {
        set.iter().fold(Bitboard::EMPTY, |image, square| image | self.of_square(size, square).bit())
    }

    pub(crate) fn inverse(self) -> Self {
        // The two quarter turns undo each other. Every other symmetry undoes itself.
        match self.0 {
            5 => Self(6),
            6 => Self(5),
            _ => self,
        }
    }
}

/// The set with files and ranks exchanged, by swapping ever smaller blocks across the diagonal.
pub(crate) fn transposed(set: Bitboard) -> Bitboard {
    let swap = |bits: u64, (distance, blocks): (u32, u64)| {
        let differing = blocks & (bits ^ (bits << distance));
        bits ^ differing ^ (differing >> distance)
    };
    let steps = [(28, 0x0f0f_0f0f_0000_0000), (14, 0x3333_0000_3333_0000), (7, 0x5500_5500_5500_5500)];
    Bitboard::new(steps.into_iter().fold(set.bits(), swap))
}
