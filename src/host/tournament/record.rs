//! A finished game, as it is stored.

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::settings::by_name;
use crate::game::text::excerpt;
use crate::game::{Game, RuleSet, Setup, Side};

/// Names and moves come from a file that may have been edited, so only so many characters of them are shown.
const LONGEST_CAPTION: usize = 1000;
const LONGEST_PLY: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GameResult {
    P1Win,
    P2Win,
    Draw,
}

impl GameResult {
    pub(crate) fn won_by(winner: Option<Side>) -> Self {
        winner.map_or(Self::Draw, |side| if side == Side::X { Self::P1Win } else { Self::P2Win })
    }

    pub(crate) fn half_points_of_x(self) -> u8 {
        [2, 0, 1][self as usize]
    }

    pub(crate) fn as_pgn(self) -> &'static str {
        ["1-0", "0-1", "1/2-1/2"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Score {
    Cp(i64),
    Mate(i64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Forfeit {
    pub engine: String,
    pub cause: String,
    /// The file with the conversation, from the run's folder.
    pub log: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GameRecord {
    pub id: u64,
    pub pair: u64,
    #[serde(with = "by_name")]
    pub game: RuleSet,
    pub move_limit: u32,
    /// The run's seed, which format 1 did not store.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    pub x: String,
    pub o: String,
    pub fen: String,
    /// Moves and draws.
    pub moves: Vec<String>,
    pub result: GameResult,
    pub reason: String,
    /// For each ply, in milliseconds; null for the book's.
    pub times: Vec<Option<f64>>,
    pub depths: Vec<Option<u64>>,
    pub scores: Vec<Option<Score>>,
    /// The day that it began, in UTC, as `YYYY-MM-DD`. Format 1 lacks it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Forfeit>,
}

impl GameRecord {
    /// Each ply's words: the move, and the draw after it.
    pub(crate) fn plies(&self) -> impl Iterator<Item = &[String]> {
        self.moves.chunk_by(|_, next| next.starts_with('+'))
    }

    /// What the engine said of a ply, as in `+0.25/7 0.031s`.
    pub(crate) fn annotation(&self, ply: usize) -> String {
        let Some(milliseconds) = self.times.get(ply).copied().flatten() else { return "book".into() };
        let score = self.scores.get(ply).copied().flatten().map(|score| match score {
            Score::Cp(value) => format!("{:+.2}", value as f64 / 100.0),
            Score::Mate(moves) => format!("{}M{}", if moves < 0 { '-' } else { '+' }, moves.unsigned_abs()),
        });
        let depth = self.depths.get(ply).copied().flatten().unwrap_or(0);
        format!("{}{:.3}s", score.map(|score| format!("{score}/{depth} ")).unwrap_or_default(), milliseconds / 1000.0)
    }

    pub(crate) fn title(&self) -> String {
        excerpt(&format!("Game {}: {} (X) against {} (O)", self.id, self.x, self.o), LONGEST_CAPTION)
    }

    pub(crate) fn ending(&self) -> String {
        let forfeit = self.forfeit.as_ref().map(|forfeit| format!(": {} {}", forfeit.engine, forfeit.cause));
        excerpt(
            &format!("Result: {}, {}{}", self.result.as_pgn(), self.reason, forfeit.unwrap_or_default()),
            LONGEST_CAPTION,
        )
    }

    /// Plays the game again, and visits it at the start and after each ply.
    pub(crate) fn walk(&self, mut visit: impl FnMut(&Game, Option<&str>) -> std::fmt::Result) -> anyhow::Result<Game> {
        let mut game = Game::from_fen(Setup::new(self.game).with_move_limit(self.move_limit), &self.fen)?;
        visit(&game, None)?;
        for words in self.plies().map(|words| words.join(" ")) {
            game.play_all(&words).with_context(|| format!("game {} is not legal", self.id))?;
            visit(&game, Some(&excerpt(&words, LONGEST_PLY)))?;
        }
        Ok(game)
    }
}
