//! For `--update`: sends a script's lines one at a time, and notes what each one brings.
//!
//! After a line it waits for the search, if the line began one that ends by itself, and then for the
//! answer to an `isready` of its own. So the record does not depend on timing.

use std::collections::VecDeque;
use std::time::Duration;

use super::run::{Mismatch, last_words, send};
use super::syntax::{Action, Expectation, Script, Step, is_skipped_info};
use crate::host::client::{Deadline, Process};
use crate::protocol::{Command, Limit, Reply};

const MOST_RECORDED_BYTES: usize = 16 << 20;
/// An `info` line is kept if it matches a `*` line of its own command, or one of this many later `*` lines.
/// Comparing it with all of them would take quadratic time.
const AWAITED_AHEAD: usize = 64;

pub(super) struct RecordedLine {
    pub text: String,
    /// How many lines had been sent.
    pub after: usize,
    /// Whether it is a `bestmove` that depends on timing.
    pub varies: bool,
}

#[derive(Default)]
struct Recorder<'a> {
    /// The script's `*` lines that are still to come, by their numbers.
    awaited: VecDeque<(usize, &'a Expectation)>,
    timeout: Duration,
    line: usize,
    /// The last line before the next command.
    last_own_line: usize,
    sent: usize,
    said: Vec<RecordedLine>,
    bytes: usize,
    /// For each search that has not ended, whether its move depends on timing.
    searches: Vec<bool>,
    /// Whether the engine has several threads, which makes every move depend on timing.
    threaded: bool,
}

pub(super) fn record(script: &Script, engine: &mut Process, timeout: Duration) -> Result<Vec<RecordedLine>, Mismatch> {
    let awaited = script.steps.iter().filter_map(|step| match &step.action {
        Action::Expect(wanted @ Expectation::Eventually(_)) => Some((step.line, wanted)),
        _ => None,
    });
    let mut recorder = Recorder { awaited: awaited.collect(), timeout, ..Recorder::default() };
    for (index, step) in script.steps.iter().enumerate() {
        recorder.line = step.line;
        match &step.action {
            Action::Timeout(new) => recorder.timeout = *new,
            Action::Send(text) if text.parse() == Ok(Command::Quit) => {
                recorder.sent += 1;
                send(engine, text, recorder.timeout, step.line)?;
                break;
            }
            Action::Send(text) => recorder.exchange(engine, text, &script.steps[index + 1..])?,
            Action::Expect(_) => {
                if recorder.awaited.front().is_some_and(|&(line, _)| line == step.line) {
                    recorder.awaited.pop_front();
                }
            }
        }
    }
    let deadline = Deadline::after(recorder.timeout);
    while let Some(text) = last_words(engine, deadline, recorder.line)? {
        recorder.note(text)?;
    }
    Ok(recorder.said)
}

fn ends_search(text: &str) -> bool {
    matches!(Reply::parse(text), Reply::BestMove(_)) || text.starts_with("Nodes searched:")
}

/// Whether the script stops a search before it expects the search's end.
fn is_stopped(later: &[Step]) -> bool {
    let decides = |step: &Step| match &step.action {
        Action::Send(text) if text.parse() == Ok(Command::IsReady) => None,
        Action::Send(text) => Some(text.parse() == Ok(Command::Stop)),
        Action::Expect(expectation) => expectation.describe().contains("bestmove").then_some(false),
        Action::Timeout(_) => None,
    };
    later.iter().find_map(decides).unwrap_or(false)
}

impl Recorder<'_> {
    fn exchange(&mut self, engine: &mut Process, text: &str, later: &[Step]) -> Result<(), Mismatch> {
        let own_steps = later.iter().take_while(|step| !matches!(step.action, Action::Send(_)));
        for step in own_steps.clone() {
            self.last_own_line = step.line;
            if let Action::Timeout(new) = step.action {
                self.timeout = self.timeout.max(new);
            }
        }
        let first_said = self.said.len();
        self.sent += 1;
        send(engine, text, self.timeout, self.line)?;

        let command = text.parse::<Command>();
        if let Ok(Command::SetOption(name, value)) = &command
            && name.eq_ignore_ascii_case("Threads")
        {
            self.threaded = value != "1";
        }
        let (awaits_search, timed) = match &command {
            Ok(Command::Go(go)) => {
                let clocked =
                    [Limit::MoveTime, Limit::P1Time, Limit::P2Time].iter().any(|&limit| go.limit(limit).is_some());
                let counted = go.limit(Limit::Depth).or(go.limit(Limit::Nodes)).is_some();
                let open = go.is_infinite() || is_stopped(later);
                (!open, Some(open || clocked || !counted || self.threaded))
            }
            Ok(Command::Perft(_)) => (!is_stopped(later), Some(false)),
            command => (*command == Ok(Command::Stop), None),
        };
        self.searches.extend(timed);
        while awaits_search && !self.searches.is_empty() {
            let text = self.until(engine, "the end of the search", ends_search)?;
            self.note(text)?;
        }

        if command != Ok(Command::IsReady) {
            send(engine, "isready", self.timeout, self.line)?;
        }
        let ready = self.until(engine, "readyok", |text| Reply::parse(text) == Reply::ReadyOk)?;
        if command == Ok(Command::IsReady) {
            self.note(ready)?;
        }

        // A search that has not ended goes on printing, and a `*` line may wait for some of that.
        for step in own_steps {
            if let Action::Expect(wanted @ Expectation::Eventually(_)) = &step.action
                && !self.searches.is_empty()
                && !self.said[first_said..].iter().any(|said| wanted.accepts(&said.text))
            {
                let text = self.until(engine, &wanted.describe(), |text| wanted.accepts(text))?;
                self.note(text)?;
            }
        }
        Ok(())
    }

    /// Notes lines up to one that is `wanted`, and returns that one.
    fn until(
        &mut self,
        engine: &mut Process,
        expected: &str,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<String, Mismatch> {
        let deadline = Deadline::after(self.timeout);
        loop {
            let text =
                engine.receive(deadline).map_err(|failure| Mismatch::of_failure(self.line, expected, failure))?;
            if wanted(&text) {
                return Ok(text);
            }
            self.note(text)?;
        }
    }

    fn note(&mut self, text: String) -> Result<(), Mismatch> {
        let reply = Reply::parse(&text);
        if let (Reply::Info(info), Some(timed)) = (&reply, self.searches.first_mut()) {
            // A result that is known at depth 1 does not depend on how long the search was given.
            let is_known = info.proven || info.table;
            let is_settled = is_known && info.depth == Some(1) && info.multipv.is_none_or(|rank| rank == 1);
            *timed &= !is_settled || self.threaded;
        }
        let timed = ends_search(&text) && !self.searches.is_empty() && self.searches.remove(0);
        let varies = timed && reply != Reply::BestMove("none".into());
        let asked = self.awaited.partition_point(|&(line, _)| line <= self.last_own_line) + AWAITED_AHEAD;
        if !is_skipped_info(&text) || self.awaited.iter().take(asked).any(|(_, wanted)| wanted.accepts(&text)) {
            self.bytes += text.len() + size_of::<RecordedLine>();
            self.said.push(RecordedLine { text, after: self.sent, varies });
        }
        if self.bytes > MOST_RECORDED_BYTES {
            return Err(Mismatch::of_line(self.line, "the engine says too much to record", "at most 16 MiB", "more"));
        }
        Ok(())
    }
}
