//! Trek at the root: which depth comes next, and what a value means.

use super::evaluator::Candidate;
use super::network::{CERTAIN, Network, SHIFT, chance_of, logit_of};
use super::node::Node;
use super::tree::{EntryKind, Tree, code, likeliest_first};
use crate::game::trek::Terrain;
use crate::search::control::{NodeCounter, Stopped};
use crate::search::deepen::{Root, Task, Worker};
use crate::search::report::{Evaluation, Score};

/// The network learned from players who sometimes move at random, so the search holds a lead more often than the
/// network predicts. Reported logits are scaled by these percentages to make up for it.
const STRETCH: i32 = 114;
const STRETCH_IF_FIRES_MOVE: i32 = 126;
/// With at most this many tiles left, and a depth within this many plies of the end, solving the game exactly costs
/// about as much as one more ply of estimates.
const MOST_TILES_SOLVED: u32 = 11;
const SOLVES_WITHIN: u32 = 3;
/// A search that must solve the game first goes this deep, to order its moves.
const DEPTH_BEFORE_SOLVING: u32 = 3;

pub(super) struct TrekWorker<'a> {
    tree: Tree<'a>,
    hand: Terrain,
    left: u32,
    /// Whether the limits call for the exact answer, however long it takes.
    must_solve: bool,
}

impl<'a> TrekWorker<'a> {
    pub(super) fn new(task: &Task<'a>, network: &'a Network, root: &Node, hand: Terrain, thread: usize) -> Self {
        let left = root.position.tiles_left() as u32;
        let must_solve = (left..u32::MAX).contains(&task.most_depth) && task.control.budget.most.is_none();
        let tree = Tree::new(task.transpositions, network, root, thread);
        Self { tree, hand, left, must_solve }
    }

    /// The move, then the likeliest draws with the replies that the table remembers.
    fn expected_play(&self, first: Candidate, kind: EntryKind) -> Vec<String> {
        let mut words = vec![first.mv.to_string()];
        let mut node = self.tree.nodes[0];
        let (mut terrain, mut slot, mut mv) = (self.hand, first.slot, first.mv);
        loop {
            node.become_child(&node.clone(), slot, terrain, mv.fire_from());
            let draws = likeliest_first(node.position.unlaid());
            let Some(&drawn) = draws.first().filter(|_| !node.position.is_over()) else { return words };
            let remembered = self.tree.transpositions.probe(self.tree.key(&node, drawn, kind)).map(|entry| entry.mv);
            let mut reply = None;
            node.position.for_each_move(drawn, |slot, mv| {
                reply = reply.or((Some(code(mv)) == remembered).then_some((drawn, slot, mv)));
            });
            let Some(reply) = reply else { return words };
            (terrain, slot, mv) = reply;
            words.extend([terrain.as_draw(), mv.to_string()]);
        }
    }
}

impl Worker for TrekWorker<'_> {
    type Move = Candidate;

    fn value(
        &mut self,
        counter: &mut NodeCounter,
        candidate: Candidate,
        depth: u32,
        floor: Option<i32>,
    ) -> Result<i32, Stopped> {
        counter.count_node()?;
        self.tree.move_value(counter, 0, self.hand, candidate, depth - 1, (floor.unwrap_or(-1), CERTAIN + 1))
    }

    fn evaluation(&self, Root { mv, value }: Root<Candidate>, depth: u32, whole_depth: bool) -> Evaluation {
        let exact = depth >= self.left;
        let is_certain = exact || mv.ends_game();
        let proven = is_certain && whole_depth;
        let stretch = if self.tree.nodes[0].position.rules().fires_move { STRETCH_IF_FIRES_MOVE } else { STRETCH };
        let value = if is_certain { value } else { chance_of(logit_of(value) * stretch / 100) };
        let rounded = ((value * 1000 + CERTAIN / 2) / CERTAIN) as u16;
        let win = if proven { rounded } else { rounded.clamp(1, 999) };
        Evaluation {
            score: Score::Centipawns(logit_of(value) * 100 / (1 << SHIFT)),
            wdl: [win, 0, 1000 - win],
            proven,
            table: false,
            moves: self.expected_play(mv, if exact { EntryKind::Exact } else { EntryKind::Estimate }),
        }
    }

    fn is_lost(&self, value: i32) -> bool {
        value == 0
    }

    fn next_depth(&self, depth: u32, best: &[Root<Candidate>]) -> Option<u32> {
        if depth >= self.left || best.iter().all(|root| root.mv.ends_game() && root.value == CERTAIN) {
            return None;
        }
        let solves_next = depth + SOLVES_WITHIN >= self.left && self.left <= MOST_TILES_SOLVED
            || self.must_solve && depth >= DEPTH_BEFORE_SOLVING;
        Some(if solves_next { self.left } else { depth + 1 })
    }
}
