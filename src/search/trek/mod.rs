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

/// The last few tiles are solved at once, and need no share of the clock.
const TILES_SOLVED_AT_ONCE: u32 = 5;

pub(super) fn expected_moves(position: &Position) -> u32 {
    (position.tiles_left() as u32).saturating_sub(TILES_SOLVED_AT_ONCE) / 2 + 1
}

/// For each skill from 1: the depth searched, and the range of the random noise that is added to each move's logit.
const HANDICAPS: [(u32, usize); FULL_SKILL as usize - 1] = [
    (1, 85000),
    (1, 40000),
    (1, 25000),
    (1, 17000),
    (1, 12500),
    (1, 9200),
    (1, 7400),
    (1, 6100),
    (1, 5200),
    (1, 4500),
    (1, 3700),
    (1, 2900),
    (1, 2200),
    (1, 1700),
    (1, 1300),
    (1, 950),
    (2, 750),
    (2, 450),
    (3, 200),
];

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

    let handicap = HANDICAPS.get(usize::from(task.skill) - 1).copied();
    if let Some((depth, _)) = handicap {
        (task.most_depth, task.exact_lines) = (task.most_depth.min(depth), usize::MAX);
    }
    let worker = |thread| TrekWorker::new(&task, network, &root, hand, thread);
    let ranked = deepen::search(&task, &candidates, worker, listener);
    let chosen = match handicap {
        None => ranked.first(),
        Some((_, noise)) => {
            let mut random = Random::new(task.seed);
            ranked.iter().max_by_key(|root| logit_of(root.value) + (random.below(noise) + random.below(noise)) as i32)
        }
    };
    chosen.map(|root| root.mv.mv)
}
