//! Why a command failed.

use std::fmt;

use super::words::{look_up, name_in};

/// The kind of an [`Error`]. It displays as in the protocol: `bad-fen`.
///
/// ```
/// # use tictac::protocol::*;
/// assert_eq!(ErrorCode::BadFen.to_string(), "bad-fen");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorCode {
    /// The first word is no command.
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

const CODES: &[(&str, ErrorCode)] = &[
    ("unknown-command", ErrorCode::UnknownCommand),
    ("bad-argument", ErrorCode::BadArgument),
    ("bad-fen", ErrorCode::BadFen),
    ("illegal-move", ErrorCode::IllegalMove),
    ("unknown-option", ErrorCode::UnknownOption),
    ("bad-value", ErrorCode::BadValue),
    ("no-position", ErrorCode::NoPosition),
    ("line-too-long", ErrorCode::LineTooLong),
    ("bad-encoding", ErrorCode::BadEncoding),
    ("bad-table", ErrorCode::BadTable),
];

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(name_in(CODES, *self))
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
        Some(Self::new(look_up(CODES, code)?, message))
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
