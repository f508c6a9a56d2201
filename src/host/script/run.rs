//! Runs one script against one engine.

use std::time::Duration;

use serde::Serialize;

use super::syntax::{Action, Expectation, Script, is_skipped_info};
use crate::host::client::{Deadline, Failure, Process};
use crate::text::{self, excerpt};

const SHOWN_CHARS: usize = 2000;

/// Where a script failed, and how.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Mismatch {
    pub line: usize,
    pub message: String,
    pub expected: String,
    /// The line that came instead, if one did.
    pub actual: Option<String>,
}

impl Mismatch {
    pub(super) fn of_failure(line: usize, expected: &str, failure: Failure) -> Self {
        Self { line, message: format!("the engine {failure}"), expected: excerpt(expected, SHOWN_CHARS), actual: None }
    }

    pub(super) fn of_line(line: usize, message: &str, expected: &str, actual: &str) -> Self {
        let (expected, actual) = (excerpt(expected, SHOWN_CHARS), excerpt(text::trim(actual), SHOWN_CHARS));
        Self { line, message: message.into(), expected, actual: Some(actual) }
    }
}

pub(super) fn run(script: &Script, engine: &mut Process, mut timeout: Duration) -> Result<(), Mismatch> {
    let mut searches = 0;
    for step in &script.steps {
        match &step.action {
            Action::Timeout(new) => timeout = *new,
            Action::Send(line) => {
                searches += usize::from(begins_with(line, "go"));
                send(engine, line, timeout, step.line)?
            }
            Action::Expect(expectation) => expect(engine, expectation, timeout, step.line, &mut searches)?,
        }
    }
    let line = script.steps.last().map_or(1, |step| step.line);
    let deadline = Deadline::after(timeout);
    while let Some(output) = last_words(engine, deadline, line)? {
        if !is_skipped_info(&output) {
            let message = "the engine said more than the script expects";
            return Err(Mismatch::of_line(line, message, "no more output", &output));
        }
    }
    Ok(())
}

pub(super) fn send(engine: &mut Process, text: &str, timeout: Duration, line: usize) -> Result<(), Mismatch> {
    match engine.send(text, Deadline::after(timeout)) {
        // Whether a write meets a closed pipe is a race; the expectations and the exit status decide.
        Ok(()) | Err(Failure::Gone(_)) => Ok(()),
        Err(failure) => Err(Mismatch::of_failure(line, "the engine to read its input", failure)),
    }
}

fn begins_with(line: &str, word: &str) -> bool {
    text::words(line).next().is_some_and(|first| first.eq_ignore_ascii_case(word))
}

/// `searches` counts each `go` that has had no `bestmove` yet.
fn expect(
    engine: &mut Process,
    expectation: &Expectation,
    timeout: Duration,
    line: usize,
    searches: &mut usize,
) -> Result<(), Mismatch> {
    let deadline = Deadline::after(timeout);
    let skips_all = matches!(expectation, Expectation::Eventually(_));
    loop {
        let actual =
            engine.receive(deadline).map_err(|failure| Mismatch::of_failure(line, &expectation.describe(), failure))?;
        let ends_last_search = *searches == 1 && begins_with(&actual, "bestmove");
        *searches = searches.saturating_sub(usize::from(begins_with(&actual, "bestmove")));
        // No other move can come, so waiting for one would only turn a wrong move into a time-out.
        let is_last_chance =
            ends_last_search && matches!(expectation, Expectation::Eventually(pattern) if pattern.is_for_one_move());
        let considered = skips_all || !is_skipped_info(&actual);
        if considered && expectation.accepts(&actual) {
            engine.find_children();
            let over_limit = |failure| Mismatch::of_failure(line, "no more memory than allowed", failure);
            return engine.check_memory().map_err(over_limit);
        } else if considered && (!skips_all || is_last_chance) {
            let expected = expectation.describe();
            let nearly = text::words(&text::plain(&expected)).eq(text::words(&text::plain(&actual)));
            let message =
                if nearly { "the answer differs only in spaces or letter case" } else { "the answer differs" };
            return Err(Mismatch::of_line(line, message, &expected, &actual));
        }
    }
}

/// Closes the engine's input, and returns its next line. When it has no more, it must exit with status 0.
pub(super) fn last_words(engine: &mut Process, deadline: Deadline, line: usize) -> Result<Option<String>, Mismatch> {
    let failed = |failure| Mismatch::of_failure(line, "an exit with status 0 at the end of input", failure);
    engine.close_input();
    match engine.receive(deadline) {
        Err(Failure::Gone(_)) => {}
        output => return output.map(Some).map_err(failed),
    }
    let status = engine.exit_status(deadline).map_err(failed)?;
    if status.success() { Ok(None) } else { Err(failed(Failure::Gone(Some(status)))) }
}
