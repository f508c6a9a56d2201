//! The folder of `--out`, which one match or one tuning holds while it writes its records there.

use std::fs::{self, File, TryLockError};
use std::io::BufReader;
use std::ops::Deref;
use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::outputs::{self, Kind};
use super::{console, files};
use crate::run::stored::journal::{self, ValidPart};
use crate::run::{Folder, GameRecord};
use crate::text::count;

/// How long to wait for the lock, which a reader takes for a moment to see whether the run is playing.
const LONGEST_LOOK: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Work {
    Match,
    Tuning,
}

pub(crate) struct OutputFolder {
    folder: Folder,
    work: Work,
    /// Whether the folder already held this kind of work when it was opened.
    pub is_begun: bool,
    /// It is released when this is dropped, or the process dies.
    lock: Option<File>,
}

impl Deref for OutputFolder {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}

impl OutputFolder {
    /// Fails if the work or its `log` would replace anything. Locks the folder if it is there. Otherwise `claim` makes
    /// it, once the request has proved sound.
    pub(super) fn open(path: &Path, work: Work, log: Option<&Path>) -> anyhow::Result<Self> {
        let mut out = Self { folder: Folder::new(path), work, is_begun: false, lock: None };
        let reports = match work {
            Work::Match => vec![(Kind::Report, out.page()), (Kind::Games, out.pgn())],
            Work::Tuning => vec![(Kind::TuningPage, out.tuning_page())],
        };
        let reports = reports.iter().map(|(kind, path)| ("--out", Some(*kind), Some(path.as_path())));
        outputs::check(reports.chain([("--log", Some(Kind::Log), log)]), Some(path))?;
        if path.is_dir() {
            if !out.holds_work()? && work == Work::Match {
                let has_games = out.pgn().metadata().is_ok_and(|file| file.len() > 0);
                ensure!(!has_games, "{} has the games of another run; give another --out", out.pgn().display());
                let logs = fs::read_dir(path.join("forfeits")).into_iter().flatten().flatten();
                logs.map(|entry| entry.path()).try_for_each(|log| Kind::ForfeitLog.check(&log))?;
            }
            out.take_lock()?;
            out.is_begun = out.holds_work()?;
        }
        Ok(out)
    }

    pub(super) fn claim(&mut self) -> anyhow::Result<()> {
        if self.lock.is_none() {
            self.take_lock()?;
            ensure!(!self.holds_work()?, "another run has just used this --out");
        }
        Ok(())
    }

    /// Whether the folder holds this kind of work. Fails if it holds the other kind.
    fn holds_work(&self) -> anyhow::Result<bool> {
        let (has_run, has_tuning) = (self.has_run(), self.tuning_file().exists());
        let (own, other, noun) = match self.work {
            Work::Match => (has_run, has_tuning, "tuning"),
            Work::Tuning => (has_tuning, has_run, "match"),
        };
        ensure!(own || !other, "{} holds a {noun}; give another --out", self.path().display());
        ensure!(
            !has_run || self.settings_file().exists(),
            "{} is in the way, as no match.json says whose games these are; give another --out",
            self.journal().display()
        );
        Ok(own)
    }

    fn take_lock(&mut self) -> anyhow::Result<()> {
        let path = self.path().display();
        let file = fs::create_dir_all(self.path())
            .and_then(|()| File::options().append(true).create(true).open(self.lock_file()));
        let file = file.with_context(|| format!("cannot use {path} as a run's folder"))?;
        let try_again = |_| {
            thread::sleep(LONGEST_LOOK);
            file.try_lock()
        };
        match file.try_lock().or_else(try_again) {
            Err(TryLockError::WouldBlock) => bail!("another run is using {path}; wait for it, or give another --out"),
            // Some network file systems have no locks.
            Err(TryLockError::Error(error)) => log::warn!("{path} cannot be locked: {error}"),
            Ok(()) => {}
        }
        self.lock = Some(file);
        Ok(())
    }

    /// Replaces `match.json` or `tune.json`.
    pub(super) fn store(&self, json: String) -> anyhow::Result<()> {
        let path = if self.work == Work::Match { self.settings_file() } else { self.tuning_file() };
        files::write_bytes(&path, (json + "\n").as_bytes())
    }

    /// Moves these engines' games to a new `replaced-N.jsonl`, and returns what is left of the journal.
    ///
    /// The copies are whole before the run loses anything, and the caller stores the new engines only afterwards.
    /// So if the process is killed at any point, no game or log is lost, and no game is credited to the wrong version.
    pub(super) fn set_aside(&self, engines: &[String]) -> anyhow::Result<ValidPart> {
        let is_theirs = |game: &GameRecord| engines.contains(&game.x) || engines.contains(&game.o);
        let (mut games, mut logs) = (0u64, Vec::new());
        let end = self.games(|game| {
            if is_theirs(&game) {
                games += 1;
                logs.extend(game.forfeit().map(|_| Folder::forfeit_file(game.id)));
            }
            Ok(())
        })?;
        if games == 0 {
            return Ok(end);
        }
        let mut names = (1u64..).map(|number| self.path().join(format!("replaced-{number}.jsonl")));
        let aside = names.find(|path| !path.exists()).unwrap_or_default();
        // The games keep their ids when they are played again, which would overwrite their logs.
        logs.retain(|log| self.path().join(log).exists());
        for log in &logs {
            let (log, kept) = (self.path().join(log), aside.with_extension("").join(log));
            let copied = fs::create_dir_all(kept.with_file_name("")).and_then(|()| fs::copy(&log, &kept));
            copied.with_context(|| format!("cannot write {}", kept.display()))?;
        }
        for (path, theirs) in [(&aside, true), (&self.journal(), false)] {
            files::write_atomically(path, |out| {
                let copy = |line: &[u8], game: Option<GameRecord>| {
                    let is_chosen = game.is_some_and(|game| is_theirs(&game)) == theirs;
                    if is_chosen { Ok(out.write_all(&[line, b"\n"].concat())?) } else { Ok(()) }
                };
                journal::read_lines(BufReader::new(File::open(self.journal())?), &self.journal(), copy).map(drop)
            })?;
        }
        logs.into_iter().try_for_each(|log| fs::remove_file(self.path().join(log)))?;
        console::notice(format!("Set {} aside in {}", count(games, "game"), aside.display()));
        self.games(|_| Ok(()))
    }

    /// Keeps what led to a forfeit, and returns the file's name within the folder.
    pub(super) fn keep_forfeit(&self, id: u64, text: &str) -> anyhow::Result<String> {
        let name = Folder::forfeit_file(id);
        let written =
            fs::create_dir_all(self.path().join("forfeits")).and_then(|()| fs::write(self.path().join(&name), text));
        written.with_context(|| format!("cannot write {}", self.path().join(&name).display())).map(|()| name)
    }
}
