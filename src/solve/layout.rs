//! Where each position lies in a table. Changing this is a new table format.
//!
//! A *column* is a place for the grid together with a set of the waiting side's pieces. Of its eight symmetric forms,
//! only the one that sorts first is stored. Within a column come all the sets of the mover's pieces on the other
//! squares, ordered by size and then as numbers. Colours do not matter, and the reserves follow from the pieces.

use crate::game::two::{
    Bitboard,
    geometry::{self, Symmetry},
};
use crate::game::two::{Position, Square, USUAL_PIECES};

const PIECES: usize = USUAL_PIECES as usize;

/// `CHOOSE[n][k]` ways to put `k` pieces on `n` squares.
const CHOOSE: [[usize; PIECES + 1]; 65] = {
    let mut table = [[0; PIECES + 1]; 65];
    let mut n = 0;
    while n < table.len() {
        table[n][0] = 1;
        let mut k = 1;
        while n > 0 && k <= PIECES {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub grid: Square,
    pub waiting: Bitboard,
    /// The index of its first position.
    pub first: usize,
}

pub(super) struct Layout {
    pub size: u8,
    /// By grid, and then as `rank` orders sets.
    pub columns: Vec<Column>,
    pub positions: usize,
}

/// The place of a set among all sets of the `free` squares.
#[inline(always)]
pub(super) fn rank(set: Bitboard, free: Bitboard) -> usize {
    let squares = free.count() as usize;
    let mut rank = 0;
    for (smaller, square) in set.iter().enumerate() {
        rank += CHOOSE[squares][smaller] + CHOOSE[free.count_below(square) as usize][smaller + 1];
    }
    rank
}

/// Every set of one side's pieces, in the order of `rank`.
pub(super) fn piece_sets(size: u8) -> Vec<Bitboard> {
    let mut sets = vec![Bitboard::EMPTY];
    let mut smaller = 0..1;
    for _ in 0..PIECES {
        for highest in geometry::board(size).iter().map(Square::bit) {
            let below = sets[smaller.clone()].partition_point(|&set| set < highest);
            sets.extend_from_within(smaller.start..smaller.start + below);
            sets.iter_mut().rev().take(below).for_each(|set| *set |= highest);
        }
        smaller = smaller.end..sets.len();
    }
    sets
}

impl Layout {
    pub(super) fn new(size: u8) -> Self {
        let (sets, mut columns, mut positions) = (piece_sets(size), Vec::new(), 0);
        for grid in geometry::centres(size).iter().filter(|&grid| least_grid(size, grid) == grid) {
            let others: Vec<Symmetry> =
                settling(size, grid).filter(|&symmetry| symmetry != Symmetry::IDENTITY).collect();
            for &waiting in sets.iter().filter(|&&set| others.iter().all(|symmetry| symmetry.of_set(size, set) >= set))
            {
                columns.push(Column { grid, waiting, first: positions });
                positions += CHOOSE[usize::from(size * size) - waiting.count() as usize].iter().sum::<usize>();
            }
        }
        Self { size, columns, positions }
    }

    /// The position must be of this size, with four pieces a side.
    pub(super) fn index(&self, position: &Position) -> usize {
        let ([moving, waiting], size) = (position.pieces(), self.size);
        let forms = settling(size, position.grid()).map(|symmetry| (symmetry.of_set(size, waiting), symmetry));
        let (waiting, symmetry) = forms.min_by_key(|&(waiting, _)| waiting).unwrap_or((waiting, Symmetry::IDENTITY));
        let order = |grid: Square, set: Bitboard| (grid, set.count(), set);
        let wanted = order(symmetry.of_square(size, position.grid()), waiting);
        let column = self.columns[self.columns.partition_point(|column| order(column.grid, column.waiting) < wanted)];
        column.first + rank(symmetry.of_set(size, moving), geometry::board(size) & !waiting)
    }
}

pub(super) fn least_grid(size: u8, grid: Square) -> Square {
    Symmetry::all().map(|symmetry| symmetry.of_square(size, grid)).fold(grid, Square::min)
}

/// The symmetries that take a grid to its least form.
pub(super) fn settling(size: u8, grid: Square) -> impl Iterator<Item = Symmetry> {
    let least = least_grid(size, grid);
    Symmetry::all().filter(move |symmetry| symmetry.of_square(size, grid) == least)
}
