//! `tictac match`: who is to play, who has changed, and the pool that plays them.

mod absences;
mod affinity;
mod bots;
mod fingerprint;
mod journal_writer;
mod keys;
mod order;
mod plan;
mod pool;
mod request;
mod resume;
mod runner;
mod secrets;
mod store;

pub(crate) use plan::Plan;
pub(crate) use pool::{Played, Pool};
pub(crate) use request::Request;
pub(crate) use runner::{run, warn_of_crowding};
