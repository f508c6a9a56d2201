//! What the checks found, and the two verdicts.

use std::fmt;

use serde::Serialize;

use crate::game::RuleSet;
use crate::host::client::Evidence;
use crate::host::console::{Tone, paint};

/// Who needs a check to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Need {
    Match,
    Host,
    Addition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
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
pub(super) struct Finding {
    pub name: String,
    pub needed_for: Need,
    pub status: Status,
    pub advice: Option<String>,
    #[serde(flatten)]
    pub evidence: Option<Evidence>,
}

#[derive(Serialize)]
pub(crate) struct Report {
    engine: String,
    games: Vec<&'static str>,
    pub fit_for_match: bool,
    fit_for_ugi: bool,
    checks: Vec<Finding>,
}

impl Report {
    pub(super) fn new(engine: String, rule_sets: &[RuleSet], checks: Vec<Finding>) -> Self {
        let passed = |check: &Finding| matches!(check.status, Status::Passed | Status::Warning);
        let met = |need| checks.iter().all(|check| check.needed_for != need || passed(check));
        let (fit_for_match, games) = (met(Need::Match), rule_sets.iter().map(|rule_set| rule_set.name()).collect());
        Self { engine, games, fit_for_match, fit_for_ugi: fit_for_match && met(Need::Host), checks }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} in {}", self.engine, self.games.join(", "))?;
        let groups = [
            (Need::Match, "What tictac match needs"),
            (Need::Host, "What other UGI hosts also need, and tictac match does not"),
            (Need::Addition, "Additions, which are optional"),
        ];
        for (need, title) in groups {
            writeln!(f, "\n{title}")?;
            for check in self.checks.iter().filter(|check| check.needed_for == need) {
                let (word, tone) = match check.status {
                    Status::Passed => ("ok     ", Tone::Good),
                    Status::Present => ("present", Tone::Good),
                    Status::Warning => ("warning", Tone::Doubtful),
                    Status::Failed => ("FAIL   ", Tone::Bad),
                    Status::Skipped => ("skipped", Tone::Doubtful),
                    Status::Absent => ("absent ", Tone::Doubtful),
                };
                writeln!(f, "  {} {}", paint(word, tone), check.name)?;
                if let (Some(advice), Some(evidence)) = (&check.advice, &check.evidence) {
                    writeln!(f, "          {advice}{}", evidence.to_string().replace('\n', "\n        "))?;
                }
            }
        }
        let answer = |fit| if fit { paint("yes", Tone::Good) } else { paint("no", Tone::Bad) };
        writeln!(f, "\nFit for tictac match: {}", answer(self.fit_for_match))?;
        write!(f, "Fit for any UGI host: {}", answer(self.fit_for_ugi))
    }
}
