//! Trek's searcher: expectimax over a learned evaluation, and an exact solver for the endgame.

mod endgame;
mod evaluator;
mod expectimax;
mod features;
mod last_tiles;
mod network;
mod node;
mod products;
#[cfg(feature = "tools")]
pub(super) mod train;
mod tree;
mod worker;

use self::evaluator::Evaluator;
use self::network::{Network, logit_of};
use self::node::Node;
use self::worker::TrekWorker;
use super::deepen::{self, Task};
use super::{FULL_SKILL, Listener};
use crate::game::random::Random;
use crate::game::trek::{Move, Position};

/// The last few tiles take almost no time to solve, and need no share of the clock.
const TILES_SOLVED_AT_ONCE: u32 = 5;

pub(super) fn expected_moves(position: &Position) -> u32 {
    (position.tiles_left() as u32).saturating_sub(TILES_SOLVED_AT_ONCE) / 2 + 1
}

/// For each skill from 1, the range of the random noise that is added to each move's logit.
const NOISE: [usize; FULL_SKILL as usize - 1] =
    [85000, 40000, 25000, 17000, 12500, 9200, 7400, 6100, 5200, 4500, 3700, 2900, 2200, 1700, 1300, 950, 750, 450, 200];

pub(super) fn search(
    mut task: Task,
    position: &Position,
    allowed: impl Fn(Move) -> bool,
    listener: &mut Listener,
) -> Option<Move> {
    let (root, hand) = (Node::new(position), position.hand()?);
    let network = Network::built_in(position.rules());
    let mut candidates = Vec::new();
    Evaluator::new(network, &root).rank(&root, hand, &mut candidates);
    candidates.retain(|candidate| allowed(candidate.mv));

    let noise = NOISE.get(usize::from(task.skill) - 1).copied();
    if noise.is_some() {
        let depth = match task.skill {
            ..=16 => 1,
            17 | 18 => 2,
            _ => 3,
        };
        (task.most_depth, task.exact_lines) = (task.most_depth.min(depth), usize::MAX);
    }
    let worker = |thread| TrekWorker::new(&task, network, &root, hand, thread);
    let ranked = deepen::search(&task, &candidates, worker, listener);
    let chosen = match noise {
        None => ranked.first(),
        Some(noise) => {
            let mut random = Random::new(task.seed);
            ranked.iter().max_by_key(|root| logit_of(root.value) + (random.below(noise) + random.below(noise)) as i32)
        }
    };
    chosen.map(|root| root.mv.mv)
}
