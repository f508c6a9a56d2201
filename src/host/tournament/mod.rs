//! `tictac match`, `report`, `book` and `replay`.

pub(crate) mod book;
mod clocks;
pub(crate) mod config;
mod cores;
pub(crate) mod entrant;
mod fingerprint;
pub(crate) mod folder;
pub(crate) mod journal;
mod lease;
mod options;
mod plan;
mod pool;
mod record;
mod referee;
pub(crate) mod replay;
pub(crate) mod report;
pub(crate) mod runner;
mod schedule;
pub(crate) mod settings;
pub(crate) mod starts;
pub(crate) mod statistics;
mod tally;
mod time_control;
