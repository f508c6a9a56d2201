//! A stored game, move by move: for a person, or as a regression script.

use std::fmt::Write;

use anyhow::Context;

use super::folder::Folder;
use super::journal::{GameRecord, Score};
use crate::game::{Game, Setup};
use crate::text::{self, excerpt};

pub struct Replay {
    pub record: GameRecord,
    /// Whether the engine that forfeited was told the legal moves.
    lists_moves: bool,
}

impl GameRecord {
    /// Each ply's words: the move, and the draw after it.
    pub fn plies(&self) -> impl Iterator<Item = &[String]> {
        self.moves.chunk_by(|_, next| next.starts_with('+'))
    }

    /// What the engine said of a ply, as in `+0.25/7 0.031s`.
    pub fn remark(&self, ply: usize) -> String {
        let Some(milliseconds) = self.times.get(ply).copied().flatten() else { return "book".into() };
        let score = self.scores.get(ply).copied().flatten().map(|score| match score {
            Score::Cp(value) => format!("{:+.2}", value as f64 / 100.0),
            Score::Mate(moves) => format!("{}M{}", if moves < 0 { '-' } else { '+' }, moves.unsigned_abs()),
        });
        let depth = self.depths.get(ply).copied().flatten().unwrap_or(0);
        format!("{}{:.3}s", score.map(|score| format!("{score}/{depth} ")).unwrap_or_default(), milliseconds / 1000.0)
    }

    fn title(&self) -> String {
        excerpt(&format!("Game {}: {} (X) against {} (O)", self.id, self.x, self.o), 1000)
    }

    fn ending(&self) -> String {
        let forfeit = self.forfeit.as_ref().map(|forfeit| format!(": {} {}", forfeit.engine, forfeit.cause));
        excerpt(&format!("Result: {}, {}{}", self.result.as_pgn(), self.reason, forfeit.unwrap_or_default()), 1000)
    }

    /// Plays the game again, and visits it at the start and after each ply.
    pub fn walk(&self, mut visit: impl FnMut(&Game, Option<&str>) -> std::fmt::Result) -> anyhow::Result<Game> {
        let mut game = Game::from_fen(Setup::new(self.game).with_move_limit(self.move_limit), &self.fen)?;
        visit(&game, None)?;
        for words in self.plies().map(|words| words.join(" ")) {
            game.play_all(&words).with_context(|| format!("game {} is not legal", self.id))?;
            visit(&game, Some(&excerpt(&words, 40)))?;
        }
        Ok(game)
    }
}

impl Replay {
    pub fn find(folder: &Folder, id: u64) -> anyhow::Result<Self> {
        let (settings, mut found) = (folder.settings()?, None);
        folder.load(|game| {
            found = found.take().or((game.id == id).then_some(game));
            Ok(())
        })?;
        let record: GameRecord =
            found.with_context(|| format!("{} has no game with id {id}", folder.journal().display()))?;
        let offender = record
            .forfeit
            .as_ref()
            .and_then(|forfeit| settings.engines.iter().find(|engine| engine.name == forfeit.engine));
        Ok(Self { lists_moves: offender.is_some_and(|engine| engine.lists_moves()), record })
    }

    pub fn as_text(&self) -> anyhow::Result<String> {
        let mut text = self.record.title();
        self.record.walk(|game, words| {
            if let (Some(words), Some(ply)) = (words, game.plies().checked_sub(1)) {
                write!(
                    text,
                    "\n\nPly {}: {} plays {words} ({})",
                    ply + 1,
                    (!game.turn()).capital(),
                    self.record.remark(ply)
                )?;
            }
            write!(text, "\n{game}")
        })?;
        Ok(format!("{text}\n\n{}", self.record.ending()))
    }

    /// A forfeit becomes a test that any engine can take: to give a legal move where the offender did not.
    pub fn as_script(&self) -> anyhow::Result<String> {
        let record = &self.record;
        let mut script = format!(
            "# {}\n# {}\n> ugi\n* ugiok\n> setoption name Game value {}\n",
            record.title(),
            record.ending(),
            record.game
        );
        if !record.game.is_trek() {
            writeln!(script, "> setoption name MoveLimit value {}", record.move_limit)?;
        }
        script.push_str("> uginewgame\n");
        if record.forfeit.is_some() {
            let game = record.walk(|_, _| Ok(()))?;
            let listed =
                if self.lists_moves { format!(" searchmoves {}", game.legal_moves_text()) } else { String::new() };
            let legal = text::join(game.legal_moves(), "|");
            write!(script, "> position {}\n> go movetime 100{listed}\n~ bestmove ({legal})", game.history())?;
            return Ok(script);
        }
        script.push_str(
            "# To pin the move that the engine should find somewhere, add '> go depth 8' there, and run --update.\n",
        );
        let game = record.walk(|game, words| match words {
            None => writeln!(script, "> position fen {}", game.fen()),
            Some(words) => writeln!(script, "> play {words}\n> query fen\n< response {}", game.fen()),
        })?;
        Ok(format!("{script}> query result\n< response {}", game.result()))
    }
}
