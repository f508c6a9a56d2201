//! Works out who wins with two tiles left, from the surroundings of the open squares and without making a move. These
//! two plies are most of an endgame's tree, so the shortcut saves much time.

use arrayvec::ArrayVec;

use super::node::{Node, Surroundings};
use crate::game::Side;
use crate::game::trek::board::{EDGES, SlotSet};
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
pub(super) fn gain(position: &Position, side: Side, around: Surroundings) -> (Lead, bool) {
    let lights = !position.all_fires_out(side) & around.makes_line(side);
    (POINT * around.blocking_gain(side) + Lead::from(lights) * (POINT * around.empties() + 1), lights)
}

/// Whether the mover wins with the last tile but one, or `None` if a fire might have to move.
#[inline(always)]
pub(super) fn mover_wins(node: &Node, terrain: Terrain) -> Option<bool> {
    let (position, board) = (&node.position, node.position.board());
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

    for slot in board.open_to(terrain).iter() {
        let (square, others) = (board.square(slot), !SlotSet::single(slot));
        let (gained, lights) = gain(position, mover, node.surroundings()[slot]);
        let ahead = lead(position, mover) + gained;
        // The reply wins if it gains more than this; on a tie, whoever moved last loses.
        let is_refuted_on = |reply: Square, around: Surroundings| {
            let (gained, reply_lights) = gain(position, !mover, around);
            let touches = reply.x().abs_diff(square.x()) <= 1 && reply.y().abs_diff(square.y()) <= 1;
            gained + Lead::from(touches) * POINT * (Lead::from(lights) - Lead::from(reply_lights)) > ahead
        };
        let any_refutes = |slots: SlotSet| {
            (slots & others).iter().any(|slot| is_refuted_on(board.square(slot), node.surroundings()[slot]))
        };
        if lights && fire_ends_game {
            if ahead > 0 {
                return Some(true);
            }
            continue;
        }
        if any_refutes(board.matching(last)) {
            continue;
        }
        let mut beside: ArrayVec<Square, 4> =
            EDGES.iter().map(|&(dx, dy)| Square::new(square.x() + dx, square.y() + dy)).collect();
        beside.retain(|next| board.mark(next.cell()) == 0);
        let has_match = board.matching(last).intersects(others) || invites_last && !beside.is_empty();
        let goes_anywhere = last == Terrain::Lake || !has_match;
        let refuted = goes_anywhere && any_refutes(board.frontier())
            || (goes_anywhere || invites_last)
                && beside.iter().any(|&next| is_refuted_on(next, node.surroundings_of(next.cell())));
        if !refuted {
            return Some(true);
        }
    }
    Some(false)
}
