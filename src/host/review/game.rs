//! The review of one game: its mistakes, its luck, and the problems that they make.

use std::collections::HashSet;

use anyhow::Context;
use serde::Serialize;

use super::Review;
use super::judge::{Judge, Verdict};
use super::value::{Basis, Comparison, tidy};
use crate::game::{Game, RuleSet, Setup, Side};
use crate::host::names;
use crate::host::suite::epd::{Lesson, Problem};
use crate::run::{GameRecord, GameResult, result_or_none};

const WORST_SHOWN: usize = 5;

#[derive(Serialize)]
pub(crate) struct Mistake {
    pub id: u64,
    pub ply: usize,
    pub player: String,
    #[serde(rename = "move")]
    pub played: String,
    pub best: String,
    pub loss: f64,
    pub proven: bool,
    /// Whether a table's draw is all that keeps it from being proven.
    pub table: bool,
    /// The expected score after the best move.
    pub before: f64,
    pub fen: String,
    #[serde(skip)]
    pub rules: Setup,
    #[serde(skip)]
    pub lesson: Option<Lesson>,
}

impl Mistake {
    pub(super) fn new(record: &GameRecord, game: &Game, comparison: Comparison) -> Self {
        Self {
            id: record.id,
            ply: game.plies() + 1,
            player: record.player(game.turn()).clone(),
            played: comparison.played.to_string(),
            best: comparison.best.to_string(),
            loss: comparison.loss(),
            proven: comparison.basis() == Basis::Proof,
            table: comparison.basis() == Basis::Table,
            before: tidy(comparison.best_value.score),
            fen: game.fen(),
            rules: game.rules(),
            lesson: None,
        }
    }

    pub(super) fn is_estimate(&self) -> bool {
        !self.proven && !self.table
    }

    /// Whether `best` may lose too, beyond what the search saw.
    fn is_unsure(&self) -> bool {
        self.is_estimate() && !self.rules.rule_set.is_trek()
    }

    /// The words that follow `best` in a report, as in "was better".
    pub(crate) fn merit(&self) -> &'static str {
        if self.is_unsure() { "was better as far as the search saw" } else { "was better" }
    }

    /// What the mistake cost, as in "expected score fell from 0.500 to 0.000 (proven)".
    pub(crate) fn cost(&self) -> String {
        if self.is_unsure() {
            return "move loses by force".into();
        }
        let basis = match (self.proven, self.table) {
            (true, _) => "proven",
            (_, true) => "by a table's draw",
            _ => "estimated",
        };
        let after = tidy(self.before - self.loss);
        format!("expected score fell from {:.3} to {after:.3} ({basis})", self.before)
    }
}

/// The greatest losses. The same move in the same position counts once.
pub(crate) fn worst_of<'a>(mistakes: impl IntoIterator<Item = &'a Mistake>) -> Vec<&'a Mistake> {
    let (mut worst, mut seen) = (Vec::from_iter(mistakes), HashSet::new());
    worst.sort_by_key(|it| (it.id, it.ply));
    worst.sort_by(|a, b| b.loss.total_cmp(&a.loss).then(a.is_estimate().cmp(&b.is_estimate())));
    worst.into_iter().filter(|mistake| seen.insert((&mistake.fen, &mistake.played))).take(WORST_SHOWN).collect()
}

#[derive(Serialize)]
pub(super) struct ReviewedGame {
    pub id: u64,
    pub x: String,
    pub o: String,
    pub game: RuleSet,
    #[serde(serialize_with = "result_or_none")]
    pub result: Option<GameResult>,
    /// What the draws changed in X's expected score.
    pub luck: Option<f64>,
    /// Whether a move of Tic Tac Two had only an estimate, which may hide a mistake.
    pub incomplete: bool,
    /// For each side, the moves that were judged and the sum of their losses.
    #[serde(skip)]
    pub sides: [(u64, f64); 2],
    #[serde(skip)]
    pub mistakes: Vec<Mistake>,
}

/// Judges the moves after the book, from the last to the first, so that a forced result is traced back to its cause.
fn verdicts_from_the_end(judge: &mut Judge, record: &GameRecord) -> anyhow::Result<Vec<Verdict>> {
    let (mut game, mut verdicts, mut has_next) = (record.end()?, Vec::new(), false);
    for (index, ply) in record.plies.iter().enumerate().rev() {
        game.undo(1);
        if !ply.is_book {
            let verdict = judge.verdict(&game, game.parse_move(&ply.mv)?, verdicts.last().filter(|_| has_next));
            verdicts.push(verdict.with_context(|| format!("ply {}", index + 1))?);
        }
        has_next = !ply.is_book;
    }
    Ok(verdicts)
}

