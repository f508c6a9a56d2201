//! Proves that a table's win can be forced in this game: under its repetitions, and before its move limit.
//!
//! The winner keeps to moves that bring the result nearer, so no position comes twice, except when a grid move is taken
//! back. The proof follows those moves and every defence, until the table's value can be trusted for the rest.

use std::collections::HashMap;

use super::revision::Revision;
use crate::game::Side;
use crate::game::two::{Key, Move, Position, REPEATS_ALLOWED, TwoGame};
use crate::search::control::Control;
use crate::solve::repetition::{Choice, STALLING_PLIES, Stalling, Standing};
use crate::solve::table::Damage;
use crate::solve::{LONGEST_ON_THE_BOARD, Value};

/// How many positions one proof may go through, and all those of one search: about 20 ms and 100 ms of work.
const MOST_FOR_A_PROOF: u32 = 2000;
const MOST_FOR_A_SEARCH: u32 = 10_000;

pub(super) struct Prover<'a> {
    pub revision: Revision<'a>,
    game: &'a TwoGame,
    control: &'a Control<'a>,
    stalling: Stalling,
    /// For each side, the merit of its fastest win in the table that the history may have spoilt. Faster wins are safe.
    nearest_spoilt: [i32; 2],
    /// For each position, the fewest plies left with which its result was proved, and the most with which it was not.
    known: HashMap<Key, (Option<u32>, Option<u32>)>,
    visited: u32,
    most_visited: u32,
}

/// A move, the position after it, and that position's revised value.
struct Successor {
    mv: Move,
    position: Position,
    value: Value,
}

fn reserves(position: &Position) -> [u8; 2] {
    Side::BOTH.map(|side| position.reserve(side))
}

fn winner(position: &Position, value: Value) -> Side {
    if value > Value::Draw { position.turn() } else { !position.turn() }
}

/// Whether a move to a position worth `next` keeps the result `claimed`, and comes no later.
fn supports(next: Value, claimed: Value) -> bool {
    if claimed > Value::Draw { next.backed_up() >= claimed } else { next.backed_up() <= claimed }
}

impl<'a> Prover<'a> {
    pub(super) fn new(revision: Revision<'a>, game: &'a TwoGame, control: &'a Control<'a>) -> Result<Self, Damage> {
        let mut nearest_spoilt = [0; 2];
        for (position, exceptions) in revision.history.exceptions() {
            let stored = revision.table.value(position)?;
            // A loss on the board allows for every defence.
            if matches!(stored, Value::Draw | Value::Loss(_)) {
                continue;
            }
            let keeps_result = |mv| revision.table.value(&position.after(mv)).map(|next| supports(next, stored));
            let mut is_spoilt = false;
            for &mv in &exceptions.used_up {
                is_spoilt |= keeps_result(mv)?;
            }
            for &mv in exceptions.firm.iter().filter(|_| stored < Value::Draw) {
                is_spoilt |= !keeps_result(mv)?;
            }
            if is_spoilt {
                let nearest = &mut nearest_spoilt[winner(position, stored).index()];
                *nearest = stored.merit().abs().max(*nearest);
            }
        }
        let stalling = Stalling::of(game.position().size(), game.position().rules());
        let known = HashMap::new();
        Ok(Self { revision, game, control, stalling, nearest_spoilt, known, visited: 0, most_visited: 0 })
    }

    /// Whether the position's revised value is a result that can be forced within `left` plies.
    pub(super) fn proves(&mut self, position: &Position, left: u32) -> Result<bool, Damage> {
        self.most_visited = MOST_FOR_A_SEARCH.min(self.visited + MOST_FOR_A_PROOF);
        self.holds(position, self.revision.value(position)?, left)
    }

    fn is_out_of_time(&self) -> bool {
        self.visited >= self.most_visited || self.control.must_end()
    }

