//! Plays games: the referee of one, its clocks, and the pool that keeps the players between them.

mod clocks;
mod cores;
mod game;
mod pool;

pub(crate) use clocks::{Clocks, duration};
pub(crate) use pool::{Played, Pool, Seating};
