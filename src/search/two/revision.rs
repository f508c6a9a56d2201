//! Revises a table's values, which are for a game that starts in each position, by this game's history.
//!
//! Nearly always the history changes nothing, and the table's value stands. Otherwise the positions on the game's own
//! path are solved again. Those further off keep the table's value, so a revised value is a guess until `proof.rs` has
//! carried it out.

use std::collections::BTreeMap;

use crate::game::two::{Key, Position, TwoGame};
use crate::solve::Value;
use crate::solve::repetition::History;
use crate::solve::table::{Damage, Table};

/// How many of the game's latest positions are solved again.
const RECENT_POSITIONS: usize = 32;

pub(super) struct Revision<'a> {
    pub table: &'a Table,
    pub history: History,
    solved: BTreeMap<Key, Value>,
}

impl<'a> Revision<'a> {
    pub(super) fn new(table: &'a Table, game: &TwoGame) -> Result<Self, Damage> {
        let mut revision = Self { table, history: History::of(game), solved: BTreeMap::new() };
        let positions = revision.near_the_path(game);
        for position in positions.iter().filter(|position| revision.history.has_exceptions(position)) {
            if revision.history.back_up(position, |next| table.value(next))? != table.value(position)? {
                revision.solve(&positions)?;
                break;
            }
        }
        Ok(revision)
    }

    /// The latest positions, and those that are a move away and could lead back to them.
    fn near_the_path(&self, game: &TwoGame) -> Vec<Position> {
        let root = game.position();
        let mut positions: Vec<_> = game.repeatable().take(RECENT_POSITIONS).map(|(position, ..)| position).collect();
        positions.push(*root);
        let mover = root.turn();
        let placings: Vec<_> = positions.iter().map(|position| position.pieces_of(mover)).collect();
        let next = root.moves().into_iter().map(|mv| root.after(mv));
        positions
            .extend(next.filter(|next| placings.contains(&next.pieces_of(mover)) || self.history.has_exceptions(next)));
        positions.retain(|position| position.line_outcome().is_none());
        positions.sort_by_key(Position::key);
        positions.dedup_by_key(|position| position.key());
        positions
    }

    pub(super) fn value(&self, position: &Position) -> Result<Value, Damage> {
        self.solved.get(&position.key()).map_or_else(|| self.table.value(position), |&value| Ok(value))
    }

    /// Starts from draws, and each round keeps only results that are new or nearer, so the rounds come to an end.
    fn solve(&mut self, positions: &[Position]) -> Result<(), Damage> {
        self.solved.extend(positions.iter().map(|position| (position.key(), Value::Draw)));
        let mut improved = true;
        while std::mem::take(&mut improved) {
            for position in positions {
                let found = self.history.back_up(position, |next| self.value(next))?;
                if found.merit().abs() > self.value(position)?.merit().abs() {
                    self.solved.insert(position.key(), found);
                    improved = true;
                }
            }
        }
        Ok(())
    }
}
