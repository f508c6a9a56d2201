//! What a move is worth to its player, and when playing it is a mistake. The page's `mistakes.js` has the same rule.

use crate::game::{Move, Outcome, RuleSet, Side};
use crate::protocol::{Info, InfoScore};

/// Chances come in thousandths, so values that are no further apart may be equal.
const ROUNDING: f64 = 0.001;
/// The `cp` that stands for log-odds of 1, if an engine gives no `wdl`.
const TREK_SCALE: f64 = 100.0;
const TWO_SCALE: f64 = 250.0;

/// An expected score, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Value {
    pub score: f64,
    pub proven: bool,
}

impl Value {
    const PROVEN_DRAW: Self = Self { score: 0.5, proven: true };

    pub(super) fn of_outcome(outcome: Outcome, side: Side) -> Self {
        Self { score: outcome.winner().map_or(0.5, |winner| f64::from(winner == side)), proven: true }
    }

    /// What an engine's line says, if it has a score.
    pub(super) fn of_line(line: &Info, rule_set: RuleSet) -> Option<Self> {
        let wdl = line.wdl.map(|wdl| wdl.map(|chance| chance as f64)).filter(|wdl| wdl.iter().sum::<f64>() > 0.0);
        let scale = if rule_set.is_trek() { TREK_SCALE } else { TWO_SCALE };
        let score = match (line.score, wdl) {
            (Some(InfoScore::Mate(moves)), _) => f64::from(moves > 0),
            (_, Some([win, draw, loss])) => (win + draw / 2.0) / (win + draw + loss),
            (Some(InfoScore::Centipawns(cp)), None) => 1.0 / (1.0 + libm::exp(-(cp as f64) / scale)),
            (None, None) => return None,
        };
        Some(Self { score, proven: line.proven || line.repetition || matches!(line.score, Some(InfoScore::Mate(_))) })
    }

    pub(super) fn for_opponent(self) -> Self {
        Self { score: 1.0 - self.score, ..self }
    }

    /// The mean of values, each with its weight.
    pub(super) fn mean(values: &[(f64, Value)]) -> Self {
        let total: f64 = values.iter().map(|(weight, _)| weight).sum();
        let score = values.iter().map(|(weight, value)| weight * value.score).sum::<f64>() / total;
        Self { score, proven: values.iter().all(|(_, value)| value.proven) }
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
    /// The expected score that the move gives up. Beside a proven draw, an estimate is of a result that may not come
    /// within the move limit, and the player gets the benefit of the doubt.
    pub(super) fn loss(self) -> f64 {
        let is_in_doubt = !self.is_proven() && [self.best_value, self.value].contains(&Value::PROVEN_DRAW);
        if is_in_doubt { 0.0 } else { tidy((self.best_value.score - self.value.score).max(0.0)) }
    }

    pub(super) fn is_proven(self) -> bool {
        self.best_value.proven && self.value.proven
    }

    pub(super) fn is_mistake(self, threshold: f64) -> bool {
        self.loss() > if self.is_proven() { ROUNDING } else { threshold }
    }

    /// Whether the move surely loses where the best is not known to, or is proven to be worse than the best.
    pub(super) fn is_proven_bad(self) -> bool {
        self.value.proven && self.loss() > ROUNDING && (self.best_value.proven || self.value.score == 0.0)
    }
}
