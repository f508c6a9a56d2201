//! `tictac check`: will an engine survive being hosted?

mod additions;
mod conduct;
mod play;
mod positions;
mod report;
mod under_test;

use std::time::Duration;

pub(crate) use self::report::Report;
use self::report::{CheckResult, CheckStatus, NeededFor};
use self::under_test::{Checked, EngineUnderTest, Problem};
use crate::game::RuleSet;
use crate::host::client::{Engine, Launch};
use crate::host::{console, interrupt};

const DIAGNOSTIC_LINES: usize = 12;

struct Check {
    name: String,
    need: NeededFor,
    rule_set: RuleSet,
    run: Box<dyn Fn(&mut EngineUnderTest) -> Checked>,
}

impl Check {
    fn new(
        name: impl Into<String>,
        need: NeededFor,
        rule_set: RuleSet,
        run: impl Fn(&mut EngineUnderTest) -> Checked + 'static,
    ) -> Self {
        Self { name: name.into(), need, rule_set, run: Box::new(run) }
    }

    fn perform(
        &self,
        launch: &Launch,
        lists_moves: bool,
        timeout: Option<Duration>,
    ) -> anyhow::Result<(CheckResult, EngineUnderTest)> {
        let mut tested = EngineUnderTest::new(Engine::start(launch)?, self.rule_set, lists_moves, timeout);
        let (status, advice) = match tested.handshake().and_then(|()| (self.run)(&mut tested)) {
            Ok(()) if self.need == NeededFor::Addition => (CheckStatus::Present, None),
            Ok(()) => (CheckStatus::Passed, None),
            Err(Problem::Absent) => (CheckStatus::Absent, None),
            Err(Problem::Doubtful(advice)) => (CheckStatus::Warning, Some(advice)),
            Err(Problem::Wrong(advice)) => (CheckStatus::Failed, Some(advice)),
        };
        let diagnostics = advice.is_some().then(|| tested.engine.diagnostics(DIAGNOSTIC_LINES));
        Ok((CheckResult { name: self.name.clone(), needed_for: self.need, status, advice, diagnostics }, tested))
    }
}

/// Checks one rule set, or else each that the engine lists. With `lists_moves`, every `go` names the legal moves.
pub(crate) fn check(
    launch: &Launch,
    rule_set: Option<RuleSet>,
    lists_moves: bool,
    timeout: Option<Duration>,
) -> anyhow::Result<Report> {
    let first = rule_set.unwrap_or_default();
    let (handshake, tested) =
        Check::new("handshake", NeededFor::Match, first, |_| Ok(())).perform(launch, lists_moves, timeout)?;
    let identity = tested.identity;
    drop(tested.engine);

    let mut rule_sets: Vec<RuleSet> = Vec::new();
    for listed in identity.choices("Game").into_iter().flatten().flat_map(str::parse) {
        if rule_set.is_none() && !rule_sets.contains(&listed) {
            rule_sets.push(listed);
        }
    }
    if rule_sets.is_empty() {
        rule_sets.push(first);
    }
    let checks: Vec<Check> = conduct::checks(rule_sets[0])
        .into_iter()
        .chain(rule_sets.iter().copied().flat_map(play::checks))
        .chain(additions::checks(&rule_sets))
        .collect();

    let can_talk = handshake.status == CheckStatus::Passed;
    let mut results = vec![handshake];
    let bar = console::progress(Some(checks.len() as u64));
    for check in checks.into_iter().take_while(|_| !interrupt::requested()) {
        bar.set_message(check.name.clone());
        results.push(match can_talk {
            true => check.perform(launch, lists_moves, timeout)?.0,
            false => CheckResult {
                name: check.name,
                needed_for: check.need,
                status: CheckStatus::Skipped,
                advice: None,
                diagnostics: None,
            },
        });
        bar.inc(1);
    }
    bar.finish_and_clear();
    let name = identity.name.unwrap_or_else(|| launch.program().display().to_string());
    Ok(Report::new(name, &rule_sets, results))
}
