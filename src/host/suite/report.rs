//! An engine's score on some suites: for a person, as JSON, and as JUnit XML.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::baseline::{Baseline, Changes};
use super::load::Entry;
use super::run::Fault;
use crate::game::Move;
use crate::host::client::Diagnostics;
use crate::host::console::{self, Tone, paint};
use crate::host::junit::{self, Case, Verdict};
use crate::host::text::excerpt;
use crate::protocol::Go;

const SHOWN_ID_CHARS: usize = 200;

/// A problem in the one spelling that this program gives it.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Question {
    game: String,
    move_limit: u32,
    position: String,
    bm: Vec<String>,
    am: Vec<String>,
}

impl Question {
    /// All that the engine is told.
    pub(super) fn situation(&self) -> (&str, u32, &str) {
        (&self.game, self.move_limit, &self.position)
    }

    pub(super) fn is_solved_by(&self, mv: &String) -> bool {
        (self.bm.is_empty() || self.bm.contains(mv)) && !self.am.contains(mv)
    }
}

#[derive(Clone, Serialize)]
pub(super) struct Answer {
    path: String,
    line: usize,
    id: Option<String>,
    #[serde(flatten)]
    pub question: Question,
    #[serde(rename = "move")]
    played: Option<String>,
    pub solved: bool,
    /// Why there is no move.
    error: Option<String>,
    seconds: f64,
    #[serde(flatten)]
    diagnostics: Option<Diagnostics>,
    #[serde(skip)]
    board: String,
}

impl Answer {
    pub(super) fn new(entry: &Entry, played: Result<Move, Fault>, time: Duration) -> Self {
        let (problem, words) = (&entry.problem, |moves: &[Move]| moves.iter().map(Move::to_string).collect());
        let question = Question {
            game: problem.game.rule_set().to_string(),
            move_limit: problem.game.move_limit(),
            position: problem.position(),
            bm: words(&problem.best),
            am: words(&problem.avoid),
        };
        let mv = played.as_ref().ok().map(Move::to_string);
        let (error, diagnostics) = played.err().map(|fault| (fault.cause, fault.diagnostics)).unzip();
        Self {
            path: entry.path.clone(),
            line: entry.line,
            id: problem.id.clone(),
            solved: mv.as_ref().is_some_and(|mv| question.is_solved_by(mv)),
            question,
            played: mv,
            error,
            seconds: time.as_secs_f64(),
            diagnostics,
            board: problem.game.to_string(),
        }
    }

    fn name(&self) -> String {
        let id = self.id.as_ref().map(|id| format!(" \"{}\"", excerpt(id, SHOWN_ID_CHARS)));
        format!("{}:{}{}", excerpt(&self.path, usize::MAX), self.line, id.unwrap_or_default())
    }

    fn headline(&self) -> String {
        let played = self.played.as_ref().map(|mv| format!("played {mv}"));
        let mut headline = format!("{}: the engine {}", self.name(), played.or(self.error.clone()).unwrap_or_default());
        for (label, moves) in [("best", &self.question.bm), ("avoid", &self.question.am)] {
            if !moves.is_empty() {
                headline += &format!("; {label}: {}", moves.join(" "));
            }
        }
        headline
    }

    fn details(&self) -> String {
        let diagnostics = self.diagnostics.as_ref().map(Diagnostics::to_string).unwrap_or_default();
        format!("\n{}{diagnostics}", self.board)
    }

    /// By EPD's custom, `WAC.001` is a position of the set `WAC`.
    fn set(&self) -> Option<&str> {
        let (set, number) = self.id.as_ref()?.rsplit_once('.')?;
        number.parse::<u64>().is_ok().then_some(set)
    }
}

#[derive(Serialize)]
pub(crate) struct Score {
    engine: Option<String>,
    go: String,
    solved: usize,
    total: usize,
    seconds: f64,
    positions: Vec<Answer>,
    #[serde(flatten)]
    changes: Option<Changes>,
}

impl Score {
    pub(super) fn new(engine: Option<String>, go: &Go, positions: Vec<Answer>, time: Duration) -> Self {
        let (solved, total) = (positions.iter().filter(|answer| answer.solved).count(), positions.len());
        Self { engine, go: go.to_string(), solved, total, seconds: time.as_secs_f64(), positions, changes: None }
    }

    pub(crate) fn compare_with(&mut self, baseline: &Baseline) {
        if self.changes.insert(baseline.compare(&self.positions)).compared == 0 {
            console::warn("the baseline has none of these positions, so nothing was compared");
        }
    }

    pub(crate) fn percent(&self) -> f64 {
        100.0 * self.solved as f64 / self.total as f64
    }

    pub(crate) fn has_lost_any(&self) -> bool {
        self.changes.as_ref().is_some_and(|changes| !changes.lost.is_empty())
    }

    pub(crate) fn junit(&self) -> anyhow::Result<String> {
        let case = |answer: &Answer| {
            let failed = || Verdict::Failed { headline: answer.headline(), details: answer.details() };
            let verdict = if answer.solved { Verdict::Passed } else { failed() };
            Case { name: answer.name(), seconds: answer.seconds, verdict }
        };
        junit::report("tictac suite", "epd", self.seconds, self.positions.iter().map(case))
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
            writeln!(f, "{} {}{}\n", paint("MISS", Tone::Bad), miss.headline(), miss.details())?;
        }
        if let Some(Changes { compared, gained, lost }) = &self.changes {
            for (answers, word, tone) in [(gained, "GAINED", Tone::Good), (lost, "LOST", Tone::Bad)] {
                answers.iter().try_for_each(|answer| writeln!(f, "{} {}", paint(word, tone), answer.headline()))?;
            }
            let compared = console::count(*compared as u64, "position");
            writeln!(f, "{} gained and {} lost, of {compared} also in the baseline\n", gained.len(), lost.len())?;
        }
        self.write_sets(f)?;
        // Rounded down, so that a score under `--min` never seems to reach it.
        let percent = (self.solved * 1000 / self.total.max(1)) as f64 / 10.0;
        write!(f, "Solved {} of {} ({percent}%) with {} in {:.2} s", self.solved, self.total, self.go, self.seconds)
    }
}
