//! What the checks found, and whether the engine is fit for `tictac match` and for other hosts.

use std::fmt;

use serde::Serialize;

use crate::game::RuleSet;
use crate::host::client::Diagnostics;
use crate::host::console::{Tone, paint};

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
        writeln!(f, "{} in {}", self.engine, self.games.join(", "))?;
        let groups = [
            (NeededFor::Match, "What tictac match needs"),
            (NeededFor::Host, "What other UGI hosts also need, and tictac match does not"),
            (NeededFor::Addition, "Additions, which are optional"),
        ];
        for (need, title) in groups {
            writeln!(f, "\n{title}")?;
            for check in self.checks.iter().filter(|check| check.needed_for == need) {
                let (word, tone) = match check.status {
                    CheckStatus::Passed => ("ok     ", Tone::Good),
                    CheckStatus::Present => ("present", Tone::Good),
                    CheckStatus::Warning => ("warning", Tone::Doubtful),
                    CheckStatus::Failed => ("FAIL   ", Tone::Bad),
                    CheckStatus::Skipped => ("skipped", Tone::Doubtful),
                    CheckStatus::Absent => ("absent ", Tone::Doubtful),
                };
                writeln!(f, "  {} {}", paint(word, tone), check.name)?;
                if let (Some(advice), Some(diagnostics)) = (&check.advice, &check.diagnostics) {
                    writeln!(f, "          {advice}{}", diagnostics.to_string().replace('\n', "\n        "))?;
                }
            }
        }
        let answer = |fit| if fit { paint("yes", Tone::Good) } else { paint("no", Tone::Bad) };
        writeln!(f, "\nFit for tictac match: {}", answer(self.fit_for_match))?;
        write!(f, "Fit for any UGI host: {}", answer(self.fit_for_ugi))
    }
}
