//! Simultaneous perturbation stochastic approximation, with OpenBench's schedule.
//!
//! Each step pushes every value up or down at random, and plays that engine against its mirror image. The values then
//! move towards the winner. They follow from the seed and the steps' results alone, so only those are stored.

use serde::{Deserialize, Serialize};

use super::params::Param;
use crate::game::random::{mix, output};

/// For an `int`, a smaller push would seldom give the two engines different values.
const LEAST_WHOLE_PUSH: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Schedule {
    pub pairs: u64,
    pub pairs_per_step: u64,
    /// How fast the moves shrink.
    pub alpha: f64,
    /// How fast the pushes shrink.
    pub gamma: f64,
    /// Damps the first moves, as if this share of the steps had gone before them.
    pub a_ratio: f64,
}

impl Schedule {
    pub(super) fn steps(&self) -> u64 {
        self.pairs.div_ceil(self.pairs_per_step)
    }

    pub(super) fn pairs_before(&self, step: u64) -> u64 {
        (step * self.pairs_per_step).min(self.pairs)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Spsa {
    pub params: Vec<Param>,
    pub schedule: Schedule,
    pub seed: u64,
}

impl Spsa {
    /// Each parameter with its signed push in a step, and a number from 0 to 1 by which an `int` is rounded.
    fn pushes(&self, step: u64) -> impl Iterator<Item = (&Param, f64, f64)> {
        let widening = (self.schedule.steps() as f64 / (step + 1) as f64).powf(self.schedule.gamma);
        // The seed is scrambled, so that the pushes are independent of the deals.
        let seed = output(mix(!self.seed), step);
        (0..).zip(&self.params).map(move |(index, param)| {
            let (random, least) = (output(seed, index), if param.is_whole { LEAST_WHOLE_PUSH } else { 0.0 });
            let sign = if random & 1 == 1 { 1.0 } else { -1.0 };
            (param, sign * (param.c_end * widening).max(least), (random >> 32) as f64 / 2f64.powi(32))
        })
    }

    /// The options of a step's two engines: the one that is pushed, and its mirror image.
    pub(super) fn rivals(&self, values: &[f64], step: u64) -> [Vec<(String, String)>; 2] {
        [1.0, -1.0].map(|direction| {
            let option = |((param, push, chance), value): ((&Param, f64, f64), &f64)| {
                let tried = value + direction * push;
                let tried = if param.is_whole { (tried + chance).floor() } else { tried };
                (param.name.clone(), (tried.clamp(param.min, param.max) + 0.0).to_string())
            };
            self.pushes(step).zip(values).map(option).collect()
        })
    }

    /// `result` is the first engine's wins less its losses.
    pub(super) fn update(&self, values: &mut [f64], step: u64, result: i32) {
        let (steps, Schedule { alpha, a_ratio, .. }) = (self.schedule.steps() as f64, self.schedule);
        let haste = ((a_ratio * steps + steps) / (a_ratio * steps + (step + 1) as f64)).powf(alpha);
        for ((param, push, _), value) in self.pushes(step).zip(values) {
            let gain = param.r_end * param.c_end * param.c_end * haste;
            *value = (*value + gain / push * f64::from(result)).clamp(param.min, param.max);
        }
    }

    /// Visits the values at the start and after each step, with the number of steps taken. Returns the last.
    pub(super) fn replay(&self, results: &[i32], mut visit: impl FnMut(u64, &[f64])) -> Vec<f64> {
        let mut values: Vec<f64> = self.params.iter().map(|param| param.start).collect();
        visit(0, &values);
        for (step, &result) in (0..).zip(results) {
            self.update(&mut values, step, result);
            visit(step + 1, &values);
        }
        values
    }
}
