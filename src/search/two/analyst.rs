//! Tic Tac Two at the root: repetition, which depth comes next, and what a value means.

use super::alpha_beta::{AlphaBeta, FORCED, MAX_DEPTH, WIN, sudden_value};
use super::keys::{key, salt, stored_move};
use crate::game::two::{Move, Position, Record};
use crate::search::control::{Meter, Stopped};
use crate::search::deepen::{Analyst, Root, Task};
use crate::search::report::{Score, Verdict};

/// What a move loses for each time that it was made before, so that repetition seldom bars one in need.
const REPEAT_COST: i32 = 25;

pub struct TwoAnalyst<'a> {
    search: AlphaBeta<'a>,
    record: &'a Record,
    /// How many plies a weakened search sees.
    sight: Option<u32>,
}

impl<'a> TwoAnalyst<'a> {
    pub fn new(task: &Task<'a>, record: &'a Record, sight: Option<u32>, thread: usize) -> Self {
        // A weakened search must not profit from what deeper ones stored.
        let salt = salt(record.position()) ^ sight.map_or(0, |_| task.luck);
        Self { search: AlphaBeta::new(task.transpositions, salt, sight.is_none(), thread), record, sight }
    }

    fn expected_play(&self, first: Move, plies: usize) -> Vec<String> {
        self.record.line_from(first, plies, |position| self.expected_move(position))
    }

    fn expected_move(&self, position: &Position) -> Option<Move> {
        let sudden = |mv: &Move| sudden_value(&position.after(*mv), 1);
        let moves = position.moves();
        if position.can_win_at_once() || moves.iter().all(|mv| sudden(mv).is_some()) {
            return moves.into_iter().max_by_key(sudden);
        }
        let (key, symmetry) = key(position, self.search.salt);
        stored_move(position, self.search.transpositions.probe(key)?.mv, symmetry)
    }

    /// Whether the value is a forced result, and a search of this depth rules out a sooner one.
    fn is_exact(&self, value: i32, depth: u32) -> bool {
        value.abs() > FORCED && (WIN - value.abs()) as u32 <= depth + 2
    }
}

impl Analyst for TwoAnalyst<'_> {
    type Move = Move;

    fn value(&mut self, meter: &mut Meter, mv: Move, depth: u32, floor: Option<i32>) -> Result<i32, Stopped> {
        meter.count_node()?;
        let next = self.record.position().after(mv);
        if self.sight == Some(1) && next.line_outcome().is_none() {
            return Ok(0);
        }
        if let Some(value) = sudden_value(&next, 1) {
            return Ok(value);
        }
        if self.sight == Some(2) {
            return Ok(0);
        }
        self.search.extends_until = if self.sight.is_some() { 0 } else { 2 * depth as usize - 1 };
        let cost = REPEAT_COST * self.record.times_made(self.record.position(), mv) as i32;
        let alpha = floor.map_or(-WIN, |floor| if floor.abs() > FORCED { floor } else { floor + cost });
        let mut search = |beta: i32| self.search.value(meter, &next, 1, depth as i32 - 1, (-beta, -alpha)).map(|v| -v);
        let value = match floor.map(|_| search(alpha + 1)).transpose()? {
            Some(bound) if bound <= alpha => bound,
            _ => search(WIN)?,
        };
        Ok(if value.abs() > FORCED { value } else { value - cost })
    }

    fn verdict(&self, Root { mv, value }: Root<Move>, depth: u32) -> Verdict {
        if value.abs() > FORCED {
            let plies = WIN - value.abs();
            let moves = self.expected_play(mv, plies as usize);
            return Verdict::forced(value.signum() * plies, self.is_exact(value, depth), moves);
        }
        let (win, loss) = ((2 * value).clamp(0, 900) as u16, (-2 * value).clamp(0, 900) as u16);
        let moves = self.expected_play(mv, depth as usize);
        Verdict { score: Score::Centipawns(value), wdl: [win, 1000 - win - loss, loss], proven: false, moves }
    }

    fn is_lost(&self, value: i32) -> bool {
        value < -FORCED
    }

    fn next_depth(&self, depth: u32, best: &[Root<Move>]) -> Option<u32> {
        (depth < MAX_DEPTH && !best.iter().all(|root| self.is_exact(root.value, depth))).then_some(depth + 1)
    }

    fn patience(&self, _: u32, _: Root<Move>, changed: bool) -> u32 {
        if changed { 70 } else { 45 }
    }
}
