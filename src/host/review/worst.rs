//! Each engine's worst mistakes in a run. A class has too many moves to judge, so a quick look picks suspects.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::Review;
use super::game::Mistake;
use super::judge::Judge;
use crate::game::{Game, Move};
use crate::host::{console, interrupt, jobs};
use crate::run::{GameRecord, Run};
use crate::search::{Limits, Report, Searcher, SystemClock};
use crate::solve::table::TableId;
use crate::solve::{Tables, Value};

/// How many of each engine's moves are judged in full. A table picks suspects almost exactly, so fewer are needed.
const SUSPECTS: usize = 300;
const SUSPECTS_BY_TABLE: usize = 50;
const GAMES_AT_ONCE: usize = 512;

struct Suspect {
    /// The expected score that the move seems to give up, in thousandths.
    loss: i32,
    record: Arc<GameRecord>,
    /// From 0.
    ply: usize,
    /// The position's key and the move, by which a repeated mistake is known.
    key: (u64, Move),
}

/// The move's loss according to a table, if there is one for the position.
fn loss_by_table(tables: &mut Tables, game: &Game, played: Move) -> Option<i32> {
    let (position, Move::Two(played)) = (game.two()?, played) else { return None };
    let score = |value: Value| 500 * value.merit().signum();
    let loss = tables.consult(
        TableId::of(game.rule_set(), position)?,
        || false,
        |table| Ok(score(table.value(position)?) - score(table.value(&position.after(played))?.backed_up())),
    );
    loss.ok()?
}

fn loss_at_depth_one(searcher: &mut Searcher, game: &Game, played: Move) -> i32 {
    let mut score_of = |limits: Limits| {
        let mut score = 0;
        searcher.search(game, &limits.depth(1), &false.into(), |report| {
            if let Report::Line(line) = report {
                score = i32::from(line.wdl()[0] + line.wdl()[1] / 2);
            }
        });
        score
    };
    score_of(Limits::new()) - score_of(Limits::new().search_moves(vec![played]))
}

/// A quick estimate of each move after the book, with the name of its player.
fn glance(tables: &mut Tables, record: &Arc<GameRecord>) -> anyhow::Result<Vec<(String, Suspect)>> {
    let (mut searcher, mut suspects) = (Searcher::without_table(SystemClock), Vec::new());
    record.walk(|game, ply| {
        if let Some(ply) = ply.filter(|ply| !ply.is_book) {
            let played = game.parse_move(&ply.mv)?;
            let loss =
                loss_by_table(tables, game, played).unwrap_or_else(|| loss_at_depth_one(&mut searcher, game, played));
            let suspect = Suspect { loss, record: record.clone(), ply: game.plies(), key: (game.key(), played) };
            suspects.push((record.player(game.turn()).clone(), suspect));
        }
        Ok(())
    })?;
    Ok(suspects)
}

/// For each engine, the `most` moves that look worst.
fn suspects(run: &Run, tables: Option<&PathBuf>, most: usize) -> anyhow::Result<BTreeMap<String, Vec<Suspect>>> {
    let (mut all, mut batch, bar) = (BTreeMap::<_, Vec<Suspect>>::new(), Vec::new(), console::progress(None));
    let mut take_in = |batch: Vec<Arc<GameRecord>>| {
        anyhow::ensure!(!interrupt::requested(), "interrupted");
        let glances = batch.par_iter().map_init(|| Tables::new(tables.cloned()), glance);
        for (player, suspect) in glances.collect::<anyhow::Result<Vec<_>>>()?.into_iter().flatten() {
            all.entry(player).or_default().push(suspect);
        }
        for own in all.values_mut() {
            own.sort_by_key(|it| (it.key, it.record.id, it.ply));
            own.dedup_by_key(|it| it.key);
            own.sort_by_key(|it| (-it.loss, it.record.id, it.ply));
            own.truncate(most);
        }
        bar.inc(batch.len() as u64);
        Ok(())
    };
    let read = run.games(|_, game| {
        batch.push(Arc::new(game));
        if batch.len() == GAMES_AT_ONCE { take_in(std::mem::take(&mut batch)) } else { Ok(()) }
    });
    let taken = read.and_then(|_| take_in(batch));
    bar.finish_and_clear();
    taken.map(|()| all)
}

impl Review {
    /// Some mistakes of each engine, among which are its worst.
    pub(crate) fn worst_mistakes(&self, run: &Run) -> anyhow::Result<Vec<Mistake>> {
        let mut boards = BTreeMap::new();
        run.games(|_, game| {
            let start = game.start()?;
            boards.insert(start.two().map(|it| it.size()), start);
            Ok(())
        })?;
        let Some(rules) = boards.values().next().map(Game::rules) else { return Ok(Vec::new()) };
        let (engine, _solved) = self.player_for(boards.into_values())?;
        let tables = engine.engine.options.get("Tables").map(PathBuf::from).filter(|_| !rules.rule_set.is_trek());
        let most = if tables.is_some() { SUSPECTS_BY_TABLE } else { SUSPECTS };
        let suspects = Vec::from_iter(suspects(run, tables.as_ref(), most)?.into_values());
        let judge_all = |judge: &mut Judge, suspects: &Vec<Suspect>| {
            judge.player.new_game(rules)?;
            let mut mistakes = Vec::new();
            for Suspect { record, ply, key: (_, played), .. } in suspects {
                let mut game = record.end()?;
                game.undo(game.plies() - ply);
                let comparison = judge.verdict(&game, *played, None)?.comparison;
                if comparison.is_mistake(self.threshold) {
                    mistakes.push(Mistake::new(record, &game, comparison));
                }
            }
            Ok(mistakes)
        };
        let mistakes = jobs::map(self.jobs, &suspects, || Judge::start(self, &engine, rules), judge_all)?;
        Ok(mistakes.into_iter().flatten().collect())
    }
}
