//! A clock, as `tc=` describes it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text;

/// Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimeControl {
    pub base: f64,
    pub increment: f64,
    /// The clock gains `base` again after every so many moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moves: Option<u32>,
}

impl TimeControl {
    pub(crate) fn is_infinite(word: &str) -> bool {
        matches!(&*text::plain(text::trim(word)), "inf" | "infinite")
    }

    /// Reads `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`.
    pub(crate) fn parse(value: &str) -> Option<Self> {
        let (moves, rest) = value.split_once('/').unwrap_or(("inf", value));
        let moves = match Self::is_infinite(moves) {
            true => None,
            false => Some(text::trim(moves).parse().ok().filter(|&moves| moves > 0)?),
        };
        let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let (minutes, seconds) = base.split_once(':').unwrap_or(("0", base));
        let (base, increment) = (text::seconds(minutes)? * 60 + text::seconds(seconds)?, text::seconds(increment)?);
        let control = Self { base: base.as_secs_f64(), increment: increment.as_secs_f64(), moves };
        (!(base + increment).is_zero()).then_some(control)
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Whole microseconds print without a tail of rounding errors.
        let tidy = |seconds: f64| (seconds * 1e6).round() / 1e6;
        self.moves.map_or(Ok(()), |moves| write!(f, "{moves}/"))?;
        write!(f, "{}", tidy(self.base))?;
        if self.increment > 0.0 { write!(f, "+{}", tidy(self.increment)) } else { Ok(()) }
    }
}
