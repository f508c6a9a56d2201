//! A game of Tic Tac Two with its history: repetition, the move limit and undo.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::{Key, Move, Position};
use crate::game::{IllegalMove, IllegalMoveKind, Outcome, Reason};

/// How often one move may be made from one position.
pub(crate) const REPEATS_ALLOWED: u32 = 3;

#[derive(Clone, Debug)]
pub(crate) struct TwoGame {
    position: Position,
    /// Each move with the position that it was made from, and how often it had then counted towards repetition.
    history: Vec<(Position, Move, u32)>,
    made: HashMap<(Key, Move), u32>,
    /// How many moves in `made` have reached `REPEATS_ALLOWED`. It is nearly always 0, and then no move is looked up.
    used_up: usize,
    move_limit: u32,
}

impl TwoGame {
    pub(crate) fn new(position: Position, move_limit: u32) -> Self {
        Self { position, history: Vec::new(), made: HashMap::default(), used_up: 0, move_limit }
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    pub(crate) fn first(&self) -> &Position {
        self.history.first().map_or(&self.position, |(position, ..)| position)
    }

    pub(crate) fn played(&self) -> impl ExactSizeIterator<Item = Move> {
        self.history.iter().map(|&(_, mv, _)| mv)
    }

    /// How many more plies the move limit allows.
    pub(crate) fn plies_left(&self) -> u32 {
        match self.move_limit {
            0 => u32::MAX,
            limit => limit.saturating_sub(self.position.ply),
        }
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.outcome_of(&self.position)
    }

    pub(crate) fn outcome_after(&self, mv: Move) -> Option<Outcome> {
        self.outcome_of(&self.position.after(mv))
    }

    fn outcome_of(&self, position: &Position) -> Option<Outcome> {
        position.line_outcome().or_else(|| {
            if self.move_limit != 0 && position.ply >= self.move_limit {
                Some(Outcome::draw(Reason::MoveLimit))
            } else {
                position.is_stuck().then(|| Outcome::win(!position.turn, Reason::NoMove))
            }
        })
    }

    /// How often the move has counted towards repetition from that position.
    pub(crate) fn times_made(&self, position: &Position, mv: Move) -> u32 {
        self.made.get(&(position.key(), mv)).copied().unwrap_or(0)
    }

    /// The moves made since a piece was last added, latest first. No earlier position can come back.
    pub(crate) fn repeatable(&self) -> impl Iterator<Item = (Position, Move, u32)> {
        self.history.iter().rev().copied().take_while(|(_, mv, _)| !matches!(mv, Move::Add(_)))
    }

    pub(crate) fn most_repeats(&self) -> u32 {
        self.made.values().copied().max().unwrap_or(0)
    }

    fn used_up(&self, position: &Position, mv: Move) -> bool {
        self.used_up > 0 && self.times_made(position, mv) >= REPEATS_ALLOWED
    }

    /// Repetition binds only a player who has a move besides `mv` that does not lose at once.
    fn has_real_choice(&self, position: &Position, mv: Move) -> bool {
        position.any_move(|other| other != mv && !self.used_up(position, other) && !position.loses_at_once(other))
    }

    pub(crate) fn bars(&self, position: &Position, mv: Move) -> bool {
        self.used_up(position, mv) && self.has_real_choice(position, mv) && !position.is_under_threat()
    }

    pub(crate) fn legal_moves(&self) -> Vec<Move> {
        self.legal_among(self.position.moves())
    }

    pub(crate) fn sorted_legal_moves(&self) -> Vec<Move> {
        self.legal_among(self.position.sorted_moves())
    }

    fn legal_among(&self, mut moves: Vec<Move>) -> Vec<Move> {
        if self.outcome().is_some() {
            moves.clear();
        } else if self.used_up > 0 {
            moves.retain(|&mv| !self.bars(&self.position, mv));
        }
        moves
    }

    pub(crate) fn check(&self, mv: Move) -> Result<(), IllegalMove> {
        if self.outcome().is_some() {
            return Err(IllegalMove::game_over());
        }
        self.position.check(mv)?;
        if self.bars(&self.position, mv) {
            return Err(IllegalMove::new(
                IllegalMoveKind::Repetition,
                "repetition bars it, as it has been made three times from this position; choose another",
            ));
        }
        Ok(())
    }

    pub(crate) fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.check(mv).map(|()| self.push(mv))
    }

    pub(crate) fn push(&mut self, mv: Move) {
        let times = match self.position.rules.bars_repetition {
            true => *self.made.entry((self.position.key(), mv)).and_modify(|times| *times += 1).or_insert(1),
            false => 0,
        };
        self.used_up += usize::from(times == REPEATS_ALLOWED);
        self.history.push((self.position, mv, times));
        self.position = self.position.after(mv);
    }

    /// At most `plies` moves: `first`, then those that `reply` chooses. It stops at a move that repetition may bar.
    pub(crate) fn line_from(
        &self,
        first: Move,
        plies: usize,
        mut reply: impl FnMut(&Position) -> Option<Move>,
    ) -> Vec<String> {
        let mut line = vec![(self.position, first)];
        let mut position = self.position.after(first);
        while line.len() < plies.min(self.plies_left() as usize) && position.line_outcome().is_none() {
            let Some(mv) = reply(&position) else { break };
            let again = line.iter().filter(|(before, made)| (before.key(), *made) == (position.key(), mv)).count();
            if self.times_made(&position, mv) + again as u32 >= REPEATS_ALLOWED {
                break;
            }
            line.push((position, mv));
            position = position.after(mv);
        }
        line.iter().map(|(_, mv)| mv.to_string()).collect()
    }

    pub(crate) fn undo(&mut self) {
        let Some((position, mv, _)) = self.history.pop() else { return };
        self.position = position;
        if let Entry::Occupied(mut times) = self.made.entry((position.key(), mv)) {
            self.used_up -= usize::from(*times.get() == REPEATS_ALLOWED);
            *times.get_mut() -= 1;
            if *times.get() == 0 {
                times.remove();
            }
        }
    }
}
