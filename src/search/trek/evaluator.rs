//! Makes a move and asks the network what it is worth.

use super::features::Features;
use super::network::{CERTAIN, MAX_LOGIT, Network, chance_of};
use super::node::Node;
use crate::game::cpu::accelerated;
use crate::game::trek::{Move, Terrain};

/// A move and how it looks before any search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Candidate {
    pub mv: Move,
    pub slot: usize,
    /// For the side that makes it. Past `MAX_LOGIT` only if it ends the game.
    pub logit: i32,
}

const DECIDED: i32 = 2 * MAX_LOGIT;

impl Candidate {
    /// The key by which candidates are sorted.
    pub(crate) fn best_first(&self) -> i32 {
        -self.logit
    }

    pub(crate) fn ends_game(self) -> bool {
        self.logit.abs() == DECIDED
    }

    #[inline(always)]
    pub(crate) fn chance(self) -> i32 {
        match self.logit {
            DECIDED => CERTAIN,
            logit if logit == -DECIDED => 0,
            logit => chance_of(logit),
        }
    }
}

pub(crate) struct Evaluator<'a> {
    network: &'a Network,
    child: Node,
    features: Features,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(network: &'a Network, root: &Node) -> Self {
        Self { network, child: *root, features: Features::default() }
    }

    fn evaluate(&mut self, node: &Node, terrain: Terrain, slot: usize, mv: Move) -> Candidate {
        accelerated(
            #[inline(always)]
            || self.evaluate_portably(node, terrain, slot, mv),
        )
    }

    #[inline(always)]
    fn evaluate_portably(&mut self, node: &Node, terrain: Terrain, slot: usize, mv: Move) -> Candidate {
        self.child.become_child(node, slot, terrain, mv.fire_from());
        let logit = match self.child.position.outcome() {
            Some(outcome) if outcome.winner() == Some(node.position.turn()) => DECIDED,
            Some(_) => -DECIDED,
            None => {
                self.features.fill(&self.child);
                -self.network.logit(&self.features).clamp(-MAX_LOGIT, MAX_LOGIT)
            }
        };
        Candidate { mv, slot, logit }
    }

    /// Fills `candidates` with the moves for a tile of this terrain, the best-looking first.
    pub(crate) fn rank(&mut self, node: &Node, terrain: Terrain, candidates: &mut Vec<Candidate>) {
        candidates.clear();
        node.position.for_each_move(terrain, |slot, mv| candidates.push(self.evaluate(node, terrain, slot, mv)));
        candidates.sort_by_key(Candidate::best_first);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::random::Random;
    use crate::game::{Game, RuleSet, Setup};

    #[test]
    fn vector_and_portable_code_give_the_same_numbers() {
        for (rule_set, seed) in
            RuleSet::all().filter(|rule_set| rule_set.is_trek()).flat_map(|set| (0..40).map(move |seed| (set, seed)))
        {
            let mut reached = Node::new(Game::start(Setup::new(rule_set).with_seed(seed)).trek().unwrap());
            let (mut evaluator, mut random) =
                (Evaluator::new(Network::built_in(reached.position.rules()), &reached), Random::new(seed));
            let mut candidates = Vec::new();
            while let Some(terrain) =
                reached.position.unlaid().pick(random.word()).filter(|_| !reached.position.is_over())
            {
                assert_eq!(Node::new(&reached.position).key(), reached.key());
                evaluator.rank(&reached, terrain, &mut candidates);
                for &candidate in &candidates {
                    assert_eq!(evaluator.evaluate_portably(&reached, terrain, candidate.slot, candidate.mv), candidate);
                }
                reached.become_child(&reached.clone(), candidates[0].slot, terrain, candidates[0].mv.fire_from());
            }
        }
    }
}
