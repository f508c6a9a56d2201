//! For `--update`: fits what the engine said into a script's text.
//!
//! The `~` and `*` lines stay, and each is matched with one recorded line. What the engine said between two such
//! matches becomes the `<` lines between them.

use std::collections::{BTreeMap, HashMap};

use super::record::RecordedLine;
use super::run::Mismatch;
use super::syntax::{Action, Expectation, Script, is_skipped_info};
use crate::text::file::lines_with_ends;

/// An existing `<` line.
struct ExactLine<'a> {
    line: usize,
    /// How many lines the script has sent before it.
    after: usize,
    expectation: &'a Expectation,
}

/// The steps between two patterns.
#[derive(Default)]
struct Section<'a> {
    exact_lines: Vec<ExactLine<'a>>,
    /// For each count of lines sent, the line after which a new `<` goes.
    ends: BTreeMap<usize, usize>,
}

#[derive(Default)]
struct Edits {
    /// `None` deletes the line.
    replaced: HashMap<usize, Option<String>>,
    inserted_after: HashMap<usize, Vec<String>>,
}

/// Once this many patterns have matched no later line, the rest look only `SHORT_SEARCH` lines ahead at first.
/// Comparing each with every line would take quadratic time.
const LONG_SEARCHES: usize = 32;
const SHORT_SEARCH: usize = 32;
const ANY_MOVE: &str = r"~ bestmove \S+";

/// Warnings about new lines that the user may not have meant to get.
pub(super) fn warnings(old: &str, new: &str) -> impl Iterator<Item = &'static str> {
    let kinds = [
        (ANY_MOVE, "a move that depends on timing is not pinned; use go depth or go nodes, with one thread, for that"),
        ("< info string error", "it now expects an error from the engine; check that one was meant"),
    ];
    kinds.into_iter().filter(|(line, _)| new.matches(line).count() > old.matches(line).count()).map(|(_, why)| why)
}

fn expectation_of(said: &RecordedLine) -> String {
    if said.varies { ANY_MOVE.into() } else { format!("< {}", said.text) }
}

impl Edits {
    fn fill(&mut self, exact: &ExactLine, said: Option<&RecordedLine>) {
        if !said.is_some_and(|said| exact.expectation.accepts(&said.text)) {
            self.replaced.insert(exact.line, said.map(expectation_of));
        }
    }

    fn update(&mut self, section: &Section, said: &[&RecordedLine]) {
        // The answer to a later command could overtake a `bestmove`, so a `bestmove` is expected before the next `>`.
        let fits = |(exact, said): (&ExactLine, &&RecordedLine)| {
            exact.after == said.after || exact.after > said.after && !said.text.starts_with("bestmove")
        };
        if section.exact_lines.len() == said.len() && section.exact_lines.iter().zip(said).all(fits) {
            return section.exact_lines.iter().zip(said).for_each(|(exact, said)| self.fill(exact, Some(said)));
        }
        let (mut exact_lines, mut said) = (section.exact_lines.iter().peekable(), said.iter().peekable());
        for (&after, &end) in &section.ends {
            let mut next_said = || said.next_if(|said| said.after <= after).copied();
            while let Some(exact) = exact_lines.next_if(|exact| exact.after == after) {
                self.fill(exact, next_said());
            }
            self.inserted_after.entry(end).or_default().extend(std::iter::from_fn(next_said).map(expectation_of));
        }
    }

    fn apply(mut self, text: &str) -> String {
        let end_of = |line: &'_ str| line[line.trim_end_matches(['\r', '\n']).len()..].to_owned();
        let usual_end = lines_with_ends(text).map(end_of).find(|end| !end.is_empty()).unwrap_or("\n".into());
        let mut new = String::new();
        for (number, line) in [(0, "")].into_iter().chain((1..).zip(lines_with_ends(text))) {
            match self.replaced.remove(&number) {
                None => new.push_str(line),
                Some(replacement) => new.extend(replacement.map(|replacement| replacement + &end_of(line))),
            }
            for inserted in self.inserted_after.remove(&number).unwrap_or_default() {
                if !new.is_empty() && !new.ends_with(['\r', '\n']) {
                    new.push_str(&usual_end);
                }
                new.extend([&inserted, &usual_end].map(String::as_str));
            }
        }
        new
    }
}

fn without_info(said: &[RecordedLine]) -> Vec<&RecordedLine> {
    said.iter().filter(|said| !is_skipped_info(&said.text)).collect()
}

/// The index in `seen` of the line that belongs to a pattern, which has `written` `<` lines before it.
/// `long_searches` counts down from `LONG_SEARCHES`.
fn find_match(
    pattern: &Expectation,
    seen: &[RecordedLine],
    written: usize,
    long_searches: &mut usize,
) -> Option<usize> {
    let skips = matches!(pattern, Expectation::Eventually(_));
    let spoken_at = || (0..seen.len()).filter(|&at| !is_skipped_info(&seen[at].text));
    let usual = written.checked_sub(1).map_or(0, |last| spoken_at().nth(last).map_or(seen.len(), |at| at + 1));
    let matches = |&at: &usize| (skips || !is_skipped_info(&seen[at].text)) && pattern.accepts(&seen[at].text);
    let reach = if *long_searches > 0 { seen.len() } else { seen.len().min(usual + SHORT_SEARCH) };
    (usual..reach).find(matches).or_else(|| {
        *long_searches = long_searches.saturating_sub(1);
        // A `~` that matches nothing keeps its place, and goes on failing there.
        let in_place = || spoken_at().nth(written).or_else(|| spoken_at().next_back());
        (0..usual).find(matches).or_else(|| if skips { (reach..seen.len()).find(matches) } else { in_place() })
    })
}

pub(super) fn rewrite(text: &str, script: &Script, mut said: &[RecordedLine]) -> Result<String, Mismatch> {
    let (mut edits, mut section, mut sent) = (Edits::default(), Section::default(), 0);
    let mut long_searches = LONG_SEARCHES;
    section.ends.insert(0, 0);
    for step in &script.steps {
        match &step.action {
            Action::Send(_) => sent += 1,
            Action::Timeout(_) if section.exact_lines.last().is_some_and(|exact| exact.after == sent) => continue,
            Action::Timeout(_) => {}
            Action::Expect(expectation @ Expectation::Text(_)) => {
                section.exact_lines.push(ExactLine { line: step.line, after: sent, expectation });
            }
            Action::Expect(pattern) => {
                let seen = &said[..said.partition_point(|said| said.after <= sent)];
                let at = find_match(pattern, seen, section.exact_lines.len(), &mut long_searches)
                    .ok_or_else(|| Mismatch::of_line(step.line, "no such line came", &pattern.describe(), "none"))?;
                let mut before = without_info(&said[..at]);
                if matches!(pattern, Expectation::Eventually(_)) {
                    // The lines that a `*` skips in its own command's answer are not written as `<` lines.
                    let earlier = before.partition_point(|line| line.after < said[at].after);
                    before.truncate(
                        earlier + section.exact_lines.iter().filter(|exact| exact.after >= said[at].after).count(),
                    );
                }
                edits.update(&std::mem::take(&mut section), &before);
                said = &said[at + 1..];
            }
        }
        section.ends.insert(sent, step.line);
    }
    edits.update(&section, &without_info(said));
    Ok(edits.apply(text))
}
