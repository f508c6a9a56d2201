//! What the repetition rule means for good play. The solver and the search both follow this file.
//!
//! The opponent can answer a grid move by moving the grid back. The player who moved it first is also barred
//! first, so the move has gained nothing. Such a move is *barrable*, and every other move is *firm*. A barrable
//! move counts only for a player whom the rules excuse from repetition, as [`barrable_moves_count`] says.
//!
//! A game's [`History`] makes exceptions. A piece move that has been made three times is barrable too. A grid move is
//! firm if the move back has been made more often, since then the opponent is barred first.
//!
//! Every win found in this way is real, but a draw may hide a rarer one: `draws.rs` marks the commonest kind.

use std::collections::BTreeMap;
use std::ops::{BitOr, Not};

use super::Value;
use crate::game::two::{Key, Move, Position, REPEATS_ALLOWED, TwoGame};

/// Whether some moves can be part of a forced win, and whether they can save a player from a loss.
pub(crate) struct CountFor<T> {
    pub attack: T,
    pub defence: T,
}

/// `has_firm_move` is whether some firm move does not lose at once. `T` is `bool`, or a bit for each of many positions.
#[inline(always)]
pub(crate) fn barrable_moves_count<T>(under_threat: T, has_firm_move: T) -> CountFor<T>
where
    T: Copy + BitOr<Output = T> + Not<Output = T>,
{
    // A player with no firm move is excused only once all their grid moves are used up, and then cannot choose
    // which of them stands. So those moves may save the game, but cannot be relied on to win it.
    CountFor { attack: under_threat, defence: under_threat | !has_firm_move }
}

/// The most that a barrable move is worth, unless it wins at once.
#[inline(always)]
pub(crate) fn ceiling(under_threat: bool, has_firm_move: bool) -> Option<Value> {
    match barrable_moves_count(under_threat, has_firm_move) {
        CountFor { attack: true, .. } => None,
        CountFor { defence: true, .. } => Some(Value::Draw),
        _ => Some(Value::RepetitionLoss(0)),
    }
}

/// The exceptions that a game's earlier moves have made. The default is a game that has just begun.
#[derive(Default)]
pub(crate) struct History {
    exceptions: BTreeMap<Key, (Position, Vec<Move>)>,
}

/// Which moves of one position are barrable.
#[derive(Clone, Copy)]
pub(crate) struct Barrable<'a> {
    rule_applies: bool,
    exceptions: &'a [Move],
}

impl Barrable<'_> {
    pub(crate) const NONE: Self = Self { rule_applies: false, exceptions: &[] };

    #[inline(always)]
    pub(crate) fn contains(self, mv: Move) -> bool {
        self.rule_applies && mv.moves_grid() != self.exceptions.contains(&mv)
    }
}

impl History {
    pub(crate) fn of(game: &TwoGame) -> Self {
        let mut history = Self::default();
        for (position, mv) in game.repeatable().filter(|(position, _)| !position.is_under_threat()) {
            let times = game.times_made(&position, mv).min(REPEATS_ALLOWED);
            let (next, back) = (position.after(mv), Move::Grid(position.grid()));
            if mv.moves_grid() && game.times_made(&next, back) < times {
                history.add(next, back);
            } else if !mv.moves_grid() && times == REPEATS_ALLOWED {
                history.add(position, mv);
            }
        }
        history
    }

    fn add(&mut self, position: Position, mv: Move) {
        let (_, moves) = self.exceptions.entry(position.key()).or_insert((position, Vec::new()));
        if !moves.contains(&mv) {
            moves.push(mv);
        }
    }

    /// The positions that have an exception, each with the moves concerned.
    pub(crate) fn exceptions(&self) -> impl Iterator<Item = &(Position, Vec<Move>)> {
        self.exceptions.values()
    }

    #[inline(always)]
    pub(crate) fn barrable(&self, position: &Position) -> Barrable<'_> {
        let exceptions = self.exceptions.get(&position.key()).map_or(&[][..], |(_, moves)| moves);
        Barrable { rule_applies: position.rules().bars_repetition, exceptions }
    }

    /// Each move of a position that shows no line, with the most that it is worth if there is such a limit.
    pub(crate) fn ceilings(&self, position: &Position) -> Vec<(Move, Option<Value>)> {
        let barrable = self.barrable(position);
        let has_firm_move = position.any_move(|mv| !barrable.contains(mv) && !position.loses_at_once(mv));
        let ceiling = ceiling(position.is_under_threat(), has_firm_move);
        let is_limited = |mv| barrable.contains(mv) && position.after(mv).line_outcome().is_none();
        position.moves().into_iter().map(|mv| (mv, ceiling.filter(|_| is_limited(mv)))).collect()
    }

    /// The value of a position that shows no line, worked out from the values after its moves.
    pub(crate) fn back_up<E>(
        &self,
        position: &Position,
        mut value_of: impl FnMut(&Position) -> Result<Value, E>,
    ) -> Result<Value, E> {
        self.ceilings(position).into_iter().try_fold(Value::Loss(0), |best, (mv, ceiling)| {
            let value = value_of(&position.after(mv))?.backed_up();
            Ok(best.max(ceiling.map_or(value, |ceiling| value.min(ceiling))))
        })
    }
}
