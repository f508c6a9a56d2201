//! `tictac match`, `report`, `book` and `replay`.

pub mod book;
mod clocks;
pub mod config;
pub mod entrant;
pub mod folder;
pub mod journal;
mod plan;
mod pool;
mod record;
mod referee;
pub mod replay;
pub mod report;
pub mod runner;
mod schedule;
pub mod settings;
pub mod starts;
pub mod statistics;
mod tally;
