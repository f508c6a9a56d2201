//! Who wins the last two tiles, read off a node's sights without making a move.
//! Most of an endgame's tree is these two plies.

use arrayvec::ArrayVec;

use super::node::{Node, Sight};
use crate::game::Side;
use crate::game::bits::ones;
use crate::game::trek::table::EDGES;
use crate::game::trek::{Ending, FIRES, Position, Square, Terrain};

/// How far one side is ahead: 16 for a point, and 1 for a fire, since fires only break ties.
type Lead = i16;
const POINT: Lead = 16;

#[inline(always)]
fn lead(position: &Position, side: Side) -> Lead {
    let standing = |side| POINT * Lead::from(position.points(side)) + position.fires(side).len() as Lead;
    standing(side) - standing(!side)
}

/// What a tile there adds to the lead of `side` if no fire is moved, and whether it lights one.
#[inline(always)]
pub(super) fn gain(position: &Position, side: Side, sight: Sight) -> (Lead, bool) {
    let lights = !position.all_fires_out(side) & sight.makes_line(side);
    (POINT * sight.smothering(side) + Lead::from(lights) * (POINT * sight.empties() + 1), lights)
}

/// Whether the mover wins with the last tile but one, or `None` if a fire might have to move.
#[inline(always)]
pub(super) fn mover_wins(node: &Node, terrain: Terrain) -> Option<bool> {
    let (position, table) = (&node.position, node.position.table());
    let (mover, last) = (position.turn(), position.unlaid().without(terrain).terrains().next()?);
    if position.rules().fires_move && Side::BOTH.iter().any(|&side| position.all_fires_out(side)) {
        return None;
    }
    let fire_ends_game = position.fires(mover).len() == FIRES - 1
        && match position.rules().ending {
            Ending::AllFires => position.all_fires_out(!mover),
            Ending::FirstToSix => true,
            Ending::LastTile => false,
        };
    let invites_last = last == terrain || terrain == Terrain::Lake;

    for slot in ones(table.open_to(terrain)) {
        let (square, others) = (table.square(slot), !(1 << slot));
        let (gained, lights) = gain(position, mover, node.sights()[slot]);
        let ahead = lead(position, mover) + gained;
        // The reply wins if it gains more than this; on a tie, whoever moved last loses.
        let is_refuted_on = |reply: Square, sight: Sight| {
            let (gained, reply_lights) = gain(position, !mover, sight);
            let touches = reply.x().abs_diff(square.x()) <= 1 && reply.y().abs_diff(square.y()) <= 1;
            gained + Lead::from(touches) * POINT * (Lead::from(lights) - Lead::from(reply_lights)) > ahead
        };
        let any_refutes =
            |slots: u64| ones(slots & others).any(|slot| is_refuted_on(table.square(slot), node.sights()[slot]));
        if lights && fire_ends_game {
            if ahead > 0 {
                return Some(true);
            }
            continue;
        }
        if any_refutes(table.matching(last)) {
            continue;
        }
        let mut beside: ArrayVec<Square, 4> =
            EDGES.iter().map(|&(dx, dy)| Square::new(square.x() + dx, square.y() + dy)).collect();
        beside.retain(|next| table.mark(next.cell()) == 0);
        let has_match = table.matching(last) & others != 0 || invites_last && !beside.is_empty();
        let goes_anywhere = last == Terrain::Lake || !has_match;
        let refuted = goes_anywhere && any_refutes(table.frontier())
            || (goes_anywhere || invites_last)
                && beside.iter().any(|&next| is_refuted_on(next, node.look_from(next.cell())));
        if !refuted {
            return Some(true);
        }
    }
    Some(false)
}
