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

#[derive(Debug)]
pub(crate) struct Log {
    path: PathBuf,
    /// `None` once a write has failed.
    file: Mutex<Option<File>>,
}

impl Log {
    /// Appends, so that a resumed run keeps its earlier conversations.
    pub(crate) fn open(path: &Path) -> anyhow::Result<Arc<Self>> {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        let file = folder.and_then(|()| File::options().append(true).create(true).open(path));
        let file = file.with_context(|| format!("cannot write the log {}", path.display()))?;
        Ok(Arc::new(Self { path: path.into(), file: Mutex::new(Some(file)) }))
    }

    fn write(&self, speaker: &str, mark: char, line: &str) {
        let (now, line) = (humantime::format_rfc3339_micros(SystemTime::now()), one_line(line));
        let entry = format!("{now} {speaker} {mark} {line}\n");
        let mut file = lock(&self.file);
        if let Some(Err(error)) = file.as_mut().map(|file| file.write_all(entry.as_bytes())) {
            *file = None;
            console::warn(format!("cannot write the log {}, so it ends here: {error}", self.path.display()));
        }
    }
}

/// One process's part of a log.
pub(super) struct Logger {
    log: Arc<Log>,
    speaker: String,
}

impl Logger {
    pub(super) fn new(log: Arc<Log>, name: &str, process: u32) -> Self {
        Self { log, speaker: format!("{}[{process}]", excerpt(name, 200)) }
    }

    pub(super) fn record(&self, mark: char, line: &str) {
        self.log.write(&self.speaker, mark, line);
    }
}
