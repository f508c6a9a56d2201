//! How a played game ended.

use serde::{Deserialize, Serialize, Serializer};

use crate::game::{Reason, Side};
use crate::pgn;

/// Who won a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameResult {
    /// X did.
    P1Win,
    /// O did.
    P2Win,
    /// Neither did.
    Draw,
}

impl GameResult {
    pub(crate) fn won_by(winner: Option<Side>) -> Self {
        winner.map_or(Self::Draw, |side| if side == Side::X { Self::P1Win } else { Self::P2Win })
    }

    pub(crate) fn winner(self) -> Option<Side> {
        [Some(Side::X), Some(Side::O), None][self as usize]
    }

    pub(crate) fn half_points_of_x(self) -> u8 {
        [2, 0, 1][self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        ["p1win", "p2win", "draw"][self as usize]
    }

    pub(crate) fn as_pgn(self) -> &'static str {
        pgn::result_for(self.winner())
    }
}

/// Writes a missing result as the protocol does.
pub(crate) fn result_or_none<S: Serializer>(result: &Option<GameResult>, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(result.map_or("none", GameResult::name))
}

/// How a game ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Termination {
    /// On the board.
    Rules(Reason),
    /// The loser gave up.
    Resignation,
    /// The loser misbehaved.
    Forfeit(Forfeit),
    /// In a way that only its source has a word for.
    Other(String),
    /// It has no result yet.
    Unfinished,
}

/// How an engine lost a game by misbehaving.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Forfeit {
    /// The kind of fault.
    pub reason: ForfeitReason,
    /// Its name.
    pub engine: String,
    /// What it did, as in `exited with status 1`.
    pub cause: String,
    /// The file with the conversation, from the run's folder.
    pub log: Option<String>,
}

/// What an engine may forfeit a game for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum ForfeitReason {
    /// Its move broke a rule.
    IllegalMove,
    /// Its move came late, or never.
    Time,
    /// It ended, or closed its pipes.
    Crash,
    /// It held more memory than it may.
    Memory,
}

impl From<ForfeitReason> for &str {
    fn from(reason: ForfeitReason) -> Self {
        match reason {
            ForfeitReason::IllegalMove => "illegal-move",
            ForfeitReason::Time => "time",
            ForfeitReason::Crash => "crash",
            ForfeitReason::Memory => "memory",
        }
    }
}

impl Forfeit {
    /// How the log of this forfeit in a game begins.
    pub(crate) fn heading(&self, id: u64) -> String {
        format!("Game {id}: {} {}", self.engine, self.cause)
    }
}

impl ForfeitReason {
    pub(super) fn named(word: &str) -> Option<Self> {
        [Self::IllegalMove, Self::Time, Self::Crash, Self::Memory].into_iter().find(|&it| <&str>::from(it) == word)
    }
}

impl Termination {
    /// The word that a run stores as the game's `reason`.
    pub fn name(&self) -> &str {
        match self {
            Self::Rules(reason) => reason.name(),
            Self::Resignation => "resign",
            Self::Forfeit(forfeit) => forfeit.reason.into(),
            Self::Other(word) => word,
            Self::Unfinished => "unfinished",
        }
    }

    /// The ending with this name, for a game that has a result and was not forfeited.
    pub(super) fn named(word: &str) -> Self {
        let mut known = Reason::OF_THE_RULES.map(Self::Rules).into_iter().chain([Self::Resignation]);
        known.find(|ending| ending.name() == word).unwrap_or_else(|| Self::Other(word.into()))
    }
}
