//! Tic Tac Two: noughts and crosses in a 3×3 grid that can itself be moved.

mod game;
pub(crate) mod geometry;
mod legality;
mod notation;
mod perft;
mod position;
mod rules;

pub(crate) use game::{REPEATS_ALLOWED, TwoGame};
pub(crate) use geometry::Bitboard;
pub use geometry::Square;
pub(crate) use notation::parse_fen;
pub(crate) use perft::perft;
pub(crate) use position::{Key, USUAL_PIECES};
pub use position::{Move, Position};
pub(crate) use rules::{GridStep, Rules, Zone};