    fn holds(&mut self, position: &Position, value: Value, left: u32) -> Result<bool, Damage> {
        let (soonest, latest) = match value {
            Value::Draw => return Ok(false),
            Value::Win(plies) | Value::Loss(plies) => (plies.into(), plies.into()),
            Value::RepetitionWin(plies) | Value::RepetitionLoss(plies) => {
                (u32::from(plies) + 1, self.stalling.longest_game(plies.into(), LONGEST_ON_THE_BOARD.into()))
            }
        };
        if soonest > left {
            return Ok(false);
        } else if latest <= left && self.is_as_stored(position, value)? {
            return Ok(true);
        }
        // More plies than the longest game are of no use, and would keep proofs from being shared.
        let left = left.min(latest);
        let (proved, failed) = self.known.get(&position.key()).copied().unwrap_or_default();
        if proved.is_some_and(|proved| proved <= left) {
            return Ok(true);
        } else if failed.is_some_and(|failed| failed >= left) || self.is_out_of_time() {
            return Ok(false);
        }
        self.visited += 1;
        let holds =
            if value > Value::Draw { self.wins(position, value, left)? } else { self.loses(position, value, left)? };
        if holds {
            self.known.insert(position.key(), (Some(left), failed));
        } else if !self.is_out_of_time() {
            self.known.insert(position.key(), (proved, Some(left)));
        }
        Ok(holds)
    }

    /// Whether the table gives this value, and the history cannot have spoilt it.
    fn is_as_stored(&self, position: &Position, value: Value) -> Result<bool, Damage> {
        // Once a piece has been added, no earlier position can come back.
        let may_be_spoilt = value.merit().abs() <= self.nearest_spoilt[winner(position, value).index()]
            && reserves(position) == reserves(self.game.position());
        Ok(!may_be_spoilt && self.revision.table.value(position)? == value)
    }

    fn successors(&self, position: &Position, choice: &Choice, standing: Standing) -> Result<Vec<Successor>, Damage> {
        let mut successors = Vec::new();
        for mv in choice.moves_that_are(standing) {
            let position = position.after(mv);
            successors.push(Successor { mv, position, value: self.revision.value(&position)? });
        }
        Ok(successors)
    }

    /// Whether every successor keeps the result `claimed`. `left` is `None` if the plies have run out.
    fn all_hold(&mut self, mut successors: Vec<Successor>, claimed: Value, left: Option<u32>) -> Result<bool, Damage> {
        let Some(left) = left.filter(|_| successors.iter().all(|next| supports(next.value, claimed))) else {
            return Ok(false);
        };
        // The furthest result is the likeliest to fail.
        successors.sort_by_key(|next| next.value.merit().abs());
        for next in successors {
            if !self.holds(&next.position, next.value, left)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether some firm move wins, or, if the mover is cornered, every barrable one.
    fn wins(&mut self, position: &Position, value: Value, left: u32) -> Result<bool, Damage> {
        let choice = self.revision.history.choice(position);
        if choice.is_cornered {
            // The loser may stall after each of these moves, before letting one of them stand.
            let barrable = self.successors(position, &choice, Standing::Barrable)?;
            let grid_moves = barrable.iter().map(|next| next.position.move_sets().grids.count());
            let stalls = grid_moves.clone().sum::<u32>() - grid_moves.min().unwrap_or(0);
            return self.all_hold(barrable, value, left.checked_sub(1 + stalls * STALLING_PLIES));
        }
        for next in self.successors(position, &choice, Standing::Firm)? {
            if supports(next.value, value) && self.holds(&next.position, next.value, left - 1)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether every move loses. The winner takes back the grid moves that do not, for as long as they can be made.
    fn loses(&mut self, position: &Position, value: Value, left: u32) -> Result<bool, Damage> {
        let choice = self.revision.history.choice(position);
        let barrable = self.successors(position, &choice, Standing::Barrable)?;
        let (mut losing, stalls): (Vec<_>, Vec<_>) = barrable.into_iter().partition(|next| supports(next.value, value));
        if !stalls.is_empty() && (!value.is_by_repetition() || choice.is_cornered && losing.is_empty()) {
            return Ok(false);
        }
        let stalled: u32 =
            stalls.iter().map(|stall| 2 * (REPEATS_ALLOWED - self.game.times_made(position, stall.mv))).sum();
        losing.extend(self.successors(position, &choice, Standing::Firm)?);
        self.all_hold(losing, value, left.checked_sub(1 + stalled))
    }
}
