//! The integration tests, as one binary so that they link once.

mod common;
mod engine;
mod properties;
mod reference;
mod search;
mod vectors;
