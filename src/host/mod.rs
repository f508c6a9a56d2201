//! Everything that drives an engine from outside. Hosts never call the search: they reach every engine, ours too,
//! over pipes.

pub(crate) mod check;
pub(crate) mod client;
pub(crate) mod console;
pub(crate) mod feedback;
pub(crate) mod files;
pub(crate) mod gui;
pub(crate) mod interrupt;
pub(crate) mod jobs;
mod junit;
pub(crate) mod league;
pub(crate) mod names;
mod output_folder;
pub(crate) mod outputs;
mod referee;
pub(crate) mod replay;
pub(crate) mod report;
pub(crate) mod review;
pub(crate) mod rule_sets;
pub(crate) mod script;
pub(crate) mod solving;
pub(crate) mod source;
pub(crate) mod stats;
pub(crate) mod suite;
pub(crate) mod suspension;
pub(crate) mod tune;
pub(crate) mod viewer;
