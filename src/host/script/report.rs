//! The results of some scripts: for a person, as JSON, and as JUnit XML.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::run::Mismatch;
use crate::game::RuleSet;
use crate::host::client::Diagnostics;
use crate::host::console::{BAD, DOUBTFUL, GOOD, paint};
use crate::host::junit::{self, Case};
use crate::text::{excerpt, one_line};

const QUOTED_REASON_CHARS: usize = 200;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum TestStatus {
    Passed,
    Failed,
    /// It failed, as `@xfail` said it would.
    Xfailed,
    /// It passed in spite of `@xfail`, which counts as failing.
    Xpassed,
    /// The engine does not play the rule set of its `@game`.
    #[default]
    Skipped,
}

#[derive(Default, Serialize)]
pub(super) struct TestResult {
    pub path: String,
    pub status: TestStatus,
    pub updated: bool,
    pub seconds: f64,
    pub game: Option<RuleSet>,
    pub xfail: Option<String>,
    #[serde(flatten)]
    pub mismatch: Option<Mismatch>,
    #[serde(flatten)]
    pub diagnostics: Option<Diagnostics>,
}

#[derive(Serialize)]
pub(crate) struct Results {
    passed: usize,
    pub failed: usize,
    xfailed: usize,
    skipped: usize,
    updated: usize,
    seconds: f64,
    scripts: Vec<TestResult>,
}

impl TestResult {
    fn counts_as_failed(&self) -> bool {
        matches!(self.status, TestStatus::Failed | TestStatus::Xpassed)
    }

    fn why_skipped(&self) -> Option<String> {
        self.game.filter(|_| self.status == TestStatus::Skipped).map(|game| format!("the engine does not play {game}"))
    }

    /// The path as one line, since a file's name may contain a line break.
    fn name(&self) -> String {
        one_line(&self.path)
    }

    fn headline(&self) -> String {
        match &self.mismatch {
            Some(mismatch) => format!("{}:{}: {}", self.name(), mismatch.line, mismatch.message),
            None => format!("{}: it passes, though marked @xfail; remove that line", self.name()),
        }
    }

    fn details(&self) -> String {
        let mut details = String::new();
        if let Some(Mismatch { expected, actual, .. }) = &self.mismatch {
            details = format!("\n  expected: {expected}\n  actual:   {}", actual.as_deref().unwrap_or("nothing"));
        }
        details + &self.diagnostics.as_ref().map(Diagnostics::to_string).unwrap_or_default()
    }
}

impl Results {
    pub(super) fn new(scripts: Vec<TestResult>, time: Duration) -> Self {
        let count = |test: fn(&TestResult) -> bool| scripts.iter().filter(|result| test(result)).count();
        Self {
            passed: count(|result| result.status == TestStatus::Passed),
            failed: count(TestResult::counts_as_failed),
            xfailed: count(|result| result.status == TestStatus::Xfailed),
            skipped: count(|result| result.status == TestStatus::Skipped),
            updated: count(|result| result.updated),
            seconds: time.as_secs_f64(),
            scripts,
        }
    }

    pub(crate) fn are_all_skipped(&self) -> bool {
        self.skipped == self.scripts.len()
    }

    pub(crate) fn junit(&self) -> anyhow::Result<String> {
        let case = |result: &TestResult| Case {
            name: result.name(),
            seconds: result.seconds,
            failure: result.counts_as_failed().then(|| [result.headline(), result.details()]),
            skipped: result.why_skipped().or(result.xfail.clone().filter(|_| !result.counts_as_failed())),
        };
        junit::report("tictac test", "ugi", self.seconds, self.scripts.iter().map(case).collect())
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for result in &self.scripts {
            if result.updated {
                writeln!(f, "{}", paint("UPDATED ", DOUBTFUL, result.name()))?;
            }
            if result.counts_as_failed() {
                writeln!(f, "{}\n", paint("FAIL ", BAD, result.headline() + &result.details()))?;
            } else if let Some(why) = result.why_skipped() {
                writeln!(f, "{}", paint("SKIP ", DOUBTFUL, format!("{}: {why}", result.name())))?;
            } else if let Some(why) = &result.xfail {
                let why = excerpt(why, QUOTED_REASON_CHARS);
                writeln!(f, "{}", paint("XFAIL ", DOUBTFUL, format!("{}: {why}", result.name())))?;
            }
        }
        let tone = if self.failed == 0 { GOOD } else { BAD };
        f.write_str(&paint(&format!("{} passed, {} failed", self.passed, self.failed), tone, ""))?;
        for (count, what) in [(self.skipped, "skipped"), (self.xfailed, "known to fail"), (self.updated, "updated")] {
            if count > 0 {
                write!(f, ", {count} {what}")?;
            }
        }
        write!(f, " in {:.2} s", self.seconds)
    }
}
