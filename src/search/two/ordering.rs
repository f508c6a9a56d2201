//! Remembers which moves have refuted others, so that they are tried first.

use super::keys::{CODES, code};
use crate::game::two::Move;

const CEILING: i32 = 1 << 14;

pub(super) struct MoveOrdering {
    /// For each ply, the last two moves that caused a cut-off.
    killers: Vec<[Option<Move>; 2]>,
    /// For each side, by the ply's parity, how well each move has done.
    history: Vec<[i16; 2]>,
}

impl MoveOrdering {
    /// Each `thread` but the first starts with random history scores, so that threads try moves in different orders.
    pub(super) fn new(plies: usize, thread: usize) -> Self {
        let noise = |code: usize| [(crate::game::random::mix((code * thread) as u64) >> 56) as i16; 2];
        Self { killers: vec![[None; 2]; plies], history: (0..CODES).map(noise).collect() }
    }

    #[inline(always)]
    pub(super) fn killers(&self, ply: usize) -> [Option<Move>; 2] {
        self.killers[ply]
    }

    #[inline(always)]
    pub(super) fn merit(&self, ply: usize, mv: Move) -> i32 {
        self.history[usize::from(code(mv))][ply % 2].into()
    }

    #[inline(always)]
    pub(super) fn reward(&mut self, ply: usize, mv: Move, depth: i32) {
        if self.killers[ply][0] != Some(mv) {
            self.killers[ply] = [Some(mv), self.killers[ply][0]];
        }
        self.adjust(ply, mv, (16 * depth * depth).min(CEILING / 4));
    }

    #[inline(always)]
    pub(super) fn penalise(&mut self, ply: usize, mv: Move, depth: i32) {
        self.adjust(ply, mv, -(8 * depth * depth).min(CEILING / 4));
    }

    #[inline(always)]
    fn adjust(&mut self, ply: usize, mv: Move, change: i32) {
        let merit = &mut self.history[usize::from(code(mv))][ply % 2];
        *merit += (change - i32::from(*merit) * change.abs() / CEILING) as i16;
    }
}
