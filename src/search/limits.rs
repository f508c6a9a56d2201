//! When a search must end, and how much of a clock it may spend.

use std::time::Duration;

use crate::game::Move;

/// The limits of one search. The first one reached ends it; with none, it runs until it is stopped
/// or has nothing left to learn.
///
/// ```
/// # use tictac::search::*;
/// let limits = Limits::new().depth(8).move_time(std::time::Duration::from_millis(250));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(super) moves: Option<Vec<Move>>,
    move_time: Option<Duration>,
    clock: Option<Clock>,
}

#[derive(Clone, Copy, Debug)]
struct Clock {
    left: Duration,
    increment: Duration,
    moves_to_go: Option<u32>,
}

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TimeBudget {
    /// What the move should take on average, if saving time is of any use.
    pub target: Option<Duration>,
    pub most: Option<Duration>,
}

impl Limits {
    /// No limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks this many plies ahead.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Visits about this many positions.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Takes this long.
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }

    /// Takes a share of the mover's clock.
    pub fn clock(self, left: Duration, increment: Duration, moves_to_go: Option<u32>) -> Self {
        // A year is longer than any game, and the cap keeps the sums in `budget` from overflowing.
        let year = Duration::from_secs(365 * 86_400);
        Self { clock: Some(Clock { left: left.min(year), increment: increment.min(year), moves_to_go }), ..self }
    }

    /// Chooses among these moves only.
    pub fn search_moves(self, moves: Vec<Move>) -> Self {
        Self { moves: Some(moves), ..self }
    }

    pub(super) fn allowed(&self, mut moves: Vec<Move>) -> Vec<Move> {
        moves.retain(|mv| self.moves.as_ref().is_none_or(|among| among.contains(mv)));
        moves
    }

    /// `overhead` is what each move loses on its way to the host.
    pub(super) fn budget(&self, expected_moves: u32, overhead: Duration) -> TimeBudget {
        let fixed = self.move_time.map(|time| time.saturating_sub(overhead).max(time / 2));
        let Some(Clock { left, increment, moves_to_go }) = self.clock else {
            return TimeBudget { target: None, most: fixed };
        };
        let moves = moves_to_go.unwrap_or(u32::MAX).min(expected_moves).max(1);
        // Keep twice the overhead in reserve. If the increment is less than the overhead, keep back the shortfall of
        // the later moves too, up to a quarter of the clock.
        let kept = overhead * 2 + (overhead.saturating_sub(increment) * moves).min(left / 4);
        let usable = left.saturating_sub(kept);
        let target = usable / (moves + 1) + increment * 3 / 4;
        let most = (target * 3).min(usable / 2);
        TimeBudget { target: Some(target.min(most)), most: Some(fixed.map_or(most, |fixed| fixed.min(most))) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_outlasts_a_long_game_of_slowest_moves() {
        let ms = Duration::from_millis;
        for (base, increment) in [(1000, 10), (200, 2), (100, 1000), (60_000, 0)] {
            let mut left = ms(base);
            for _ in 0..100 {
                let most = Limits::new().clock(left, ms(increment), None).budget(25, ms(10)).most.unwrap();
                left = left.checked_sub(most + ms(1)).expect("the flag fell") + ms(increment);
            }
        }
    }
}
