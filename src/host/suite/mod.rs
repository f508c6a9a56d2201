//! `tictac suite`: positions with known answers, on which an engine is scored.

pub(crate) mod epd;
