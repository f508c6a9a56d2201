//! `tictac match`: who is to play, who has changed, and the order of the games.

pub(crate) mod config;
mod journal_writer;
mod lineup;
mod order;
mod plan;
mod request;
mod resume;
mod roster;
mod runner;
mod secrets;

pub(crate) use lineup::Lineup;
pub(crate) use request::{PlayRequest, Request};
pub(crate) use runner::run;
