//! Exact endgames. A value is the number of distinct orders of the bag that the mover wins, so a
//! draw's outcomes simply add up, and nothing is rounded.

use super::judge::Candidate;
use super::network::CERTAIN;
use super::node::Node;
use super::tree::{Kind, Tree, code, promote};
use crate::bits::ones;
use crate::game::trek::{Bag, Terrain};
use crate::search::control::{Meter, Stopped};
use crate::search::transpositions::{Bound, Entry, MAX_VALUE};

/// With fewer tiles left than this, asking the network to order the moves costs more than it saves.
const NETWORK_ORDERS_FROM: usize = 6;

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

/// The lead that the mover gains by a tile on this slot, before any fire is given up for it.
#[inline(always)]
fn gain(node: &Node, slot: usize, can_light: bool) -> (i16, bool) {
    let (sight, side) = (node.sights()[slot], node.position.turn());
    let lights = can_light & sight.makes_line(side);
    (sight.smothering(side) + i16::from(lights) * sight.empties(), lights)
}

/// Whether the last tile wins for the mover, if no fire has to move.
fn last_tile_wins(node: &Node, terrain: Terrain) -> bool {
    let (position, side) = (&node.position, node.position.turn());
    let lead = i16::from(position.points(side)) - i16::from(position.points(!side));
    let more_fires = position.fires(side).len() as i16 - position.fires(!side).len() as i16;
    ones(position.table().open_to(terrain)).any(|slot| {
        let (gain, lights) = gain(node, slot, !position.all_fires_out(side));
        (lead + gain, more_fires + i16::from(lights)) > (0, 0)
    })
}

impl Tree<'_> {
    /// The exact chance of the side about to draw at `ply`, or a bound on it outside the window.
    pub fn exact_chance(&mut self, meter: &mut Meter, ply: usize, (alpha, beta): (i32, i32)) -> Result<i32, Stopped> {
        let all = orders(self.nodes[ply].position.unlaid());
        let (all_wide, certain) = (i128::from(all), i128::from(CERTAIN));
        // The fewest wins that count as at least this chance.
        let wins_for = |chance: i32| (i128::from(chance) * all_wide + certain - 1).div_euclid(certain) as i64;
        let wins = self.wins_before_draw(meter, ply, all, (wins_for(alpha + 1) - 1, wins_for(beta)))?;
        Ok((i128::from(wins) * certain / all_wide) as i32)
    }

    fn wins_before_draw(
        &mut self,
        meter: &mut Meter,
        ply: usize,
        all: i64,
        (alpha, beta): (i64, i64),
    ) -> Result<i64, Stopped> {
        let position = &self.nodes[ply].position;
        if let Some(outcome) = position.outcome() {
            return Ok(if outcome.winner() == Some(position.turn()) { all } else { 0 });
        }
        let bag = position.unlaid();
        let (mut wins, mut untried) = (0, all);
        for terrain in self.draws(ply) {
            if wins >= beta {
                return Ok(wins);
            } else if wins + untried <= alpha {
                return Ok(wins + untried);
            }
            let share = all * i64::from(bag.count(terrain)) / i64::from(bag.total());
            untried -= share;
            let (low, high) = (alpha - wins - untried, beta - wins);
            let value = self.wins_with_tile(meter, ply, terrain, share, (low.max(0), high.min(share)))?;
            wins += value;
            if value <= low {
                return Ok(wins + untried);
            }
        }
        Ok(wins)
    }

    fn wins_with_tile(
        &mut self,
        meter: &mut Meter,
        ply: usize,
        terrain: Terrain,
        all: i64,
        (alpha, beta): (i64, i64),
    ) -> Result<i64, Stopped> {
        meter.count_node()?;
        let node = &self.nodes[ply];
        let left = node.position.tiles_left();
        if left == 1 && !node.position.must_move_fires() {
            return Ok(last_tile_wins(node, terrain).into());
        }
        let key = (left > 2 && all < MAX_VALUE.into()).then(|| self.key(node, terrain, Kind::Exact));
        let entry = key.and_then(|key| self.transpositions.probe(key));
        if let Some(entry) = entry.filter(|entry| entry.bound.settles(entry.value.into(), alpha, beta)) {
            return Ok(entry.value.into());
        }

        let mut candidates = std::mem::take(&mut self.lists[ply]);
        self.order_moves(ply, terrain, &mut candidates);
        promote(&mut candidates, entry.map(|entry| entry.mv));
        let mut best = (-1, candidates[0]);
        for &candidate in &candidates {
            self.descend(ply, terrain, candidate);
            let wins = all - self.wins_before_draw(meter, ply + 1, all, (all - beta, all - alpha.max(best.0)))?;
            if wins > best.0 {
                best = (wins, candidate);
                if wins >= beta {
                    break;
                }
            }
        }
        self.lists[ply] = candidates;
        if let Some(key) = key {
            let bound = if best.0 == 0 || best.0 == all { Bound::Exact } else { Bound::of(best.0, alpha, beta) };
            self.transpositions
                .store(key, Entry { value: best.0 as i32, mv: code(best.1.mv), depth: left as u8, bound });
        }
        Ok(best.0)
    }

    fn order_moves(&mut self, ply: usize, terrain: Terrain, candidates: &mut Vec<Candidate>) {
        let node = &self.nodes[ply];
        let (position, side) = (&node.position, node.position.turn());
        if position.tiles_left() >= crate::tune(2, NETWORK_ORDERS_FROM as i32) as usize {
            return self.judge.rank(node, terrain, candidates);
        }
        candidates.clear();
        position.for_each_move(terrain, |slot, mv| {
            let (gain, _) = gain(node, slot, !position.all_fires_out(side) || mv.fire_from().is_some());
            let given_up = mv.fire_from().map_or(0, |from| position.worth(from).into());
            let sight = node.sights()[slot];
            let denied = i16::from(sight.makes_line(!side)) * sight.empties();
            candidates.push(Candidate {
                mv,
                slot,
                logit: (4 * (gain - given_up) + 2 * denied + sight.pairs(side)).into(),
            });
        });
        candidates.sort_by_key(|candidate| -candidate.logit);
    }
}
