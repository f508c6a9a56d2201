//! Finds, for a whole strip at once, the positions that have a move into a given set of positions.
//!
//! A move changes only the mover's set or the grid, so once the target plane is turned to have the
//! mover's *new* sets as its rows, every move is an OR of rows. Moving a piece is split into a lift and a
//! drop, which takes 8 row operations for a set where trying each move would take 80.

use super::plane::{Block, Line, STRIP_WIDTH, Strip, zeros};
use crate::game::bits::ones;
use crate::game::two::geometry::{self, Symmetry};
use crate::game::two::{Position, Rules, Square, USUAL_PIECES};
use crate::solve::layout::{Column, Layout, least_grid, piece_sets, rank, settling};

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
    pub sets: Vec<u64>,
    pub bands: Vec<Band<'a>>,
    /// For each symmetry, the row of each row's image.
    images: Vec<Vec<u16>>,
    /// For each row, the rows of its set less one piece, lowest square first.
    lifted: Vec<[u16; USUAL_PIECES as usize]>,
}

/// The positions that moves of a piece are to reach, and those that moves of the grid are.
/// Both must be empty wherever two pieces would share a square. A plane with no strips is empty, and costs nothing.
#[derive(Clone, Copy)]
pub(super) struct Targets<'a> {
    pub of_pieces: &'a [Strip],
    pub of_grid: &'a [Strip],
}

/// One thread's working rows.
pub(super) struct Scratch {
    /// The answers: the positions with such a move of a piece, and with such a move of the grid.
    pub by_piece: Strip,
    pub by_grid: Strip,
    /// The positions that would be targets if the mover passed, and so by the mover's set after a move of a piece.
    pub same_grid: Strip,
    /// By the set with a piece lifted: whether at least one drop, and at least two, reach the target.
    drops: Vec<[Line; 2]>,
    block: Box<Block>,
}

impl<'a> Sweeper<'a> {
    pub(super) fn new(layout: &'a Layout, rules: Rules) -> Self {
        let (size, sets) = (layout.size, piece_sets(layout.size));
        let row = |set: u64| rank(set, geometry::board(size)) as u16;
        let strips = layout.columns.chunk_by(|a, b| a.grid == b.grid).flat_map(|columns| columns.chunks(STRIP_WIDTH));
        let band = |columns: &'a [Column]| Band {
            grid: columns[0].grid,
            columns,
            rows: columns.iter().map(|column| row(column.waiting)).collect(),
        };
        let lift =
            |&set: &u64| std::array::from_fn(|piece| ones(set).nth(piece).map_or(0, |square| row(set ^ (1 << square))));
        Self {
            size,
            rules,
            bands: strips.map(band).collect(),
            images: Symmetry::all()
                .map(|symmetry| sets.iter().map(|&set| row(symmetry.of_set(size, set))).collect())
                .collect(),
            lifted: sets.iter().map(lift).collect(),
            sets,
        }
    }

    pub(super) fn scratch(&self) -> anyhow::Result<Scratch> {
        let rows = self.sets.len();
        let liftable = self.sets.partition_point(|set| set.count_ones() < USUAL_PIECES.into());
        let block = Box::new(Block([Line::EMPTY; STRIP_WIDTH]));
        Ok(Scratch {
            by_piece: zeros(rows)?,
            by_grid: zeros(rows)?,
            same_grid: zeros(rows)?,
            drops: zeros(liftable)?,
            block,
        })
    }

    /// Adds to `turned[set]` the band's columns from which `target` is reached by leaving the mover with
    /// `set` and the grid on `grid`. There, the waiting side moves, and the table has some symmetric form.
    #[inline(always)]
    fn gather(&self, band: &Band, grid: Square, target: &[Strip], block: &mut Block, turned: &mut [Line]) {
        let least = least_grid(self.size, grid);
        for symmetry in settling(self.size, grid) {
            let (forth, back) = (&self.images[symmetry.index()], &self.images[symmetry.inverse().index()]);
            for (source, strip) in self.bands.iter().zip(target).filter(|(source, _)| source.grid == least) {
                block.0[band.rows.len()..].fill(Line::EMPTY);
                let mut any = Line::EMPTY;
                for (line, &row) in block.0.iter_mut().zip(&band.rows) {
                    *line = strip[usize::from(forth[usize::from(row)])];
                    any |= *line;
                }
                if any == Line::EMPTY {
                    continue;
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
    pub(super) fn sweep(&self, band: &Band, targets: Targets, scratch: &mut Scratch) {
        let Scratch { by_piece: found, by_grid, same_grid, drops, block } = scratch;
        for strip in [&mut *found, &mut *same_grid, &mut *by_grid] {
            strip.fill(Line::EMPTY);
        }
        drops.fill([Line::EMPTY; 2]);
        let grids = geometry::grid_targets(self.size, band.grid, self.rules.grid_step);
        for grid in geometry::squares(grids | band.grid.bit()) {
            let (target, turned) =
                if grid == band.grid { (targets.of_pieces, &mut *same_grid) } else { (targets.of_grid, &mut *by_grid) };
            self.gather(band, grid, target, block, turned);
        }

        let board = Position::empty(self.rules, self.size, band.grid);
        let [add_zone, lift_zone, drop_zone] =
            [self.rules.add, self.rules.lift, self.rules.drop].map(|zone| board.zone(zone));
        let (in_grid, has) = (geometry::grid(band.grid), |zone: u64, square: usize| zone >> square & 1 == 1);
        let opened = Line::of(band.columns.iter().map(|column| column.waiting.count_ones() >= 2));

        for ((&set, lifted), &reaches) in self.sets.iter().zip(&self.lifted).zip(same_grid.iter()) {
            for (square, &without) in ones(set).zip(lifted) {
                if has(in_grid, square) {
                    found[usize::from(without)] |= reaches;
                } else if has(add_zone, square) && set.count_ones() > 2 {
                    found[usize::from(without)] |= reaches & opened;
                }
                if has(drop_zone, square) {
                    let [once, twice] = drops[usize::from(without)];
                    drops[usize::from(without)] = [once | reaches, twice | (once & reaches)];
                }
            }
        }
        for (row, &set) in self.sets.iter().enumerate() {
            let opened = if set.count_ones() >= 2 { opened } else { Line::EMPTY };
            by_grid[row] = by_grid[row] & opened;
            let mut reaches = Line::EMPTY;
            for (square, &without) in ones(set).zip(&self.lifted[row]).filter(|&(square, _)| has(lift_zone, square)) {
                let [once, twice] = drops[usize::from(without)];
                // Dropping a piece where it was is no move, so that drop must not be the only one.
                reaches |= if has(drop_zone, square) { twice | (once & !same_grid[row]) } else { once };
            }
            found[row] |= reaches & opened;
        }
    }
}
