//! An engine's process: lines in and out, each within a deadline.

use std::collections::VecDeque;
use std::fmt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::group::Group;
use super::memory::{Excess, MemoryLimit};
#[cfg(unix)]
use super::polled_pipes::Pipes;
#[cfg(not(unix))]
use super::threaded_pipes::Pipes;
use super::transcript::{Diagnostics, Transcript};
use super::{Launch, Log, Stream};
use crate::host::interrupt;
use crate::protocol::lines::Lines;
use crate::protocol::{Command, Error, Reply};
use crate::text;

/// How often a wait looks for Ctrl-C, and for an engine that died while a child holds its pipes.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const SHORTEST_POLL_INTERVAL: Duration = Duration::from_micros(20);
/// How long an engine that has closed a pipe is given to exit, so that its status can be reported.
const TIME_TO_EXIT: Duration = Duration::from_millis(200);
const TIME_TO_QUIT: Duration = Duration::from_secs(5);
/// A sandboxed engine has no way to save work, and the next game waits until it has quit.
const TIME_TO_QUIT_SANDBOX: Duration = Duration::from_millis(100);
/// This is short because an engine that prints while it saves its work is blocked until its output is read.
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
    /// It declared more options than this.
    Options(usize),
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
            Failure::Options(most) => write!(f, "declared more than the {most} options that an engine may have"),
            Failure::Interrupted => f.write_str("was interrupted"),
        }
    }
}

/// What an engine said before its `readyok`.
#[derive(Default)]
pub(crate) struct PendingReplies {
    pub error: Option<Error>,
    pub response: Option<String>,
    pub best_moves: usize,
}

/// What an engine has printed in place of an answer.
#[derive(Default)]
pub(super) struct Heard {
    pub is_searching: bool,
    /// The last line that has the word `bestmove` but is no valid reply.
    pub near_miss: Option<String>,
    /// The last of the other lines that are no valid reply.
    pub stray: Option<String>,
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}

type ErrorListener = Box<dyn FnMut(&str) + Send>;

pub(crate) struct Process {
    memory_limit: Option<Arc<MemoryLimit>>,
    group: Group,
    pipes: Pipes,
    lines: Lines,
    unread: VecDeque<String>,
    unread_bytes: usize,
    output_ended: bool,
    errors_ended: bool,
    /// A deadline that has passed. The pipes are read once more after it, and only once, so that an engine that
    /// prints without end still times out.
    spent: Option<Deadline>,
    transcript: Transcript,
    log: Option<Log>,
    error_lines: Lines,
    /// This is called with each line of standard error.
    pub(crate) on_error_line: Option<ErrorListener>,
    /// What the engine has printed since it was last sent a line.
    pub(super) heard: Heard,
    is_paused: bool,
    /// Once it is told to quit, Ctrl-C no longer cuts a wait short.
    is_leaving: bool,
    time_to_quit: Duration,
}

