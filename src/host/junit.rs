//! JUnit XML that is valid under Jenkins's schema, `junit-10.xsd`.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::text::escaped;

pub(crate) enum Verdict {
    Passed,
    Failed { headline: String, details: String },
    Skipped { why: String },
}

pub(crate) struct Case {
    pub name: String,
    pub seconds: f64,
    pub verdict: Verdict,
}

/// The report of a `command`, with one suite named `class`.
pub(crate) fn report(
    command: &str,
    class: &str,
    seconds: f64,
    cases: impl Iterator<Item = Case>,
) -> anyhow::Result<String> {
    let (mut suite, time) = (TestSuite::new(class), Duration::from_secs_f64(seconds));
    for Case { name, seconds, verdict } in cases {
        let mut status = TestCaseStatus::success();
        match verdict {
            Verdict::Passed => {}
            Verdict::Failed { headline, details } => {
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status.set_message(escaped(headline)).set_description(escaped(details));
            }
            Verdict::Skipped { why } => {
                status = TestCaseStatus::skipped();
                status.set_message(escaped(why));
            }
        }
        let mut case = TestCase::new(escaped(name), status);
        case.set_classname(class).set_time(Duration::from_secs_f64(seconds));
        suite.add_test_case(case);
    }
    suite.set_time(time);
    // The library always gives the root element this attribute, which the schema allows only on a suite.
    let on_root = format!(" skipped=\"{}\"", suite.skipped);
    let mut report = Report::new(command);
    report.set_time(time).add_test_suite(suite);
    Ok(report.to_string()?.replacen(&on_root, "", 1))
}
