//! A guess at who stands better in a quiet position.

use crate::game::two::{Position, geometry};

/// What a piece earns for each of these: being inside the grid, being off the rim, and being at the grid's centre.
const PLACEMENT_VALUE: i32 = 8;
const RESERVE_VALUE: i32 = 16;

/// A piece in reserve can still go anywhere in the grid; one outside it is nearly out of play.
#[inline(always)]
fn standing(position: &Position, side: usize) -> i32 {
    let pieces = position.pieces()[side];
    let well_placed = (pieces & geometry::grid(position.grid())).count()
        + (pieces & geometry::centres(position.size())).count()
        + u32::from(pieces.contains(position.grid()));
    PLACEMENT_VALUE * well_placed as i32 + RESERVE_VALUE * i32::from(position.reserves()[side])
}

/// For the side to move.
#[inline(always)]
pub(super) fn evaluate(position: &Position) -> i32 {
    standing(position, 0) - standing(position, 1)
}
