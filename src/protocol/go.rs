//! The arguments of `go`.

use std::fmt;

use super::Error;
use super::words::{integer, look_up, name_in, split_word};
use crate::text::{self, quote};

/// A word of `go` that takes a number. Times are in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// X's clock.
    P1Time,
    /// O's clock.
    P2Time,
    /// What X's clock gains after each move.
    P1Inc,
    /// What O's clock gains after each move.
    P2Inc,
    /// The moves until the clocks are filled again.
    MovesToGo,
    /// The time for this move.
    MoveTime,
    /// The plies to look ahead.
    Depth,
    /// The positions to visit.
    Nodes,
}

const LIMITS: &[(&str, Limit)] = &[
    ("p1time", Limit::P1Time),
    ("p2time", Limit::P2Time),
    ("p1inc", Limit::P1Inc),
    ("p2inc", Limit::P2Inc),
    ("movestogo", Limit::MovesToGo),
    ("movetime", Limit::MoveTime),
    ("depth", Limit::Depth),
    ("nodes", Limit::Nodes),
];
/// These spellings are read, but never suggested or written.
const UCI_LIMITS: &[(&str, Limit)] =
    &[("wtime", Limit::P1Time), ("btime", Limit::P2Time), ("winc", Limit::P1Inc), ("binc", Limit::P2Inc)];

/// More unknown words than this are skipped in silence, so that a long line gets a short answer.
const MOST_SKIPPED: usize = 16;

/// A request to search. It displays as the whole command.
///
/// ```
/// # use tictac::protocol::*;
/// assert_eq!(Go::default().with_limit(Limit::Depth, 4).to_string(), "go depth 4");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    limits: Vec<(Limit, i64)>,
    infinite: bool,
    search_moves: Option<Vec<String>>,
    skipped: Vec<Error>,
}

impl Go {
    /// Sets one limit.
    pub fn with_limit(mut self, limit: Limit, value: i64) -> Self {
        self.limits.retain(|&(other, _)| other != limit);
        self.limits.push((limit, value));
        self
    }

    /// A search that goes on until it is stopped.
    pub fn infinite() -> Self {
        Self { infinite: true, ..Self::default() }
    }

    /// A search with those of the limits that have a value.
    pub fn within(limits: impl IntoIterator<Item = (Limit, Option<i64>)>) -> Self {
        let given = limits.into_iter().filter_map(|(limit, value)| Some((limit, value?)));
        given.fold(Self::default(), |go, (limit, value)| go.with_limit(limit, value))
    }

    /// Sets the moves to choose among.
    pub fn with_search_moves(self, moves: Vec<String>) -> Self {
        Self { search_moves: Some(moves), ..self }
    }

    /// The value of a limit, if it was given.
    pub fn limit(&self, limit: Limit) -> Option<i64> {
        self.limits.iter().find(|&&(other, _)| other == limit).map(|&(_, value)| value)
    }

    /// Whether the search must go on until it is stopped.
    pub fn is_infinite(&self) -> bool {
        self.infinite
    }

    /// The words after `searchmoves`, if it was given.
    pub fn search_moves(&self) -> Option<&[String]> {
        self.search_moves.as_deref()
    }

    /// An error for each word that was not known, and so was skipped.
    pub fn skipped(&self) -> &[Error] {
        &self.skipped
    }
}

/// The number that `input` begins with, and the words after it. `name` is the word that needs the number.
fn number_after<'a>(name: &str, input: &'a str) -> Result<(i64, &'a str), Error> {
    let (value, rest) = split_word(input);
    match integer(value) {
        Some(number) => Ok((number, rest)),
        None if value.is_empty() => Err(Error::bad_argument(format!("{name} needs a whole number after it"))),
        None => Err(Error::bad_argument(format!("{name} needs a whole number, not {}", quote(value)))),
    }
}

/// What the words after `go` ask for.
pub(super) enum Asked {
    Search(Go),
    Perft(u8),
}

pub(super) fn parse(mut input: &str) -> Result<Asked, Error> {
    let mut go = Go::default();
    let mut in_moves = false;
    while !input.is_empty() {
        let (word, rest) = split_word(input);
        let name = word.to_ascii_lowercase();
        input = rest;
        if let Some(limit) = look_up(LIMITS, word).or(look_up(UCI_LIMITS, word)) {
            let (value, rest) = number_after(&name, input)?;
            (input, go, in_moves) = (rest, go.with_limit(limit, value), false);
        } else if name == "perft" {
            let depth = u8::try_from(number_after(&name, input)?.0);
            return depth.map(Asked::Perft).map_err(|_| Error::bad_argument("perft needs a depth from 0 to 255"));
        } else if name == "infinite" {
            (go.infinite, in_moves) = (true, false);
        } else if name == "searchmoves" {
            go.search_moves.get_or_insert_default();
            in_moves = true;
        } else if in_moves {
            go.search_moves.get_or_insert_default().push(word.to_owned());
        } else if go.skipped.len() < MOST_SKIPPED {
            let known = LIMITS.iter().map(|&(name, _)| name).chain(["infinite", "searchmoves", "perft"]);
            let hint = text::suggest(word, known);
            go.skipped.push(Error::bad_argument(format!("{} is no word of go, and is skipped; {hint}", quote(word))));
        }
    }
    Ok(Asked::Search(go))
}

impl fmt::Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("go")?;
        for &(limit, value) in &self.limits {
            write!(f, " {} {value}", name_in(LIMITS, limit))?;
        }
        if self.infinite {
            f.write_str(" infinite")?;
        }
        if let Some(moves) = &self.search_moves {
            f.write_str(" searchmoves")?;
            moves.iter().try_for_each(|mv| write!(f, " {mv}"))?;
        }
        Ok(())
    }
}
