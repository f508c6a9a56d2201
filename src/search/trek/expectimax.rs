//! Expectimax with Star1 pruning and selective depth. Values are chances to win, out of `CERTAIN`.
//!
//! Star1, move ordering and the transposition table each add little strength alone, but all are needed. Without Star1,
//! `go depth 5` from the start takes 1.7 times the nodes, and without ordering 2.1 times. Threads share their work
//! through the table, and the reported `pv` is read from it. Together with selective depth they gained
//! 17 ± 11 Elo at 6 ms a move, and selective depth alone 6 ± 5.

use super::evaluator::Candidate;
use super::network::CERTAIN;
use super::tree::{EntryKind, Tree, code, promote};
use crate::game::trek::Terrain;
use crate::search::control::{NodeCounter, Stopped};
use crate::search::transpositions::{Bound, Entry};

/// A move is first searched one ply less deep for each time that it looks this much worse than the best, in logits.
/// Root moves are always searched to full depth: reducing them plays worse.
const LOGITS_PER_PLY: i32 = 200;

impl Tree<'_> {
    /// The value of a move at `ply` for its maker, looking `depth` plies beyond it.
    pub(super) fn move_value(
        &mut self,
        counter: &mut NodeCounter,
        ply: usize,
        terrain: Terrain,
        candidate: Candidate,
        depth: u32,
        (alpha, beta): (i32, i32),
    ) -> Result<i32, Stopped> {
        if depth == 0 || candidate.ends_game() {
            return Ok(candidate.chance());
        }
        self.descend(ply, terrain, candidate);
        let window = (CERTAIN - beta, CERTAIN - alpha);
        let reply = if depth as usize >= self.nodes[ply + 1].position.tiles_left() {
            self.exact_chance(counter, ply + 1, window)?
        } else {
            self.before_draw(counter, ply + 1, depth, window)?
        };
        Ok(CERTAIN - reply)
    }

    /// As `move_value`, but a move that looks `gap` logits worse than the best must first show, at a
    /// smaller depth, that it could beat `alpha`.
    #[allow(clippy::too_many_arguments)]
    fn reduced_move_value(
        &mut self,
        counter: &mut NodeCounter,
        ply: usize,
        terrain: Terrain,
        candidate: Candidate,
        depth: u32,
        (alpha, beta): (i32, i32),
        gap: i32,
    ) -> Result<i32, Stopped> {
        let reduced = depth.saturating_sub((gap / LOGITS_PER_PLY) as u32);
        if reduced < depth {
            let value = self.move_value(counter, ply, terrain, candidate, reduced, (alpha, alpha + 1))?;
            if value <= alpha {
                return Ok(value);
            }
        }
        self.move_value(counter, ply, terrain, candidate, depth, (alpha, beta))
    }

    /// The value of a chance node: the average over the tiles that can be drawn.
    fn before_draw(
        &mut self,
        counter: &mut NodeCounter,
        ply: usize,
        depth: u32,
        (alpha, beta): (i32, i32),
    ) -> Result<i32, Stopped> {
        let bag = self.nodes[ply].position.unlaid();
        let tiles = i32::from(bag.total());
        let (mut sum, mut untried) = (0, tiles);
        for terrain in self.draws(ply) {
            let count = i32::from(bag.count(terrain));
            untried -= count;
            // Star1: a value outside this window decides the node, even if the untried draws all win or all lose.
            let low = (alpha * tiles - sum - untried * CERTAIN).div_euclid(count);
            let high = (beta * tiles - sum + count - 1).div_euclid(count);
            let value = self.with_tile(counter, ply, terrain, depth, (low.max(-1), high.min(CERTAIN + 1)))?;
            sum += value * count;
            if value <= low {
                return Ok((sum + untried * CERTAIN) / tiles);
            } else if value >= high {
                break;
            }
        }
        Ok(sum / tiles)
    }

    /// The value of the best move, once this tile has been drawn.
    fn with_tile(
        &mut self,
        counter: &mut NodeCounter,
        ply: usize,
        terrain: Terrain,
        depth: u32,
        (alpha, beta): (i32, i32),
    ) -> Result<i32, Stopped> {
        let key = self.key(&self.nodes[ply], terrain, EntryKind::Estimate);
        let entry = self.transpositions.probe(key);
        if let Some(entry) =
            entry.filter(|entry| u32::from(entry.depth) >= depth && entry.bound.settles(entry.value, alpha, beta))
        {
            counter.count_node()?;
            return Ok(entry.value);
        }
        let mut candidates = std::mem::take(&mut self.lists[ply]);
        self.evaluator.rank(&self.nodes[ply], terrain, &mut candidates);
        candidates.iter().try_for_each(|_| counter.count_node())?;
        let best_look = candidates[0].logit;
        if depth > 1 {
            promote(&mut candidates, entry.map(|entry| entry.mv));
        }

        let mut best =
            (self.move_value(counter, ply, terrain, candidates[0], depth - 1, (alpha, beta))?, candidates[0]);
        for &candidate in &candidates[1..] {
            if best.0 >= beta || depth == 1 {
                break;
            }
            let (window, gap) = ((alpha.max(best.0), beta), best_look - candidate.logit);
            let value = self.reduced_move_value(counter, ply, terrain, candidate, depth - 1, window, gap)?;
            if value > best.0 {
                best = (value, candidate);
            }
        }
        self.lists[ply] = candidates;
        let bound = if depth == 1 { Bound::Exact } else { Bound::of(best.0, alpha, beta) };
        self.transpositions.store(key, Entry { value: best.0, mv: code(best.1.mv), depth: depth as u8, bound });
        Ok(best.0)
    }
}
