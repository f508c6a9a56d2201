//! `tictac test`: conversations in plain text files, run against any engine.

mod pattern;
mod record;
mod report;
mod rewrite;
mod run;
mod runner;
pub(crate) mod syntax;

pub(crate) use report::Results;
pub(crate) use runner::{ScriptRunner, find_scripts};
