//! JUnit XML that is valid under Jenkins's schema, `junit-10.xsd`.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::game::text::excerpt;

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

/// XML 1.0 cannot hold control characters or U+FFFE and U+FFFF, even escaped.
fn xml_text(text: &str) -> String {
    let lines: Vec<String> = text.split('\n').map(|line| excerpt(line, usize::MAX)).collect();
    lines.join("\n").replace(['\u{fffe}', '\u{ffff}'], "?")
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
                status.set_message(xml_text(&headline)).set_description(xml_text(&details));
            }
            Verdict::Skipped { why } => {
                status = TestCaseStatus::skipped();
                status.set_message(xml_text(&why));
            }
        }
        let mut case = TestCase::new(xml_text(&name), status);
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
