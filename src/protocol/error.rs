//! Why a command failed.

use std::fmt;

use serde::de::value::{self, StrDeserializer};
use serde::{Deserialize, Serialize};

/// The kind of an [`Error`]. It displays as in the protocol: `bad-fen`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The first word is not a command.
    UnknownCommand,
    /// A command's arguments are missing or cannot be read.
    BadArgument,
    /// A FEN is not well formed.
    BadFen,
    /// A move or a draw cannot be read, or breaks a rule.
    IllegalMove,
    /// There is no option of that name.
    UnknownOption,
    /// An option cannot take that value.
    BadValue,
    /// The last `position` was refused, so there is no game.
    NoPosition,
    /// The line is longer than 1 MiB.
    LineTooLong,
    /// The line is not text.
    BadEncoding,
    /// A table file is damaged.
    BadTable,
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// A failed command. It displays as `CODE: message`.
///
/// ```
/// # use tictac::protocol::*;
/// let error = "jump".parse::<Command>().unwrap_err();
/// assert_eq!(error.code(), ErrorCode::UnknownCommand);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    code: ErrorCode,
    message: String,
}

impl Error {
    /// `message` says what is wrong, and what would be right.
    pub fn new(code: ErrorCode, message: impl fmt::Display) -> Self {
        Self { code, message: message.to_string() }
    }

    pub(crate) fn bad_argument(message: impl fmt::Display) -> Self {
        Self::new(ErrorCode::BadArgument, message)
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let (code, message) = text.split_once(": ")?;
        let code = ErrorCode::deserialize(StrDeserializer::<value::Error>::new(&code.to_ascii_lowercase())).ok()?;
        Some(Self::new(code, message))
    }

    /// Its kind.
    #[doc(alias = "kind")]
    pub fn code(&self) -> ErrorCode {
        self.code
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.code, self.message)
    }
}

impl std::error::Error for Error {}
