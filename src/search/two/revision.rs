//! Revises a table's values, which are for a game that starts in each position, by this game's history.
//!
//! Nearly always the history changes nothing, and the table's value stands. Otherwise a result is believed only if it
//! can be carried out without the moves that the history has spoilt, and the positions near the game's own path are
//! solved again, which finds the results that the history has made possible.

use std::collections::{BTreeMap, HashMap};

use crate::game::Side;
use crate::game::two::{Key, Position, TwoGame};
use crate::search::control::Control;
use crate::solve::Value;
use crate::solve::repetition::History;
use crate::solve::table::{Damage, Table};

/// How many of the game's latest positions are solved again.
const RECENT_POSITIONS: usize = 64;
/// How many positions one move may spend on confirming results: about a second's work.
const MOST_CONFIRMED: usize = 20_000;

pub(super) struct Revision<'a> {
    table: &'a Table,
    history: &'a History,
    control: &'a Control<'a>,
    /// The reserves of X and O at the root. Once a piece has been added, no earlier position can come back.
    reserves: [u8; 2],
    /// For each side, the merit of its nearest win that the history has spoilt. Nearer wins cannot pass through it.
    nearest_spoilt: [i32; 2],
    confirmed: HashMap<Key, bool>,
    solved: BTreeMap<Key, Value>,
    /// Whether some result was taken on trust, for want of time.
    pub is_unsure: bool,
}

fn reserves(position: &Position) -> [u8; 2] {
    Side::BOTH.map(|side| position.reserve(side))
}

fn winner(position: &Position, value: Value) -> Side {
    if value > Value::Draw { position.turn() } else { !position.turn() }
}

/// Whether `found` is the same result as `claimed`, and comes no later.
fn supports(found: Value, claimed: Value) -> bool {
    if claimed > Value::Draw { found >= claimed } else { found <= claimed }
}

impl<'a> Revision<'a> {
    pub(super) fn new(
        table: &'a Table,
        game: &TwoGame,
        history: &'a History,
        control: &'a Control<'a>,
    ) -> Result<Self, Damage> {
        let mut revision = Self {
            table,
            history,
            control,
            reserves: reserves(game.position()),
            nearest_spoilt: [0; 2],
            confirmed: HashMap::new(),
            solved: BTreeMap::new(),
            is_unsure: false,
        };
        let mut changed = Vec::new();
        for (position, _) in history.exceptions() {
            let (stored, found) = (table.value(position)?, history.back_up(position, |next| table.value(next))?);
            if found != stored {
                changed.push(*position);
            }
            if stored != Value::Draw && !supports(found, stored) {
                let nearest = &mut revision.nearest_spoilt[winner(position, stored).index()];
                *nearest = stored.merit().abs().max(*nearest);
            }
        }
        if !changed.is_empty() {
            let root = game.position();
            changed.extend(game.repeatable().take(RECENT_POSITIONS).map(|(position, _)| position));
            changed.extend(root.moves().into_iter().map(|mv| root.after(mv)).chain([*root]));
            changed.retain(|position| position.line_outcome().is_none());
            changed.sort_by_key(Position::key);
            changed.dedup_by_key(|position| position.key());
            revision.solve(&changed)?;
        }
        Ok(revision)
    }

    /// The value in this game. A result that the history undoes counts as a draw.
    pub(super) fn value(&mut self, position: &Position) -> Result<Value, Damage> {
        if let Some(&value) = self.solved.get(&position.key()) {
            return Ok(value);
        }
        let value = self.table.value(position)?;
        Ok(if self.confirm(position, value)? { value } else { Value::Draw })
    }

    /// Each round keeps only results that are new or nearer, so the rounds come to an end.
    fn solve(&mut self, positions: &[Position]) -> Result<(), Damage> {
        let (history, mut improved) = (self.history, true);
        while std::mem::take(&mut improved) {
            for position in positions {
                let found = history.back_up(position, |next| self.value(next))?;
                if found.merit().abs() > self.value(position)?.merit().abs() {
                    self.solved.insert(position.key(), found);
                    improved = true;
                }
            }
        }
        Ok(())
    }

    /// Whether the winner can carry out the table's result, by steps that each bring it nearer.
    fn confirm(&mut self, position: &Position, value: Value) -> Result<bool, Damage> {
        let may_be_spoilt = value != Value::Draw
            && value.merit().abs() <= self.nearest_spoilt[winner(position, value).index()]
            && reserves(position) == self.reserves;
        if !may_be_spoilt {
            return Ok(true);
        } else if let Some(&holds) = self.confirmed.get(&position.key()) {
            return Ok(holds);
        } else if self.confirmed.len() >= MOST_CONFIRMED || self.control.must_end() {
            self.is_unsure = true;
            return Ok(true);
        }
        // The winner needs one move that works, and the loser one that escapes.
        let wins = value > Value::Draw;
        let mut holds = !wins;
        for (mv, ceiling) in self.history.ceilings(position) {
            let works = match ceiling {
                Some(_) if wins => false,
                Some(Value::RepetitionLoss(_)) => true,
                _ => {
                    let next = position.after(mv);
                    let stored = self.table.value(&next)?;
                    supports(stored.backed_up(), value) && self.confirm(&next, stored)?
                }
            };
            if works == wins {
                holds = wins;
                break;
            }
        }
        self.confirmed.insert(position.key(), holds);
        Ok(holds)
    }
}
