//! The strength of one engine against another.

use serde::Serialize;

use super::{NELO_SCALE, Pentanomial, Z_95, moments};

/// Errors are half the width of a 95% interval. What the pairs cannot tell is `None`.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Estimate {
    pub elo: Option<f64>,
    pub elo_error: Option<f64>,
    pub nelo: Option<f64>,
    pub nelo_error: Option<f64>,
    /// The likelihood of superiority, in percent.
    pub los: Option<f64>,
}

impl Estimate {
    pub(crate) fn of(counts: Pentanomial) -> Self {
        let pairs: f64 = counts.iter().map(|&count| count as f64).sum();
        let (score, variance) = moments(counts.map(|count| count as f64 / pairs));
        let standard_error = (variance / pairs).sqrt();
        // Adding 0 turns -0 into 0.
        let defined = |value: f64| value.is_finite().then_some(value + 0.0);
        let varied = |value: f64| defined(value).filter(|_| variance > 0.0);
        let elo = |score: f64| 400.0 * (score / (1.0 - score)).log10();
        Self {
            elo: defined(elo(score)),
            elo_error: defined(elo(score))
                .and(varied((elo(score + Z_95 * standard_error) - elo(score - Z_95 * standard_error)) / 2.0)),
            nelo: varied(NELO_SCALE * (score - 0.5) / (2.0 * variance).sqrt()),
            nelo_error: varied(NELO_SCALE * Z_95 / (2.0 * pairs).sqrt()),
            los: varied(50.0 * libm::erfc((0.5 - score) / (standard_error * std::f64::consts::SQRT_2))),
        }
    }
}
