//! Why the rules refuse something. Each error displays as a phrase for a person, and has a kind for a program.

use std::error::Error;
use std::fmt;

use serde::Serialize;

/// A FEN that is not well formed.
///
/// ```
/// # use tictac::game::*;
/// let error = Game::from_fen(Setup::new(RuleSet::default()), "5/5/5/5/5 a1 x 4 4").unwrap_err();
/// assert_eq!(error.kind(), FenErrorKind::Grid);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FenError {
    kind: FenErrorKind,
    message: String,
}

/// What is wrong with a FEN. [`FenError`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FenErrorKind {
    /// It has too few fields, or too many.
    FieldCount,
    /// The side to move cannot be read.
    Turn,
    /// Tic Tac Two: the board has too few rows, or too many.
    BoardSize,
    /// Tic Tac Two: a row cannot be read, or has the wrong width.
    Row,
    /// Tic Tac Two: the grid's centre cannot be read, or is on the board's rim.
    Grid,
    /// Tic Tac Two: a reserve cannot be read.
    Reserve,
    /// Tic Tac Two: a side owns too few pieces, or too many.
    PieceCount,
    /// Tic Tac Two: the ply count cannot be read, or is too large.
    Ply,
    /// Trek: there are too few tiles, or too many.
    TileCount,
    /// Trek: a tile cannot be read.
    Tile,
    /// Trek: two tiles lie on one square.
    OverlappingTiles,
    /// Trek: no tile lies on `0,0`.
    NoOrigin,
    /// Trek: a tile is not joined to the rest.
    DetachedTile,
    /// Trek: there are more tiles of a terrain than the bag holds.
    TerrainCount,
    /// Trek: a side has more than six fires.
    FireCount,
    /// Trek: the hand cannot be read, or no such tile is left.
    Hand,
    /// Trek: the seed cannot be read.
    Seed,
}

impl FenError {
    pub(crate) fn new(kind: FenErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What is wrong.
    pub fn kind(&self) -> FenErrorKind {
        self.kind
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
