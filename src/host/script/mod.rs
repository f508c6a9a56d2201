//! `tictac test`: conversations in plain text files, run against any engine.

mod pattern;
mod record;
mod report;
mod rewrite;
mod run;
mod suite;
pub(crate) mod syntax;

pub(crate) use suite::Suite;
