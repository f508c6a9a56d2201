//! The network in floating point, with its gradients and the Adam optimiser.
//!
//! Every sum has a fixed order and `exp` is libm's, so vector instructions do not change the result.

use crate::game::cpu::accelerated;
use crate::game::random::Random;
use crate::search::trek::features::{FEATURES, Features, WHOLE_CHANCE};
use crate::search::trek::network::{CAP, HEAD_ROWS, HIDDEN, ROWS, SHIFT, header};
use crate::search::trek::products::WIDTH;

type Row = [f32; WIDTH];

const SCALE: f32 = (1 << SHIFT) as f32;
const LIMIT: f32 = CAP as f32 / SCALE;

pub(super) struct Model {
    weights: Vec<Row>,
    gradients: Vec<Row>,
    momenta: Vec<Row>,
    variances: Vec<Row>,
}

#[inline(always)]
fn add_scaled(sum: &mut Row, row: &Row, factor: f32) {
    for (sum, value) in sum.iter_mut().zip(row) {
        *sum += value * factor;
    }
}

#[inline(always)]
fn dot(left: &Row, right: &Row) -> f32 {
    let mut lanes = [0.0; 8];
    for (left, right) in left.chunks_exact(8).zip(right.chunks_exact(8)) {
        for lane in 0..8 {
            lanes[lane] += left[lane] * right[lane];
        }
    }
    lanes.iter().sum()
}

#[inline(always)]
fn passes_gradient(activation: f32) -> f32 {
    f32::from(activation > 0.0 && activation < LIMIT)
}

impl Model {
    pub(super) fn new(random: &mut Random) -> Self {
        let mut row = |spread: f32| std::array::from_fn(|_| (random.below(2001) as f32 / 1000.0 - 1.0) * spread);
        let weights = (0..ROWS).map(|at| row(if at < FEATURES { 0.03 } else { 0.2 })).collect();
        let zeros = vec![[0.0; WIDTH]; ROWS];
        // Variances begin large, which warms the learning rate up.
        Self { weights, gradients: zeros.clone(), momenta: zeros, variances: vec![[1.0; WIDTH]; ROWS] }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let weights = self.weights.as_flattened().iter();
        let rounded = weights.map(|weight| (weight * SCALE + 0.5f32.copysign(*weight)) as i16);
        let coded = rounded.map(|weight| (weight << 1) ^ (weight >> 15));
        let plane = |byte: usize| coded.clone().map(move |weight| weight.to_le_bytes()[byte]);
        header().into_bytes().into_iter().chain(plane(0)).chain(plane(1)).collect()
    }

    /// Adds the gradient of the cross-entropy between the prediction and `target`.
    pub(super) fn learn(&mut self, features: &Features, target: f32) {
        accelerated(
            #[inline(always)]
            || self.backpropagate(features, target),
        );
    }

    #[inline(always)]
    fn backpropagate(&mut self, features: &Features, target: f32) {
        let mut sums = [0.0; WIDTH];
        for &feature in &features.plain {
            add_scaled(&mut sums, &self.weights[usize::from(feature)], 1.0);
        }
        for &(feature, chance) in &features.weighted {
            add_scaled(&mut sums, &self.weights[usize::from(feature)], f32::from(chance) / WHOLE_CHANCE as f32);
        }
        let active = sums.map(|sum| sum.clamp(0.0, LIMIT));
        let head = FEATURES + features.head * HEAD_ROWS;
        let last = self.weights[head + HIDDEN];
        let mut hidden = [0.0; HIDDEN];
        let mut logit = last[2 * HIDDEN];
        for unit in 0..HIDDEN {
            hidden[unit] = (dot(&active, &self.weights[head + unit]) + last[unit]).clamp(0.0, LIMIT);
            logit += hidden[unit] * last[HIDDEN + unit];
        }

        let error = 1.0 / (1.0 + libm::expf(-logit.clamp(-12.0, 12.0))) - target.clamp(0.0, 1.0);
        self.gradients[head + HIDDEN][2 * HIDDEN] += error;
        let mut blame = [0.0; WIDTH];
        for unit in 0..HIDDEN {
            let unit_error = error * last[HIDDEN + unit] * passes_gradient(hidden[unit]);
            self.gradients[head + HIDDEN][HIDDEN + unit] += error * hidden[unit];
            self.gradients[head + HIDDEN][unit] += unit_error;
            add_scaled(&mut self.gradients[head + unit], &active, unit_error);
            add_scaled(&mut blame, &self.weights[head + unit], unit_error);
        }
        for (blame, &activation) in blame.iter_mut().zip(&active) {
            *blame *= passes_gradient(activation);
        }
        for &feature in &features.plain {
            add_scaled(&mut self.gradients[usize::from(feature)], &blame, 1.0);
        }
        for &(feature, chance) in &features.weighted {
            add_scaled(&mut self.gradients[usize::from(feature)], &blame, f32::from(chance) / WHOLE_CHANCE as f32);
        }
    }

    /// Moves the weights along the gradients gathered since the last step.
    pub(super) fn step(&mut self, rate: f32) {
        // The floors keep unused rows out of the slow subnormal range.
        const TINY: f32 = 1e-12;
        // Adam's β1, β2 and ε.
        const MOMENTUM_DECAY: f32 = 0.9;
        const VARIANCE_DECAY: f32 = 0.999;
        const EPSILON: f32 = 1e-4;
        let moments = self.momenta.as_flattened_mut().iter_mut().zip(self.variances.as_flattened_mut());
        let pairs = self.weights.as_flattened_mut().iter_mut().zip(self.gradients.as_flattened_mut());
        accelerated(
            #[inline(always)]
            || {
                for ((weight, gradient), (momentum, variance)) in pairs.zip(moments) {
                    *momentum = MOMENTUM_DECAY * *momentum + 0.1 * *gradient + TINY;
                    *variance = VARIANCE_DECAY * *variance + 0.001 * *gradient * *gradient + TINY;
                    *weight = (*weight - rate * *momentum / (variance.sqrt() + EPSILON)).clamp(-LIMIT, LIMIT);
                    *gradient = 0.0;
                }
            },
        );
    }
}
