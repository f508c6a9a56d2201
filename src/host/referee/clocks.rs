//! The two players' limits through a game, and the `go` that each is sent.

use std::time::Duration;

use crate::game::Side;
use crate::protocol::{Go, Limit};
use crate::run::Limits;

/// Over three centuries, and small enough that sums of times cannot overflow.
const MOST_SECONDS: f64 = 1e10;

pub(crate) struct Clocks {
    players: [Limits; 2],
    left: [Option<Duration>; 2],
    moves_made: [u32; 2],
}

/// Accepts any number of seconds, even a negative or a huge one, since stored settings may have been edited.
pub(crate) fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.clamp(0.0, MOST_SECONDS)).unwrap_or_default()
}

impl Clocks {
    pub(crate) fn new(players: [Limits; 2]) -> Self {
        // With no base, the first move is made on one increment.
        let left =
            players.map(|player| player.tc.map(|tc| duration(if tc.base > 0.0 { tc.base } else { tc.increment })));
        Self { players, left, moves_made: [0; 2] }
    }

    fn increment(&self, side: usize) -> Duration {
        duration(self.players[side].tc.map_or(0.0, |tc| tc.increment))
    }

    fn moves_to_go(&self, side: usize) -> Option<u32> {
        let period = self.players[side].tc?.moves?;
        Some(period - self.moves_made[side].checked_rem(period)?)
    }

    pub(crate) fn spend(&mut self, side: Side, taken: Duration) {
        let side = side.index();
        let refill = self.players[side].tc.filter(|_| self.moves_to_go(side) == Some(1)).map_or(0.0, |tc| tc.base);
        let gain = self.increment(side) + duration(refill);
        self.left[side] = self.left[side].map(|left| left.saturating_sub(taken) + gain);
        self.moves_made[side] += 1;
    }

    /// The `go` for the side to move, and how long its answer may take: `timeout` if no clock says.
    pub(crate) fn request(&self, turn: Side, timeout: Duration) -> (Go, Duration) {
        let mover = turn.index();
        let (player, milliseconds) = (self.players[mover], |time: Duration| time.as_millis() as i64);
        // An opponent without a clock is shown with the mover's, since engines expect both.
        let [x, o] = [0, 1].map(|side| if self.left[side].is_some() { side } else { mover });
        // Many engines take a time of 0 to mean that there is no limit.
        let positive = |time: Duration| milliseconds(time).max(1);
        // A mover without a clock is told of neither clock.
        let left = |side: usize| self.left[mover].and(self.left[side]).map(positive);
        let increment = |side: usize| player.tc.map(|_| milliseconds(self.increment(side)));
        let move_time = player.st.map(duration);
        let limits = [
            (Limit::P1Time, left(x)),
            (Limit::P2Time, left(o)),
            (Limit::P1Inc, increment(x)),
            (Limit::P2Inc, increment(o)),
            (Limit::MovesToGo, self.moves_to_go(mover).map(i64::from)),
            (Limit::MoveTime, move_time.map(positive)),
            (Limit::Depth, player.depth.map(i64::from)),
            (Limit::Nodes, player.nodes.map(|nodes| nodes as i64)),
        ];
        let bound = self.left[mover].into_iter().chain(move_time).min();
        (Go::within(limits), bound.map_or(timeout, |bound| bound + Duration::from_millis(player.timemargin)))
    }
}
