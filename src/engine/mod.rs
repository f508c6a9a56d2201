//! The engine: holds a game and speaks UGI on standard input and output.

mod job;
mod options;
mod order;
mod output;
mod queries;
mod serve;
mod session;
mod state;

pub(crate) use serve::serve;
#[cfg(any(test, fuzzing))]
pub(crate) use state::describe;
