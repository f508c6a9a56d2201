//! Everything that drives an engine from outside. Hosts never call the search: they reach every engine, ours too,
//! over pipes.

pub(crate) mod check;
pub(crate) mod client;
pub(crate) mod console;
pub(crate) mod files;
pub(crate) mod gui;
pub(crate) mod interrupt;
pub(crate) mod junit;
pub(crate) mod review;
pub(crate) mod script;
pub(crate) mod suite;
pub(crate) mod suspension;
pub(crate) mod text;
pub(crate) mod tournament;
pub(crate) mod viewer;
