//! The integration tests, as one binary so that they link once.

mod check;
mod common;
mod engine;
mod properties;
mod reference;
mod run_folder;
mod frontends;
mod scripts;
mod tables;
mod search;
mod tournament;
mod vectors;
