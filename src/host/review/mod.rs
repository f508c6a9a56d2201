//! `tictac review`: an engine judges each move of a run's games.

mod game;
mod judge;
mod report;
mod value;

use std::collections::BTreeSet;

use anyhow::{Context, anyhow, bail, ensure};
use tempfile::TempDir;

use self::game::ReviewedGame;
use self::judge::Judge;
use self::report::Report;
use crate::host::client::PlayerConfig;
use crate::host::{console, interrupt, jobs, solving};
use crate::protocol::Go;
use crate::run::{GameRecord, Run};
use crate::text::{self, one_line, quote};

pub(crate) struct Review {
    /// The engine that judges.
    pub engine: PlayerConfig,
    /// For each position. The default depends on the position.
    pub limit: Option<Go>,
    /// The loss beyond which a move is a mistake even without proof.
    pub threshold: f64,
    /// If it is empty, every game.
    pub ids: BTreeSet<u64>,
    pub player: Option<String>,
    pub wants_suite: bool,
    pub jobs: usize,
}

impl Review {
    pub(crate) fn run(&self, run: &Run) -> anyhow::Result<Report> {
        let records = self.select(run).with_context(|| run.parts[0].0.path().display().to_string())?;
        let (mut engine, solved) = (self.engine.clone(), self.solve_missing_tables(&records)?);
        engine.options.extend(solved.iter().map(|folder| ("Tables".into(), folder.path().display().to_string())));
        let start = || Judge::start(self, &engine, run.settings.setup());
        let mut games = jobs::map(self.jobs, &records, start, |judge, record| {
            self.of_game_twice(judge, record).with_context(|| format!("cannot review game {}", record.id))
        })?;
        games.sort_by_key(|game| game.id);
        Ok(Report::new(self, &run.settings, games))
    }

    /// A temporary folder with the tables of the games' boards, if our own engine would otherwise have to estimate.
    fn solve_missing_tables(&self, records: &[GameRecord]) -> anyhow::Result<Option<TempDir>> {
        if !self.engine.launch.is_this_program() {
            return Ok(None);
        }
        let option = self.engine.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("Tables"));
        let solved =
            solving::provide_tables(records.iter().flat_map(GameRecord::start), option.map(|(_, value)| &**value));
        solved.map_err(|error| anyhow!("{error:#}; run 'tictac solve' first, or give --option Tables=off"))
    }

    /// The games that were asked for, all checked to be legal.
    fn select(&self, run: &Run) -> anyhow::Result<Vec<GameRecord>> {
        let names = || run.settings.engines.iter().map(|engine| engine.name.as_str());
        if let Some(stranger) = self.player.as_ref().filter(|player| !names().any(|name| name == *player)) {
            let hint = one_line(&text::suggest(stranger, names()));
            bail!("there is no player {}; {hint}", quote(stranger));
        }
        let (mut records, mut missing, mut last) = (Vec::new(), self.ids.clone(), 0);
        let findings = run.games(|_, record| {
            ensure!(!interrupt::requested(), "interrupted");
            last = last.max(record.id);
            let has_player = self.includes(&record.x) || self.includes(&record.o);
            if missing.remove(&record.id) || self.ids.is_empty() && has_player {
                let player = self.player.as_deref().unwrap_or_default();
                ensure!(has_player, "{} did not play in game {}", quote(player), record.id);
                record.walk(|_, _| Ok(()))?;
                records.push(GameRecord { depths: Vec::new(), scores: Vec::new(), ..record });
            }
            Ok(())
        })?;
        findings.warnings.iter().for_each(console::warn);
        ensure!(last > 0, "the run has no games yet");
        if let Some(id) = missing.first() {
            bail!("there is no game {id} among those that count; the last is game {last}");
        }
        ensure!(!records.is_empty(), "no game of {} counts", quote(self.player.as_deref().unwrap_or_default()));
        Ok(records)
    }

    /// Tries a second time with a new process, since one crash must not cost a long review.
    fn of_game_twice(&self, judge: &mut Judge, record: &GameRecord) -> anyhow::Result<ReviewedGame> {
        self.of_game(judge, record).or_else(|error| {
            ensure!(!interrupt::requested(), "interrupted");
            judge.player.restart()?;
            let warning = format!("the engine was started again for game {}: {error:#}", record.id);
            self.of_game(judge, record).inspect(|_| console::warn(warning))
        })
    }
}
