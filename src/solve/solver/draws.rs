//! Solves the positions that are drawn on the board again, with only the moves that `repetition` lets count.

use anyhow::ensure;

use super::draft::{Draft, Row};
use super::encoding::LONGEST_BY_REPETITION;
use super::plane::{BandBits, RowBits, combine, empty_like};
use super::sweep::Targets;
use crate::solve::repetition::barrable_moves_count;
use crate::solve::value::{HIDDEN_WIN, Value};

/// How many plies ahead hidden wins are marked. Longer ones are few, and each ply costs as much as the first.
const HIDDEN_WIN_HORIZON: u8 = 16;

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
    /// Where the side to move is not known to win, and where it cannot win at once.
    unwon: Vec<BandBits>,
    safe: Vec<BandBits>,
    /// Where grid moves count for an attacker, and for a defender.
    grid_attacks: Vec<BandBits>,
    grid_defends: Vec<BandBits>,
    /// What the latest steps found.
    won: Vec<BandBits>,
    lost: Vec<BandBits>,
}

impl<'a, 'b> Draws<'a, 'b> {
    pub(super) fn new(
        draft: &'a mut Draft<'b>,
        unwon: Vec<BandBits>,
        safe: Vec<BandBits>,
        spare: Vec<BandBits>,
    ) -> anyhow::Result<Self> {
        let (mut grid_attacks, mut grid_defends, won) = (empty_like(&safe)?, empty_like(&safe)?, empty_like(&safe)?);
        let grid_counts = |row: Row| barrable_moves_count(!row.by_passing, row.by_piece);
        let to_safety = Targets { of_pieces: &safe, of_grid: &[] };
        draft.find(to_safety, &mut grid_attacks, |row| row.open & grid_counts(row).attack)?;
        draft.find(to_safety, &mut grid_defends, |row| row.open & grid_counts(row).defence)?;
        Ok(Self { draft, unwon, safe, grid_attacks, grid_defends, won, lost: spare })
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
            let (settled, total) = if ply % 2 == 0 {
                (self.settle_losses(Value::RepetitionLoss(ply).to_byte(), |_| RowBits::EMPTY)?, &mut counts.losses)
            } else {
                (self.settle_wins(Value::RepetitionWin(ply).to_byte())?, &mut counts.wins)
            };
            if settled == 0 {
                break;
            }
            *total += settled;
            (counts.draws, counts.longest) = (counts.draws - settled, ply);
            progress()?;
        }
        Ok(counts)
    }

    /// A defender with only grid moves is excused once each of them that does not lose at once is used up. If one of
    /// those loses, the attacker moves the grid back until it is the last one left. The draws that can be won so keep
    /// their value, and get a mark that the engine steers clear of.
    pub(super) fn mark_hidden_wins(&mut self, mut progress: impl FnMut() -> anyhow::Result<()>) -> anyhow::Result<()> {
        let mut has_bad_move = std::mem::take(&mut self.safe);
        self.won.clone_from(&has_bad_move);
        combine(&mut self.won, &self.unwon, |safe, unwon| safe & !unwon);
        for _ in 0..HIDDEN_WIN_HORIZON / 2 {
            self.draft.find(Targets { of_pieces: &[], of_grid: &self.won }, &mut has_bad_move, |row| {
                row.by_grid & row.of(&self.grid_defends) & !row.of(&self.grid_attacks)
            })?;
            self.settle_losses(Value::Draw.to_byte(), |row| row.of(&has_bad_move))?;
            if self.settle_wins(HIDDEN_WIN)? == 0 {
                break;
            }
            progress()?;
        }
        Ok(())
    }

    /// Settles the positions with no move that counts and holds, and those that `also_lost` picks.
    fn settle_losses(&mut self, byte: u8, also_lost: impl Fn(&Row) -> RowBits + Sync) -> anyhow::Result<u64> {
        self.draft.find(Targets { of_pieces: &self.unwon, of_grid: &self.unwon }, &mut self.lost, |row| {
            row.open & (also_lost(&row) | !(row.by_piece | (row.by_grid & row.of(&self.grid_defends))))
        })?;
        Ok(self.draft.settle(byte, &self.lost))
    }

    /// Settles the positions with a move that counts and leads to one of the latest losses.
    fn settle_wins(&mut self, byte: u8) -> anyhow::Result<u64> {
        self.draft.find(Targets { of_pieces: &self.lost, of_grid: &self.lost }, &mut self.won, |row| {
            row.open & (row.by_piece | (row.by_grid & row.of(&self.grid_attacks)))
        })?;
        combine(&mut self.unwon, &self.won, |unwon, won| unwon & !won);
        Ok(self.draft.settle(byte, &self.won))
    }
}
