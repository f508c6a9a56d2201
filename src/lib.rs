//! The rules of Tic Tac Two and Tic Tac Trek, the UGI protocol, and a search for both games.
//!
//! - [`game`] holds a game: positions, moves, results, undo and the deal.
//! - [`protocol`] reads and writes the lines that engines and hosts exchange.
//! - [`search`] chooses moves.
//!
//! These three need none of the default features, which add the `tictac` command.

#![warn(missing_docs)]
// Some crate-private items serve only the command, and are checked in the default build.
#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]

pub mod game;
pub mod protocol;
pub mod search;

mod bits;
mod cpu;
mod random;
mod text;

#[cfg(feature = "tools")]
mod check;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "tools")]
mod client;
#[cfg(feature = "tools")]
mod console;
#[cfg(feature = "tools")]
mod engine;
#[cfg(feature = "tools")]
mod files;
#[cfg(feature = "tools")]
mod interrupt;
#[cfg(feature = "tools")]
mod script;
#[cfg(feature = "tools")]
mod tournament;
#[cfg(feature = "tools")]
mod train;

static TUNE: std::sync::LazyLock<Vec<Option<i32>>> = std::sync::LazyLock::new(|| {
    (0..32).map(|i| std::env::var(format!("T{i}")).ok().map(|v| v.parse().unwrap())).collect()
});
#[inline(always)]
fn tune(i: usize, default: i32) -> i32 {
    if option_env!("TUNE").is_some() { TUNE[i].unwrap_or(default) } else { default }
}
