//! Solves the positions that are drawn on the board again, as `repetition` says that grid moves count.

use std::collections::VecDeque;

use anyhow::ensure;

use super::draft::{Draft, Row};
use super::encoding::LONGEST_BY_REPETITION;
use super::plane::{BandBits, RowBits, combine, empty_like};
use super::sweep::Targets;
use crate::solve::Value;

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

pub(super) struct Draws<'a, 'b> {
    draft: &'a mut Draft<'b>,
    /// Where the side to move is not known to win.
    unwon: Vec<BandBits>,
    /// Where it cannot win at once, and is not known to lose.
    holding: Vec<BandBits>,
    /// Where it is under threat, and where it is cornered.
    threatened: Vec<BandBits>,
    cornered: Vec<BandBits>,
    /// What the latest steps found.
    won: Vec<BandBits>,
    lost: Vec<BandBits>,
    /// For each of the next turns, the rows of the cornered positions that count as won from then on.
    delayed: VecDeque<Vec<(usize, usize, RowBits)>>,
}

impl<'a, 'b> Draws<'a, 'b> {
    /// `safe` is where the side to move cannot win at once. `won` and `lost` are only room to work in.
    pub(super) fn new(
        draft: &'a mut Draft<'b>,
        unwon: Vec<BandBits>,
        safe: Vec<BandBits>,
        [mut won, lost]: [Vec<BandBits>; 2],
        delayed_turns: u8,
    ) -> anyhow::Result<Self> {
        let (mut threatened, mut cornered) = (empty_like(&safe)?, empty_like(&safe)?);
        let to_safety = Targets { of_pieces: &safe, of_grid: &[] };
        draft.find(to_safety, &mut threatened, |row| row.open & !row.by_passing)?;
        draft.find(to_safety, &mut cornered, |row| row.open & row.by_passing & !row.by_piece)?;
        won.clone_from(&safe);
        combine(&mut won, &unwon, |safe, unwon| safe & !unwon);
        let mut holding = safe;
        holding.clone_from(&won);
        combine(&mut holding, draft.open(), |won, drawn| won | drawn);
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
            ensure!(ply <= LONGEST_BY_REPETITION, "a result by repetition takes more plies than a table can hold");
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
        Ok(self.draft.settle(Value::RepetitionLoss(ply).to_byte(), &self.lost))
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
        self.draft.find(Targets { of_pieces: &self.lost, of_grid: &self.lost }, &mut self.won, |row: Row| {
            row.open & (row.by_piece | (row.by_grid & row.of(&self.threatened)))
        })?;
        for (band, row, bits) in self.delayed.pop_front().into_iter().flatten() {
            self.won[band][row] |= bits & self.draft.open()[band][row];
        }
        combine(&mut self.unwon, &self.won, |unwon, won| unwon & !won);
        Ok(self.draft.settle(Value::RepetitionWin(ply).to_byte(), &self.won))
    }
}
