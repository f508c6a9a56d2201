//! What a move is worth to its player, and when playing it is a mistake. The page's `mistakes.js` has the same rule.

use crate::game::{Move, Outcome, RuleSet, Side};
use crate::protocol::{Info, InfoScore};

/// Chances come in thousandths, so values that are no further apart may be equal.
const ROUNDING: f64 = 0.001;
/// The `cp` that stands for log-odds of 1, if an engine gives no `wdl`.
const TREK_SCALE: f64 = 100.0;
const TWO_SCALE: f64 = 250.0;

/// What a value rests on, the weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Basis {
    Estimate,
    /// A draw from a table. It is treated as proven, though repetition may still decide the game.
    Table,
    Proof,
}

/// An expected score, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Value {
    pub score: f64,
    basis: Basis,
}

impl Value {
    pub(super) fn of_outcome(outcome: Outcome, side: Side) -> Self {
        Self { score: outcome.winner().map_or(0.5, |winner| f64::from(winner == side)), basis: Basis::Proof }
    }

    /// What an engine's line says, if it has a score.
    pub(super) fn of_line(line: &Info, rule_set: RuleSet) -> Option<Self> {
        let is_proven = line.proven || line.repetition || matches!(line.score, Some(InfoScore::Mate(_)));
        if line.table && !is_proven {
            return Some(Self { score: 0.5, basis: Basis::Table });
        }
        let wdl = line.wdl.map(|wdl| wdl.map(|chance| chance as f64)).filter(|wdl| wdl.iter().sum::<f64>() > 0.0);
        let scale = if rule_set.is_trek() { TREK_SCALE } else { TWO_SCALE };
        let score = match (line.score, wdl) {
            (Some(InfoScore::Mate(moves)), _) => f64::from(moves > 0),
            (_, Some([win, draw, loss])) => (win + draw / 2.0) / (win + draw + loss),
            (Some(InfoScore::Centipawns(cp)), None) => 1.0 / (1.0 + libm::exp(-(cp as f64) / scale)),
            (None, None) => return None,
        };
        Some(Self { score, basis: if is_proven { Basis::Proof } else { Basis::Estimate } })
    }

    pub(super) fn is_known(self) -> bool {
        self.basis != Basis::Estimate
    }

    pub(super) fn is_forced_loss(self) -> bool {
        self.is_known() && self.score == 0.0
    }

    /// Whether it is a forced win or loss. A known draw does not count, as another move's estimate may hide a win.
    pub(super) fn is_decided(self) -> bool {
        self.is_forced_loss() || self.for_opponent().is_forced_loss()
    }

    pub(super) fn for_opponent(self) -> Self {
        Self { score: 1.0 - self.score, ..self }
    }

    /// The mean of values, each with its weight.
    pub(super) fn mean(values: &[(f64, Value)]) -> Self {
        let total: f64 = values.iter().map(|(weight, _)| weight).sum();
        let score = values.iter().map(|(weight, value)| weight * value.score).sum::<f64>() / total;
        Self { score, basis: values.iter().map(|(_, value)| value.basis).fold(Basis::Proof, Basis::min) }
    }
}

/// Rounds away the noise of sums, and any minus zero.
pub(super) fn tidy(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}

/// The value of a move, and that of the best move in the same position.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub best: Move,
    pub best_value: Value,
    pub played: Move,
    pub value: Value,
}

impl Comparison {
    /// The expected score that the move gives up. It is 0 if one value is a known draw and the other an estimate,
    /// because the estimated result may not come within the move limit.
    pub(super) fn loss(self) -> f64 {
        let is_known_draw = |value: Value| value.is_known() && value.score == 0.5;
        let is_in_doubt = !self.is_known() && (is_known_draw(self.best_value) || is_known_draw(self.value));
        if is_in_doubt { 0.0 } else { tidy((self.best_value.score - self.value.score).max(0.0)) }
    }

    pub(super) fn basis(self) -> Basis {
        self.best_value.basis.min(self.value.basis)
    }

    /// Whether neither value is an estimate.
    pub(super) fn is_known(self) -> bool {
        self.basis() != Basis::Estimate
    }

    /// In Tic Tac Two, an estimate is too rough to blame a move.
    pub(super) fn is_mistake(self, threshold: f64) -> bool {
        let is_blamable = matches!(self.best, Move::Trek(_)) || self.is_known_bad();
        is_blamable && self.loss() > if self.is_known() { ROUNDING } else { threshold }
    }

    /// Whether the move is known to be worse than the best one, or loses by force while the best one may not.
    pub(super) fn is_known_bad(self) -> bool {
        self.value.is_known() && self.loss() > ROUNDING && (self.best_value.is_known() || self.value.score == 0.0)
    }
}
