//! `tictac check`: will an engine survive being hosted?

mod additions;
mod conduct;
mod play;
mod positions;
mod report;
mod subject;

pub(crate) use self::report::Report;
use self::report::{Finding, Need, Status};
use self::subject::{Checked, Problem, Subject};
use crate::game::RuleSet;
use crate::host::client::{Engine, Launch};
use crate::host::{console, interrupt};

const LINES_OF_EVIDENCE: usize = 12;

struct Check {
    name: String,
    need: Need,
    rule_set: RuleSet,
    run: Box<dyn Fn(&mut Subject) -> Checked>,
}

impl Check {
    fn new(
        name: impl Into<String>,
        need: Need,
        rule_set: RuleSet,
        run: impl Fn(&mut Subject) -> Checked + 'static,
    ) -> Self {
        Self { name: name.into(), need, rule_set, run: Box::new(run) }
    }

    fn perform(&self, launch: &Launch, lists_moves: bool) -> anyhow::Result<(Finding, Subject)> {
        let mut subject = Subject::new(Engine::start(launch)?, self.rule_set, lists_moves);
        let (status, advice) = match subject.greet().and_then(|()| (self.run)(&mut subject)) {
            Ok(()) if self.need == Need::Addition => (Status::Present, None),
            Ok(()) => (Status::Passed, None),
            Err(Problem::Absent) => (Status::Absent, None),
            Err(Problem::Doubtful(advice)) => (Status::Warning, Some(advice)),
            Err(Problem::Wrong(advice)) => (Status::Failed, Some(advice)),
        };
        let evidence = advice.is_some().then(|| subject.engine.evidence(LINES_OF_EVIDENCE));
        Ok((Finding { name: self.name.clone(), needed_for: self.need, status, advice, evidence }, subject))
    }
}

/// Checks one rule set, or else each that the engine lists. With `lists_moves`, every `go` names the legal moves.
pub(crate) fn check(launch: &Launch, rule_set: Option<RuleSet>, lists_moves: bool) -> anyhow::Result<Report> {
    let first = rule_set.unwrap_or_default();
    let (handshake, subject) = Check::new("handshake", Need::Match, first, |_| Ok(())).perform(launch, lists_moves)?;
    let identity = subject.identity;
    drop(subject.engine);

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

    let can_talk = handshake.status == Status::Passed;
    let mut findings = vec![handshake];
    let bar = console::progress(Some(checks.len() as u64));
    for check in checks.into_iter().take_while(|_| !interrupt::requested()) {
        bar.set_message(check.name.clone());
        findings.push(match can_talk {
            true => check.perform(launch, lists_moves)?.0,
            false => Finding {
                name: check.name,
                needed_for: check.need,
                status: Status::Skipped,
                advice: None,
                evidence: None,
            },
        });
        bar.inc(1);
    }
    bar.finish_and_clear();
    let name = identity.name.unwrap_or_else(|| launch.program().display().to_string());
    Ok(Report::new(name, &rule_sets, findings))
}
