//! The last of a conversation with an engine, kept to explain a failure.

use std::collections::VecDeque;

use crate::text::{excerpt, head, one_line};

const MOST_LINES: usize = 2000;
const MOST_LINE_BYTES: usize = 4000;
const MOST_BYTES: usize = 256 << 10;
const MOST_ERROR_BYTES: usize = 16 << 10;
const BRIEF_LINES: usize = 12;
const TRACEBACK_LINES: usize = 40;
const ERRORS_TITLE: &str = "standard error";

#[derive(Default)]
pub(super) struct Transcript {
    lines: VecDeque<String>,
    bytes: usize,
    errors: VecDeque<u8>,
}

impl Transcript {
    pub(super) fn record(&mut self, direction: &str, line: &str) {
        let kept = head(line, MOST_LINE_BYTES);
        let entry = [direction, kept, if kept.len() < line.len() { "..." } else { "" }].concat();
        self.bytes += entry.len();
        self.lines.push_back(entry);
        while self.lines.len() > MOST_LINES || self.bytes > MOST_BYTES {
            self.bytes -= self.lines.pop_front().map_or(0, |line| line.len());
        }
    }

    pub(super) fn forget_conversation(&mut self) {
        self.lines.clear();
        self.bytes = 0;
    }

    pub(super) fn record_errors(&mut self, bytes: &[u8]) {
        self.errors.extend(&bytes[bytes.len().saturating_sub(MOST_ERROR_BYTES)..]);
        self.errors.drain(..self.errors.len().saturating_sub(MOST_ERROR_BYTES));
    }

    pub(super) fn diagnostics(&self) -> Diagnostics {
        let errors: Vec<u8> = self.errors.iter().copied().collect();
        let errors = String::from_utf8_lossy(&errors);
        // Java prints this line when it is given a memory limit.
        let errors = errors.lines().filter(|line| !line.starts_with("Picked up JAVA_TOOL_OPTIONS"));
        Diagnostics {
            conversation: self.lines.iter().map(|line| one_line(line)).collect(),
            stderr: errors.map(|line| excerpt(line, MOST_LINE_BYTES)).collect(),
        }
    }
}

/// The end of a transcript, as a report shows it. Lines sent are marked `>`, and lines received `<`.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub(crate) struct Diagnostics {
    pub conversation: Vec<String>,
    pub stderr: Vec<String>,
}

impl Diagnostics {
    /// Reads the standard error back from a forfeit's log, which ends with the display of a `Diagnostics`.
    pub(crate) fn errors_in(log: &str) -> Self {
        let lines = log.lines().skip_while(|&line| line != format!("  {ERRORS_TITLE}:")).skip(1);
        Self { stderr: lines.map(|line| line.strip_prefix("    ").unwrap_or(line).into()).collect(), ..Self::default() }
    }

    /// The last lines of standard error, enough for a traceback.
    pub(crate) fn last_errors(&self) -> &[String] {
        &self.stderr[self.stderr.len().saturating_sub(TRACEBACK_LINES)..]
    }

    /// Only the last few lines, for a message.
    pub(crate) fn brief(&self) -> Self {
        let last = |lines: &[String]| lines[lines.len().saturating_sub(BRIEF_LINES)..].to_vec();
        Self { conversation: last(&self.conversation), stderr: last(&self.stderr) }
    }
}

impl std::fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        for (title, lines) in [("conversation", &self.conversation), (ERRORS_TITLE, &self.stderr)] {
            if !lines.is_empty() {
                write!(f, "\n  {title}:")?;
            }
            lines.iter().try_for_each(|line| write!(f, "\n    {line}"))?;
        }
        Ok(())
    }
}
