//! The arguments of `go`.

use std::fmt;

use super::Error;
use super::words::{integer, look_up, name_in, suggest, word};
use crate::text::quote;

/// A word of `go` that takes a number. Times are in milliseconds.
///
/// ```
/// # use tictac::protocol::*;
/// let Ok(Command::Go(go)) = "go wtime 500".parse() else { panic!() };
/// assert_eq!(go.limit(Limit::P1Time), Some(500));
/// ```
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

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Limit(Limit),
    Infinite,
    SearchMoves,
    Perft,
}

const WORDS: &[(&str, Word)] = &[
    ("p1time", Word::Limit(Limit::P1Time)),
    ("p2time", Word::Limit(Limit::P2Time)),
    ("p1inc", Word::Limit(Limit::P1Inc)),
    ("p2inc", Word::Limit(Limit::P2Inc)),
    ("movestogo", Word::Limit(Limit::MovesToGo)),
    ("movetime", Word::Limit(Limit::MoveTime)),
    ("depth", Word::Limit(Limit::Depth)),
    ("nodes", Word::Limit(Limit::Nodes)),
    ("infinite", Word::Infinite),
    ("searchmoves", Word::SearchMoves),
    ("perft", Word::Perft),
    ("wtime", Word::Limit(Limit::P1Time)),
    ("btime", Word::Limit(Limit::P2Time)),
    ("winc", Word::Limit(Limit::P1Inc)),
    ("binc", Word::Limit(Limit::P2Inc)),
];
/// The words from here on are UCI's spellings, which are read but not suggested.
const OWN_WORDS: usize = 11;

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

fn number_after<'a>(name: &str, input: &'a str) -> Result<(&'a str, i64), Error> {
    let name = name.to_ascii_lowercase();
    let (rest, value) =
        word(input).map_err(|_| Error::bad_argument(format!("{name} needs a whole number after it")))?;
    let number = integer(value);
    Ok((rest, number.ok_or_else(|| Error::bad_argument(format!("{name} needs a whole number, not {}", quote(value))))?))
}

/// What the words after `go` ask for.
pub(super) enum Asked {
    Search(Go),
    Perft(u8),
}

pub(super) fn parse(mut input: &str) -> Result<Asked, Error> {
    let mut go = Go::default();
    let mut in_moves = false;
    while let Ok((rest, name)) = word(input) {
        input = rest;
        let known = look_up(WORDS, name);
        in_moves = known.map_or(in_moves, |known| known == Word::SearchMoves);
        match known {
            Some(Word::Limit(limit)) => {
                let (rest, value) = number_after(name, input)?;
                (input, go) = (rest, go.with_limit(limit, value));
            }
            Some(Word::Perft) => {
                let depth = u8::try_from(number_after(name, input)?.1);
                return depth.map(Asked::Perft).map_err(|_| Error::bad_argument("perft needs a depth from 0 to 255"));
            }
            Some(Word::Infinite) => go.infinite = true,
            Some(Word::SearchMoves) => drop(go.search_moves.get_or_insert_default()),
            None if in_moves => go.search_moves.get_or_insert_default().push(name.to_owned()),
            None if go.skipped.len() < MOST_SKIPPED => {
                let hint = suggest(&WORDS[..OWN_WORDS], name);
                go.skipped
                    .push(Error::bad_argument(format!("{} is no word of go, and is skipped; {hint}", quote(name))));
            }
            None => {}
        }
    }
    Ok(Asked::Search(go))
}

impl fmt::Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("go")?;
        for &(limit, value) in &self.limits {
            write!(f, " {} {value}", name_in(WORDS, Word::Limit(limit)))?;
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
