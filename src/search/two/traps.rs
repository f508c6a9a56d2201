//! Sees when repetition could bar the only move that saves the game.
//!
//! The opponent drives us round a cycle of only-moves until one of ours is used up. Unlike `veto`, this
//! knows the game's history, and also sees cycles of piece moves.

use std::collections::HashSet;

use crate::game::two::{Key, Move, Position, Record};

/// How many of the opponent's positions are looked at for one move.
const MOST_POSITIONS: usize = 24;

struct Hunt<'a, F> {
    record: &'a Record,
    holds: F,
    path: Vec<(Position, Move)>,
    tried: HashSet<Key>,
}

/// Whether `mv` lets the opponent do that. `holds` says of a move of either side whether it is worth making.
pub(super) fn walks_into_trap<E>(
    record: &Record,
    mv: Move,
    holds: impl FnMut(&Position, Move) -> Result<bool, E>,
) -> Result<bool, E> {
    let mut hunt = Hunt { record, holds, path: Vec::new(), tried: HashSet::new() };
    Ok(record.position().rules().bars_repetition && hunt.is_trap(&record.position().after(mv))?)
}

impl<E, F: FnMut(&Position, Move) -> Result<bool, E>> Hunt<'_, F> {
    fn is_trap(&mut self, position: &Position) -> Result<bool, E> {
        if let Some(start) = self.path.iter().position(|(earlier, _)| earlier.key() == position.key()) {
            return Ok(self.bars_us_first(&self.path[start..]));
        }
        let ours = position.turn() == self.record.position().turn();
        if position.line_outcome().is_some()
            || !ours && (self.tried.len() == MOST_POSITIONS || !self.tried.insert(position.key()))
        {
            return Ok(false);
        }
        let mut holding = Vec::new();
        for mv in position.moves() {
            if (self.holds)(position, mv)? && !self.record.bars(position, mv) {
                holding.push(mv);
            }
            if ours && holding.iter().filter(|mv| !mv.moves_grid()).count() > 1 {
                return Ok(false);
            }
        }
        // A grid move is no way out beside a move of a piece, since the opponent can veto it.
        if ours && holding.iter().any(|mv| !mv.moves_grid()) {
            holding.retain(|mv| !mv.moves_grid());
        } else if ours && holding.len() > 1 {
            return Ok(false);
        }
        for &mv in &holding {
            self.path.push((*position, mv));
            let trap = self.is_trap(&position.after(mv))?;
            self.path.pop();
            if trap {
                return Ok(true);
            }
        }
        Ok(ours && holding.is_empty())
    }

    /// Of the moves that have a real alternative, the most used is barred first, or else the earliest.
    fn bars_us_first(&self, cycle: &[(Position, Move)]) -> bool {
        let bound = cycle.iter().rev().filter(|(position, mv)| self.record.has_real_choice(position, *mv));
        let first = bound.max_by_key(|(position, mv)| self.record.times_made(position, *mv));
        first.is_some_and(|(position, _)| position.turn() == self.record.position().turn())
    }
}
