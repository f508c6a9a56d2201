//! A guess at who stands better in a quiet position.

use crate::game::two::{Position, geometry};

/// For the side to move.
#[inline(always)]
pub fn evaluate(position: &Position) -> i32 {
    let (grid, centre) = (geometry::grid(position.grid()), position.grid().bit());
    let inner = geometry::centres(position.size());
    let standing = |pieces: u64, reserve: u8| {
        let count = |squares: u64| (pieces & squares).count_ones() as i32;
        crate::tune(6, 8) * count(grid)
            + crate::tune(7, 8) * count(inner)
            + crate::tune(8, 8) * count(centre)
            + crate::tune(9, 16) * i32::from(reserve)
    };
    let (pieces, reserves) = (position.pieces(), position.reserves());
    standing(pieces[0], reserves[0]) - standing(pieces[1], reserves[1])
}
