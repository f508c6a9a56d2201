//! The two sides, and how a game ends.

use std::fmt;
use std::ops::Not;

use crate::text::{self, quote};

/// A player. X is player 1 and moves first.
///
/// ```
/// # use tictac::game::*;
/// assert_eq!(!Side::X, Side::O);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    /// Player 1.
    X,
    /// Player 2.
    O,
}

impl Side {
    /// X, then O.
    pub const BOTH: [Side; 2] = [Side::X, Side::O];

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self as usize
    }

    pub(crate) fn capital(self) -> char {
        ['X', 'O'][self.index()]
    }
}

impl Not for Side {
    type Output = Side;

    #[inline(always)]
    fn not(self) -> Side {
        match self {
            Side::X => Side::O,
            Side::O => Side::X,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["x", "o"][self.index()])
    }
}

/// What decided a game: a rule, or something off the board.
///
/// ```
/// # use tictac::game::*;
/// assert_eq!(Reason::MoveLimit.name(), "move-limit");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Tic Tac Two: one side has a line in the grid.
    Line,
    /// Tic Tac Two: both sides have a line in the grid.
    BothLines,
    /// Tic Tac Two: the side to move cannot.
    NoMove,
    /// Tic Tac Two: the ply count reached the move limit.
    MoveLimit,
    /// Trek: more points.
    Points,
    /// Trek: equal points and more fires.
    Fires,
    /// Trek: equal points and fires, so whoever moved last loses.
    LastMove,
    /// The loser gave up.
    Resign,
    /// The loser's move broke a rule.
    IllegalMove,
    /// The loser's move came late, or never.
    Time,
    /// The loser's program ended.
    Crash,
    /// The loser held more memory than it may.
    Memory,
    /// The players agreed on the result.
    Agreement,
    /// The host decided it.
    Adjudication,
    /// A record gives the result, but no reason that is known here.
    Unknown,
}

impl Reason {
    pub(crate) const OF_THE_RULES: [Self; 7] =
        [Self::Line, Self::BothLines, Self::NoMove, Self::MoveLimit, Self::Points, Self::Fires, Self::LastMove];
    const OFF_THE_BOARD: [Self; 7] =
        [Self::Resign, Self::IllegalMove, Self::Time, Self::Crash, Self::Memory, Self::Agreement, Self::Adjudication];

    /// Whether it is something that the loser did, off the board.
    fn blames_loser(self) -> bool {
        matches!(self, Self::Resign | Self::IllegalMove | Self::Time | Self::Crash | Self::Memory)
    }

    /// The word that the protocol and run folders use.
    pub fn name(self) -> &'static str {
        match self {
            Reason::Line => "line",
            Reason::BothLines => "both-lines",
            Reason::NoMove => "no-move",
            Reason::MoveLimit => "move-limit",
            Reason::Points => "points",
            Reason::Fires => "fires",
            Reason::LastMove => "last-move",
            Reason::Resign => "resign",
            Reason::IllegalMove => "illegal-move",
            Reason::Time => "time",
            Reason::Crash => "crash",
            Reason::Memory => "memory",
            Reason::Agreement => "agreement",
            Reason::Adjudication => "adjudication",
            Reason::Unknown => "unknown",
        }
    }

    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Reason::Line => "with a line",
            Reason::BothLines => "as the grid shows a line for both",
            Reason::NoMove => "as the other side has no move",
            Reason::MoveLimit => "by the move limit",
            Reason::Points => "on points",
            Reason::Fires => "with more fires, on equal points",
            Reason::LastMove => "as all is equal and the other side moved last",
            Reason::Resign => "resigned",
            Reason::IllegalMove => "played an illegal move",
            Reason::Time => "ran out of time",
            Reason::Crash => "crashed",
            Reason::Memory => "used too much memory",
            Reason::Agreement => "by agreement",
            Reason::Adjudication => "by adjudication",
            Reason::Unknown => "off the board",
        }
    }
}

/// How a game ended. It displays as a sentence, such as `X wins with a line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    winner: Option<Side>,
    reason: Reason,
}

impl Outcome {
    pub(crate) fn win(winner: Side, reason: Reason) -> Self {
        Self { winner: Some(winner), reason }
    }

    pub(crate) fn draw(reason: Reason) -> Self {
        Self { winner: None, reason }
    }

    /// An ending off the board, from the words of the protocol. The error says what would be right.
    pub(crate) fn stated(result: &str, reason: &str) -> Result<Self, String> {
        let results = [Some(Side::X), Some(Side::O), None].map(|winner| Self { winner, reason: Reason::Unknown });
        let outcome = results.into_iter().find(|it| it.result().eq_ignore_ascii_case(result));
        let outcome = outcome.ok_or_else(|| format!("{} is not a result; use p1win, p2win or draw", quote(result)))?;
        let Some(reason) = Reason::OFF_THE_BOARD.into_iter().find(|it| it.name().eq_ignore_ascii_case(reason)) else {
            let hint = text::suggest(reason, Reason::OFF_THE_BOARD.map(Reason::name));
            return Err(format!("{} is not a reason to end a game; {hint}", quote(reason)));
        };
        if outcome.winner.is_none() && reason.blames_loser() {
            return Err(format!("{} needs a winner; a draw is by agreement or adjudication", reason.name()));
        }
        Ok(Self { reason, ..outcome })
    }

    /// The winner, or `None` for a draw.
    pub fn winner(self) -> Option<Side> {
        self.winner
    }

    /// What decided it.
    pub fn reason(self) -> Reason {
        self.reason
    }

    /// `p1win`, `p2win` or `draw`, as in UGI.
    pub fn result(self) -> &'static str {
        match self.winner {
            Some(Side::X) => "p1win",
            Some(Side::O) => "p2win",
            None => "draw",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.winner {
            Some(side) if self.reason.blames_loser() => {
                write!(f, "{} wins, as {} {}", side.capital(), (!side).capital(), self.reason.in_words())
            }
            Some(side) => write!(f, "{} wins {}", side.capital(), self.reason.in_words()),
            None => write!(f, "Drawn {}", self.reason.in_words()),
        }
    }
}
