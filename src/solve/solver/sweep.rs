//! Finds, for a whole band at once, the positions that have a move into a given set of positions.
//!
//! A move changes only the mover's set or the grid, so once the target plane is turned to have the
//! mover's *new* sets as its rows, every move is an OR of rows. Moving a piece is split into a lift and a
//! drop, which takes 8 row operations for a set where trying each move would take 80.

use rayon::prelude::*;

use super::plane::{BAND_WIDTH, BandBits, Block, RowBits, zeros};
use crate::game::cpu::accelerated;
use crate::game::two::Bitboard;
use crate::game::two::geometry::{self, Symmetry};
use crate::game::two::{Position, Rules, Square, USUAL_PIECES};
use crate::solve::layout::{Column, Layout, least_grid, piece_sets, rank, settling};

/// A block with fewer positions than this is turned one bit at a time, which is then faster than transposing it.
const FEWEST_TRANSPOSED: usize = 768;

/// Up to 512 columns with one grid.
pub(super) struct Band<'a> {
    pub grid: Square,
    pub columns: &'a [Column],
    /// The row that has each column's set.
    rows: Vec<u16>,
}

pub(super) struct Sweeper<'a> {
    pub size: u8,
    pub rules: Rules,
    /// The mover's set in each row.
    pub sets: Vec<Bitboard>,
    pub bands: Vec<Band<'a>>,
    /// For each symmetry, the row of each row's image.
    images: Vec<Vec<u16>>,
    /// For each row, the rows of its set less one piece, lowest square first.
    lifted: Vec<[u16; USUAL_PIECES as usize]>,
}

/// The positions that moves of a piece are to reach, and those that moves of the grid are.
/// Both must be empty wherever two pieces would share a square. A plane with no bands is empty, and costs nothing.
#[derive(Clone, Copy)]
pub(super) struct Targets<'a> {
    pub of_pieces: &'a [BandBits],
    pub of_grid: &'a [BandBits],
}

/// A plane, with how many positions each row holds, up to 255. Those counts stay in the cache where the rows do not.
pub(super) struct Counted<'a>(Vec<(&'a BandBits, Vec<u8>)>);

impl<'a> Counted<'a> {
    pub(super) fn new(plane: &'a [BandBits]) -> Self {
        let counts = |bits: &BandBits| {
            let mut counts = vec![0; bits.len()];
            accelerated(
                #[inline(always)]
                || {
                    for (count, row) in counts.iter_mut().zip(bits) {
                        *count = row.count().min(255) as u8;
                    }
                },
            );
            counts
        };
        Self(plane.par_iter().map(|bits| (bits, counts(bits))).collect())
    }
}

/// One thread's working rows.
pub(super) struct Scratch {
    /// The answers: the positions with such a move of a piece, and with such a move of the grid.
    pub by_piece: BandBits,
    pub by_grid: BandBits,
    /// The positions that would be targets if the mover passed, and so by the mover's set after a move of a piece.
    pub same_grid: BandBits,
    /// By the set with a piece lifted: whether at least one drop, and at least two, reach the target.
    drops: Vec<[RowBits; 2]>,
    block: Box<Block>,
}

