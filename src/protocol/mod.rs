//! The lines of UGI as types. Moves and FENs pass through as text: this module knows no rules.
//!
//! ```
//! use tictac::protocol::{Command, Limit, Reply};
//!
//! let Command::Go(go) = "GO  movetime 250".parse()? else { unreachable!() };
//! assert_eq!(go.limit(Limit::MoveTime), Some(250));
//! assert_eq!(Reply::BestMove("c3".into()).to_string(), "bestmove c3");
//! # Ok::<(), tictac::protocol::Error>(())
//! ```

mod command;
mod error;
mod go;
mod info;
pub(crate) mod lines;
mod option_type;
mod reply;
mod words;

pub(crate) use command::Verb;
pub use command::{Command, Query};
pub use error::{Error, ErrorCode};
pub use go::{Go, Limit};
pub(crate) use info::REPETITION_SCORE;
pub use info::{Bound, Info, InfoScore};
pub use option_type::OptionType;
pub use reply::Reply;
