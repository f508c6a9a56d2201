//! What the checks found, and whether the engine is fit for `tictac match` and for other hosts.

use std::fmt;

use serde::Serialize;

use crate::game::RuleSet;
use crate::host::client::Diagnostics;
use crate::host::console::{BAD, DOUBTFUL, GOOD, paint};
use crate::text::one_line;

/// Who needs a check to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum NeededFor {
    Match,
    Host,
    Addition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum CheckStatus {
    Passed,
    /// Passed, with advice.
    Warning,
    Failed,
    /// There was no handshake to begin it with.
    Skipped,
    Present,
    Absent,
}

#[derive(Serialize)]
pub(super) struct CheckResult {
    pub name: String,
    pub needed_for: NeededFor,
    pub status: CheckStatus,
    pub advice: Option<String>,
    #[serde(flatten)]
    pub diagnostics: Option<Diagnostics>,
}

#[derive(Serialize)]
pub(crate) struct Report {
    engine: String,
    games: Vec<&'static str>,
    pub fit_for_match: bool,
    fit_for_ugi: bool,
    checks: Vec<CheckResult>,
}

impl Report {
    pub(super) fn new(engine: String, rule_sets: &[RuleSet], checks: Vec<CheckResult>) -> Self {
        let passed = |check: &CheckResult| matches!(check.status, CheckStatus::Passed | CheckStatus::Warning);
        let met = |need| checks.iter().all(|check| check.needed_for != need || passed(check));
        let (fit_for_match, games) =
            (met(NeededFor::Match), rule_sets.iter().map(|rule_set| rule_set.name()).collect());
        Self { engine, games, fit_for_match, fit_for_ugi: fit_for_match && met(NeededFor::Host), checks }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} in {}", one_line(&self.engine), self.games.join(", "))?;
        let groups = [
            (NeededFor::Match, "What tictac match needs"),
            (NeededFor::Host, "What other UGI hosts also need, and tictac match does not"),
            (NeededFor::Addition, "Additions, which are optional"),
        ];
        for (need, title) in groups {
            writeln!(f, "\n{title}")?;
            for check in self.checks.iter().filter(|check| check.needed_for == need) {
                let (word, tone) = match check.status {
                    CheckStatus::Passed => ("ok     ", GOOD),
                    CheckStatus::Present => ("present", GOOD),
                    CheckStatus::Warning => ("warning", DOUBTFUL),
                    CheckStatus::Failed => ("FAIL   ", BAD),
                    CheckStatus::Skipped => ("skipped", DOUBTFUL),
                    CheckStatus::Absent => ("absent ", DOUBTFUL),
                };
                let mut text = format!(" {}", check.name);
                if let (Some(advice), Some(diagnostics)) = (&check.advice, &check.diagnostics) {
                    text += &format!("\n          {advice}{}", diagnostics.to_string().replace('\n', "\n        "));
                }
                writeln!(f, "  {}", paint(word, tone, text))?;
            }
        }
        let answer = |fit| if fit { paint("yes", GOOD, "") } else { paint("no", BAD, "") };
        writeln!(f, "\nFit for tictac match: {}", answer(self.fit_for_match))?;
        write!(f, "Fit for any UGI host: {}", answer(self.fit_for_ugi))
    }
}
