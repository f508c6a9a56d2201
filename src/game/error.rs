//! Why the rules refuse something. Each error displays as a phrase for a person.

use std::error::Error;
use std::fmt;

use serde::Serialize;

/// A FEN that is not well formed.
///
/// ```
/// # use tictac::game::*;
/// let error = Game::from_fen(Setup::new(RuleSet::default()), "5/5/5/5/5 a1 x 4 4").unwrap_err();
/// assert!(error.to_string().contains("overhangs the board"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FenError {
    message: String,
}

impl FenError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }
}

/// A move or a draw that cannot be read, or that breaks a rule.
///
/// ```
/// # use tictac::game::*;
/// let mut game = Game::start(Setup::new(RuleSet::default()));
/// assert_eq!(game.play_all("c3 c3").unwrap_err().kind(), IllegalMoveKind::Occupied);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IllegalMove {
    kind: IllegalMoveKind,
    message: String,
}

/// The rule that a move or a draw breaks. It displays as `query legal` names it. [`IllegalMove`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum IllegalMoveKind {
    /// The text is not a move or a draw of this game.
    Notation,
    /// The move belongs to the other game.
    OtherGame,
    /// The game is over.
    GameOver,
    /// The game already holds as many moves as it can.
    GameTooLong,
    /// The square is not empty.
    Occupied,
    /// Tic Tac Two: the square is not on the board.
    OffBoard,
    /// Tic Tac Two: in the opening, the only move is to add a piece inside the grid.
    Opening,
    /// Tic Tac Two: the mover has no piece left to add.
    EmptyReserve,
    /// Tic Tac Two: the mover has no piece on the first square.
    NotOwnPiece,
    /// Tic Tac Two: a piece must be added inside the grid.
    AddOutsideGrid,
    /// Tic Tac Two: a piece must be lifted from inside the grid.
    LiftOutsideGrid,
    /// Tic Tac Two: a piece must be put down inside the grid.
    DropOutsideGrid,
    /// Tic Tac Two: the grid would overhang the board.
    GridOffBoard,
    /// Tic Tac Two: the grid is there already.
    GridUnmoved,
    /// Tic Tac Two: the grid cannot go there in one move.
    GridOutOfReach,
    /// Tic Tac Two: the move has been made three times from this position.
    Repetition,
    /// Trek: no tile has been drawn.
    EmptyHand,
    /// Trek: the bag has no tile of that terrain left.
    NotInBag,
    /// Trek: the square shares no edge with a tile.
    NotAdjacent,
    /// Trek: the tile must lie next to its own terrain or a lake.
    TerrainMismatch,
    /// Trek: the mover has no fire on the second square.
    NotOwnFire,
    /// Trek: the move must name a fire to move, and does not.
    FireMustMove,
    /// Trek: the move names a fire to move, and must not.
    FireCannotMove,
}

impl fmt::Display for IllegalMoveKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl IllegalMove {
    pub(crate) fn new(kind: IllegalMoveKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn game_over() -> Self {
        Self::new(IllegalMoveKind::GameOver, "the game is over")
    }

    /// The rule that is broken.
    pub fn kind(&self) -> IllegalMoveKind {
        self.kind
    }
}

/// Why there is no game with some FEN and moves. [`Game::from_history`](super::Game::from_history) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PositionError {
    /// The FEN is not well formed.
    Fen(FenError),
    /// A move or a draw is refused.
    Move(IllegalMove),
}

impl fmt::Display for PositionError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Self::Fen(FenError { message, .. }) | Self::Move(IllegalMove { message, .. })) = self;
        f.write_str(message)
    }
}

impl Error for PositionError {}

/// A name that belongs to no rule set.
///
/// ```
/// let error = "chess".parse::<tictac::game::RuleSet>().unwrap_err();
/// assert!(error.to_string().contains("is not a rule set"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownRuleSet {
    pub(super) message: String,
}

macro_rules! display_message {
    ($($error:ident),*) => {$(
        impl fmt::Display for $error {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(&self.message)
            }
        }

        impl Error for $error {}
    )*};
}

display_message!(FenError, IllegalMove, UnknownRuleSet);
