//! A run's folder: what lies where, and the lock on it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::journal::{self, ValidPart};
use super::record::GameRecord;
use super::settings::Settings;
use crate::host::console;
use crate::host::files::{self, TextFile};

const LARGEST_FILE_MIB: u64 = 16;

#[derive(Clone)]
pub(crate) struct Folder(PathBuf);

fn forfeit_file(id: u64) -> String {
    format!("forfeits/{id}.log")
}

impl Folder {
    pub(crate) fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn journal(&self) -> PathBuf {
        self.0.join("games.jsonl")
    }

    pub(crate) fn settings_file(&self) -> PathBuf {
        self.0.join("match.json")
    }

    /// Makes the folder, and holds it until the result is dropped or the process dies.
    pub(crate) fn lock(&self) -> anyhow::Result<File> {
        let context = || format!("cannot use {} as a run's folder", self.0.display());
        let file =
            fs::create_dir_all(&self.0).and_then(|()| File::create(self.0.join(".lock"))).with_context(context)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                bail!("another run is using {}; wait for it, or give another --out", self.0.display())
            }
            // Some network file systems have no locks.
            Err(TryLockError::Error(error)) => log::warn!("{} cannot be locked: {error}", self.0.display()),
            Ok(()) => {}
        }
        Ok(file)
    }

    pub(crate) fn has_run(&self) -> bool {
        self.settings_file().exists() || self.journal().exists()
    }

    pub(crate) fn settings(&self) -> anyhow::Result<Settings> {
        let path = self.settings_file();
        if !path.exists() {
            let holds_run = |entry: fs::DirEntry| Self(entry.path()).has_run();
            let holds_runs = fs::read_dir(&self.0).is_ok_and(|entries| entries.flatten().any(holds_run));
            let hint = if holds_runs { "; name the folders within it" } else { "" };
            bail!("{} is not a run's folder: it has no match.json{hint}", self.0.display());
        }
        Settings::from_json(&TextFile::read(&path, LARGEST_FILE_MIB)?.text).with_context(|| path.display().to_string())
    }

    pub(crate) fn store(&self, settings: &Settings) -> anyhow::Result<()> {
        files::write_bytes(&self.settings_file(), (serde_json::to_string_pretty(settings)? + "\n").as_bytes())
    }

    pub(crate) fn games(&self, visit: impl FnMut(GameRecord) -> anyhow::Result<()>) -> anyhow::Result<ValidPart> {
        journal::read(&self.journal(), visit)
    }

    /// Moves these engines' games to a new `replaced-N.jsonl`, and returns what is left of the journal.
    ///
    /// The copy is whole before the journal loses anything, and the caller stores the new engines only afterwards.
    /// So if the process is killed at any point, no game is lost or credited to the wrong version.
    pub(super) fn set_aside(&self, engines: &[String]) -> anyhow::Result<ValidPart> {
        let is_theirs = |game: &GameRecord| engines.contains(&game.x) || engines.contains(&game.o);
        let (mut games, mut forfeits) = (0, Vec::new());
        let end = self.games(|game| {
            games += u64::from(is_theirs(&game));
            forfeits.extend((is_theirs(&game) && game.forfeit.is_some()).then_some(game.id));
            Ok(())
        })?;
        if games == 0 {
            return Ok(end);
        }
        let mut names = (1u64..).map(|number| self.0.join(format!("replaced-{number}.jsonl")));
        let aside = names.find(|path| !path.exists()).unwrap_or_default();
        for (path, theirs) in [(&aside, true), (&self.journal(), false)] {
            files::write_atomically(path, |out| {
                journal::copy(&self.journal(), out, |game| game.is_some_and(is_theirs) == theirs)
            })?;
        }
        // The games keep their ids when they are played again, which would overwrite these logs.
        for id in forfeits {
            let (log, kept) = (self.0.join(forfeit_file(id)), aside.with_extension("").join(forfeit_file(id)));
            if log.exists() {
                let moved = fs::create_dir_all(kept.with_file_name("")).and_then(|()| fs::rename(&log, &kept));
                moved.with_context(|| format!("cannot write {}", kept.display()))?;
            }
        }
        console::notice(format!("Set {} aside in {}", console::count(games, "game"), aside.display()));
        self.games(|_| Ok(()))
    }

    pub(crate) fn forfeit_log(&self, id: u64) -> Option<String> {
        TextFile::read(&self.0.join(forfeit_file(id)), LARGEST_FILE_MIB).ok().map(|file| file.text)
    }

    /// Keeps what led to a forfeit, and returns the file's name within the folder.
    pub(crate) fn keep_forfeit(&self, id: u64, text: &str) -> anyhow::Result<String> {
        let name = forfeit_file(id);
        let written = fs::create_dir_all(self.0.join("forfeits")).and_then(|()| fs::write(self.0.join(&name), text));
        written.with_context(|| format!("cannot write {}", self.0.join(&name).display())).map(|()| name)
    }
}
