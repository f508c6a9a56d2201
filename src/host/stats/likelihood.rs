//! The likeliest distribution of pair scores under a hypothesis, for Van den Bergh's generalized SPRT.

use super::{PAIR_SCORES, moments};

/// The distribution nearest to `seen`, by likelihood, under which `effects` average zero.
///
/// By Lagrange it is `seen / (1 + θ·effect)`, for the θ at which that average, which falls with θ, is zero.
fn constrained(seen: [f64; 5], effects: [f64; 5]) -> [f64; 5] {
    let (least, most) =
        effects.iter().fold((0.0f64, 0.0f64), |(least, most), &effect| (least.min(effect), most.max(effect)));
    if least == 0.0 || most == 0.0 {
        return seen;
    }
    let (mut low, mut high, mut theta) = (-1.0 / most, -1.0 / least, 0.0);
    for _ in 0..200 {
        let (mut average, mut slope) = (0.0, 0.0);
        for (chance, effect) in seen.into_iter().zip(effects) {
            let term = effect / (1.0 + theta * effect);
            (average, slope) = (average + chance * term, slope + chance * term * term);
        }
        *(if average > 0.0 { &mut low } else { &mut high }) = theta;
        // Newton's step, or halving where that would leave the bracket.
        let next = theta + average / slope;
        if average.abs() < 1e-13 || next == theta {
            break;
        }
        theta = if low < next && next < high { next } else { (low + high) / 2.0 };
    }
    std::array::from_fn(|kind| seen[kind] / (1.0 + theta * effects[kind]).max(f64::MIN_POSITIVE))
}

/// Under the hypothesis that a pair's expected score is `score`.
pub(super) fn with_mean(seen: [f64; 5], score: f64) -> [f64; 5] {
    constrained(seen, PAIR_SCORES.map(|kind| kind - score))
}

/// Under the hypothesis that the expected score lies `t` standard deviations above a half.
///
/// That is not linear in the distribution, so it is linearised at a guess, again and again.
pub(super) fn with_t_value(seen: [f64; 5], t: f64) -> [f64; 5] {
    let mut guess = [0.2; 5];
    for _ in 0..10 {
        let (mean, variance) = moments(guess);
        let effects =
            PAIR_SCORES.map(|kind| kind - 0.5 - t * (variance + (kind - mean).powi(2)) / (2.0 * variance.sqrt()));
        let previous = std::mem::replace(&mut guess, constrained(seen, effects));
        if guess.iter().zip(previous).all(|(new, old)| (new - old).abs() < 1e-4) {
            break;
        }
    }
    guess
}
