//! One running engine: lines in and out, each within a deadline.

use std::collections::VecDeque;
use std::fmt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::group::Group;
use super::log::Logger;
use super::memory::{Excess, MemoryLimit};
#[cfg(unix)]
use super::polled_pipes::Pipes;
#[cfg(not(unix))]
use super::threaded_pipes::Pipes;
use super::transcript::{Diagnostics, Transcript};
use super::{Launch, Stream};
use crate::host::interrupt;
use crate::protocol::lines::Lines;

/// How often a wait looks for Ctrl-C, and for an engine that died while a child holds its pipes.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const SHORTEST_POLL_INTERVAL: Duration = Duration::from_micros(20);
/// How long an engine that has closed a pipe is given to exit, so that its status can be reported.
const TIME_TO_EXIT: Duration = Duration::from_millis(200);
const TIME_TO_QUIT: Duration = Duration::from_secs(5);
/// Short, since an engine that prints while it saves its work waits for each poll.
const QUIT_POLL_INTERVAL: Duration = Duration::from_millis(2);
/// With this many bytes of output waiting, no more is read, so the engine blocks when it writes.
const MOST_UNREAD: usize = 16 << 20;
/// What a line costs in memory, beyond its text.
const LINE_OVERHEAD: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Deadline {
    start: Instant,
    allowed: Duration,
}

impl Deadline {
    pub(crate) fn after(allowed: Duration) -> Self {
        Self { start: Instant::now(), allowed }
    }

    pub(crate) fn elapsed(self) -> Duration {
        self.start.elapsed()
    }

    fn left(self) -> Duration {
        self.allowed.saturating_sub(self.elapsed())
    }
}

/// Why an engine did not take or give a line. It displays as a phrase such as "exited with status 1".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Timeout(Duration),
    /// It closed a pipe; with its status, if it also exited.
    Gone(Option<ExitStatus>),
    Memory(Excess),
    Interrupted,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Timeout(allowed) => write!(f, "timed out after {} s", allowed.as_millis() as f64 / 1000.0),
            Failure::Gone(Some(status)) => match status.code() {
                Some(code) => write!(f, "exited with status {code}"),
                None => write!(f, "was killed by {status}"),
            },
            Failure::Gone(None) => f.write_str("closed its pipes"),
            Failure::Memory(Excess { held, allowed }) => write!(f, "held {held} MiB of memory, of {allowed} allowed"),
            Failure::Interrupted => f.write_str("was interrupted"),
        }
    }
}

pub(crate) struct Engine {
    memory_limit: Option<Arc<MemoryLimit>>,
    group: Group,
    pipes: Pipes,
    lines: Lines,
    unread: VecDeque<String>,
    unread_bytes: usize,
    output_ended: bool,
    /// A deadline that has passed. The pipes are read once more after it, and only once, so that an engine that
    /// prints without end still times out.
    spent: Option<Deadline>,
    transcript: Transcript,
    logger: Option<Logger>,
    /// Whether it has printed nothing since it was last sent a line.
    is_silent: bool,
    /// Once it is told to quit, Ctrl-C no longer cuts a wait short.
    is_leaving: bool,
}

impl Engine {
    pub(crate) fn start(launch: &Launch) -> anyhow::Result<Self> {
        let context = || format!("cannot start {}", launch.program().display());
        let mut group = Group::spawn(launch.command()).with_context(context)?;
        let (input, output, errors) = group.take_pipes().with_context(context)?;
        let mut engine = Self {
            logger: launch.log.clone().map(|(log, name)| Logger::new(log, &name, group.id())),
            memory_limit: launch
                .memory
                .map(|most| MemoryLimit::watch(group.id(), most))
                .transpose()
                .with_context(context)?,
            group,
            pipes: Pipes::new(input, output, errors).with_context(context)?,
            lines: Lines::new(),
            unread: VecDeque::new(),
            unread_bytes: 0,
            output_ended: false,
            spent: None,
            transcript: Transcript::default(),
            is_silent: true,
            is_leaving: false,
        };
        if launch.without_tables {
            // If this fails, the next command fails too, and its caller can report that better.
            engine.send("setoption name Tables value off", Deadline::after(POLL_INTERVAL)).ok();
        }
        Ok(engine)
    }

    /// Sends one or more lines in one write.
    pub(crate) fn send(&mut self, lines: &str, deadline: Deadline) -> Result<(), Failure> {
        for line in lines.split('\n') {
            self.transcript.record("> ", line);
            self.logger.iter().for_each(|logger| logger.record('>', line));
        }
        self.is_silent = true;
        let text = [lines, "\n"].concat();
        let mut unsent = text.as_bytes();
        while !unsent.is_empty() {
            let written = self.exchange(unsent, deadline, POLL_INTERVAL)?;
            unsent = &unsent[written..];
        }
        Ok(())
    }

