//! Plays one game of the network against itself, and works out what each position was worth.

use crate::game::random::Random;
use crate::game::trek::{Position, Rules};
use crate::search::trek::evaluator::Evaluator;
use crate::search::trek::features::Features;
use crate::search::trek::network::{CERTAIN, Network, chance_of};
use crate::search::trek::node::Node;

/// One move in this many is random, since the search also asks about bad moves.
const EXPLORE_ONE_IN: usize = 8;
/// The λ of TD(λ): how much of a later position's error is passed back with each ply.
const LAMBDA: f32 = 0.7;

pub(super) struct Sample {
    pub features: Features,
    /// The chance that the side about to draw wins.
    pub chance: f32,
}

/// The training target of a position is its best move's value, averaged over *every* draw so that the luck of the
/// actual draw adds no noise. It is then corrected by a share of the network's error on the next position.
pub(super) fn play(rules: Rules, network: &Network, random: &mut Random) -> Vec<Sample> {
    let fraction = |chance: i32| chance as f32 / CERTAIN as f32;
    let mut node = Node::new(&Position::start(rules, random.word()));
    let mut evaluator = Evaluator::new(network, &node);
    let mut candidates = Vec::new();
    let mut samples = Vec::new();
    let mut estimates = Vec::new();
    while !node.position.is_over() {
        let (parent, bag) = (node, node.position.unlaid());
        let drawn = bag.pick(random.word());
        let explores = random.below(EXPLORE_ONE_IN) == 0;
        let mut expected = 0;
        for terrain in bag.terrains() {
            evaluator.rank(&parent, terrain, &mut candidates);
            expected += candidates[0].chance() * i32::from(bag.count(terrain));
            if drawn == Some(terrain) {
                let chosen = candidates[if explores { random.below(candidates.len()) } else { 0 }];
                node.become_child(&parent, chosen.slot, terrain, chosen.mv.fire_from());
            }
        }
        let mut features = Features::default();
        features.fill(&parent);
        estimates.push((fraction(chance_of(network.logit(&features))), explores));
        samples.push(Sample { features, chance: fraction(expected / i32::from(bag.total())) });
    }

    let mut surprise = 0.0;
    for (sample, (estimate, explored)) in samples.iter_mut().zip(estimates).rev() {
        if !explored {
            sample.chance -= LAMBDA * surprise;
        }
        surprise = sample.chance - estimate;
    }
    samples
}
