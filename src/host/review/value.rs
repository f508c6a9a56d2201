//! What a move is worth to its player, and when playing it is a mistake.

use crate::game::{Game, Move, Outcome, Side};
use crate::protocol::{Info, InfoScore, REPETITION_SCORE};

/// Chances come in thousandths, so values that are no further apart may be equal.
const ROUNDING: f64 = 0.001;
/// On each turn, the loser by repetition can try four grid moves three times each, and have them taken back.
const PLIES_WITH_STALLING: u64 = 13;
/// Allows for the last stalling, and for the win on the board that follows it.
const PLIES_TO_FINISH: u64 = 40;
/// The `cp` that stands for log-odds of 1, if an engine gives no `wdl`.
const TREK_SCALE: f64 = 100.0;
const TWO_SCALE: f64 = 250.0;

/// An expected score, from 0 to 1. The bounds differ only if the move limit may or may not cut a result off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Value {
    pub least: f64,
    pub most: f64,
    pub proven: bool,
}

impl Value {
    fn of(score: f64, proven: bool) -> Self {
        Self { least: score, most: score, proven }
    }

    pub(super) fn of_outcome(outcome: Outcome, side: Side) -> Self {
        Self::of(outcome.winner().map_or(0.5, |winner| f64::from(winner == side)), true)
    }

    /// What an engine's line says of `game`, if it has a score.
    pub(super) fn of_line(line: &Info, game: &Game) -> Option<Self> {
        let wdl = line.wdl.map(|wdl| wdl.map(|chance| chance as f64)).filter(|wdl| wdl.iter().sum::<f64>() > 0.0);
        let scale = if game.rule_set().is_trek() { TREK_SCALE } else { TWO_SCALE };
        let value = match (line.score, wdl) {
            (Some(InfoScore::Mate(moves)), _) => Self::of(f64::from(moves > 0), true),
            (_, Some([win, draw, loss])) => Self::of((win + draw / 2.0) / (win + draw + loss), line.proven),
            (Some(InfoScore::Centipawns(cp)), None) => {
                Self::of(1.0 / (1.0 + libm::exp(-(cp as f64) / scale)), line.proven)
            }
            (None, None) => return None,
        };
        let ply = game.two().map(|position| position.ply()).filter(|_| game.move_limit() > 0);
        Some(ply.map_or(value, |ply| value.within(game.move_limit().saturating_sub(ply).into(), line)))
    }

    /// Scores ignore the move limit, which draws the game after `left` more plies.
    fn within(self, left: u64, line: &Info) -> Self {
        let (soonest, latest) = match line.score {
            Some(InfoScore::Mate(moves)) => {
                // A move is two plies, and only the line tells whether the last of them is needed.
                let (most, shown) = (moves.unsigned_abs().saturating_mul(2), line.pv.len() as u64);
                let latest = if shown + 1 == most { shown } else { most };
                (if line.proven { shown.min(most).max(most.saturating_sub(1)) } else { 0 }, latest)
            }
            Some(InfoScore::Centipawns(cp)) if line.repetition => {
                let plies = REPETITION_SCORE.unsigned_abs().saturating_sub(cp.unsigned_abs());
                (plies, plies * PLIES_WITH_STALLING + PLIES_TO_FINISH)
            }
            _ if line.depth.is_some_and(|depth| depth >= left) => return Self::of(0.5, self.proven),
            _ => return self,
        };
        if latest <= left {
            self
        } else if soonest > left {
            Self::of(0.5, self.proven)
        } else {
            Self { least: self.least.min(0.5), most: self.most.max(0.5), ..self }
        }
    }

    pub(super) fn for_opponent(self) -> Self {
        Self { least: 1.0 - self.most, most: 1.0 - self.least, ..self }
    }

    /// The mean of values, each with its weight.
    pub(super) fn mean(values: &[(f64, Value)]) -> Self {
        let total: f64 = values.iter().map(|(weight, _)| weight).sum();
        let mean = |bound: fn(&Value) -> f64| values.iter().map(|(weight, it)| weight * bound(it)).sum::<f64>() / total;
        Self { least: mean(|it| it.least), most: mean(|it| it.most), proven: values.iter().all(|(_, it)| it.proven) }
    }
}

/// Rounds away the noise of sums, and any minus zero.
pub(super) fn tidy(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}

/// A move beside the best one of its position.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub best: Move,
    pub best_value: Value,
    pub value: Value,
}

impl Comparison {
    /// The expected score that the move surely gives up.
    pub(super) fn loss(self) -> f64 {
        tidy((self.best_value.least - self.value.most).max(0.0))
    }

    pub(super) fn is_proven(self) -> bool {
        self.best_value.proven && self.value.proven
    }

    pub(super) fn is_mistake(self, threshold: f64) -> bool {
        self.loss() > if self.is_proven() { ROUNDING } else { threshold }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{RuleSet, Setup};
    use crate::protocol::Reply;

    fn bounds(line: &str, move_limit: u32) -> (f64, f64) {
        let Reply::Info(info) = Reply::parse(&format!("info {line}")) else { unreachable!() };
        let game = Game::start(Setup::new(RuleSet::default()).with_move_limit(move_limit));
        Value::of_line(&info, &game).map(|value| (value.least, value.most)).unwrap()
    }

    #[test]
    fn a_result_counts_only_if_it_comes_within_the_move_limit() {
        let (win, loss) = ("score mate 2 proven pv a b c", "score mate -2 proven pv a b c d");
        assert_eq!([0, 3, 2].map(|limit| bounds(win, limit)), [(1.0, 1.0), (1.0, 1.0), (0.5, 0.5)]);
        assert_eq!([4, 3].map(|limit| bounds(loss, limit)), [(0.0, 0.0), (0.5, 0.5)]);
        assert_eq!(bounds("score mate 9", 5), (0.5, 1.0));
        assert_eq!(bounds("score mate -9223372036854775807 proven", 5), (0.5, 0.5));
        let repetition = "score cp 19995 wdl 1000 0 0 proven repetition";
        assert_eq!([200, 30, 4].map(|limit| bounds(repetition, limit)), [(1.0, 1.0), (0.5, 1.0), (0.5, 0.5)]);
        assert_eq!([5, 4].map(|limit| bounds("depth 4 wdl 500 500 0", limit)), [(0.75, 0.75), (0.5, 0.5)]);
    }
}
