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
use crate::host::client::{Identity, PlayerConfig};
use crate::host::jobs;

struct Check {
    name: String,
    need: NeededFor,
    rule_set: RuleSet,
    run: Box<dyn Fn(&mut EngineUnderTest) -> Checked + Sync>,
}

impl Check {
    fn new(
        name: impl Into<String>,
        need: NeededFor,
        rule_set: RuleSet,
        run: impl Fn(&mut EngineUnderTest) -> Checked + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), need, rule_set, run: Box::new(run) }
    }

    fn result(&self, status: CheckStatus) -> CheckResult {
        CheckResult { name: self.name.clone(), needed_for: self.need, status, advice: None, diagnostics: None }
    }

    fn perform(&self, engine: &PlayerConfig, reply_timeout: Duration) -> anyhow::Result<(CheckResult, Identity)> {
        let mut tested = EngineUnderTest::start(engine, self.rule_set, reply_timeout)?;
        let (status, advice) = match tested.handshake().and_then(|()| (self.run)(&mut tested)) {
            Ok(()) if self.need == NeededFor::Addition => (CheckStatus::Present, None),
            Ok(()) => (CheckStatus::Passed, None),
            Err(Problem::Absent) => (CheckStatus::Absent, None),
            Err(Problem::Doubtful(advice)) => (CheckStatus::Warning, Some(advice)),
            Err(Problem::Wrong(advice)) => (CheckStatus::Failed, Some(advice)),
        };
        let diagnostics = advice.is_some().then(|| tested.player.process.diagnostics().brief());
        tested.player.process.kill();
        Ok((CheckResult { advice, diagnostics, ..self.result(status) }, tested.player.identity.clone()))
    }
}

/// Checks one rule set, or else each that the engine lists. `reply_timeout` is for an answer that should come at once.
pub(crate) fn check(
    engine: &PlayerConfig,
    rule_set: Option<RuleSet>,
    reply_timeout: Duration,
) -> anyhow::Result<Report> {
    let first = rule_set.unwrap_or_default();
    let (handshake, identity) =
        Check::new("handshake", NeededFor::Match, first, |_| Ok(())).perform(engine, reply_timeout)?;

    let mut rule_sets: Vec<RuleSet> = Vec::new();
    for listed in identity.choices("Game").flat_map(str::parse) {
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

    let perform = |(): &mut (), check: &Check| match handshake.status {
        CheckStatus::Passed => check.perform(engine, reply_timeout).map(|(result, _)| result),
        _ => Ok(check.result(CheckStatus::Skipped)),
    };
    let mut results = jobs::map(1, &checks, || Ok(()), perform)?;
    results.insert(0, handshake);
    let name = identity.name.unwrap_or_else(|| engine.launch.program().display().to_string());
    Ok(Report::new(name, &rule_sets, results))
}
