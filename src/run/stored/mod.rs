//! The adapter between a run's types and its files. Only this knows their keys, and the earlier formats.

pub(crate) mod aliases;
mod engine;
mod game;
pub(crate) mod journal;
pub(crate) mod settings;
