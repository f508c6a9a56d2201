//! Tic Tac Trek: tiles drawn from a bag, lines of three, and fires that need room.

mod bag;
mod notation;
mod perft;
mod position;
mod record;
mod rules;
pub(crate) mod table;

pub use bag::{Bag, Terrain};
pub(crate) use notation::parse_fen;
pub(crate) use perft::perft;
pub use position::{Move, Position};
pub(crate) use record::Record;
pub(crate) use rules::{Ending, FIRES, Rules, TILES};
pub use table::{Square, Tile};