impl<'a> Sweeper<'a> {
    pub(super) fn new(layout: &'a Layout, rules: Rules) -> Self {
        let (size, sets) = (layout.size, piece_sets(layout.size));
        let row = |set: Bitboard| rank(set, geometry::board(size)) as u16;
        let bands = layout.columns.chunk_by(|a, b| a.grid == b.grid).flat_map(|columns| columns.chunks(BAND_WIDTH));
        let band = |columns: &'a [Column]| Band {
            grid: columns[0].grid,
            columns,
            rows: columns.iter().map(|column| row(column.waiting)).collect(),
        };
        let lift = |&set: &Bitboard| {
            std::array::from_fn(|piece| set.iter().nth(piece).map_or(0, |square| row(set ^ square.bit())))
        };
        Self {
            size,
            rules,
            bands: bands.map(band).collect(),
            images: Symmetry::all()
                .map(|symmetry| sets.iter().map(|&set| row(symmetry.of_set(size, set))).collect())
                .collect(),
            lifted: sets.iter().map(lift).collect(),
            sets,
        }
    }

    pub(super) fn scratch(&self) -> anyhow::Result<Scratch> {
        let rows = self.sets.len();
        let liftable = self.sets.partition_point(|set| set.count() < USUAL_PIECES.into());
        let block = Box::new(Block([RowBits::EMPTY; BAND_WIDTH]));
        Ok(Scratch {
            by_piece: zeros(rows)?,
            by_grid: zeros(rows)?,
            same_grid: zeros(rows)?,
            drops: zeros(liftable)?,
            block,
        })
    }

    fn images_under(&self, symmetry: Symmetry) -> &[u16] {
        &self.images[Symmetry::all().take_while(|&other| other != symmetry).count()]
    }

    /// Adds to `turned[set]` the band's columns from which `target` is reached by leaving the mover with
    /// `set` and the grid on `grid`. There, the waiting side moves, and the table has some symmetric form.
    #[inline(always)]
    fn gather(&self, band: &Band, grid: Square, target: &Counted, block: &mut Block, turned: &mut [RowBits]) {
        let least = least_grid(self.size, grid);
        for symmetry in settling(self.size, grid) {
            let (forth, back) = (self.images_under(symmetry), self.images_under(symmetry.inverse()));
            for (source, (bits, counts)) in self.bands.iter().zip(&target.0).filter(|(source, _)| source.grid == least)
            {
                let rows = || band.rows.iter().map(|&row| usize::from(forth[usize::from(row)]));
                let mut positions = 0;
                for row in rows() {
                    positions += usize::from(counts[row]);
                }
                if positions < FEWEST_TRANSPOSED {
                    for (place, row) in rows().enumerate().filter(|&(_, row)| counts[row] > 0) {
                        bits[row].for_each_column(
                            #[inline(always)]
                            |column| turned[usize::from(back[usize::from(source.rows[column])])].set(place),
                        );
                    }
                    continue;
                }
                block.0[band.rows.len()..].fill(RowBits::EMPTY);
                for (row_bits, row) in block.0.iter_mut().zip(rows()) {
                    *row_bits = bits[row];
                }
                block.transpose_squares();
                for (column, &row) in source.rows.iter().enumerate() {
                    turned[usize::from(back[usize::from(row)])] |= block.column(column);
                }
            }
        }
    }

    /// Fills `scratch.by_piece` and `scratch.by_grid`.
    #[inline(always)]
    pub(super) fn sweep(&self, band: &Band, [of_pieces, of_grid]: [&Counted; 2], scratch: &mut Scratch) {
        let Scratch { by_piece: found, by_grid, same_grid, drops, block } = scratch;
        for bits in [&mut *found, &mut *same_grid, &mut *by_grid] {
            bits.fill(RowBits::EMPTY);
        }
        drops.fill([RowBits::EMPTY; 2]);
        let grids = geometry::grid_targets(self.size, band.grid, self.rules.grid_step);
        for grid in (grids | band.grid.bit()).iter() {
            let (target, turned) =
                if grid == band.grid { (of_pieces, &mut *same_grid) } else { (of_grid, &mut *by_grid) };
            self.gather(band, grid, target, block, turned);
        }

        let board = Position::empty(self.rules, self.size, band.grid);
        let [add_zone, lift_zone, drop_zone] =
            [self.rules.add, self.rules.lift, self.rules.drop].map(|zone| board.zone(zone));
        let in_grid = geometry::grid(band.grid);
        let opened = RowBits::of(band.columns.iter().map(|column| column.waiting.count() >= 2));

        for ((&set, lifted), &reaches) in self.sets.iter().zip(&self.lifted).zip(same_grid.iter()) {
            if reaches == RowBits::EMPTY {
                continue;
            }
            for (square, &without) in set.iter().zip(lifted) {
                if in_grid.contains(square) {
                    found[usize::from(without)] |= reaches;
                } else if add_zone.contains(square) && set.count() > 2 {
                    found[usize::from(without)] |= reaches & opened;
                }
                if drop_zone.contains(square) {
                    let [once, twice] = drops[usize::from(without)];
                    drops[usize::from(without)] = [once | reaches, twice | (once & reaches)];
                }
            }
        }
        for (row, &set) in self.sets.iter().enumerate() {
            let opened = if set.count() >= 2 { opened } else { RowBits::EMPTY };
            by_grid[row] = by_grid[row] & opened;
            if of_pieces.0.is_empty() {
                continue;
            }
            let mut reaches = RowBits::EMPTY;
            for (square, &without) in
                set.iter().zip(&self.lifted[row]).filter(|&(square, _)| lift_zone.contains(square))
            {
                let [once, twice] = drops[usize::from(without)];
                // Dropping a piece where it was is no move, so that drop must not be the only one.
                reaches |= if drop_zone.contains(square) { twice | (once & !same_grid[row]) } else { once };
            }
            found[row] |= reaches & opened;
        }
    }
}
