//! A run's folder: what lies where.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::stored::journal::{self, ValidPart};
use super::{GameRecord, Settings};
use crate::text::file::TextFile;

const LARGEST_FILE_MIB: u64 = 16;

#[derive(Clone)]
pub(crate) struct Folder(PathBuf);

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

    pub(crate) fn page(&self) -> PathBuf {
        self.0.join("report.html")
    }

    pub(crate) fn pgn(&self) -> PathBuf {
        self.0.join("games.pgn")
    }

    pub(crate) fn tuning_file(&self) -> PathBuf {
        self.0.join("tune.json")
    }

    pub(crate) fn tuning_page(&self) -> PathBuf {
        self.0.join("tune.html")
    }

    pub(crate) fn lock_file(&self) -> PathBuf {
        self.0.join(".lock")
    }

    /// Whether a match or a tuning is at work here.
    pub(crate) fn is_held(&self) -> bool {
        File::open(self.lock_file()).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Whether the file or folder of this name in a run's folder could not be made again if it were lost.
    pub(crate) fn is_record(name: &str) -> bool {
        let number = name.strip_prefix("replaced-").map(|rest| rest.trim_end_matches(".jsonl").parse::<u64>());
        matches!(name, "match.json" | "games.jsonl" | "forfeits" | "tune.json" | ".lock")
            || matches!(number, Some(Ok(_)))
    }

    /// The path of a forfeit's log, relative to the run's folder.
    pub(crate) fn forfeit_file(id: u64) -> String {
        format!("forfeits/{id}.log")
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
            let message = format!("{} is not a run's folder: it has no match.json{hint}", self.0.display());
            return Err(io::Error::new(io::ErrorKind::NotFound, message).into());
        }
        Settings::from_json(&TextFile::read(&path, LARGEST_FILE_MIB, |line| line)?.text)
            .with_context(|| path.display().to_string())
    }

    pub(crate) fn games(&self, visit: impl FnMut(GameRecord) -> anyhow::Result<()>) -> anyhow::Result<ValidPart> {
        journal::read(&self.journal(), visit)
    }

    pub(crate) fn forfeit_log(&self, id: u64) -> Option<String> {
        TextFile::read(&self.0.join(Self::forfeit_file(id)), LARGEST_FILE_MIB, |_| "").ok().map(|file| file.text)
    }
}
