//! Elo, its errors and the SPRT, all from pairs of games, since a pair's two results are not independent.

mod elo;
mod groups;
mod likelihood;
mod ratings;
mod sprt;

pub(crate) use elo::Estimate;
pub(crate) use ratings::{Field, Rating};
pub(crate) use sprt::{LEAST_REPEATS, SprtState, Verdict};

/// How many pairs the first engine scored 0, ½, 1, 1½ and 2 points in.
pub(crate) type Pentanomial = [u64; 5];

/// The score of each kind of pair, as a share of its two points.
const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Standard errors to a 95% interval.
const Z_95: f64 = 1.959_963_984_540_054;
/// Normalized Elo for one standard deviation a game.
const NELO_SCALE: f64 = 800.0 / std::f64::consts::LN_10;

/// The mean and variance of a pair's score, given each kind's chance.
fn moments(chances: [f64; 5]) -> (f64, f64) {
    let expect = |of: &dyn Fn(f64) -> f64| {
        chances.iter().zip(PAIR_SCORES).map(|(chance, score)| chance * of(score)).sum::<f64>()
    };
    let mean = expect(&|score| score);
    (mean, expect(&|score| (score - mean).powi(2)))
}
