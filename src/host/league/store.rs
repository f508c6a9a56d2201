//! All that `tictac match` does to a run's folder, apart from adding games.

use std::fs::{self, File, TryLockError};
use std::io::BufReader;

use anyhow::{Context, bail};

use crate::host::{console, files};
use crate::run::journal::{self, ValidPart};
use crate::run::{Folder, GameRecord, Settings};
use crate::text::count;

impl Folder {
    /// Makes the folder, and holds it until the result is dropped or the process dies.
    pub(crate) fn lock(&self) -> anyhow::Result<File> {
        let context = || format!("cannot use {} as a run's folder", self.path().display());
        let file = fs::create_dir_all(self.path())
            .and_then(|()| File::create(self.path().join(".lock")))
            .with_context(context)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                bail!("another run is using {}; wait for it, or give another --out", self.path().display())
            }
            // Some network file systems have no locks.
            Err(TryLockError::Error(error)) => log::warn!("{} cannot be locked: {error}", self.path().display()),
            Ok(()) => {}
        }
        Ok(file)
    }

    pub(super) fn store(&self, settings: &Settings) -> anyhow::Result<()> {
        files::write_bytes(&self.settings_file(), (serde_json::to_string_pretty(settings)? + "\n").as_bytes())
    }

    /// Moves these engines' games to a new `replaced-N.jsonl`, and returns what is left of the journal.
    ///
    /// The copies are whole before the run loses anything, and the caller stores the new engines only afterwards.
    /// So if the process is killed at any point, no game or log is lost, and no game is credited to the wrong version.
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
        let mut names = (1u64..).map(|number| self.path().join(format!("replaced-{number}.jsonl")));
        let aside = names.find(|path| !path.exists()).unwrap_or_default();
        // The games keep their ids when they are played again, which would overwrite their logs.
        let logs: Vec<String> =
            forfeits.into_iter().map(Self::forfeit_file).filter(|log| self.path().join(log).exists()).collect();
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
        let name = Self::forfeit_file(id);
        let written =
            fs::create_dir_all(self.path().join("forfeits")).and_then(|()| fs::write(self.path().join(&name), text));
        written.with_context(|| format!("cannot write {}", self.path().join(&name).display())).map(|()| name)
    }
}
