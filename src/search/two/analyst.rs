//! Tic Tac Two at the root: repetition, which depth comes next, and what a value means.

use std::collections::HashMap;

use super::alpha_beta::{AlphaBeta, FORCED, MAX_DEPTH, WIN, sudden_value};
use super::keys::{key, salt, stored_move};
use super::traps::walks_into_trap;
use super::veto::VetoSearch;
use crate::game::two::{Move, Position, Record};
use crate::search::control::{Meter, Stopped};
use crate::search::deepen::{Analyst, Root, Task};
use crate::search::report::{Score, Verdict};

/// What a move loses for each time that it was made before, so that repetition seldom bars one in need.
const REPEAT_COST: i32 = 25;

/// What a move loses if it lets the opponent use repetition against us. It stays better than a forced loss.
const TRAP_COST: i32 = 150;
/// How deep the moves within a possible trap are searched, once the main search is deeper still.
const TRAP_DEPTH: u32 = 2;

pub(super) struct TwoAnalyst<'a> {
    search: AlphaBeta<'a>,
    vetoes: VetoSearch<'a>,
    record: &'a Record,
    /// How many plies a weakened search sees.
    sight: Option<u32>,
    /// For the moves that have been best: the depth at which they were tried for a trap, and the answer.
    traps: HashMap<Move, (u32, bool)>,
}

impl<'a> TwoAnalyst<'a> {
    pub(super) fn new(task: &Task<'a>, record: &'a Record, sight: Option<u32>, thread: usize) -> Self {
        // A weakened search must not profit from what deeper ones stored.
        let salt = salt(record.position()) ^ sight.map_or(0, |_| task.luck);
        Self {
            search: AlphaBeta::new(task.transpositions, salt, sight.is_none(), thread),
            vetoes: VetoSearch::new(task.transpositions, record.position()),
            record,
            sight,
            traps: HashMap::new(),
        }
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

    /// What a move loses for letting the opponent use repetition; the less, the further off that is.
    fn trap_cost(&mut self, meter: &mut Meter, mv: Move, depth: u32) -> Result<i32, Stopped> {
        if depth < 3 || self.sight.is_some() {
            return Ok(0);
        }
        let vetoed = self.vetoes.refutation(meter, self.record.position(), mv, depth)?;
        Ok(vetoed.map_or(0, |depth| TRAP_COST + 400 / depth as i32)
            + TRAP_COST * i32::from(self.is_cycle(meter, mv, depth)?))
    }

    fn is_cycle(&mut self, meter: &mut Meter, mv: Move, depth: u32) -> Result<bool, Stopped> {
        let depth = TRAP_DEPTH.min(depth - 2);
        if let Some(&(_, trap)) = self.traps.get(&mv).filter(|&&(tried, _)| tried == depth) {
            return Ok(trap);
        }
        let (record, search) = (self.record, &mut self.search);
        let trap = walks_into_trap(record, mv, |position, mv| {
            let next = position.after(mv);
            if let Some(value) = sudden_value(&next, 1) {
                return Ok(value >= 0);
            }
            // Of the opponent's moves, only threats and repeats are likely to leave us a single answer.
            let matters = position.turn() == record.position().turn()
                || next.passed().can_win_at_once()
                || record.has_seen(&next);
            Ok(matters && search.value(meter, &next, 1, depth as i32, (FORCED, FORCED + 1))? <= FORCED)
        })?;
        self.traps.insert(mv, (depth, trap));
        Ok(trap)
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
        Ok(match value {
            _ if value.abs() > FORCED => value,
            _ if value > alpha => value - cost - self.trap_cost(meter, mv, depth)?,
            _ => value - cost,
        })
    }

    fn verdict(&self, Root { mv, value }: Root<Move>, depth: u32) -> Verdict {
        if value.abs() > FORCED {
            let plies = WIN - value.abs();
            let moves = self.expected_play(mv, plies as usize);
            return Verdict::forced(value.signum() * plies, self.is_exact(value, depth), moves);
        }
        // Trap costs rank moves, but the search for traps errs on the safe side, so they are no measure of the chances.
        let value = value.max(-TRAP_COST + REPEAT_COST);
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
}
