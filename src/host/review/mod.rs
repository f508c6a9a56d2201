//! `tictac review`: an engine judges each move of a run's games.

mod game;
mod judge;
mod report;
mod value;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use indicatif::ProgressBar;

use self::game::ReviewedGame;
use self::judge::Judge;
use self::report::Report;
use crate::host::client::{Engine, Launch};
use crate::host::text::{self, excerpt, quote};
use crate::host::tournament::archive::Archive;
use crate::host::tournament::folder::Folder;
use crate::host::tournament::record::GameRecord;
use crate::host::tournament::settings::Settings;
use crate::host::{console, interrupt};
use crate::protocol::Go;

/// The engine that judges, and how strictly.
pub(crate) struct Judging {
    pub launch: Launch,
    pub options: Vec<(String, String)>,
    /// For each position. The default depends on the position.
    pub limit: Option<Go>,
    pub timeout: Duration,
    /// The loss beyond which a move is a mistake even without proof.
    pub threshold: f64,
}

pub(crate) struct Review {
    pub judging: Judging,
    /// If it is empty, every game.
    pub ids: BTreeSet<u64>,
    pub player: Option<String>,
    pub wants_suite: bool,
    pub jobs: usize,
}

impl Review {
    pub(crate) fn run(&self, folder: &Folder) -> anyhow::Result<Report> {
        let archive = Archive::open(std::slice::from_ref(folder))?;
        let records = self.select(&archive).with_context(|| folder.path().display().to_string())?;
        let (next, progress) = (AtomicUsize::new(0), console::progress(Some(records.len() as u64)));
        let work = || {
            let reviewed = self.work(&archive.settings, || records.get(next.fetch_add(1, Relaxed)), &progress);
            // After a failure, the others take no more games.
            next.fetch_max(records.len(), Relaxed);
            reviewed
        };
        let shares = thread::scope(|scope| {
            let jobs = (0..self.jobs.min(records.len())).map(|_| thread::Builder::new().spawn_scoped(scope, work));
            let jobs = jobs.collect::<Result<Vec<_>, _>>().context("cannot start so many jobs")?;
            let join =
                |job: thread::ScopedJoinHandle<_>| job.join().unwrap_or_else(|why| std::panic::resume_unwind(why));
            jobs.into_iter().map(join).collect::<anyhow::Result<Vec<Vec<ReviewedGame>>>>()
        });
        progress.finish_and_clear();
        let mut games: Vec<ReviewedGame> = shares?.into_iter().flatten().collect();
        games.sort_by_key(|game| game.id);
        Ok(Report::new(self, &archive.settings, games))
    }

    /// The games that were asked for, all checked to be legal.
    fn select(&self, archive: &Archive) -> anyhow::Result<Vec<GameRecord>> {
        let names = || archive.settings.engines.iter().map(|engine| engine.name.as_str());
        if let Some(stranger) = self.player.as_ref().filter(|player| !names().any(|name| name == *player)) {
            let hint = excerpt(&text::suggest(stranger, names()), usize::MAX);
            bail!("there is no player {}; {hint}", quote(stranger));
        }
        let (mut records, mut missing, mut last) = (Vec::new(), self.ids.clone(), 0);
        let findings = archive.games(|_, record| {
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

    /// Reviews games with one engine, until there are none left to take.
    fn work<'a>(
        &self,
        settings: &Settings,
        take: impl Fn() -> Option<&'a GameRecord>,
        progress: &ProgressBar,
    ) -> anyhow::Result<Vec<ReviewedGame>> {
        let start = || Judge::start(&self.judging, settings.game, settings.move_limit);
        let (mut judge, mut reviewed) = (start()?, Vec::new());
        while let Some(record) = take() {
            let mut game = self.of_game(&mut judge, record);
            // One crash must not cost a long review.
            if let Some(error) = game.as_ref().err().filter(|_| !interrupt::requested()) {
                let warning = format!("game {}: {error:#}", record.id);
                drop(judge);
                judge = start()?;
                game = self.of_game(&mut judge, record);
                if game.is_ok() {
                    progress.suspend(|| console::warn(format!("the engine was started again for {warning}")));
                }
            }
            reviewed.push(game.with_context(|| format!("cannot review game {}", record.id))?);
            progress.inc(1);
        }
        Engine::quit_all([judge.engine]);
        Ok(reviewed)
    }
}
