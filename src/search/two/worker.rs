//! Tic Tac Two at the root: repetition, which depth comes next, and what a value means.

use super::alpha_beta::{AlphaBeta, DECIDED, FORCED, MAX_DEPTH, WIN, sudden_value};
use super::evaluation::UNPROVEN_RESULT;
use super::keys::{Keys, stored_move};
use crate::game::two::{Move, Position, TwoGame};
use crate::search::control::{NodeCounter, Stopped};
use crate::search::deepen::{Root, Task, Worker};
use crate::search::report::Evaluation;
use crate::solve::repetition::{self, History, Stalling, Standing};

/// The penalty on a move for each time that it has been made from this position. It keeps the engine from using up the
/// repeats of a move that it may need later.
const REPEAT_COST: i32 = 25;
/// A parry may be repeated without end, so the penalty is capped to keep it from looking like a forced loss.
const MOST_REPEAT_COST: i32 = 500;
/// The search finds results of up to this many plies by a shortcut, which leaves them out of `longest_forced`.
const LONGEST_SUDDEN: u32 = 3;

pub(super) struct TwoWorker<'a> {
    search: AlphaBeta<'a>,
    game: &'a TwoGame,
    /// How many plies a weakened search sees.
    horizon: Option<u32>,
    /// The moves that the opponent can take back.
    barrable: Vec<Move>,
}

impl<'a> TwoWorker<'a> {
    pub(super) fn new(
        task: &Task<'a>,
        game: &'a TwoGame,
        history: &'a History,
        horizon: Option<u32>,
        thread: usize,
    ) -> Self {
        // A weakened search must not profit from what deeper ones stored.
        let keys = Keys::new(game.position(), history, horizon.map_or(0, |_| task.seed));
        let stalling = Stalling::of(game.position().size(), game.position().rules());
        let search = AlphaBeta::new(task.transpositions, keys, history, stalling, horizon.is_none(), thread);
        let barrable = history.choice(game.position()).moves_that_are(Standing::Barrable).collect();
        Self { search, game, horizon, barrable }
    }

    fn expected_move(&self, position: &Position) -> Option<Move> {
        let sudden = |mv: &Move| sudden_value(&position.after(*mv), 1);
        let moves = position.moves();
        if position.can_win_at_once() || moves.iter().all(|mv| sudden(mv).is_some()) {
            return moves.into_iter().max_by_key(sudden);
        }
        let (key, symmetry) = self.search.keys.of(position);
        stored_move(position, self.search.transpositions.probe(key)?.mv, symmetry)
    }

    /// The most that a move is worth if it is barrable.
    fn ceiling(&mut self, counter: &mut NodeCounter, mv: Move, depth: u32) -> Result<i32, Stopped> {
        let root = self.game.position();
        if !self.barrable.contains(&mv) || root.can_win_at_once() {
            return Ok(WIN);
        }
        // The opponent can move the grid back, which brings this position again two plies later.
        Ok(match self.search.value(counter, root, 0, depth as i32, (-WIN, WIN))? {
            value if value < -DECIDED => value.max(-FORCED) + 2,
            value => value - 2,
        })
    }

    /// Whether the value is a forced result, and a search of this depth rules out a sooner one.
    fn is_exact(&self, value: i32, depth: u32) -> bool {
        value.abs() > FORCED && (WIN - value.abs()) as u32 <= depth + 2
    }

    /// The plies to a value's result, and whether it is by repetition.
    fn result(value: i32) -> Option<(u32, bool)> {
        let by_repetition = value.abs() <= FORCED;
        (value.abs() > DECIDED)
            .then(|| ((if by_repetition { FORCED } else { WIN } - value.abs()) as u32, by_repetition))
    }

    /// Whether the result surely comes before the move limit.
    fn fits(&self, plies: u32, by_repetition: bool) -> bool {
        let latest = match by_repetition {
            true => {
                self.search.stalling.longest_game(plies, self.search.transpositions.longest_forced() + LONGEST_SUDDEN)
            }
            // A player with no move loses only if the limit has not been reached, so that loss needs one more ply.
            false => plies + u32::from(self.game.position().may_fill_the_board()),
        };
        latest <= self.game.plies_left()
    }

    /// Whether a search of this depth has seen every line to the move limit, and found no win before it.
    fn seems_drawn_by_the_limit(&self, value: i32, depth: u32) -> bool {
        let left = self.game.plies_left();
        let is_cut_off = |(plies, by_repetition)| self.search.history.seems_cut_off(plies, by_repetition, left);
        self.horizon.is_none()
            && (depth + 1 >= left || self.is_exact(value, depth))
            && Self::result(value).is_none_or(is_cut_off)
    }
}

impl Worker for TwoWorker<'_> {
    type Move = Move;

    fn value(&mut self, counter: &mut NodeCounter, mv: Move, depth: u32, floor: Option<i32>) -> Result<i32, Stopped> {
        counter.count_node()?;
        let next = self.game.position().after(mv);
        if self.horizon == Some(1) && next.line_outcome().is_none() {
            return Ok(0);
        }
        if let Some(value) = sudden_value(&next, 1) {
            return Ok(value);
        }
        if self.horizon == Some(2) {
            return Ok(0);
        }
        self.search.extends_until = if self.horizon.is_some() { 0 } else { 2 * depth as usize - 1 };
        let cost = (REPEAT_COST * self.game.times_made(self.game.position(), mv) as i32).min(MOST_REPEAT_COST);
        let alpha = floor.map_or(-WIN, |floor| if floor.abs() > DECIDED { floor } else { floor + cost });
        let mut search =
            |beta: i32| self.search.value(counter, &next, 1, depth as i32 - 1, (-beta, -alpha)).map(|v| -v);
        let value = match floor.map(|_| search(alpha + 1)).transpose()? {
            Some(bound) if bound <= alpha => bound,
            _ => search(WIN)?,
        };
        if value.abs() > FORCED {
            return Ok(value);
        }
        let value = if value > alpha { value.min(self.ceiling(counter, mv, depth)?) } else { value };
        Ok(if value.abs() > DECIDED { value } else { value - cost })
    }

    fn evaluation(&self, Root { mv, value }: Root<Move>, depth: u32, whole_depth: bool) -> Evaluation {
        let sign = value.signum();
        let line = |plies: u32| self.game.line_from(mv, plies as usize, |position| self.expected_move(position));
        match Self::result(value) {
            _ if whole_depth && self.seems_drawn_by_the_limit(value, depth) => {
                let is_proven = repetition::cannot_matter(self.game, mv);
                if is_proven { Evaluation::draw(line(depth)) } else { Evaluation::estimate(0, line(depth)) }
            }
            None => Evaluation::estimate(value, line(depth)),
            Some((plies, by_repetition)) if !self.fits(plies, by_repetition) => {
                Evaluation::estimate(sign * UNPROVEN_RESULT, line(plies))
            }
            Some((plies, true)) => Evaluation::by_repetition(sign * plies as i32, false, line(plies)),
            Some((plies, false)) => {
                Evaluation::forced(sign * plies as i32, whole_depth && self.is_exact(value, depth), line(plies))
            }
        }
    }

    fn is_lost(&self, value: i32) -> bool {
        value < -DECIDED
    }

    fn next_depth(&self, depth: u32, best: &[Root<Move>]) -> Option<u32> {
        let is_final =
            |root: &Root<Move>| self.is_exact(root.value, depth) || self.seems_drawn_by_the_limit(root.value, depth);
        (depth < MAX_DEPTH && !best.iter().all(is_final)).then_some(depth + 1)
    }
}
