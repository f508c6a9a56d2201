//! A file of all that engines are told and say, with the time of each line.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use anyhow::Context;

use crate::host::console;
use crate::lock;
use crate::text::{excerpt, one_line};

/// Its clones share one file.
#[derive(Clone, Debug)]
pub(crate) struct Log {
    path: PathBuf,
    /// `None` once a write has failed.
    file: Arc<Mutex<Option<File>>>,
    /// The engine's name, to which each process adds its id.
    pub(super) speaker: String,
}

impl Log {
    /// Appends, so that a resumed run keeps its earlier conversations.
    pub(crate) fn open(path: &Path) -> anyhow::Result<Self> {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        let file = folder.and_then(|()| File::options().append(true).create(true).open(path));
        let file = file.with_context(|| format!("cannot write the log {}", path.display()))?;
        Ok(Self { path: path.into(), file: Arc::new(Mutex::new(Some(file))), speaker: String::new() })
    }

    pub(crate) fn of_engine(&self, name: &str) -> Self {
        Self { speaker: excerpt(name, console::LONGEST_NAME), ..self.clone() }
    }

    pub(super) fn record(&self, mark: char, line: &str) {
        let (now, line) = (humantime::format_rfc3339_micros(SystemTime::now()), one_line(line));
        let entry = format!("{now} {} {mark} {line}\n", self.speaker);
        let mut file = lock(&self.file);
        if let Some(Err(error)) = file.as_mut().map(|file| file.write_all(entry.as_bytes())) {
            *file = None;
            console::warn(format!("cannot write the log {}, so it ends here: {error}", self.path.display()));
        }
    }
}
