//! The results of a suite: for a person, as JSON, and as JUnit XML.

use std::fmt;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;

use super::run::Mismatch;
use crate::game::text::excerpt;
use crate::host::client::Diagnostics;
use crate::host::console::{Tone, paint};

const QUOTED_REASON_CHARS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum TestStatus {
    Passed,
    Failed,
    /// It failed, as `@xfail` said it would.
    Xfailed,
    /// It passed in spite of `@xfail`, which counts as failing.
    Xpassed,
}

#[derive(Serialize)]
pub(super) struct TestResult {
    pub path: String,
    pub status: TestStatus,
    pub updated: bool,
    pub seconds: f64,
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
    updated: usize,
    seconds: f64,
    scripts: Vec<TestResult>,
}

impl TestResult {
    fn counts_as_failed(&self) -> bool {
        matches!(self.status, TestStatus::Failed | TestStatus::Xpassed)
    }

    fn headline(&self) -> String {
        match &self.mismatch {
            Some(mismatch) => format!("{}:{}: {}", self.path, mismatch.line, mismatch.message),
            None => format!("{}: it passes, though marked @xfail; remove that line", self.path),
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

/// XML 1.0 cannot hold control characters or U+FFFE and U+FFFF, even escaped.
fn xml_text(text: &str) -> String {
    let lines: Vec<String> = text.split('\n').map(|line| excerpt(line, usize::MAX)).collect();
    lines.join("\n").replace(['\u{fffe}', '\u{ffff}'], "?")
}

impl Results {
    pub(super) fn new(scripts: Vec<TestResult>, time: Duration) -> Self {
        let count = |test: fn(&TestResult) -> bool| scripts.iter().filter(|result| test(result)).count();
        Self {
            passed: count(|result| result.status == TestStatus::Passed),
            failed: count(TestResult::counts_as_failed),
            xfailed: count(|result| result.status == TestStatus::Xfailed),
            updated: count(|result| result.updated),
            seconds: time.as_secs_f64(),
            scripts,
        }
    }

    pub(crate) fn junit(&self) -> anyhow::Result<String> {
        let mut suite = TestSuite::new("ugi");
        for result in &self.scripts {
            let mut status = TestCaseStatus::success();
            if result.counts_as_failed() {
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status.set_message(xml_text(&result.headline())).set_description(xml_text(&result.details()));
            } else if let Some(why) = &result.xfail {
                status = TestCaseStatus::skipped();
                status.set_message(xml_text(why));
            }
            let mut case = TestCase::new(xml_text(&result.path), status);
            case.set_classname("ugi").set_time(Duration::from_secs_f64(result.seconds));
            suite.add_test_case(case);
        }
        let mut report = Report::new("tictac test");
        report.set_time(Duration::from_secs_f64(self.seconds)).add_test_suite(suite);
        Ok(report.to_string()?)
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for result in &self.scripts {
            if result.updated {
                writeln!(f, "{} {}", paint("UPDATED", Tone::Doubtful), result.path)?;
            }
            if result.counts_as_failed() {
                writeln!(f, "{} {}{}\n", paint("FAIL", Tone::Bad), result.headline(), result.details())?;
            } else if let Some(why) = &result.xfail {
                writeln!(
                    f,
                    "{} {}: {}",
                    paint("XFAIL", Tone::Doubtful),
                    result.path,
                    excerpt(why, QUOTED_REASON_CHARS)
                )?;
            }
        }
        let tone = if self.failed == 0 { Tone::Good } else { Tone::Bad };
        f.write_str(&paint(&format!("{} passed, {} failed", self.passed, self.failed), tone))?;
        for (count, what) in [(self.xfailed, "known to fail"), (self.updated, "updated")] {
            if count > 0 {
                write!(f, ", {count} {what}")?;
            }
        }
        write!(f, " in {:.2} s", self.seconds)
    }
}
