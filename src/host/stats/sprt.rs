//! The sequential probability ratio test: is the first engine `elo1` stronger (H1), or only `elo0` (H0)?

use serde::Serialize;

use super::{NELO_SCALE, Pentanomial, likelihood};
use crate::run::{Model, Sprt};

/// A count of zero is replaced by this, so that every likelihood is defined.
const UNSEEN: f64 = 1e-3;
/// A test goes through at least so many repeated pairs in search of a new one.
pub(crate) const LEAST_REPEATS: u64 = 100;
/// A test with no set end gives up after so many level pairs in a row...
const MOST_LEVEL_PAIRS: u64 = 500;
/// ...or after so many times the pairs that the hardest case takes on average.
const PATIENCE: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Verdict {
    H0,
    H1,
}

impl Sprt {
    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub(crate) fn bounds(&self) -> [f64; 2] {
        [self.beta.ln() - (1.0 - self.alpha).ln(), (1.0 - self.beta).ln() - self.alpha.ln()]
    }

    pub(crate) fn llr(&self, counts: Pentanomial) -> f64 {
        let weights = counts.map(|count| if count == 0 { UNSEEN } else { count as f64 });
        let total: f64 = weights.iter().sum();
        let seen = weights.map(|weight| weight / total);
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| match self.model {
            Model::Normalized => likelihood::with_t_value(seen, std::f64::consts::SQRT_2 * elo / NELO_SCALE),
            Model::Logistic => likelihood::with_mean(seen, 1.0 / (1.0 + 10f64.powf(-elo / 400.0))),
        });
        let llr: f64 = (0..5).map(|kind| weights[kind] * (h1[kind] / h0[kind]).ln()).sum();
        if llr.is_finite() && counts != [0; 5] { llr } else { 0.0 }
    }

    pub(crate) fn verdict(&self, llr: f64) -> Option<Verdict> {
        let [lower, upper] = self.bounds();
        (llr >= upper).then_some(Verdict::H1).or((llr <= lower).then_some(Verdict::H0))
    }
}

/// A test under way.
#[derive(Clone, Debug)]
pub(crate) struct SprtState {
    pub sprt: Sprt,
    pub counts: Pentanomial,
    pub verdict: Option<Verdict>,
    level_in_a_row: u64,
    /// How many of the latest pairs were repeats of earlier ones.
    pub repeats_in_a_row: u64,
}

impl SprtState {
    pub(crate) fn new(sprt: Sprt) -> Self {
        Self { sprt, counts: [0; 5], verdict: None, level_in_a_row: 0, repeats_in_a_row: 0 }
    }

    /// Counts a pair. The caller adds none once there is a verdict.
    pub(crate) fn add(&mut self, half_points: usize) {
        self.counts[half_points] += 1;
        self.repeats_in_a_row = 0;
        self.level_in_a_row = if half_points == 2 { self.level_in_a_row + 1 } else { 0 };
        self.verdict = self.sprt.verdict(self.sprt.llr(self.counts));
    }

    /// Whether the test has a verdict, has seen `most_repeats` repeats in a row, or is hopeless and has no set end.
    pub(crate) fn has_ended(&self, has_set_end: bool, most_repeats: u64) -> bool {
        self.verdict.is_some() || self.repeats_in_a_row >= most_repeats || !has_set_end && self.is_hopeless()
    }

    /// Whether more pairs are unlikely ever to bring a verdict, as when the engines play alike.
    pub(crate) fn is_hopeless(&self) -> bool {
        let [lower, upper] = self.sprt.bounds();
        let hardest = -lower * upper / ((self.sprt.elo1 - self.sprt.elo0) / NELO_SCALE).powi(2);
        self.level_in_a_row >= MOST_LEVEL_PAIRS || self.counts.iter().sum::<u64>() as f64 > PATIENCE * hardest.max(20.0)
    }
}

#[cfg(test)]
mod tests {
    use super::super::moments;
    use super::*;
    use crate::game::random::Random;

    /// The share of simulated tests that end wrongly when H0 is true, and when H1 is.
    fn error_rates(elo1: f64, model: Model, runs: u32) -> [f64; 2] {
        let sprt = Sprt { elo0: 0.0, elo1, alpha: 0.05, beta: 0.05, model };
        let tilted = |tilt: f64| [0.1 - tilt, 0.2 - tilt, 0.4, 0.2 + tilt, 0.1 + tilt];
        let elo_of = |tilt: f64| {
            let (mean, variance) = moments(tilted(tilt));
            match model {
                Model::Normalized => NELO_SCALE * (mean - 0.5) / (2.0 * variance).sqrt(),
                Model::Logistic => 400.0 * (mean / (1.0 - mean)).log10(),
            }
        };
        let at_h1 = (0..100_000).map(|step| f64::from(step) * 1e-6).find(|&tilt| elo_of(tilt) >= elo1).unwrap();
        let mut random = Random::new(1);
        [(0.0, Verdict::H1), (at_h1, Verdict::H0)].map(|(tilt, wrong)| {
            let mut run = || {
                let mut sprt_state = SprtState::new(sprt);
                while sprt_state.verdict.is_none() {
                    let mut draw = random.below(1 << 30) as f64 / f64::from(1 << 30);
                    let falls_in = |chance: &f64| {
                        draw -= chance;
                        draw < 0.0
                    };
                    sprt_state.add(tilted(tilt).iter().position(falls_in).unwrap_or(4));
                }
                sprt_state.verdict
            };
            (0..runs).filter(|_| run() == Some(wrong)).count() as f64 / f64::from(runs)
        })
    }

    #[test]
    fn error_rates_are_within_sampling_error_of_alpha_and_beta() {
        for model in [Model::Normalized, Model::Logistic] {
            let rates = error_rates(20.0, model, 1000);
            println!("{model:?} SPRT(0, 20), 1000 runs at each bound: error rates {rates:?}");
            // Three standard errors.
            assert!(rates.iter().all(|rate| (rate - 0.05).abs() < 0.021), "{model:?}: {rates:?}");
        }
    }

    #[test]
    fn no_run_of_like_pairs_goes_on_for_ever() {
        for model in [Model::Normalized, Model::Logistic] {
            for pattern in [&[2][..], &[4], &[0], &[3], &[0, 4]] {
                let mut sprt_state = SprtState::new(Sprt { elo0: -30.0, elo1: 30.0, alpha: 0.05, beta: 0.05, model });
                let ends = |&pair: &usize| {
                    sprt_state.add(pair);
                    sprt_state.verdict.is_some() || sprt_state.is_hopeless()
                };
                assert!(pattern.iter().cycle().take(20_000).any(ends), "{model:?} {pattern:?}");
            }
        }
    }
}
