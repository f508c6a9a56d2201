//! The review of one game: its mistakes, its luck, and the problems that they make.

use anyhow::Context;
use serde::Serialize;

use super::Review;
use super::judge::{Judge, Verdict};
use super::value::tidy;
use crate::game::{Game, Move, Side};
use crate::host::suite::epd::Problem;
use crate::run::{GameRecord, GameResult};

#[derive(Serialize)]
pub(super) struct Mistake {
    pub id: u64,
    pub ply: usize,
    pub player: String,
    #[serde(rename = "move")]
    pub played: String,
    pub best: String,
    pub loss: f64,
    pub proven: bool,
    /// The expected score after the best move.
    pub before: f64,
    pub fen: String,
    #[serde(skip)]
    pub lesson: Option<Lesson>,
}

/// A mistake as a line of a suite.
pub(super) struct Lesson {
    /// The same whenever this position comes again.
    pub position: String,
    pub line: String,
}

#[derive(Serialize)]
pub(super) struct ReviewedGame {
    pub id: u64,
    pub x: String,
    pub o: String,
    pub result: GameResult,
    /// What the draws changed in X's expected score.
    pub luck: Option<f64>,
    /// For each side, the moves that were judged and the sum of their losses.
    #[serde(skip)]
    pub sides: [(u64, f64); 2],
    #[serde(skip)]
    pub mistakes: Vec<Mistake>,
}

impl Review {
    pub(super) fn includes(&self, player: &str) -> bool {
        self.player.as_ref().is_none_or(|wanted| wanted == player)
    }

    pub(super) fn of_game(&self, judge: &mut Judge, record: &GameRecord) -> anyhow::Result<ReviewedGame> {
        let mut game = record.start()?;
        let (mut sides, mut luck, mut found) = ([(0, 0.0); 2], 0.0, Vec::new());
        // X's expected score before the last draw.
        let mut expected = None;
        // This makes the review independent of what the engine has judged so far.
        judge.player.new_game(game.rules())?;
        for (index, words) in record.plies().enumerate() {
            let (side, played) = (game.turn(), game.parse_move(&words[0])?);
            let player = record.player(side);
            let is_book = record.times.get(index).is_some_and(Option::is_none);
            // The luck of a draw shows only in the position after it, whoever is to move there.
            if !is_book && (self.includes(player) || record.game.is_trek()) {
                let verdict = judge.verdict(&game, played).with_context(|| format!("ply {}", index + 1))?;
                let (comparison, for_x) =
                    (verdict.comparison, |score| if side == Side::X { score } else { 1.0 - score });
                luck += expected.map_or(0.0, |expected| for_x(comparison.best_value.least) - expected);
                let is_left_to_chance = game.trek().is_some_and(|position| position.undrawn().terrains().count() > 1);
                expected = is_left_to_chance.then(|| for_x(comparison.value.least));
                let (moves, loss) = &mut sides[side.index()];
                (*moves, *loss) = (*moves + 1, *loss + comparison.loss());
                if self.includes(player) && comparison.is_mistake(self.threshold) {
                    found.push((game.clone(), played, player, verdict));
                }
            }
            game.play_all(&words.join(" "))?;
        }

        // The searches for lessons come last, so that they cannot sway a verdict.
        let mut mistakes = Vec::new();
        for (game, played, player, verdict) in found {
            let (ply, comparison) = (game.plies() + 1, verdict.comparison);
            let id = format!("game {} ply {ply}: {player} played {played}", record.id);
            mistakes.push(Mistake {
                id: record.id,
                ply,
                player: player.clone(),
                played: played.to_string(),
                best: comparison.best.to_string(),
                loss: comparison.loss(),
                proven: comparison.is_proven(),
                before: tidy(comparison.best_value.least),
                fen: game.fen(),
                lesson: self.wants_suite.then(|| self.lesson(judge, game, played, verdict, id)).transpose()?,
            });
        }
        let (x, o, luck) = (record.x.clone(), record.o.clone(), record.game.is_trek().then(|| tidy(luck)));
        Ok(ReviewedGame { id: record.id, x, o, result: record.result, luck, sides, mistakes })
    }

    /// The position stands alone, unless the move is a mistake only because of the repetitions before it.
    fn lesson(
        &self,
        judge: &mut Judge,
        game: Game,
        played: Move,
        verdict: Verdict,
        id: String,
    ) -> anyhow::Result<Lesson> {
        let alone = Game::from_fen(game.rules(), &game.fen())?;
        let position = game.two().map_or_else(|| game.fen(), |position| position.at_ply_zero().to_string());
        let (game, verdict) = match game.two().map(|_| judge.verdict(&alone, played)).transpose()? {
            None => (alone, verdict),
            Some(afresh) if afresh.comparison.is_mistake(self.threshold) => (alone, afresh),
            Some(_) => (game, verdict),
        };
        let best = judge.sound_moves(&game, played, &verdict)?;
        Ok(Lesson { position, line: Problem { game, best, avoid: Vec::new(), id: Some(id) }.to_string() })
    }
}
