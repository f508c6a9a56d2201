//! The one writer of standard output, and of the conversation's log file.

use std::fmt::{Display, Write as _};
use std::fs::File;
use std::io::{self, Write};
use std::time::SystemTime;

use crate::protocol::Reply;

#[derive(Default)]
pub(super) struct Output {
    pending: String,
    log_file: Option<File>,
    closed: bool,
}

impl Output {
    pub(super) fn set_log_file(&mut self, file: Option<File>) {
        self.log_file = file;
    }

    pub(super) fn heard(&mut self, line: &str) {
        self.log('>', &line);
    }

    pub(super) fn say(&mut self, reply: Reply) {
        self.log('<', &reply);
        // Writing to a string cannot fail.
        let _ = writeln!(self.pending, "{reply}");
    }

    /// Sends what was said, in one write.
    pub(super) fn flush(&mut self) {
        if !self.pending.is_empty() {
            let mut stdout = io::stdout().lock();
            self.closed |= stdout.write_all(self.pending.as_bytes()).and_then(|()| stdout.flush()).is_err();
            self.pending.clear();
        }
    }

    /// Whether the reader has gone away.
    pub(super) fn is_closed(&self) -> bool {
        self.closed
    }

    fn log(&mut self, direction: char, text: &dyn Display) {
        log::trace!("{direction} {text}");
        let Some(file) = &mut self.log_file else { return };
        let now = humantime::format_rfc3339_millis(SystemTime::now());
        let entry: String = text.to_string().lines().map(|line| format!("{now} {direction} {line}\n")).collect();
        if let Err(error) = file.write_all(entry.as_bytes()) {
            log::warn!("LogFile is closed, as it cannot be written: {error}");
            self.log_file = None;
        }
    }
}
