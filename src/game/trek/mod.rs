//! Tic Tac Trek: tiles drawn from a bag, lines of three, and fires that need room.

mod bag;
pub(crate) mod board;
mod game;
mod notation;
mod perft;
mod position;
mod rules;

pub use bag::{Bag, Terrain};
pub use board::{Square, Tile};
pub(crate) use game::TrekGame;
pub(crate) use notation::parse_fen;
pub(crate) use perft::perft;
pub use position::{Move, Position};
pub(crate) use rules::{Ending, FIRES, Rules, TILES};
