//! What expectimax and the endgame solver share while they walk the tree.

use arrayvec::ArrayVec;

use super::evaluator::{Candidate, Evaluator};
use super::network::Network;
use super::node::Node;
use crate::game::cpu::accelerated;
use crate::game::random::mix;
use crate::game::trek::{Bag, Move, TILES, Terrain};
use crate::search::transpositions::Transpositions;

pub(super) struct Tree<'a> {
    pub transpositions: &'a Transpositions,
    pub evaluator: Evaluator<'a>,
    /// The line being searched; the root is first.
    pub nodes: Vec<Node>,
    /// A move list for each ply, kept to save allocating.
    pub lists: Vec<Vec<Candidate>>,
    /// Helper threads take the draws in other orders, so that they work ahead of the main one.
    pub thread: usize,
    salt: u64,
}

/// Which search a table entry belongs to; their values are in different units.
#[derive(Clone, Copy)]
pub(super) enum EntryKind {
    Estimate,
    Exact,
}

impl<'a> Tree<'a> {
    pub(super) fn new(transpositions: &'a Transpositions, network: &'a Network, root: &Node, thread: usize) -> Self {
        let rules = root.position.rules();
        let salt = 64 + 4 * rules.ending as u64 + 2 * u64::from(rules.fires_block) + u64::from(rules.fires_move);
        let (nodes, lists) = (vec![*root; TILES], vec![Vec::new(); TILES]);
        Self { transpositions, evaluator: Evaluator::new(network, root), nodes, lists, thread, salt: salt << 32 }
    }

    /// The key of a node with this tile in hand.
    pub(super) fn key(&self, node: &Node, terrain: Terrain, kind: EntryKind) -> u64 {
        node.key() ^ mix(self.salt + 8 * kind as u64 + terrain as u64)
    }

    /// Makes a move of the node at `ply`, into the next one.
    pub(super) fn descend(&mut self, ply: usize, terrain: Terrain, candidate: Candidate) {
        let (above, below) = self.nodes.split_at_mut(ply + 1);
        accelerated(
            #[inline(always)]
            || below[0].become_child(&above[ply], candidate.slot, terrain, candidate.mv.fire_from()),
        );
    }

    /// The order in which to try the draws at `ply`.
    pub(super) fn draws(&self, ply: usize) -> ArrayVec<Terrain, 5> {
        let mut draws = likeliest_first(self.nodes[ply].position.unlaid());
        if self.thread != 0 && ply == 1 + (self.thread - 1) % 3 {
            draws.reverse();
        }
        draws
    }
}

pub(super) fn likeliest_first(bag: Bag) -> ArrayVec<Terrain, 5> {
    let mut draws = ArrayVec::<Terrain, 5>::new();
    for terrain in bag.terrains() {
        draws.insert(draws.iter().take_while(|&&other| bag.count(other) >= bag.count(terrain)).count(), terrain);
    }
    draws
}

/// A move in the table's 14 bits. Moves that differ only in the fire brought may share a code.
pub(super) fn code(mv: Move) -> u16 {
    let fire = mv.fire_from().map_or(0, |from| mix(from.cell() as u64) >> 60);
    ((mv.square().cell() as u16) % 1024) | ((fire as u16) << 10)
}

/// Brings the move that the table remembers to the front.
pub(super) fn promote(candidates: &mut [Candidate], remembered: Option<u16>) {
    if let Some(at) = candidates.iter().position(|candidate| Some(code(candidate.mv)) == remembered) {
        candidates[..=at].rotate_right(1);
    }
}
