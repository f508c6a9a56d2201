//! Trains Trek's evaluation by self-play. One seed gives the same weights on every machine.

mod model;
mod self_play;

use self::model::Model;
use self::self_play::Sample;
use crate::game::random::Random;
use crate::game::trek::Rules;
use crate::search::trek::network::Network;

const GAMES_A_ROUND: u64 = 100;
const BATCH: usize = 256;
/// How often a position is learned from, on average, before it is forgotten.
const REUSE: usize = 2;
const REMEMBERED: usize = 100_000;
const FIRST_RATE: f32 = 1.5e-3;
const LAST_RATE: f32 = 1e-5;

/// Returns the contents of a weights file. `played` is told how many more games are done.
pub(crate) fn train(rules: Rules, games: u64, seed: u64, played: impl Fn(u64)) -> Vec<u8> {
    let mut random = Random::new(seed);
    let mut model = Model::new(&mut random);
    let mut memory: Vec<Sample> = Vec::new();
    let mut seen = 0;
    let rounds = games.div_ceil(GAMES_A_ROUND);
    for round in 0..rounds {
        let network = Network::from_bytes(&model.to_bytes());
        let seen_before = seen;
        for sample in (0..GAMES_A_ROUND).flat_map(|_| self_play::play(rules, &network, &mut random)) {
            match memory.get_mut(seen % REMEMBERED) {
                Some(oldest) => *oldest = sample,
                None => memory.push(sample),
            }
            seen += 1;
        }
        let to_go = 1.0 - round as f32 / rounds as f32;
        let rate = LAST_RATE + FIRST_RATE * to_go * to_go;
        for _ in 0..REUSE * (seen - seen_before) / BATCH {
            for _ in 0..BATCH {
                let sample = &memory[random.below(memory.len())];
                model.learn(&sample.features, sample.chance);
            }
            model.step(rate);
        }
        played(GAMES_A_ROUND);
    }
    model.to_bytes()
}
