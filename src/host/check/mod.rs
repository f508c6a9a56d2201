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

use std::sync::Mutex;
use std::time::Duration;

pub(crate) use self::report::Report;
use self::report::{CheckResult, CheckStatus, NeededFor};
use self::rules::Corpus;
use self::under_test::{Checked, EngineUnderTest, Problem};
use crate::game::RuleSet;
use crate::host::client::{Identity, Player, PlayerConfig};
use crate::host::jobs;

type Run<'a> = Box<dyn Fn(&mut EngineUnderTest) -> Checked + Sync + 'a>;

struct Check<'a> {
    name: String,
    need: NeededFor,
    rule_set: RuleSet,
    /// A check of the rules is skipped once they are found to differ, or if the engine does not play its rule set.
    is_of_rules: bool,
    run: Run<'a>,
}

impl<'a> Check<'a> {
    fn of_conduct(name: &str, need: NeededFor, rule_set: RuleSet, run: fn(&mut EngineUnderTest) -> Checked) -> Self {
        Self { name: name.into(), need, rule_set, is_of_rules: false, run: Box::new(run) }
    }

    fn of_rules(name: &str, need: NeededFor, rule_set: RuleSet, run: Run<'a>) -> Self {
        Self { name: name.into(), need, rule_set, is_of_rules: true, run }
    }

    fn result(&self, status: CheckStatus) -> CheckResult {
        CheckResult { name: self.name.clone(), needed_for: self.need, status, ..CheckResult::default() }
    }

    fn perform(&self, mut tested: EngineUnderTest) -> (CheckResult, Identity) {
        let mut result = self.result(CheckStatus::Failed);
        match tested.handshake().and_then(|()| (self.run)(&mut tested)) {
            Ok(()) if self.need == NeededFor::Addition => result.status = CheckStatus::Present,
            Ok(()) => result.status = CheckStatus::Passed,
            Err(Problem::Absent) => result.status = CheckStatus::Absent,
            Err(Problem::Doubtful(advice)) => (result.status, result.advice) = (CheckStatus::Warning, Some(advice)),
            Err(Problem::Wrong(advice)) => result.advice = Some(advice),
            Err(Problem::WrongAnswer(advice)) => (result.wrong_answer, result.advice) = (true, Some(advice)),
            Err(Problem::Differs(difference)) => {
                (result.wrong_answer, result.advice) = (true, Some(difference.to_string()));
                result.difference = Some(*difference);
            }
        }
        if result.advice.is_some() {
            result.diagnostics = tested.diagnostics.or_else(|| Some(tested.player.process.diagnostics().brief()));
        }
        tested.player.process.kill();
        (CheckResult { positions: tested.positions, ..result }, tested.player.identity.clone())
    }
}

/// Checks one rule set, or else each that the engine lists. `reply_timeout` is for an answer that should come at once.
pub(crate) fn check(
    engine: &PlayerConfig,
    rule_set: Option<RuleSet>,
    reply_timeout: Duration,
) -> anyhow::Result<Report> {
    let (first, lacking) = (rule_set.unwrap_or_default(), Mutex::default());
    let start = |rule_set| {
        let (player, lacking) = (Player::start(engine)?, &lacking);
        anyhow::Ok(EngineUnderTest { player, rule_set, reply_timeout, lacking, positions: 0, diagnostics: None })
    };
    let handshake = Check::of_conduct("handshake", NeededFor::Match, first, |_| Ok(()));
    let (handshake, identity) = handshake.perform(start(first)?);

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
    // What a match needs is checked first, so that its verdict is known before a difference skips the rest.
    checks.sort_by_key(|check| check.need);

    let perform = |differing: &mut Option<RuleSet>, check: &Check| {
        // A wrong result can cause wrong moves, and is easier to follow. So that rule set's results are still compared.
        let is_moot = differing.is_some_and(|rule_set| (rule_set, NeededFor::Host) != (check.rule_set, check.need));
        let is_moot = is_moot || !identity.plays(check.rule_set.name());
        if handshake.status != CheckStatus::Passed || check.is_of_rules && is_moot {
            return Ok(check.result(CheckStatus::Skipped));
        }
        let (result, _) = check.perform(start(check.rule_set)?);
        *differing = differing.or(result.difference.as_ref().map(|_| check.rule_set));
        Ok(result)
    };
    let mut results = jobs::map(1, &checks, || Ok(None), perform)?;
    results.insert(0, handshake);
    let name = identity.name.unwrap_or_else(|| engine.launch.program().display().to_string());
    Ok(Report::new(name, &rule_sets, results))
}
