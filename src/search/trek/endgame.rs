//! Solves endgames exactly. A value counts the distinct orders of drawing the remaining tiles in which the mover wins.
//! The counts for the possible draws simply add up, so nothing is rounded.

use super::evaluator::Candidate;
use super::last_tiles::{gain, mover_wins};
use super::network::CERTAIN;
use super::tree::{EntryKind, Tree, code, promote};
use crate::game::cpu::accelerated;
use crate::game::trek::{Bag, Terrain};
use crate::search::control::{NodeCounter, Stopped};
use crate::search::transpositions::{Bound, Entry, MAX_VALUE};

/// With fewer tiles left than this, asking the network to order the moves costs more than it saves.
const NETWORK_ORDERS_FROM: usize = 6;

/// With fewer tiles left than this, Star2's probing costs more than it saves.
const PROBES_FROM: usize = 4;

/// The number of distinct orders in which the tiles can be drawn.
fn orders(bag: Bag) -> i64 {
    let (mut orders, mut tiles) = (1, 0);
    for terrain in Terrain::ALL {
        for alike in 1..=i64::from(bag.count(terrain)) {
            tiles += 1;
            orders = orders * tiles / alike;
        }
    }
    orders
}

impl Tree<'_> {
    /// The exact chance of the side about to draw at `ply`, or a bound on it outside the window.
    pub(super) fn exact_chance(
        &mut self,
        counter: &mut NodeCounter,
        ply: usize,
        (alpha, beta): (i32, i32),
    ) -> Result<i32, Stopped> {
        let all = orders(self.nodes[ply].position.unlaid());
        let (all_wide, certain) = (i128::from(all), i128::from(CERTAIN));
        // The fewest wins that count as at least this chance.
        let wins_for = |chance: i32| (i128::from(chance) * all_wide + certain - 1).div_euclid(certain) as i64;
        let wins = self.wins_before_draw(counter, ply, all, (wins_for(alpha + 1) - 1, wins_for(beta)))?;
        Ok((i128::from(wins) * certain / all_wide) as i32)
    }

    fn wins_before_draw(
        &mut self,
        counter: &mut NodeCounter,
        ply: usize,
        all: i64,
        (alpha, beta): (i64, i64),
    ) -> Result<i64, Stopped> {
        let position = &self.nodes[ply].position;
        if let Some(outcome) = position.outcome() {
            return Ok(if outcome.winner() == Some(position.turn()) { all } else { 0 });
        }
        let (bag, draws) = (position.unlaid(), self.draws(ply));
        let share = |terrain| all * i64::from(bag.count(terrain)) / i64::from(bag.total());
        // Star2: first try only the best-looking move for each draw. That gives a lower bound for each, and their sum
        // often reaches `beta` already.
        let mut least = [0; 5];
        if beta < all && usize::from(bag.total()) >= PROBES_FROM {
            for &terrain in &draws {
                let (share, missing) = (share(terrain), beta - least.iter().sum::<i64>());
                least[terrain.index()] =
                    self.wins_with_tile(counter, ply, terrain, share, (0, missing.min(share)), true)?;
                if least[terrain.index()] >= missing {
                    return Ok(least.iter().sum());
                }
            }
        }
        let (mut wins, mut untried, mut untried_least) = (0, all, least.iter().sum::<i64>());
        for terrain in draws {
            if wins + untried_least >= beta {
                return Ok(wins + untried_least);
            } else if wins + untried <= alpha {
                return Ok(wins + untried);
            }
            let (share, known) = (share(terrain), least[terrain.index()]);
            (untried, untried_least) = (untried - share, untried_least - known);
            let (low, high) = (alpha - wins - untried, beta - wins - untried_least);
            let window = (low.max(known), high.min(share));
            let value =
                if known == share { known } else { self.wins_with_tile(counter, ply, terrain, share, window, false)? };
            wins += value;
            if value <= low {
                return Ok(wins + untried);
            }
        }
        Ok(wins)
    }

    /// With `probing`, only the first move is tried, and the result is a lower bound.
    fn wins_with_tile(
        &mut self,
        counter: &mut NodeCounter,
        ply: usize,
        terrain: Terrain,
        all: i64,
        (alpha, beta): (i64, i64),
        probing: bool,
    ) -> Result<i64, Stopped> {
        counter.count_node()?;
        let node = &self.nodes[ply];
        let left = node.position.tiles_left();
        if left == 2
            && let Some(wins) = accelerated(
                #[inline(always)]
                || mover_wins(node, terrain),
            )
        {
            return Ok(wins.into());
        }
        let key = (left > 2 && all < MAX_VALUE.into()).then(|| self.key(node, terrain, EntryKind::Exact));
        let entry = key.and_then(|key| self.transpositions.probe(key));
        if let Some(entry) = entry.filter(|entry| {
            entry.bound.settles(entry.value.into(), alpha, beta) || probing && entry.bound == Bound::Lower
        }) {
            return Ok(entry.value.into());
        }

        let mut candidates = std::mem::take(&mut self.lists[ply]);
        self.order_moves(ply, terrain, &mut candidates);
        promote(&mut candidates, entry.map(|entry| entry.mv));
        let mut best = (-1, candidates[0]);
        for &candidate in &candidates {
            self.descend(ply, terrain, candidate);
            let wins = all - self.wins_before_draw(counter, ply + 1, all, (all - beta, all - alpha.max(best.0)))?;
            if wins > best.0 {
                best = (wins, candidate);
                if wins >= beta || probing {
                    break;
                }
            }
        }
        self.lists[ply] = candidates;
        if let Some(key) = key {
            let bound = match best.0 {
                wins if wins == all || wins == 0 && !probing => Bound::Exact,
                _ if probing => Bound::Lower,
                wins => Bound::of(wins, alpha, beta),
            };
            self.transpositions
                .store(key, Entry { value: best.0 as i32, mv: code(best.1.mv), depth: left as u8, bound });
        }
        Ok(best.0)
    }

    fn order_moves(&mut self, ply: usize, terrain: Terrain, candidates: &mut Vec<Candidate>) {
        let node = &self.nodes[ply];
        let (position, side) = (&node.position, node.position.turn());
        if position.tiles_left() >= NETWORK_ORDERS_FROM {
            return self.evaluator.rank(node, terrain, candidates);
        }
        candidates.clear();
        position.for_each_move(terrain, |slot, mv| {
            let around = node.surroundings()[slot];
            let brought = mv.fire_from().map_or(0, |from| around.empties() - i16::from(position.worth(from)));
            let denied = gain(position, !side, around).0;
            let promise = 4 * (gain(position, side, around).0 + 16 * brought) + 2 * denied + 8 * around.pairs(side);
            candidates.push(Candidate { mv, slot, logit: promise.into() });
        });
        candidates.sort_by_key(Candidate::best_first);
    }
}
