//! What an engine sends to its host.

use std::fmt;

use super::words::{after, split_word};
use super::{Error, Info};
use crate::text::split_at_keyword;

/// One line from the engine. It displays as that line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// `id name`
    Name(String),
    /// `id author`
    Author(String),
    /// `option`, with the name and all that follows `type`.
    Option(String, String),
    /// `ugiok`
    UgiOk,
    /// `uciok`
    UciOk,
    /// `readyok`
    ReadyOk,
    /// `info` about a search.
    Info(Info),
    /// `info string error`
    Error(Error),
    /// Any other `info string`.
    Note(String),
    /// `bestmove`, with the move or `none`.
    BestMove(String),
    /// `response`, with the answer.
    Response(String),
    /// Any other line, such as one of a diagram.
    Text(String),
}

impl Reply {
    /// Reads a line. A line that is not a known reply becomes `Text`, since engines print banners.
    pub fn parse(line: &str) -> Self {
        let (first, rest) = split_word(line);
        let reply = match first {
            "id" => after("name", rest)
                .map(|name| Reply::Name(name.into()))
                .or(after("author", rest).map(|author| Reply::Author(author.into()))),
            "option" => after("name", rest).map(|declared| {
                let (name, kind) = split_at_keyword(declared, "type");
                Reply::Option(name.into(), kind.unwrap_or("").into())
            }),
            "ugiok" => Some(Reply::UgiOk),
            "uciok" => Some(Reply::UciOk),
            "readyok" => Some(Reply::ReadyOk),
            "info" => Some(match after("string", rest) {
                Some(note) => {
                    after("error", note).and_then(Error::parse).map_or_else(|| Reply::Note(note.into()), Reply::Error)
                }
                None => Reply::Info(Info::parse(rest)),
            }),
            "bestmove" => Some(Reply::BestMove(split_word(rest).0.into())),
            "response" => Some(Reply::Response(rest.into())),
            _ => None,
        };
        reply.unwrap_or_else(|| Reply::Text(line.into()))
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Reply::Name(name) => write!(f, "id name {name}"),
            Reply::Author(author) => write!(f, "id author {author}"),
            Reply::Option(name, kind) => write!(f, "option name {name} type {kind}"),
            Reply::UgiOk => f.write_str("ugiok"),
            Reply::UciOk => f.write_str("uciok"),
            Reply::ReadyOk => f.write_str("readyok"),
            Reply::Info(info) => info.fmt(f),
            Reply::Error(error) => write!(f, "info string error {error}"),
            Reply::Note(note) => write!(f, "info string {note}"),
            Reply::BestMove(mv) => write!(f, "bestmove {mv}"),
            Reply::Response(answer) => write!(f, "response {answer}"),
            Reply::Text(text) => f.write_str(text),
        }
    }
}
