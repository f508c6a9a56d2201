//! Squares and sets of them. A set is a `u64` with eight bits a rank, whatever the board's size.

use super::GridStep;
use crate::game::bits::ones;

/// A square of the board. `a1` is at the bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    pub(crate) fn at(file: u8, rank: u8) -> Self {
        Self(rank * 8 + file)
    }

    #[inline(always)]
    pub(crate) fn from_index(index: usize) -> Self {
        Self(index as u8 & 63)
    }

    /// The column, from 0 at the left.
    pub fn file(self) -> u8 {
        self.0 % 8
    }

    /// The row, from 0 at the bottom.
    pub fn rank(self) -> u8 {
        self.0 / 8
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0 & 63)
    }

    #[inline(always)]
    pub(crate) fn bit(self) -> u64 {
        1 << self.index()
    }
}

#[inline(always)]
pub(crate) fn squares(set: u64) -> impl Iterator<Item = Square> {
    ones(set).map(Square::from_index)
}

const BOARDS: [u64; 9] = {
    let mut boards = [0; 9];
    let mut size = 1;
    while size <= 8 {
        boards[size] = (((1 << size) - 1) * 0x0101_0101_0101_0101) & (u64::MAX >> (64 - 8 * size));
        size += 1;
    }
    boards
};

#[inline(always)]
pub(crate) fn board(size: u8) -> u64 {
    BOARDS[usize::from(size)]
}

/// Where the grid's centre may be.
#[inline(always)]
pub(crate) fn centres(size: u8) -> u64 {
    board(size - 2) << 9
}

/// The nine squares of the grid.
#[inline(always)]
pub(crate) fn grid(centre: Square) -> u64 {
    0x07_0707 << (centre.0 - 9)
}

/// Where the grid's centre can go in one move.
#[inline(always)]
pub(crate) fn grid_targets(size: u8, centre: Square, step: GridStep) -> u64 {
    let reach = match step {
        GridStep::Straight => 0x02_0502 << (centre.0 - 9),
        GridStep::Adjacent => grid(centre),
        GridStep::Anywhere => u64::MAX,
    };
    reach & centres(size) & !centre.bit()
}

/// The grid centres that show a line of `pieces`. Bits on the board's rim mean nothing.
#[inline(always)]
pub(crate) fn centres_showing_line(pieces: u64) -> u64 {
    let middles = |step: u32| pieces & (pieces << step) & (pieces >> step);
    let (rows, columns) = (middles(1), middles(8));
    rows | (rows << 8) | (rows >> 8) | columns | (columns << 1) | (columns >> 1) | middles(7) | middles(9)
}

/// The eight lines of a grid centred on `b2`.
const LINES: [u64; 8] = [0x07, 0x0700, 0x07_0000, 0x01_0101, 0x02_0202, 0x04_0404, 0x04_0201, 0x01_0204];

pub(crate) fn lines(centre: Square) -> [u64; 8] {
    LINES.map(|line| line << (centre.0 - 9))
}

/// For each way to fill the grid, the squares that would complete a line.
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
pub(crate) fn completions(pieces: u64, centre: Square) -> u64 {
    let window = pieces >> (centre.0 - 9);
    let packed = (window & 7) | ((window >> 5) & 0x38) | ((window >> 10) & 0x1c0);
    u64::from(COMPLETIONS[packed as usize]) << (centre.0 - 9)
}

/// One of the eight ways to turn or mirror the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    pub(crate) const IDENTITY: Self = Self(0);

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    #[inline(always)]
    pub(crate) fn of_square(self, size: u8, square: Square) -> Square {
        let mirror = |flag: u8, along: u8| if self.0 & flag == 0 { along } else { size - 1 - along };
        let (file, rank) = (mirror(1, square.file()), mirror(2, square.rank()));
        if self.0 & 4 == 0 { Square::at(file, rank) } else { Square::at(rank, file) }
    }

    pub(crate) fn of_set(self, size: u8, set: u64) -> u64 {
        squares(set).fold(0, |image, square| image | self.of_square(size, square).bit())
    }

    /// Its place in `all`.
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    pub(crate) fn inverse(self) -> Self {
        match self.0 {
            5 => Self(6),
            6 => Self(5),
            _ => self,
        }
    }
}
