//! A table in the making: finds the open positions that some moves settle, and writes their values.

use rayon::prelude::*;

use super::Value;
use super::layout::rank;
use super::plane::{Line, Strip};
use super::sweep::{Sweeper, Targets};
use crate::cpu::accelerated;
use crate::game::two::geometry;

pub struct Solver<'a> {
    sweeper: Sweeper<'a>,
    /// The table, cut into each band's part.
    parts: Vec<&'a mut [u8]>,
    /// The positions with no value yet.
    open: Vec<Strip>,
}

impl<'a> Solver<'a> {
    pub fn new(sweeper: Sweeper<'a>, mut table: &'a mut [u8], open: Vec<Strip>) -> Self {
        let mut parts = Vec::new();
        for band in sweeper.bands.iter().rev() {
            let (before, part) = table.split_at_mut(band.columns[0].first);
            parts.insert(0, part);
            table = before;
        }
        Self { sweeper, parts, open }
    }

    /// Leaves in `found` the open positions that `chosen` picks. It is given a row's strip and number, and the row's
    /// positions that reach `targets` by moving a piece, and by moving the grid.
    pub fn find(
        &self,
        targets: Targets,
        found: &mut [Strip],
        chosen: impl Fn((usize, usize), Line, Line) -> Line + Sync,
    ) -> anyhow::Result<()> {
        let strips = (&self.sweeper.bands, &self.open, found).into_par_iter().enumerate();
        strips.try_for_each_init(
            || self.sweeper.scratch(),
            |scratch, (strip, (band, open, found))| {
                let scratch = scratch.as_mut().map_err(|error| anyhow::anyhow!("{error}"))?;
                accelerated(
                    #[inline(always)]
                    || {
                        self.sweeper.sweep(band, targets, scratch);
                        for (row, found) in found.iter_mut().enumerate() {
                            *found = open[row] & chosen((strip, row), scratch.by_piece[row], scratch.by_grid[row]);
                        }
                    },
                );
                Ok(())
            },
        )
    }

    /// Gives `value` to some open positions, and counts them.
    pub fn record(&mut self, value: Value, settled: &[Strip]) -> u64 {
        let (sets, board) = (&self.sweeper.sets, geometry::board(self.sweeper.size));
        let strips = (&self.sweeper.bands, &mut self.parts, &mut self.open, settled).into_par_iter();
        let counts = strips.map(|(band, part, open, settled)| {
            let mut count = 0;
            accelerated(
                #[inline(always)]
                || {
                    for ((&set, open), &settled) in sets.iter().zip(open).zip(settled) {
                        *open = *open & !settled;
                        settled.for_each_column(
                            #[inline(always)]
                            |column| {
                                let column = band.columns[column];
                                let start = column.first - band.columns[0].first;
                                part[start + rank(set, board & !column.waiting)] = value.to_byte();
                                count += 1;
                            },
                        );
                    }
                },
            );
            count
        });
        counts.sum()
    }
}
