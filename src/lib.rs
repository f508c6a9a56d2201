//! The rules of Tic Tac Two and Tic Tac Trek, the UGI protocol, and a search for both games.
//!
//! - [`game`] holds a game: positions, moves, results, undo and the deal.
//! - [`protocol`] reads and writes the lines that engines and hosts exchange.
//! - [`search`] chooses moves.
//!
//! These three need none of the default features, which add the `tictac` command.

#![warn(missing_docs, unreachable_pub)]
// Some crate-private items serve only the command, and are checked in the default build.
#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]

pub mod game;
pub mod protocol;
pub mod search;

mod solve;

#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "tools")]
mod engine;
#[cfg(feature = "tools")]
mod host;
