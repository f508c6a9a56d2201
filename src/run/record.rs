//! A game that has been played.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Context;

use super::{Forfeit, ForfeitReason, GameResult, Termination};
use crate::game::trek::Terrain;
use crate::game::{FenError, Game, Move, RuleSet, Setup, Side};
use crate::protocol::InfoScore;
use crate::text::{self, excerpt};

/// Names come from a file that may have been edited, so only so many characters of them are shown.
const LONGEST_CAPTION: usize = 1000;

/// A game of a run or of a PGN file. It displays as its line of `games.jsonl`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameRecord {
    /// From 1.
    pub id: u64,
    /// The rule set.
    pub game: RuleSet,
    /// The ply count that draws Tic Tac Two.
    pub move_limit: u32,
    /// The run's seed, which format 1 did not store.
    pub seed: Option<u64>,
    /// The engine that played X.
    pub x: String,
    /// The engine that played O.
    pub o: String,
    /// The first position.
    pub fen: String,
    /// What was played from there.
    pub plies: Vec<Ply>,
    /// Who won. Every game of a run has a result.
    pub result: Option<GameResult>,
    /// How it ended.
    pub termination: Termination,
    /// The day that it began, in UTC, as `YYYY-MM-DD`. Format 1 lacks it.
    pub date: Option<String>,
}

/// One move, and what its engine said of it. It displays as the move and its draw.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Ply {
    /// The move.
    pub mv: String,
    /// In Trek, the tile that was drawn after it.
    pub draw: Option<String>,
    /// Whether the move was part of the start.
    pub is_book: bool,
    /// In milliseconds.
    pub time: Option<f64>,
    /// The depth that the engine reported.
    pub depth: Option<u64>,
    /// The score that the engine reported.
    pub score: Option<InfoScore>,
}

impl Ply {
    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        [self.mv.as_str()].into_iter().chain(self.draw.as_deref())
    }
}

impl fmt::Display for Ply {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&text::join(self.words(), " "))
    }
}

impl GameRecord {
    /// A game that has come so far, and has not been given its result.
    pub(crate) fn new(id: u64, [x, o]: [String; 2], game: &Game) -> Self {
        let ply = |(mv, drawn): (Move, Option<Terrain>)| Ply {
            mv: mv.to_string(),
            draw: drawn.map(Terrain::as_draw),
            is_book: true,
            ..Ply::default()
        };
        Self {
            id,
            game: game.rule_set(),
            move_limit: game.move_limit(),
            seed: None,
            x,
            o,
            fen: game.first_fen(),
            plies: game.played().into_iter().map(ply).collect(),
            result: None,
            termination: Termination::Unfinished,
            date: None,
        }
    }

    /// The number of its pair, from 1. Pair P is games 2P − 1 and 2P.
    pub fn pair(&self) -> u64 {
        self.id.div_ceil(2)
    }

    /// The game before any of its moves.
    pub fn start(&self) -> Result<Game, FenError> {
        Game::from_fen(Setup::new(self.game).with_move_limit(self.move_limit), &self.fen)
    }

    /// The moves and the draws, as they follow `moves` in the protocol.
    pub fn moves(&self) -> impl Iterator<Item = &str> {
        self.plies.iter().flat_map(Ply::words)
    }

    /// Only if the game was forfeited.
    pub fn forfeit(&self) -> Option<&Forfeit> {
        if let Termination::Forfeit(forfeit) = &self.termination { Some(forfeit) } else { None }
    }

    /// The same for two games that have the same start and the same moves.
    pub(crate) fn moves_hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        [self.fen.as_str()].into_iter().chain(self.moves()).for_each(|word| word.hash(&mut hasher));
        hasher.finish()
    }

    pub(crate) fn winner(&self) -> Option<Side> {
        self.result?.winner()
    }

    pub(crate) fn player(&self, side: Side) -> &String {
        [&self.x, &self.o][side.index()]
    }

    pub(crate) fn title(&self) -> String {
        excerpt(&format!("Game {}: {} (X) against {} (O)", self.id, self.x, self.o), LONGEST_CAPTION)
    }

    pub(super) fn result_as_pgn(&self) -> &'static str {
        self.result.map_or("*", GameResult::as_pgn)
    }

    pub(crate) fn ending(&self) -> String {
        let forfeit = self.forfeit().map_or(String::new(), |forfeit| format!(": {} {}", forfeit.engine, forfeit.cause));
        excerpt(&format!("Result: {}, {}{forfeit}", self.result_as_pgn(), self.termination.name()), LONGEST_CAPTION)
    }

    /// Gives the game the ending that it has at `end`, after its last move, and says whether its result was another.
    /// `None` if neither the board, nor a resignation, nor a player's forfeit ends it.
    pub(crate) fn settle(&mut self, end: &Game) -> Option<bool> {
        let winner = match (&self.termination, end.outcome()) {
            // Memory is also checked after the last move, and on the opponent's time.
            (Termination::Forfeit(forfeit), outcome)
                if outcome.is_none() || forfeit.reason == ForfeitReason::Memory =>
            {
                Some(!Side::BOTH.into_iter().find(|&side| *self.player(side) == forfeit.engine)?)
            }
            (_, Some(outcome)) => {
                self.termination = Termination::Rules(outcome.reason());
                outcome.winner()
            }
            (Termination::Resignation, None) => Some(!end.turn()),
            (_, None) => return None,
        };
        let due = GameResult::won_by(winner);
        Some(self.result.replace(due) != Some(due))
    }

    /// Plays the game again, and visits each position with the ply that was made there. The last has none.
    pub(crate) fn walk(
        &self,
        mut visit: impl FnMut(&Game, Option<&Ply>) -> anyhow::Result<()>,
    ) -> anyhow::Result<Game> {
        let mut game = self.start()?;
        for ply in &self.plies {
            visit(&game, Some(ply))?;
            let number = game.plies() + 1;
            for word in ply.words() {
                let place = || format!("game {} is not legal at ply {number}: {}", self.id, text::quote(word));
                game.play_word(word).with_context(place)?;
            }
        }
        visit(&game, None).map(|()| game)
    }

    /// The game after its last move.
    pub(crate) fn end(&self) -> anyhow::Result<Game> {
        self.walk(|_, _| Ok(()))
    }
}
