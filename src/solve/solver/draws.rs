//! Finds which of the positions that are drawn on the board are decided by repetition, following `repetition.rs`.

use std::collections::VecDeque;

use anyhow::ensure;

use super::draft::Draft;
use super::plane::{BandBits, RowBits, combine, empty_like};
use super::sweep::Targets;
use crate::solve::value::{BY_REPETITION, Value};

/// Few cornered players win, and looking for them takes a whole sweep, so it is done only this often. Finding one late
/// only makes its win seem longer.
const PLIES_BETWEEN_LOOKS: u8 = 6;

/// What becomes of the positions that are drawn on the board.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(crate) struct RepetitionCounts {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// In plies until the loser is barred from every move that draws on the board.
    pub longest: u8,
}

pub(super) struct Draws<'a> {
    draft: Draft<'a>,
    /// Where the side to move is not known to win.
    unwon: Vec<BandBits>,
    /// Where it cannot win at once, and is not known to lose.
    holding: Vec<BandBits>,
    /// Where it is under threat, and where it is cornered.
    threatened: Vec<BandBits>,
    cornered: Vec<BandBits>,
    /// The positions that the latest plies found to be won, and to be lost.
    won: Vec<BandBits>,
    lost: Vec<BandBits>,
    /// For each of the next turns, the rows of the cornered positions that count as won from then on.
    delayed: VecDeque<Vec<(usize, usize, RowBits)>>,
}

impl<'a> Draws<'a> {
    /// `safe` is where the side to move cannot win at once. `won` and `lost` are spare planes, passed in to reuse their memory.
    pub(super) fn new(
        draft: Draft<'a>,
        unwon: Vec<BandBits>,
        safe: Vec<BandBits>,
        [mut won, lost]: [Vec<BandBits>; 2],
        delayed_turns: u8,
    ) -> anyhow::Result<Self> {
        let (mut threatened, mut cornered) = (empty_like(&safe)?, empty_like(&safe)?);
        let to_safety = Targets { of_pieces: &safe, of_grid: &[] };
        draft.find(to_safety, &mut threatened, |row| row.open & !row.by_passing)?;
        draft.find(to_safety, &mut cornered, |row| row.open & row.by_passing & !row.by_piece)?;
        let mut holding = safe;
        combine(&mut holding, &unwon, |safe, unwon| safe & !unwon);
        won.clone_from(&holding);
        combine(&mut holding, &draft.open, |won, drawn| won | drawn);
        let delayed = vec![Vec::new(); delayed_turns.into()].into();
        Ok(Self { draft, unwon, holding, threatened, cornered, won, lost, delayed })
    }

    /// Runs to a fixed point. `progress` is called after each ply.
    pub(super) fn decide(
        &mut self,
        draws: u64,
        mut progress: impl FnMut() -> anyhow::Result<()>,
    ) -> anyhow::Result<RepetitionCounts> {
        let mut counts = RepetitionCounts { draws, ..RepetitionCounts::default() };
        for ply in 0.. {
            ensure!(ply <= u8::MAX - BY_REPETITION, "a result by repetition takes more plies than a table can hold");
            let (settled, total) = match ply % 2 {
                0 => (self.settle_losses(ply)?, &mut counts.losses),
                _ => (self.settle_wins(ply)?, &mut counts.wins),
            };
            if settled > 0 {
                *total += settled;
                (counts.draws, counts.longest) = (counts.draws - settled, ply);
            } else if ply % PLIES_BETWEEN_LOOKS == 1 && self.delayed.iter().all(Vec::is_empty) {
                break;
            }
            progress()?;
        }
        Ok(counts)
    }

    /// Settles the cornered positions with a move to one of the latest wins, and the others with no move that holds.
    fn settle_losses(&mut self, ply: u8) -> anyhow::Result<u64> {
        self.draft.find(Targets { of_pieces: &[], of_grid: &self.won }, &mut self.lost, |row| {
            row.by_grid & row.of(&self.cornered)
        })?;
        self.draft.find(Targets { of_pieces: &self.unwon, of_grid: &self.unwon }, &mut self.won, |row| {
            let holds = row.by_piece | (row.by_grid & row.of(&self.threatened)) | row.of(&self.cornered);
            row.open & (row.of(&self.lost) | !holds)
        })?;
        std::mem::swap(&mut self.won, &mut self.lost);
        combine(&mut self.holding, &self.lost, |holding, lost| holding & !lost);
        Ok(self.draft.settle(Value::RepetitionLoss(ply), &self.lost))
    }

    /// Settles the positions with a move that counts and leads to one of the latest losses, and the cornered ones
    /// whose moves all win.
    fn settle_wins(&mut self, ply: u8) -> anyhow::Result<u64> {
        let mut all_win = Vec::new();
        if ply % PLIES_BETWEEN_LOOKS == 1 {
            self.draft.find(Targets { of_pieces: &[], of_grid: &self.holding }, &mut self.won, |row| {
                row.open & row.of(&self.cornered) & !row.by_grid
            })?;
            for (band, bits) in self.won.iter().enumerate() {
                all_win.extend(
                    (0..).zip(bits).filter(|(_, bits)| **bits != RowBits::EMPTY).map(|(row, &bits)| (band, row, bits)),
                );
            }
        }
        self.delayed.push_back(all_win);
        self.draft.find(Targets { of_pieces: &self.lost, of_grid: &self.lost }, &mut self.won, |row| {
            row.open & (row.by_piece | (row.by_grid & row.of(&self.threatened)))
        })?;
        for (band, row, bits) in self.delayed.pop_front().into_iter().flatten() {
            self.won[band][row] |= bits & self.draft.open[band][row];
        }
        combine(&mut self.unwon, &self.won, |unwon, won| unwon & !won);
        Ok(self.draft.settle(Value::RepetitionWin(ply), &self.won))
    }
}
