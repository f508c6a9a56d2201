//! Finds losses that exist only because of repetition, for a searcher with no table.
//!
//! It searches the game that `solve::repetition` describes: a player moves a piece, or else is *excused*,
//! and the attacker picks one of their grid moves.

use super::evaluation::evaluate;
use super::keys::{key, salt};
use crate::cpu::accelerated;
use crate::game::two::{Move, Position};
use crate::search::control::{Meter, Stopped};
use crate::search::transpositions::{Bound, Entry, Transpositions};

/// A threat costs one unit of depth, and a quiet move this many.
const QUIET_COST: i32 = 2;

pub(super) struct VetoSearch<'a> {
    transpositions: &'a Transpositions,
    salt: u64,
    /// The defence that last held, at each depth.
    defences: [Option<Move>; 16],
}

/// Whether a move neither ends the game nor loses at once.
#[inline(always)]
fn goes_on(position: &Position, mv: Move) -> bool {
    let next = position.after(mv);
    next.line_outcome().is_none() && !next.can_win_at_once()
}

/// The piece moves that go on; or else the grid moves that do, and `true`.
fn choices(position: &Position) -> (Vec<Move>, bool) {
    let mut moves = Vec::with_capacity(64);
    accelerated(
        #[inline(always)]
        || {
            position.for_each_move(
                #[inline(always)]
                |mv| moves.extend(goes_on(position, mv).then_some(mv)),
            )
        },
    );
    let excused = moves.iter().all(|mv| mv.moves_grid());
    moves.retain(|mv| excused || !mv.moves_grid());
    (moves, excused)
}

impl<'a> VetoSearch<'a> {
    pub(super) fn new(transpositions: &'a Transpositions, root: &Position) -> Self {
        Self { transpositions, salt: !salt(root), defences: [None; 16] }
    }

    /// The least depth, up to `depth`, at which a move that holds on the board loses with repetition.
    pub(super) fn refutation(
        &mut self,
        meter: &mut Meter,
        position: &Position,
        mv: Move,
        depth: u32,
    ) -> Result<Option<u32>, Stopped> {
        for depth in (1..=depth.min(15)).filter(|_| position.rules().bars_repetition && goes_on(position, mv)) {
            if self.attack_wins(meter, &position.after(mv), depth as i32)? {
                return Ok(Some(depth));
            }
        }
        Ok(None)
    }

    fn attack_wins(&mut self, meter: &mut Meter, position: &Position, depth: i32) -> Result<bool, Stopped> {
        if depth <= 0 {
            return Ok(false);
        }
        meter.count_node()?;
        let (key, _) = key(position, self.salt);
        if let Some(entry) =
            self.transpositions.probe(key).filter(|entry| entry.value == 1 || i32::from(entry.depth) >= depth)
        {
            return Ok(entry.value == 1);
        }
        let (moves, excused) = choices(position);
        let mut wins = false;
        for next in moves.iter().map(|&mv| position.after(mv)) {
            let left = depth - if excused || next.passed().can_win_at_once() { 1 } else { QUIET_COST };
            if left >= 0 && self.defence_fails(meter, &next, left)? {
                wins = true;
                break;
            }
        }
        self.transpositions.store(key, Entry { value: wins.into(), mv: 0, depth: depth as u8, bound: Bound::Exact });
        Ok(wins)
    }

    fn defence_fails(&mut self, meter: &mut Meter, position: &Position, depth: i32) -> Result<bool, Stopped> {
        meter.count_node()?;
        let habit = self.defences[depth as usize].filter(|&mv| position.has_move(mv) && goes_on(position, mv));
        if let Some(mv) = habit
            && !self.attack_wins(meter, &position.after(mv), depth)?
        {
            return Ok(false);
        }
        let (mut moves, excused) = choices(position);
        moves.sort_by_cached_key(|&mv| evaluate(&position.after(mv)));
        for &mv in moves.iter().filter(|&&mv| Some(mv) != habit) {
            // One move that holds is enough, unless the attacker picks it.
            match (self.attack_wins(meter, &position.after(mv), depth)?, excused) {
                (true, true) => return Ok(true),
                (false, false) => {
                    self.defences[depth as usize] = Some(mv);
                    return Ok(false);
                }
                _ => {}
            }
        }
        Ok(!excused || moves.is_empty())
    }
}