    /// The next line that is not blank.
    pub(crate) fn receive(&mut self, deadline: Deadline) -> Result<String, Failure> {
        loop {
            if let Some(line) = self.unread.pop_front() {
                self.unread_bytes -= line.len() + LINE_OVERHEAD;
                self.transcript.record("< ", &line);
                return Ok(line);
            }
            if self.output_ended {
                return Err(self.gone());
            }
            self.exchange(&[], deadline, POLL_INTERVAL)?;
            if self.unread.is_empty() && !self.output_ended {
                // If it has exited, this kills the children that keep its output open.
                self.group.status();
            }
        }
    }

    pub(crate) fn close_input(&mut self) {
        self.pipes.close_input();
    }

    /// Waits for the engine to exit, leaving its output unread.
    pub(crate) fn exit_status(&mut self, deadline: Deadline) -> Result<ExitStatus, Failure> {
        loop {
            if let Some(status) = self.group.status() {
                return Ok(status);
            }
            // An exit follows within microseconds of the pipes' closing, so begin with short waits.
            self.exchange(&[], deadline, (deadline.elapsed() / 2).clamp(SHORTEST_POLL_INTERVAL, POLL_INTERVAL))?;
        }
    }

    /// Up to `count` of the last lines of the conversation and of standard error.
    pub(crate) fn diagnostics(&mut self, count: usize) -> Diagnostics {
        self.exchange(&[], Deadline::after(Duration::ZERO), POLL_INTERVAL).ok();
        self.transcript.diagnostics(count)
    }

    pub(crate) fn forget_conversation(&mut self) {
        self.transcript.forget_conversation();
    }

    /// A wrapper script's child is the real engine, and may finish a game before the memory limit has found it.
    pub(super) fn find_children(&self) {
        self.memory_limit.iter().for_each(|limit| limit.survey());
    }

    /// Fails if its processes have ever held more memory than they may.
    pub(crate) fn check_memory(&self) -> Result<(), Failure> {
        self.memory_limit
            .as_ref()
            .and_then(|limit| limit.excess())
            .map_or(Ok(()), |excess| Err(Failure::Memory(excess)))
    }

    /// What to add to the report of a failure, if the engine's answer may be stuck in its own buffer.
    pub(crate) fn flush_hint(&self, failure: Failure) -> &'static str {
        let applies = self.is_silent && matches!(failure, Failure::Timeout(_));
        if applies { "; it printed nothing, so check that it flushes its output after each line" } else { "" }
    }

    /// Tells engines to quit, and gives them five seconds together before they are killed.
    pub(crate) fn quit_all(engines: impl IntoIterator<Item = Engine>) {
        let mut engines: Vec<Engine> = engines.into_iter().collect();
        for engine in &mut engines {
            engine.is_leaving = true;
            engine.send("quit", Deadline::after(POLL_INTERVAL)).ok();
            engine.close_input();
        }
        let deadline = Deadline::after(TIME_TO_QUIT);
        while !engines.is_empty() && !deadline.left().is_zero() {
            thread::sleep((deadline.elapsed() / 2).clamp(SHORTEST_POLL_INTERVAL, QUIT_POLL_INTERVAL));
            engines.retain_mut(|engine| {
                let is_running = engine.group.status().is_none();
                // Its last words are read and dropped, so that it never blocks on them.
                engine.exchange(&[], deadline, Duration::ZERO).ok();
                engine.unread.clear();
                engine.unread_bytes = 0;
                is_running
            });
        }
    }

    fn gone(&mut self) -> Failure {
        if let Err(failure) = self.check_memory() {
            return failure;
        }
        match self.exit_status(Deadline::after(TIME_TO_EXIT)) {
            Err(Failure::Interrupted) => Failure::Interrupted,
            status => Failure::Gone(status.ok()),
        }
    }

    fn exchange(&mut self, outgoing: &[u8], deadline: Deadline, longest_wait: Duration) -> Result<usize, Failure> {
        if interrupt::requested() && !self.is_leaving {
            return Err(Failure::Interrupted);
        }
        let left = deadline.left();
        if left.is_zero() && self.spent.replace(deadline) == Some(deadline) {
            return Err(Failure::Timeout(deadline.allowed));
        }
        let has_room = self.unread_bytes < MOST_UNREAD;
        let mut sink = |stream, bytes: &[u8]| match stream {
            Stream::Errors => {
                self.transcript.record_errors(bytes);
                self.logger.iter_mut().for_each(|logger| logger.record_errors(bytes));
            }
            Stream::Output => {
                self.is_silent = false;
                self.output_ended |= bytes.is_empty();
                self.lines.feed(bytes, |line, _| {
                    // No text file can hold a NUL, and the line may be written to one.
                    let line = line.replace('\0', "\u{fffd}");
                    self.logger.iter().for_each(|logger| logger.record('<', &line));
                    self.unread_bytes += line.len() + LINE_OVERHEAD;
                    self.unread.push_back(line);
                });
            }
        };
        match self.pipes.exchange(outgoing, has_room, left.min(longest_wait), &mut sink) {
            Ok(written) => Ok(written),
            Err(_) if outgoing.is_empty() => Err(Failure::Gone(None)),
            Err(_) => Err(self.gone()),
        }
    }
}
