//! The rules of Tic Tac Two and Tic Tac Trek, the UGI protocol, and a search for both games.
//!
//! - [`game`] holds a game: positions, moves, results, undo and the deal.
//! - [`protocol`] reads and writes the lines that engines and hosts exchange.
//! - [`search`] chooses moves.
//! - [`engine`] puts them together as a whole UGI engine, with no input or output of its own.
//!
//! These need none of the default features, which add the `tictac` command, and they build for WebAssembly.

#![warn(missing_docs, unreachable_pub)]

pub mod engine;
pub mod game;
pub mod protocol;
pub mod search;
mod solve;

#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "tools")]
mod host;
