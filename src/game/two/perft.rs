//! Counts the legal move sequences of Tic Tac Two.

use super::{Position, REPEATS_ALLOWED, TwoGame};
use crate::game::cpu::accelerated;

pub(crate) fn perft(game: &mut TwoGame, depth: u8, stopped: &dyn Fn() -> bool) -> Option<u64> {
    if u32::from(depth) > game.plies_left() {
        return Some(0);
    }
    with_history(game, depth, game.most_repeats(), stopped)
}

fn with_history(game: &mut TwoGame, depth: u8, most_repeats: u32, stopped: &dyn Fn() -> bool) -> Option<u64> {
    if depth == 0 {
        return Some(1);
    }
    if stopped() {
        return None;
    }
    let position = *game.position();
    // No position comes back within one ply, so the last two cannot use a move up.
    if depth <= 2 && most_repeats < REPEATS_ALLOWED {
        return Some(last_plies(&position, depth));
    }
    let moves = game.legal_moves();
    if depth == 1 {
        return Some(moves.len() as u64);
    }
    moves.into_iter().try_fold(0, |total, mv| {
        game.push(mv);
        let below = with_history(game, depth - 1, most_repeats.max(game.times_made(&position, mv)), stopped);
        game.undo();
        Some(total + below?)
    })
}

/// The last one or two plies, of which the last is counted and not played.
fn last_plies(position: &Position, depth: u8) -> u64 {
    #[inline(always)]
    fn replies(position: &Position) -> u64 {
        if position.line_outcome().is_some() { 0 } else { position.move_count().into() }
    }

    accelerated(
        #[inline(always)]
        || {
            if depth == 1 || position.line_outcome().is_some() {
                return replies(position);
            }
            let mut total = 0;
            position.for_each_move(
                #[inline(always)]
                |mv| total += replies(&position.after(mv)),
            );
            total
        },
    )
}