impl Process {
    pub(crate) fn start(launch: &Launch) -> anyhow::Result<Self> {
        let mut group = Group::spawn(launch)?;
        let (id, child) = (group.leader.id(), &mut group.leader);
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((input, output), errors) = pipes.context("it has no pipes")?;
        let mut log = launch.log.clone();
        if let Some(log) = &mut log {
            log.speaker += &format!("[{id}]");
        }
        let mut engine = Self {
            log,
            memory_limit: launch.memory.map(|most| MemoryLimit::watch(id, most)).transpose()?,
            group,
            pipes: Pipes::new(input, output, errors)?,
            lines: Lines::new(),
            error_lines: Lines::new(),
            on_error_line: None,
            unread: VecDeque::new(),
            unread_bytes: 0,
            output_ended: false,
            errors_ended: false,
            spent: None,
            transcript: Transcript::default(),
            heard: Heard::default(),
            is_paused: false,
            is_leaving: false,
            time_to_quit: if launch.sandbox.is_some() { TIME_TO_QUIT_SANDBOX } else { TIME_TO_QUIT },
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
            self.log.iter().for_each(|log| log.record('>', line));
        }
        self.heard = Heard::default();
        if std::mem::take(&mut self.is_paused) {
            self.group.set_paused(false);
        }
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

    pub(crate) fn reply(&mut self, deadline: Deadline) -> Result<Reply, Failure> {
        let reply = Reply::parse(&self.receive(deadline)?);
        match &reply {
            Reply::Info(_) => self.heard.is_searching = true,
            Reply::Text(line) if line.to_lowercase().contains("bestmove") => self.heard.near_miss = Some(line.clone()),
            Reply::Text(line) => self.heard.stray = Some(line.clone()),
            _ => {}
        }
        Ok(reply)
    }

    /// A sandboxed engine gets no processor time until it is next sent a line.
    pub(crate) fn pause(&mut self) {
        self.is_paused = true;
        self.group.set_paused(true);
    }

    /// Sends some commands and then `isready`, and reads up to `readyok`.
    pub(crate) fn synchronise(&mut self, commands: &[Command], deadline: Deadline) -> Result<PendingReplies, Failure> {
        self.send(&text::join(commands.iter().chain([&Command::IsReady]), "\n"), deadline)?;
        let mut pending = PendingReplies::default();
        loop {
            match self.reply(deadline)? {
                Reply::ReadyOk => return Ok(pending),
                Reply::Error(error) => pending.error = pending.error.or(Some(error)),
                Reply::Response(response) => pending.response = Some(response),
                Reply::BestMove(_) => pending.best_moves += 1,
                _ => {}
            }
        }
    }

    /// Reads up to a `bestmove`, and gives the other replies to `listen`.
    pub(crate) fn best_move(&mut self, deadline: Deadline, mut listen: impl FnMut(Reply)) -> Result<String, Failure> {
        loop {
            match self.reply(deadline)? {
                Reply::BestMove(word) => return Ok(word),
                reply => listen(reply),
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

    /// The last lines of the conversation and of standard error.
    pub(crate) fn diagnostics(&mut self) -> Diagnostics {
        self.exchange(&[], Deadline::after(Duration::ZERO), POLL_INTERVAL).ok();
        self.transcript.diagnostics()
    }

    pub(super) fn forget_conversation(&mut self) {
        self.transcript.forget_conversation();
    }

    /// Puts its children under the memory limit now. A wrapper script's child could otherwise finish a game unseen.
    pub(crate) fn find_children(&self) {
        self.memory_limit.iter().for_each(|limit| limit.survey());
    }

    /// Fails if its processes have ever held more memory than they may.
    pub(crate) fn check_memory(&self) -> Result<(), Failure> {
        let excess = self.memory_limit.as_ref().and_then(|limit| limit.excess());
        excess.map_or(Ok(()), |excess| Err(Failure::Memory(excess)))
    }

    /// Tells the engine to quit, and gives it some time before it is killed.
    pub(crate) fn quit(&mut self) {
        self.is_leaving = true;
        if self.group.status().is_none() {
            self.send("quit", Deadline::after(POLL_INTERVAL)).ok();
            self.close_input();
        }
        let deadline = Deadline::after(self.time_to_quit);
        while self.group.status().is_none() && !deadline.left().is_zero() {
            thread::sleep((deadline.elapsed() / 2).clamp(SHORTEST_POLL_INTERVAL, QUIT_POLL_INTERVAL));
            // Its output is read and dropped, so that it never blocks on a full pipe.
            self.exchange(&[], deadline, Duration::ZERO).ok();
            self.unread.clear();
            self.unread_bytes = 0;
        }
        // The log should have what it said as it exited.
        self.exchange(&[], Deadline::after(POLL_INTERVAL), Duration::ZERO).ok();
        self.kill();
    }

    pub(crate) fn kill(&mut self) {
        self.group.kill();
    }

    fn gone(&mut self) -> Failure {
        if let Err(failure) = self.check_memory() {
            return failure;
        }
        let deadline = Deadline::after(TIME_TO_EXIT);
        let status = self.exit_status(deadline);
        // Its standard error may say why it ended, so read that to the end.
        while status.is_ok() && !self.errors_ended && self.exchange(&[], deadline, POLL_INTERVAL).is_ok() {}
        match status {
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
                self.errors_ended |= bytes.is_empty();
                self.transcript.record_errors(bytes);
                self.error_lines.feed(bytes, |line, _| {
                    self.log.iter().for_each(|log| log.record('!', line));
                    self.on_error_line.iter_mut().for_each(|hear| hear(line));
                });
            }
            Stream::Output => {
                self.output_ended |= bytes.is_empty();
                self.lines.feed(bytes, |line, _| {
                    // No text file can hold a NUL, and the line may be written to one.
                    let line = line.replace('\0', "\u{fffd}");
                    self.log.iter().for_each(|log| log.record('<', &line));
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
