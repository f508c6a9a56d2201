//! An engine's score on some suites: for a person, as JSON, and as JUnit XML.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::answer::{Answer, SHOWN_ID_CHARS};
use super::baseline::Changes;
use crate::host::console::{BAD, GOOD, paint};
use crate::host::junit;
use crate::text::{count, excerpt};

#[derive(Serialize)]
pub(crate) struct Score {
    pub(super) engine: Option<String>,
    pub(super) go: String,
    pub(super) solved: usize,
    pub(super) total: usize,
    pub(super) seconds: f64,
    pub(super) positions: Vec<Answer>,
    #[serde(flatten)]
    pub(super) changes: Option<Changes>,
}

impl Score {
    pub(crate) fn percent(&self) -> f64 {
        100.0 * self.solved as f64 / self.total as f64
    }

    pub(crate) fn has_lost_any(&self) -> bool {
        self.changes.as_ref().is_some_and(|changes| !changes.lost.is_empty())
    }

    pub(crate) fn junit(&self) -> anyhow::Result<String> {
        junit::report("tictac suite", "epd", self.seconds, self.positions.iter().map(Answer::as_case).collect())
    }

    fn write_sets(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut sets: BTreeMap<(&str, &str), (usize, usize)> = BTreeMap::new();
        for answer in &self.positions {
            if let Some(set) = answer.set() {
                let (solved, total) = sets.entry((&answer.path, set)).or_default();
                (*solved, *total) = (*solved + usize::from(answer.solved), *total + 1);
            }
        }
        if sets.len() > 1 && sets.values().any(|&(_, total)| total > 1) {
            for ((_, set), (solved, total)) in sets {
                writeln!(f, "{solved:>4} of {total:<4} {}", excerpt(set, SHOWN_ID_CHARS))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for miss in self.positions.iter().filter(|answer| !answer.solved) {
            writeln!(f, "{}\n", paint("MISS ", BAD, miss.headline() + &miss.details()))?;
        }
        if let Some(Changes { compared, gained, lost }) = &self.changes {
            for (answers, word, tone) in [(gained, "GAINED ", GOOD), (lost, "LOST ", BAD)] {
                answers.iter().try_for_each(|answer| writeln!(f, "{}", paint(word, tone, answer.headline())))?;
            }
            let compared = count(*compared as u64, "position");
            writeln!(f, "{} gained and {} lost, of {compared} also in the baseline\n", gained.len(), lost.len())?;
        }
        self.write_sets(f)?;
        // Rounded down, so that a score under `--min` never seems to reach it.
        let percent = (self.solved * 1000 / self.total.max(1)) as f64 / 10.0;
        write!(f, "Solved {} of {} ({percent}%) with {} in {:.2} s", self.solved, self.total, self.go, self.seconds)
    }
}
