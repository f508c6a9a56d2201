//! The integration tests, as one binary so that they link once.

mod check;
mod common;
mod embedded;
mod engine;
mod frontends;
mod gui;
mod hosting;
mod layers;
mod league;
mod library;
mod limits;
mod mistakes;
mod moves;
mod promises;
mod properties;
mod reference;
mod repetition;
mod review;
mod run_folder;
mod scripts;
mod search;
mod suites;
mod tables;
mod tournament;
mod vectors;
mod viewer;
