//! Counts the legal move sequences of Trek.

use super::Position;
use crate::game::cpu::accelerated;

/// Counts from before a draw: it branches on each terrain that is not all on the board.
pub(crate) fn perft(position: &Position, depth: u8, stopped: &dyn Fn() -> bool) -> Option<u64> {
    match depth {
        0 => return Some(1),
        _ if position.is_over() || usize::from(depth) > position.tiles_left() => return Some(0),
        1 => return Some(count_moves(position)),
        2 => return Some(last_two_plies(position)),
        _ if stopped() => return None,
        _ => {}
    }
    let mut total = Some(0);
    for_each_child(position, |child| total = total.and_then(|sum| Some(sum + perft(child, depth - 1, stopped)?)));
    total
}

fn last_two_plies(position: &Position) -> u64 {
    accelerated(
        #[inline(always)]
        || {
            let mut total = 0;
            for_each_child(
                position,
                #[inline(always)]
                |child| total += if child.is_over() { 0 } else { count_moves(child) },
            );
            total
        },
    )
}

#[inline(always)]
fn for_each_child(position: &Position, mut visit: impl FnMut(&Position)) {
    for terrain in position.unlaid().terrains() {
        position.for_each_move(
            terrain,
            #[inline(always)]
            |slot, mv| {
                let mut child = *position;
                child.lay(slot, terrain, mv.fire_from);
                visit(&child);
            },
        );
    }
}

#[inline(always)]
fn count_moves(position: &Position) -> u64 {
    let mut total = 0;
    for terrain in position.unlaid().terrains() {
        if position.must_move_fires() {
            position.for_each_move(terrain, |_, _| total += 1);
        } else {
            total += u64::from(position.board().open_to(terrain).count());
        }
    }
    total
}
