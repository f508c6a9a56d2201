//! Plays games: the referee of one, its clocks, and the pool that keeps the players between them.

mod clocks;
#[cfg_attr(not(target_os = "linux"), path = "cores_unavailable.rs")]
mod cores;
mod game;
mod pool;

pub(crate) use clocks::{Clocks, duration};
pub(crate) use pool::{Played, Pool, Seating};
