//! The learned evaluation: a small network in integers that gives the chance to win.

use std::sync::LazyLock;

use super::features::{FEATURES, Features, HEADS};
use super::products::{WIDTH, add_share, dot};
use crate::game::trek::{Ending, Rules};

pub(crate) const HIDDEN: usize = 16;
/// An output head has a row of weights for each hidden unit. One more row holds the units' biases, then their output
/// weights, then the output's bias.
pub(crate) const HEAD_ROWS: usize = HIDDEN + 1;
pub(crate) const ROWS: usize = FEATURES + HEADS * HEAD_ROWS;
/// Weights, activations and logits count in 1024ths.
pub(crate) const SHIFT: u32 = 10;
/// No weight and no activation is larger, so that no sum of products overflows.
pub(crate) const CAP: i16 = 4 << SHIFT;

/// A certain win. Chances are in `0..=CERTAIN`.
pub(crate) const CERTAIN: i32 = 1 << 20;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([i16; WIDTH]);

pub(crate) struct Network(Vec<Row>);

/// The first line of a weights file, which names its format and the network's shape.
pub(crate) fn header() -> String {
    format!(
        "tictac-trek-weights 2 zigzag-planes features={FEATURES} width={WIDTH} heads={HEADS} hidden={HIDDEN} shift={SHIFT}\n"
    )
}

impl Network {
    pub(crate) fn built_in(rules: Rules) -> &'static Network {
        macro_rules! embedded {
            ($file:literal) => {{
                static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::from_bytes(include_bytes!($file)));
                &NETWORK
            }};
        }
        // A new rule set plays with the network of the one that ends the same way.
        match rules.ending {
            Ending::AllFires => embedded!("weights/trek.bin"),
            Ending::FirstToSix => embedded!("weights/trek-race.bin"),
            Ending::LastTile => embedded!("weights/trek-boxed.bin"),
        }
    }

    /// Reads a weights file: the `header`, the low bytes of `ROWS` rows of 16-bit weights, and then their high bytes.
    /// The lowest bit is the sign (zigzag coding), so most high bytes are zero, and the web's download is smaller.
    pub(crate) fn from_bytes(file: &[u8]) -> Self {
        let bytes = file.strip_prefix(header().as_bytes()).expect("the weights are for another network; train again");
        assert_eq!(bytes.len(), ROWS * WIDTH * 2, "the weights do not have the shape that their header names");
        let (low, high) = bytes.split_at(ROWS * WIDTH);
        let weight = |at: usize| {
            let coded = i16::from_le_bytes([low[at], high[at]]);
            (coded >> 1) ^ -(coded & 1)
        };
        Self((0..ROWS).map(|row| Row(std::array::from_fn(|at| weight(row * WIDTH + at)))).collect())
    }

    /// The log-odds that the side about to draw wins.
    #[inline(always)]
    pub(crate) fn logit(&self, features: &Features) -> i32 {
        let mut sums = [0i16; WIDTH];
        for &(feature, chance) in &features.weighted {
            add_share(&mut sums, &self.0[usize::from(feature)].0, chance);
        }
        for &feature in &features.plain {
            for (sum, &weight) in sums.iter_mut().zip(&self.0[usize::from(feature)].0) {
                *sum = sum.wrapping_add(weight);
            }
        }
        for sum in &mut sums {
            *sum = (*sum).clamp(0, CAP);
        }

        let head = &self.0[FEATURES + features.head * HEAD_ROWS..][..HEAD_ROWS];
        let last = &head[HIDDEN].0;
        let mut output = 0i32;
        for (unit, weights) in head[..HIDDEN].iter().enumerate() {
            let sum = dot(&sums, &weights.0);
            output += ((sum >> SHIFT) + i32::from(last[unit])).clamp(0, CAP.into()) * i32::from(last[HIDDEN + unit]);
        }
        (output >> SHIFT) + i32::from(last[2 * HIDDEN])
    }
}

/// The largest logit that is told apart from a larger one.
pub(crate) const MAX_LOGIT: i32 = 10 << SHIFT;
const STEP: i32 = 32;

/// The logistic function at every `STEP`th logit from 0.
const LOGISTIC: [i32; (MAX_LOGIT / STEP) as usize + 2] = {
    /// e^(-1/32), in units of 2^-32.
    const DECAY: u128 = 4_162_825_044;
    let mut table = [0; (MAX_LOGIT / STEP) as usize + 2];
    let (mut at, mut odds_against) = (0, 1u128 << 32);
    while at < table.len() {
        table[at] = (((CERTAIN as u128) << 32) / ((1 << 32) + odds_against)) as i32;
        odds_against = (odds_against * DECAY) >> 32;
        at += 1;
    }
    table
};

/// The chance that a logit stands for. It is never quite 0 or `CERTAIN`.
#[inline(always)]
pub(crate) fn chance_of(logit: i32) -> i32 {
    let size = logit.abs().min(MAX_LOGIT);
    let (low, high) = (LOGISTIC[(size / STEP) as usize], LOGISTIC[(size / STEP) as usize + 1]);
    let chance = low + (high - low) * (size % STEP) / STEP;
    if logit < 0 { CERTAIN - chance } else { chance }
}

/// The logit of a chance.
pub(crate) fn logit_of(chance: i32) -> i32 {
    let likelier = chance.max(CERTAIN - chance);
    let at = LOGISTIC[1..LOGISTIC.len() - 1].partition_point(|&step| step <= likelier);
    let size = at as i32 * STEP + (likelier - LOGISTIC[at]) * STEP / (LOGISTIC[at + 1] - LOGISTIC[at]).max(1);
    size.min(MAX_LOGIT) * if 2 * chance < CERTAIN { -1 } else { 1 }
}
