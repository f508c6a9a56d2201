//! Adds games to a journal, whatever other programs do to the file meanwhile.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Seek, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use same_file::Handle;

use crate::host::{console, files};
use crate::run::stored::journal::{ValidPart, read, read_lines};

/// Killing the program loses nothing; a power cut loses at most this much, which is then played again.
const SYNC_EVERY: Duration = Duration::from_secs(5);

pub(super) struct JournalWriter {
    path: PathBuf,
    file: Handle,
    /// How long the file is, unless another program has written to it.
    length: u64,
    last_sync: Instant,
    /// After a failed write the last line may be torn, so nothing must follow it.
    broken: bool,
}

impl JournalWriter {
    /// Removes a last line that was cut short, and opens the file for appending.
    pub(super) fn open(path: PathBuf, end: ValidPart) -> anyhow::Result<Self> {
        let open = || {
            if end.torn_line.is_some() {
                File::options().write(true).open(&path)?.set_len(end.length)?;
            }
            let mut file = File::options().read(true).append(true).create(true).open(&path)?;
            file.write_all(if end.lacks_newline { b"\n" } else { b"" })?;
            io::Result::Ok((file.metadata()?.len(), Handle::from_file(file)?))
        };
        let (length, file) = open().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path, file, length, last_sync: Instant::now(), broken: false })
    }

    fn write(&mut self, line: &[u8]) -> anyhow::Result<()> {
        let written = if self.broken {
            Err(io::Error::other("an earlier write failed"))
        } else {
            self.file.as_file().write_all(line)
        };
        self.broken = written.is_err();
        self.length += line.len() as u64;
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// If the file has been replaced or deleted, goes on in the one that now has its name, and adds what that lacks.
    fn follow(&mut self) -> anyhow::Result<()> {
        let name = self.path.display().to_string();
        if self.broken {
            return Ok(());
        } else if Handle::from_path(&self.path).is_ok_and(|named| named == self.file) {
            let is_untouched = self.file.as_file().metadata()?.len() == self.length;
            ensure!(is_untouched, "another program has written to {name}, so it may lack games");
            return Ok(());
        }
        let mut present = HashSet::new();
        let end = read(&self.path, |game| {
            present.insert((game.id, game.seed));
            Ok(())
        })?;
        let old = std::mem::replace(self, Self::open(self.path.clone(), end)?);
        old.file.as_file().rewind()?;
        read_lines(BufReader::new(old.file.as_file()), &old.path, |text, game| {
            let is_missing = game.is_some_and(|game| !present.contains(&(game.id, game.seed)));
            if is_missing { self.write(&[text, b"\n"].concat()) } else { Ok(()) }
        })?;
        console::warn(format!("{name} was replaced during the run; the games that it lacked have been added to it"));
        Ok(())
    }

    pub(super) fn append(&mut self, line: &[u8]) -> anyhow::Result<()> {
        self.follow()?;
        self.write(line)?;
        if self.last_sync.elapsed() > SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    pub(super) fn sync(&mut self) -> anyhow::Result<()> {
        self.follow()?;
        self.last_sync = Instant::now();
        files::sync(self.file.as_file()).with_context(|| format!("cannot write {}", self.path.display()))
    }
}
