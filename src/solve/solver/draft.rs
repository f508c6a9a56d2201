//! A table in the making: finds the open positions that some moves settle, and writes their values.

use std::sync::Mutex;

use rayon::prelude::*;

use super::plane::{BandBits, RowBits, combine};
use super::sweep::{Counted, Scratch, Sweeper, Targets};
use crate::game::cpu::accelerated;
use crate::game::two::geometry;
use crate::lock;
use crate::solve::Value;
use crate::solve::layout::rank;

/// What a sweep found in one row of one band.
pub(super) struct Row {
    place: (usize, usize),
    pub open: RowBits,
    /// The positions that reach the targets by moving a piece, and by moving the grid.
    pub by_piece: RowBits,
    pub by_grid: RowBits,
    /// The positions that would be targets with the other side to move.
    pub by_passing: RowBits,
}

impl Row {
    /// The same row of another plane.
    #[inline(always)]
    pub(super) fn of(&self, plane: &[BandBits]) -> RowBits {
        plane[self.place.0][self.place.1]
    }
}

pub(super) struct Draft<'a> {
    sweeper: Sweeper<'a>,
    /// The table, cut into each band's part.
    parts: Vec<&'a mut [u8]>,
    /// The positions with no value yet.
    pub open: Vec<BandBits>,
    /// Kept from sweep to sweep, as getting fresh pages for each took a quarter of the time.
    spare_scratch: Mutex<Vec<Scratch>>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(sweeper: Sweeper<'a>, mut table: &'a mut [u8], open: Vec<BandBits>) -> Self {
        let mut parts = Vec::new();
        for band in sweeper.bands.iter().rev() {
            let (before, part) = table.split_at_mut(band.columns[0].first);
            parts.insert(0, part);
            table = before;
        }
        Self { sweeper, parts, open, spare_scratch: Mutex::default() }
    }

    /// Sweeps for moves into `targets`, and leaves in `found` what `chosen` picks from each row.
    pub(super) fn find(
        &self,
        targets: Targets,
        found: &mut [BandBits],
        chosen: impl Fn(Row) -> RowBits + Sync,
    ) -> anyhow::Result<()> {
        let of_pieces = Counted::new(targets.of_pieces);
        let of_grid = (!std::ptr::eq(targets.of_pieces, targets.of_grid)).then(|| Counted::new(targets.of_grid));
        let targets = [&of_pieces, of_grid.as_ref().unwrap_or(&of_pieces)];
        let bands = (&self.sweeper.bands, &self.open, found).into_par_iter().enumerate();
        let spares = || lock(&self.spare_scratch);
        bands.try_for_each(|(index, (band, open, found))| {
            let spare = spares().pop();
            let mut scratch = spare.map_or_else(|| self.sweeper.scratch(), Ok)?;
            accelerated(
                #[inline(always)]
                || {
                    self.sweeper.sweep(band, targets, &mut scratch);
                    for (row, found) in found.iter_mut().enumerate() {
                        let (by_piece, by_grid) = (scratch.by_piece[row], scratch.by_grid[row]);
                        let by_passing = scratch.same_grid[row];
                        *found = chosen(Row { place: (index, row), open: open[row], by_piece, by_grid, by_passing });
                    }
                },
            );
            spares().push(scratch);
            Ok(())
        })
    }

    /// Gives a value to those of `positions` that are open, closes them, and returns how many they were.
    pub(super) fn settle(&mut self, value: Value, positions: &[BandBits]) -> u64 {
        let byte = value.to_byte();
        let (sets, board) = (&self.sweeper.sets, geometry::board(self.sweeper.size));
        let bands = (&self.sweeper.bands, &mut self.parts, &self.open, positions).into_par_iter();
        let counts = bands.map(|(band, part, open, positions)| {
            let mut count = 0;
            accelerated(
                #[inline(always)]
                || {
                    for ((&set, &open), &positions) in sets.iter().zip(open).zip(positions) {
                        (open & positions).for_each_column(
                            #[inline(always)]
                            |column| {
                                let column = band.columns[column];
                                let start = column.first - band.columns[0].first;
                                part[start + rank(set, board & !column.waiting)] = byte;
                                count += 1;
                            },
                        );
                    }
                },
            );
            count
        });
        let count = counts.sum();
        combine(&mut self.open, positions, |open, settled| open & !settled);
        count
    }
}
