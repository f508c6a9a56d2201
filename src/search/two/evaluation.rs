//! A guess at who stands better in a quiet position.

use super::weights::WEIGHTS;
use crate::game::two::{GridStep, Position, Zone, geometry};

/// No estimate is further from 0.
const MOST_ESTIMATED: i32 = 399;
/// The estimate for a result that this game's repetitions or its move limit may undo.
pub(super) const UNPROVEN_RESULT: i32 = 450;
/// What a piece earns for each of these: being inside the grid, being off the rim, and being at the grid's centre.
const PLACEMENT_VALUE: i32 = 8;
const RESERVE_VALUE: i32 = 16;
const FITTED_SIZE: u8 = 5;
/// `WEIGHTS` has this many rows for the mover, as many for the opponent, and then those for the mover's lead.
const ROWS_A_SIDE: usize = 8;

/// For the side to move.
#[inline(always)]
pub(super) fn evaluate(position: &Position) -> i32 {
    // The weights play worse than plain placement on larger boards, and where a piece may be added anywhere.
    let is_like_fitted = position.size() == FITTED_SIZE && position.rules().add == Zone::Grid;
    let estimate = if is_like_fitted { fitted(position) } else { placement(position, 0) - placement(position, 1) };
    estimate.clamp(-MOST_ESTIMATED, MOST_ESTIMATED)
}

#[inline(always)]
fn placement(position: &Position, side: usize) -> i32 {
    let pieces = position.pieces()[side];
    let well_placed = (pieces & geometry::grid(position.grid())).count()
        + (pieces & geometry::centres(position.size())).count()
        + u32::from(pieces.contains(position.grid()));
    PLACEMENT_VALUE * well_placed as i32 + RESERVE_VALUE * i32::from(position.reserves()[side])
}

/// Each term counts pieces in play, which are those in reserve or in some area, and picks a weight from its row.
/// `scripts/fit_two.py` has the same terms, and must be run again when they change.
#[inline(always)]
fn fitted(position: &Position) -> i32 {
    let weight = |row: usize, count: u32| WEIGHTS[row][count.min(4) as usize];
    let in_play = |side: usize, area| u32::from(position.reserves()[side]) + (position.pieces()[side] & area).count();
    let (grid, centres) = (geometry::grid(position.grid()), geometry::centres(position.size()));
    let steps = geometry::grid_targets(position.size(), position.grid(), GridStep::Straight);
    // 0 with the grid in a corner, 1 on an edge, and 2 in the centre.
    let room = steps.count() as usize - 2;

    let mut sum = weight(2 * ROWS_A_SIDE + room, (2 + in_play(0, grid)).saturating_sub(in_play(1, grid)));
    for side in 0..2 {
        let (mut within_a_step, mut fewest, mut steps_with_three) = (grid, u32::MAX, 0);
        for next_grid in steps.iter().map(geometry::grid) {
            within_a_step |= next_grid;
            fewest = fewest.min(in_play(side, next_grid));
            steps_with_three += u32::from(in_play(side, next_grid) >= 3);
        }
        let first = side * ROWS_A_SIDE;
        sum += weight(first + room, in_play(side, grid))
            + weight(first + 3, position.reserves()[side].into())
            + weight(first + 4, in_play(side, grid | centres))
            + weight(first + 5, in_play(side, within_a_step))
            + weight(first + 6, fewest)
            + weight(first + 7, steps_with_three);
    }
    sum
}
