//! A finished game, as it is stored.

use std::fmt;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use crate::game::{FenError, Game, RuleSet, Setup, Side};
use crate::pgn;
use crate::protocol::InfoScore;
use crate::text::excerpt;

/// Names and moves come from a file that may have been edited, so only so many characters of them are shown.
const LONGEST_CAPTION: usize = 1000;
const LONGEST_PLY: usize = 40;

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

    pub(crate) fn as_pgn(self) -> &'static str {
        pgn::result_for(self.winner())
    }
}

/// How an engine lost a game by misbehaving.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Forfeit {
    /// Its name.
    pub engine: String,
    /// What it did, as in `exited with status 1`.
    pub cause: String,
    /// The file with the conversation, from the run's folder.
    pub log: Option<String>,
}

/// A finished game. It displays as its line of `games.jsonl`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameRecord {
    /// From 1.
    pub id: u64,
    /// From 1; pair P is games 2P − 1 and 2P.
    pub pair: u64,
    /// The rule set.
    pub game: RuleSet,
    /// The ply count that draws Tic Tac Two.
    pub move_limit: u32,
    /// The run's seed, which format 1 did not store.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The engine that played X.
    pub x: String,
    /// The engine that played O.
    pub o: String,
    /// The first position.
    pub fen: String,
    /// Moves and draws.
    pub moves: Vec<String>,
    /// Who won.
    pub result: GameResult,
    /// A [reason](crate::game::Reason::name) of the rules, or `resign`, or the kind of forfeit.
    pub reason: String,
    /// For each ply, in milliseconds; `None` for the book's.
    pub times: Vec<Option<f64>>,
    /// For each ply, the depth that the engine reported.
    pub depths: Vec<Option<u64>>,
    /// For each ply, the score that the engine reported.
    pub scores: Vec<Option<InfoScore>>,
    /// The day that it began, in UTC, as `YYYY-MM-DD`. Format 1 lacks it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// Only if the game was forfeited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Forfeit>,
    #[serde(skip)]
    pub(crate) unstored: Option<Unstored>,
}

/// What a game from a PGN file needs beyond a stored one, whose every ply outside the book has a time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unstored {
    pub book_plies: usize,
    /// If not, `result` means nothing.
    pub is_finished: bool,
}

impl fmt::Display for GameRecord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.known_result().is_some() {
            return f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?);
        }
        let mut line = serde_json::to_value(self).map_err(|_| fmt::Error)?;
        line["result"] = "none".into();
        line.fmt(f)
    }
}

impl GameRecord {
    /// The game before any of its moves.
    pub fn start(&self) -> Result<Game, FenError> {
        Game::from_fen(Setup::new(self.game).with_move_limit(self.move_limit), &self.fen)
    }

    pub(crate) fn player(&self, side: Side) -> &String {
        [&self.x, &self.o][side.index()]
    }

    /// Each ply's words: the move, and the draw after it.
    pub(crate) fn plies(&self) -> impl Iterator<Item = &[String]> {
        self.moves.chunk_by(|_, next| next.starts_with('+'))
    }

    pub(crate) fn is_book(&self, ply: usize) -> bool {
        self.unstored.map_or(self.times.get(ply) == Some(&None), |unstored| ply < unstored.book_plies)
    }

    /// `None` for a game from a PGN file that has no result.
    pub(crate) fn known_result(&self) -> Option<GameResult> {
        self.unstored.is_none_or(|unstored| unstored.is_finished).then_some(self.result)
    }

    pub(crate) fn title(&self) -> String {
        excerpt(&format!("Game {}: {} (X) against {} (O)", self.id, self.x, self.o), LONGEST_CAPTION)
    }

    pub(crate) fn ending(&self) -> String {
        let forfeit = self.forfeit.as_ref().map(|forfeit| format!(": {} {}", forfeit.engine, forfeit.cause));
        excerpt(
            &format!(
                "Result: {}, {}{}",
                self.known_result().map_or("*", GameResult::as_pgn),
                self.reason,
                forfeit.unwrap_or_default()
            ),
            LONGEST_CAPTION,
        )
    }

    /// Why the stored result cannot be that of these moves, as in "which is not over".
    pub(crate) fn denial(&self) -> Option<String> {
        let end = self.start().ok().and_then(|mut game| game.play_all(&self.moves.join(" ")).ok().map(|()| game));
        end.map_or(Some("which is not legal".into()), |end| self.denial_at(&end))
    }

    /// The same, for a game that has been played to its `end`.
    pub(crate) fn denial_at(&self, end: &Game) -> Option<String> {
        let loser = match (&self.forfeit, end.outcome()) {
            // Memory is also checked after the last move, and on the opponent's time.
            (Some(forfeit), outcome) if outcome.is_none() || self.reason == "memory" => {
                Some(if forfeit.engine == self.x { Side::X } else { Side::O })
            }
            (_, Some(outcome)) => outcome.winner().map(|winner| !winner),
            // A game from elsewhere may end in ways that we do not know.
            _ if self.unstored.is_some() => return None,
            _ if self.reason == "resign" => Some(end.turn()),
            _ => return Some("which is not over".into()),
        };
        let due = GameResult::won_by(loser.map(|loser| !loser));
        (due != self.result).then(|| format!("which ends {}, not {}", due.as_pgn(), self.result.as_pgn()))
    }

    /// Plays the game again, and visits it at the start and after each ply.
    pub(crate) fn walk(&self, mut visit: impl FnMut(&Game, Option<&str>) -> fmt::Result) -> anyhow::Result<Game> {
        let mut game = self.start()?;
        visit(&game, None)?;
        for words in self.plies().map(|words| words.join(" ")) {
            game.play_all(&words).with_context(|| format!("game {} is not legal", self.id))?;
            visit(&game, Some(&excerpt(&words, LONGEST_PLY)))?;
        }
        Ok(game)
    }
}
