//! What an engine made of one position.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::epd::Problem;
use super::load::Entry;
use crate::game::Move;
use crate::host::client::{Diagnostics, Fault};
use crate::host::junit::Case;
use crate::text::{excerpt, one_line};

pub(super) const SHOWN_ID_CHARS: usize = 200;

/// A problem in a standard spelling, so that those of two runs can be compared.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Question {
    game: String,
    move_limit: u32,
    position: String,
    bm: Vec<String>,
    am: Vec<String>,
}

impl Question {
    pub(super) fn of(problem: &Problem) -> Self {
        let words = |moves: &[Move]| moves.iter().map(Move::to_string).collect();
        Self {
            game: problem.game.rule_set().to_string(),
            move_limit: problem.game.move_limit(),
            position: problem.position(),
            bm: words(&problem.best),
            am: words(&problem.avoid),
        }
    }

    /// The part of the problem that the engine is told.
    pub(super) fn situation(&self) -> (&str, u32, &str) {
        (&self.game, self.move_limit, &self.position)
    }

    pub(super) fn is_solved_by(&self, mv: &String) -> bool {
        (self.bm.is_empty() || self.bm.contains(mv)) && !self.am.contains(mv)
    }
}

#[derive(Clone, Serialize)]
pub(super) struct Answer {
    pub path: String,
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
    /// `played` holds no move if the engine resigned.
    pub(super) fn new(entry: &Entry, played: Result<Option<Move>, Fault>, time: Duration) -> Self {
        let (problem, question) = (&entry.problem, Question::of(&entry.problem));
        let (mv, error, diagnostics) = match played {
            Ok(Some(mv)) => (Some(mv.to_string()), None, None),
            Ok(None) => (None, Some("resigned".into()), Some(Diagnostics::default())),
            Err(fault) => (None, Some(fault.cause), Some(fault.diagnostics.brief())),
        };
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
        format!("{}:{}{}", one_line(&self.path), self.line, id.unwrap_or_default())
    }

    pub(super) fn headline(&self) -> String {
        let played = self.played.as_ref().map(|mv| format!("played {mv}"));
        let mut headline = format!("{}: the engine {}", self.name(), played.or(self.error.clone()).unwrap_or_default());
        for (label, moves) in [("best", &self.question.bm), ("avoid", &self.question.am)] {
            if !moves.is_empty() {
                headline += &format!("; {label}: {}", moves.join(" "));
            }
        }
        headline
    }

    pub(super) fn details(&self) -> String {
        let diagnostics = self.diagnostics.as_ref().map(Diagnostics::to_string).unwrap_or_default();
        format!("\n{}{diagnostics}", self.board)
    }

    pub(super) fn as_case(&self) -> Case {
        let failure = (!self.solved).then(|| [self.headline(), self.details()]);
        Case { name: self.name(), seconds: self.seconds, failure, skipped: None }
    }

    /// By EPD's custom, `WAC.001` is a position of the set `WAC`.
    pub(super) fn set(&self) -> Option<&str> {
        let (set, number) = self.id.as_ref()?.rsplit_once('.')?;
        number.parse::<u64>().is_ok().then_some(set)
    }
}
