//! The two sides, and how a game ends.

use std::fmt;
use std::ops::Not;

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

    pub(crate) fn letter(self) -> char {
        ['x', 'o'][self.index()]
    }

    pub(crate) fn capital(self) -> char {
        self.letter().to_ascii_uppercase()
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
        write!(f, "{}", self.letter())
    }
}

/// The rule that decided a game.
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
}

impl Reason {
    pub(crate) const ALL: [Self; 7] =
        [Self::Line, Self::BothLines, Self::NoMove, Self::MoveLimit, Self::Points, Self::Fires, Self::LastMove];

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
        }
    }
}

/// How a game ended. It displays as a sentence.
///
/// ```
/// # use tictac::game::*;
/// let mut game = Game::start(Setup::new(RuleSet::default()));
/// game.play_all("c3 b2 c4 b3 c2").unwrap();
/// assert_eq!(game.outcome().unwrap().to_string(), "X wins with a line");
/// ```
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

    /// The winner, or `None` for a draw.
    pub fn winner(self) -> Option<Side> {
        self.winner
    }

    /// The rule that decided it.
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
            Some(side) => write!(f, "{} wins {}", side.capital(), self.reason.in_words()),
            None => write!(f, "Drawn {}", self.reason.in_words()),
        }
    }
}
