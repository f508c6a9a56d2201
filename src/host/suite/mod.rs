//! `tictac suite`: positions with known answers, on which an engine is scored.

mod answer;
mod baseline;
pub(crate) mod epd;
mod growing;
mod load;
mod report;
mod run;

pub(crate) use baseline::Baseline;
pub(crate) use growing::GrowingSuite;
pub(crate) use load::load;
pub(crate) use report::Score;
pub(crate) use run::run;
