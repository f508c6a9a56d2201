//! Where replies go: to the caller's sink, and to the conversation's log file.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::time::SystemTime;

use crate::protocol::Reply;

/// Takes an engine's replies. A `Vec<Reply>` is one, and so is any function of a [`Reply`].
///
/// ```
/// use tictac::engine::{Engine, SystemClock};
///
/// Engine::new(SystemClock, |reply| println!("{reply}")).send("isready");
/// ```
pub trait Sink {
    /// Takes the next reply.
    fn reply(&mut self, reply: Reply);

    /// Called after the replies that belong together. An error ends the engine, as nobody is listening.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Called on `debug on` and `debug off`. The engine logs through the `log` crate, whose level is the caller's.
    fn set_debug(&mut self, _on: bool) {}
}

impl<F: FnMut(Reply)> Sink for F {
    fn reply(&mut self, reply: Reply) {
        self(reply);
    }
}

impl Sink for Vec<Reply> {
    fn reply(&mut self, reply: Reply) {
        self.push(reply);
    }
}

#[derive(Default)]
pub(super) struct Output {
    pending: Vec<Reply>,
    pub log_file: Option<File>,
}

impl Output {
    pub(super) fn say(&mut self, reply: Reply) {
        self.log('<', &reply);
        self.pending.push(reply);
    }

    pub(super) fn flush(&mut self, sink: &mut impl Sink) -> io::Result<()> {
        if self.pending.is_empty() {
            return Ok(());
        }
        self.pending.drain(..).for_each(|reply| sink.reply(reply));
        sink.flush()
    }

    pub(super) fn log(&mut self, direction: char, text: &dyn Display) {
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
