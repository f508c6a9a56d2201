//! What the checks found, and whether the engine is fit for `tictac match` and for other hosts.

use std::fmt;

use serde::Serialize;

use super::difference::Difference;
use crate::game::RuleSet;
use crate::host::client::Diagnostics;
use crate::host::console::{BAD, DOUBTFUL, GOOD, paint};
use crate::text::{self, count, one_line};

/// Who needs a check to pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum NeededFor {
    #[default]
    Match,
    Host,
    Addition,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum CheckStatus {
    Passed,
    /// Passed, with advice.
    Warning,
    Failed,
    /// The handshake failed, or an earlier check found that the rules differ.
    #[default]
    Skipped,
    Present,
    Absent,
}

#[derive(Default, Serialize)]
pub(super) struct CheckResult {
    pub name: String,
    pub needed_for: NeededFor,
    pub status: CheckStatus,
    /// Whether the check failed on a wrong answer, as opposed to a missing one.
    pub wrong_answer: bool,
    /// The number of positions in which the engine agreed with the rules.
    pub positions: u64,
    pub advice: Option<String>,
    #[serde(flatten)]
    pub diagnostics: Option<Diagnostics>,
    #[serde(skip)]
    pub difference: Option<Difference>,
}

#[derive(Serialize)]
pub(crate) struct Report {
    engine: String,
    games: Vec<&'static str>,
    /// Whether the engine is fit for a match, and gave no wrong answer.
    pub passed: bool,
    fit_for_match: bool,
    fit_for_ugi: bool,
    checks: Vec<CheckResult>,
    #[serde(skip)]
    pub is_verbose: bool,
}

impl CheckResult {
    fn decides(&self) -> bool {
        self.status == CheckStatus::Failed && (self.wrong_answer || self.needed_for == NeededFor::Match)
    }

    fn write(&self, f: &mut fmt::Formatter, is_verbose: bool) -> fmt::Result {
        let (word, tone) = match self.status {
            CheckStatus::Passed => ("ok     ", GOOD),
            CheckStatus::Present => ("present", GOOD),
            CheckStatus::Warning => ("warning", DOUBTFUL),
            CheckStatus::Failed => ("FAIL   ", BAD),
            CheckStatus::Skipped => ("skipped", DOUBTFUL),
            CheckStatus::Absent => ("absent ", DOUBTFUL),
        };
        let mut text = format!(" {}", self.name);
        if let (Some(advice), Some(said)) = (&self.advice, &self.diagnostics) {
            // A difference shows its own commands.
            let conversation =
                if is_verbose || self.difference.is_none() { said.conversation.clone() } else { Vec::new() };
            text += &format!("\n{advice}{}", Diagnostics { conversation, ..said.clone() }).replace('\n', "\n    ");
        }
        writeln!(f, "  {}", paint(word, tone, text))
    }
}

impl Report {
    pub(super) fn new(engine: String, rule_sets: &[RuleSet], checks: Vec<CheckResult>) -> Self {
        let is_met = |check: &CheckResult| matches!(check.status, CheckStatus::Passed | CheckStatus::Warning);
        let met = |need| checks.iter().filter(|check| check.needed_for == need).all(is_met);
        let (fit_for_match, games) = (met(NeededFor::Match), rule_sets.iter().map(|it| it.name()).collect());
        let (passed, fit_for_ugi) = (!checks.iter().any(CheckResult::decides), fit_for_match && met(NeededFor::Host));
        Self { engine, games, passed, fit_for_match, fit_for_ugi, checks, is_verbose: false }
    }

    /// The checks that fail the engine. The difference with the shortest game is first, as it may cause the others.
    fn deciding(&self) -> Vec<&CheckResult> {
        let mut deciding: Vec<&CheckResult> = self.checks.iter().filter(|check| check.decides()).collect();
        deciding.sort_by_key(|check| check.difference.as_ref().map_or(usize::MAX, |it| it.game.plies()));
        deciding
    }

    /// A script that shows where the engine's rules differ from ours, if they do.
    pub(crate) fn script(&self) -> Option<String> {
        let first = self.deciding().into_iter().next()?;
        let is_terse = !first.diagnostics.as_ref()?.conversation.iter().any(|line| line.starts_with("< info string"));
        Some(first.difference.as_ref()?.as_script(is_terse))
    }

    fn write_all(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let groups = [
            (NeededFor::Match, "What tictac match needs"),
            (NeededFor::Host, "What other UGI hosts also need, and tictac match does not"),
            (NeededFor::Addition, "Additions, which are optional"),
        ];
        for (need, title) in groups {
            writeln!(f, "\n{title}")?;
            self.checks.iter().filter(|check| check.needed_for == need).try_for_each(|check| check.write(f, true))?;
        }
        Ok(())
    }

    /// One fault often fails many checks, so only the first is shown in full.
    fn write_deciding(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let [first, others @ ..] = &self.deciding()[..] {
            writeln!(f)?;
            first.write(f, false)?;
            for check in others {
                writeln!(f, "  {} {}", paint("FAIL   ", BAD, ""), check.name)?;
            }
            writeln!(f)?;
        }
        let statuses = [
            (CheckStatus::Passed, "passed"),
            (CheckStatus::Present, "found additions"),
            (CheckStatus::Warning, "gave advice"),
            (CheckStatus::Failed, "matter only to other hosts"),
            (CheckStatus::Absent, "looked for what it does not offer"),
            (CheckStatus::Skipped, "were skipped"),
        ];
        let rest = statuses.into_iter().filter_map(|(status, words)| {
            let checks = self.checks.iter().filter(|check| check.status == status && !check.decides()).count();
            (checks > 0).then(|| format!("{checks} {words}"))
        });
        writeln!(f, "Of {} checks, {}. --verbose shows all.", self.checks.len(), text::join(rest, ", "))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let positions = count(self.checks.iter().map(|check| check.positions).sum(), "comparison");
        writeln!(f, "{} in {}: {positions} with the rules agreed", one_line(&self.engine), self.games.join(", "))?;
        if self.is_verbose {
            self.write_all(f)?
        } else {
            self.write_deciding(f)?
        }
        let answer = |fit| if fit { paint("yes", GOOD, "") } else { paint("no", BAD, "") };
        writeln!(f, "\nFit for tictac match: {}", answer(self.fit_for_match))?;
        write!(f, "Fit for any UGI host: {}", answer(self.fit_for_ugi))
    }
}
