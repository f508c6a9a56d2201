//! `tictac check`: will an engine survive being hosted?

mod additions;
mod collector;
mod comparison;
mod conduct;
mod difference;
mod positions;
mod question;
mod repeats;
mod report;
mod rules;
mod under_test;

use std::time::Duration;

pub(crate) use self::report::Report;
use self::report::{CheckResult, CheckStatus, NeededFor};
use self::rules::Corpus;
use self::under_test::{Checked, EngineUnderTest, Lacking, Problem};
use crate::game::RuleSet;
use crate::host::client::{Identity, PlayerConfig};
use crate::host::jobs;

struct Check {
    name: String,
    need: NeededFor,
    rule_set: RuleSet,
    /// If so, it is skipped where it could only fail too: once the rules differ, or for a rule set that is not played.
    is_of_rules: bool,
    run: Box<dyn Fn(&mut EngineUnderTest) -> Checked + Sync>,
}

impl Check {
    fn new(
        name: impl Into<String>,
        need: NeededFor,
        rule_set: RuleSet,
        run: impl Fn(&mut EngineUnderTest) -> Checked + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), need, rule_set, is_of_rules: false, run: Box::new(run) }
    }

    fn of_rules(self) -> Self {
        Self { is_of_rules: true, ..self }
    }

    fn result(&self, status: CheckStatus) -> CheckResult {
        CheckResult { name: self.name.clone(), needed_for: self.need, status, ..CheckResult::default() }
    }

    fn perform(
        &self,
        engine: &PlayerConfig,
        reply_timeout: Duration,
        lacking: &Lacking,
    ) -> anyhow::Result<(CheckResult, Identity)> {
        let mut tested = EngineUnderTest::start(engine, self.rule_set, reply_timeout, lacking.clone())?;
        let outcome = tested.handshake().and_then(|()| (self.run)(&mut tested));
        let explained = |status, advice, tested: &mut EngineUnderTest| CheckResult {
            advice: Some(advice),
            diagnostics: Some(tested.diagnostics.take().unwrap_or_else(|| tested.player.process.diagnostics().brief())),
            ..self.result(status)
        };
        let result = match outcome {
            Ok(()) if self.need == NeededFor::Addition => self.result(CheckStatus::Present),
            Ok(()) => self.result(CheckStatus::Passed),
            Err(Problem::Absent) => self.result(CheckStatus::Absent),
            Err(Problem::Doubtful(advice)) => explained(CheckStatus::Warning, advice, &mut tested),
            Err(Problem::Wrong(advice)) => explained(CheckStatus::Failed, advice, &mut tested),
            Err(Problem::WrongAnswer(advice)) => {
                CheckResult { wrong_answer: true, ..explained(CheckStatus::Failed, advice, &mut tested) }
            }
            Err(Problem::Differs(difference)) => {
                let result = explained(CheckStatus::Failed, difference.to_string(), &mut tested);
                CheckResult { wrong_answer: true, difference: Some(*difference), ..result }
            }
        };
        tested.player.process.kill();
        Ok((CheckResult { positions: tested.positions, ..result }, tested.player.identity.clone()))
    }
}

/// Checks one rule set, or else each that the engine lists. `reply_timeout` is for an answer that should come at once.
pub(crate) fn check(
    engine: &PlayerConfig,
    rule_set: Option<RuleSet>,
    reply_timeout: Duration,
) -> anyhow::Result<Report> {
    let (first, lacking) = (rule_set.unwrap_or_default(), Lacking::default());
    let (handshake, identity) =
        Check::new("handshake", NeededFor::Match, first, |_| Ok(())).perform(engine, reply_timeout, &lacking)?;

    let mut rule_sets: Vec<RuleSet> = Vec::new();
    for listed in identity.choices("Game").flat_map(str::parse) {
        if rule_set.is_none() && !rule_sets.contains(&listed) {
            rule_sets.push(listed);
        }
    }
    if rule_sets.is_empty() {
        rule_sets.push(first);
    }
    let corpora: Vec<Corpus> = rule_sets.iter().map(|&rule_set| Corpus::new(rule_set, rule_sets.len())).collect();
    let mut checks = conduct::checks(rule_sets[0]);
    checks.extend(corpora.iter().flat_map(rules::checks).chain(additions::checks(&corpora)));
    // So the first verdict is known, whichever difference ends the comparing.
    checks.sort_by_key(|check| check.need);

    let perform = |differing: &mut Option<RuleSet>, check: &Check| {
        // A wrong result also spoils the moves, in ways that are harder to follow. So the results are still compared.
        let is_moot = differing.is_some_and(|rule_set| (rule_set, NeededFor::Host) != (check.rule_set, check.need));
        let is_moot = is_moot || !identity.plays(check.rule_set.name());
        if handshake.status != CheckStatus::Passed || check.is_of_rules && is_moot {
            return Ok(check.result(CheckStatus::Skipped));
        }
        let (result, _) = check.perform(engine, reply_timeout, &lacking)?;
        *differing = differing.or(result.difference.as_ref().map(|_| check.rule_set));
        Ok(result)
    };
    let mut results = jobs::map(1, &checks, || Ok(None), perform)?;
    results.insert(0, handshake);
    let name = identity.name.unwrap_or_else(|| engine.launch.program().display().to_string());
    Ok(Report::new(name, &rule_sets, results))
}
