//! The `info` lines of a search.

use std::fmt;
use std::iter::from_fn;

use serde::{Deserialize, Serialize};

use super::words::integer;
use crate::text;

/// The words that begin a field, in UCI or here. Fields come in any order, so each ends a `pv`.
#[rustfmt::skip]
const FIELDS: [&str; 23] = [
    "depth", "seldepth", "time", "nodes", "pv", "multipv", "score", "currmove", "currmovenumber", "hashfull",
    "nps", "tbhits", "sbhits", "cpuload", "string", "refutation", "currline", "wdl", "proven", "repetition",
    "table", "lowerbound", "upperbound",
];

/// The `cp` of a win by repetition, less its plies. No evaluation comes near it.
pub(crate) const REPETITION_SCORE: i64 = 20_000;

/// The `score` of an `info` line, for the side to move.
///
/// ```
/// # use tictac::protocol::*;
/// assert_eq!(InfoScore::Mate(-2).to_string(), "mate -2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum InfoScore {
    /// `cp`: an estimate.
    #[serde(rename = "cp")]
    Centipawns(i64),
    /// `mate`: a forced win in this many moves, or a loss if negative.
    #[serde(rename = "mate")]
    Mate(i64),
}

/// Marks a score as only a bound on the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// `lowerbound`
    Lower,
    /// `upperbound`
    Upper,
}

/// What an `info` line says. Start from `Info::default()` and set the fields that you have.
///
/// ```
/// # use tictac::protocol::*;
/// let mut info = Info::default();
/// info.depth = Some(3);
/// assert_eq!(info.to_string(), "info depth 3");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The plies looked ahead.
    pub depth: Option<u64>,
    /// The rank of the line's first move, from 1.
    pub multipv: Option<u64>,
    /// Its value.
    pub score: Option<InfoScore>,
    /// `None` if the score is exact.
    pub bound: Option<Bound>,
    /// The chances to win, draw and lose, in thousandths.
    pub wdl: Option<[u64; 3]>,
    /// The positions visited.
    pub nodes: Option<u64>,
    /// The positions visited in a second.
    pub nps: Option<u64>,
    /// The milliseconds taken.
    pub time: Option<u64>,
    /// Whether the value is exact.
    pub proven: bool,
    /// Whether the value is a solved table's draw that is not proven, as repetition may still decide the game.
    pub table: bool,
    /// Whether the score is a win or a loss that the repetition rule forces.
    pub repetition: bool,
    /// The expected play.
    pub pv: Vec<String>,
}

impl Info {
    /// Reads what it knows, and skips the rest, since engines add words of their own.
    pub(super) fn parse(input: &str) -> Self {
        let mut info = Info::default();
        let mut words = text::words(input).peekable();
        while let Some(name) = words.next() {
            let mut number = || words.next().and_then(integer);
            let mut count = || number().and_then(|number| u64::try_from(number).ok());
            match name {
                "depth" => info.depth = count(),
                "multipv" => info.multipv = count(),
                "cp" => info.score = number().map(InfoScore::Centipawns),
                "mate" => info.score = number().map(InfoScore::Mate),
                "lowerbound" => info.bound = Some(Bound::Lower),
                "upperbound" => info.bound = Some(Bound::Upper),
                "wdl" => info.wdl = (|| Some([count()?, count()?, count()?]))(),
                "nodes" => info.nodes = count(),
                "nps" => info.nps = count(),
                "time" => info.time = count(),
                "proven" => info.proven = true,
                "table" => info.table = true,
                "repetition" => info.repetition = true,
                "pv" => info.pv = from_fn(|| words.next_if(|word| !FIELDS.contains(word))).map(str::to_owned).collect(),
                "string" => break,
                _ => {}
            }
        }
        info
    }
}

impl fmt::Display for InfoScore {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            InfoScore::Centipawns(value) => write!(f, "cp {value}"),
            InfoScore::Mate(moves) => write!(f, "mate {moves}"),
        }
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fn field(f: &mut fmt::Formatter, name: &str, value: Option<impl fmt::Display>) -> fmt::Result {
            value.map_or(Ok(()), |value| write!(f, " {name} {value}"))
        }

        f.write_str("info")?;
        field(f, "depth", self.depth)?;
        field(f, "multipv", self.multipv)?;
        field(f, "score", self.score)?;
        if let Some(bound) = self.bound {
            f.write_str(if bound == Bound::Lower { " lowerbound" } else { " upperbound" })?;
        }
        field(f, "wdl", self.wdl.map(|wdl| text::join(wdl, " ")))?;
        field(f, "nodes", self.nodes)?;
        field(f, "nps", self.nps)?;
        field(f, "time", self.time)?;
        for (word, is_said) in [(" proven", self.proven), (" table", self.table), (" repetition", self.repetition)] {
            f.write_str(if is_said { word } else { "" })?;
        }
        field(f, "pv", (!self.pv.is_empty()).then(|| self.pv.join(" ")))
    }
}