impl Review {
    pub(super) fn includes(&self, player: &str) -> bool {
        self.player.as_ref().is_none_or(|wanted| names::are_same(wanted, player))
    }

    pub(super) fn of_game(&self, judge: &mut Judge, record: &GameRecord) -> anyhow::Result<ReviewedGame> {
        let mut game = record.start()?;
        let (mut sides, mut luck) = ([(0, 0.0); 2], 0.0);
        let (mut mistakes, mut verdicts) = (Vec::new(), Vec::new());
        // X's expected score before the last draw.
        let mut expected = None;
        // This makes the review independent of what the engine has judged so far.
        judge.player.new_game(game.rules())?;
        let mut from_the_end = if record.game.is_trek() { Vec::new() } else { verdicts_from_the_end(judge, record)? };
        let incomplete = from_the_end.iter().any(|verdict| !verdict.comparison.is_known());
        for (index, ply) in record.plies.iter().enumerate() {
            let (side, played) = (game.turn(), game.parse_move(&ply.mv)?);
            let player = record.player(side);
            // Both players are judged, as the luck of a draw shows only in the position after it.
            if !ply.is_book {
                let verdict = from_the_end.pop().map_or_else(|| judge.verdict(&game, played, None), Ok);
                let verdict = verdict.with_context(|| format!("ply {}", index + 1))?;
                let (comparison, for_x) =
                    (verdict.comparison, |score| if side == Side::X { score } else { 1.0 - score });
                luck += expected.map_or(0.0, |expected| for_x(comparison.best_value.score) - expected);
                let is_left_to_chance = game.trek().is_some_and(|position| position.undrawn().terrains().count() > 1);
                expected = is_left_to_chance.then(|| for_x(comparison.value.score));
                let (moves, loss) = &mut sides[side.index()];
                (*moves, *loss) = (*moves + 1, *loss + comparison.loss());
                if self.includes(player) && comparison.is_mistake(self.threshold) {
                    mistakes.push(Mistake::new(record, &game, comparison));
                    verdicts.extend(self.wants_suite.then_some(verdict));
                }
            }
            game.play_all(&ply.to_string())?;
        }

        // The searches for lessons come last, so that they cannot sway a verdict.
        let (mut game, mut plies) = (record.start()?, record.plies.iter());
        for (mistake, verdict) in mistakes.iter_mut().zip(verdicts) {
            for ply in plies.by_ref().take(mistake.ply - 1 - game.plies()) {
                game.play_all(&ply.to_string())?;
            }
            let id = format!("game {} ply {}: {} played {}", record.id, mistake.ply, mistake.player, mistake.played);
            let problem = self.lesson(judge, &game, &verdict)?;
            mistake.lesson = problem
                .map(|problem| Lesson { key: problem.key(), line: Problem { id: Some(id), ..problem }.to_string() });
        }
        let (x, o, luck) = (record.x.clone(), record.o.clone(), record.game.is_trek().then(|| tidy(luck)));
        Ok(ReviewedGame {
            id: record.id,
            x,
            o,
            game: record.game,
            result: record.result,
            luck,
            incomplete,
            sides,
            mistakes,
        })
    }

    /// The problem is the bare position, unless the move is a mistake only because of the repetitions before it.
    fn lesson(&self, judge: &mut Judge, game: &Game, verdict: &Verdict) -> anyhow::Result<Option<Problem>> {
        let alone = Game::from_fen(game.rules(), &game.fen())?;
        if game.rule_set().is_trek() {
            return self.problem(judge, &alone, verdict);
        }
        let afresh = judge.verdict(&alone, verdict.comparison.played, None)?;
        match afresh.comparison.is_mistake(self.threshold) {
            true => self.problem(judge, &alone, &afresh),
            false => self.problem(judge, game, verdict),
        }
    }

    /// In Tic Tac Two, an estimate is too rough to call a move wrong. So a position with estimates may give no problem.
    fn problem(&self, judge: &mut Judge, game: &Game, verdict: &Verdict) -> anyhow::Result<Option<Problem>> {
        let comparisons = judge.comparisons(game, verdict)?;
        let those = |keep: &dyn Fn(Comparison) -> bool| {
            comparisons.iter().filter(|&&it| keep(it)).map(|it| it.played).collect()
        };
        let (best, avoid) = if game.rule_set().is_trek() || comparisons.iter().all(|it| it.is_known()) {
            (those(&|it| !it.is_mistake(self.threshold)), Vec::new())
        } else if verdict.comparison.is_known_bad() {
            (Vec::new(), those(&Comparison::is_known_bad))
        } else {
            return Ok(None);
        };
        Ok(Some(Problem { game: game.clone(), best, avoid, id: None }))
    }
}
