//! The integration tests, as one binary so that they link once.

#[cfg(unix)]
mod bot_folders;
mod check;
mod claims;
mod common;
mod embedded;
mod engine;
mod frontends;
mod fuzzed;
mod grades;
mod gui;
mod hosting;
mod input;
mod layers;
mod league;
mod library;
mod limits;
mod mistakes;
mod moves;
mod outputs;
mod pgn;
mod player;
mod promises;
mod properties;
mod reference;
mod repetition;
mod review;
mod run_facts;
mod run_folder;
#[cfg(target_os = "linux")]
mod sandbox;
mod scripts;
mod search;
mod suites;
mod tables;
mod tournament;
mod tune;
mod vectors;
mod viewer;
