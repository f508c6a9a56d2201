//! An earlier run's JSON, and what has been gained and lost since.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};

use super::answer::{Answer, Question};
use super::load::Entry;
use crate::text::file::TextFile;

const LARGEST_BASELINE_MIB: u64 = 1024;

#[derive(Deserialize)]
struct Earlier {
    #[serde(flatten)]
    question: Question,
    #[serde(rename = "move")]
    played: Option<String>,
    solved: bool,
}

#[derive(Deserialize)]
pub(crate) struct Baseline {
    positions: Vec<Earlier>,
}

#[derive(Default, Serialize)]
pub(super) struct Changes {
    /// How many positions both runs have.
    pub compared: usize,
    pub gained: Vec<Answer>,
    pub lost: Vec<Answer>,
}

impl Baseline {
    /// Fails if the baseline has a move for none of the positions, since an empty comparison would always pass.
    pub(crate) fn read(path: &Path, entries: &[Entry]) -> anyhow::Result<Self> {
        let (file, name) = (TextFile::read(path, LARGEST_BASELINE_MIB, |line| line)?, path.display());
        let baseline: Self = serde_json::from_str(&file.text)
            .with_context(|| format!("{name} is not what tictac suite --json prints"))?;
        let answered = baseline.positions.iter().filter(|earlier| earlier.played.is_some());
        let known: HashSet<_> = answered.map(|earlier| earlier.question.situation()).collect();
        if !entries.iter().any(|entry| known.contains(&Question::of(&entry.problem).situation())) {
            bail!("the baseline {name} has a move for none of these positions; make one from this suite with --json");
        }
        Ok(baseline)
    }

    /// Positions are matched by their content, so a suite may be sorted, renamed or added to.
    pub(super) fn compare(&self, answers: &[Answer]) -> Changes {
        let mut by_question: HashMap<&Question, VecDeque<bool>> = HashMap::new();
        let mut by_position = HashMap::new();
        for earlier in &self.positions {
            by_question.entry(&earlier.question).or_default().push_back(earlier.solved);
            by_position.entry(earlier.question.situation()).or_insert(&earlier.played);
        }
        let mut changes = Changes::default();
        for answer in answers {
            let question = &answer.question;
            // If the line's `bm` or `am` has changed, the earlier move is judged again.
            let judged_again = || {
                let played = by_position.get(&question.situation())?;
                Some(played.as_ref().is_some_and(|mv| question.is_solved_by(mv)))
            };
            let was_solved = by_question.get_mut(question).and_then(VecDeque::pop_front).or_else(judged_again);
            changes.compared += usize::from(was_solved.is_some());
            match (was_solved, answer.solved) {
                (Some(false), true) => changes.gained.push(answer.clone()),
                (Some(true), false) => changes.lost.push(answer.clone()),
                _ => {}
            }
        }
        changes
    }
}
