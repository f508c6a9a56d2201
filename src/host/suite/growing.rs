//! Adds positions to a suite, and keeps every byte that it has.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};

use super::epd::{Lesson, Problem};
use super::load;
use crate::game::RuleSet;
use crate::host::files;
use crate::text::file::{TextFile, lines_with_ends};

pub(crate) struct GrowingSuite<'a> {
    path: &'a Path,
    file: TextFile,
    lines: u64,
    positions: HashSet<String>,
}

impl<'a> GrowingSuite<'a> {
    /// Fails if the file exists and is not a suite.
    pub(crate) fn open(path: &'a Path) -> anyhow::Result<Self> {
        ensure!(!path.is_dir(), "{} is a folder, so a suite cannot be written there", path.display());
        let refusal = || format!("this would change {}, which is not a sound suite", path.display());
        let file = if path.is_file() { load::read(path).with_context(refusal)? } else { TextFile::decode(&[]) };
        let (mut lines, mut positions) = (0, HashSet::new());
        for (number, line) in load::lines(&file) {
            // A line that names no rule set may be meant for any.
            let readings: Vec<Problem> = RuleSet::all().flat_map(|rule_set| Problem::parse(line, rule_set)).collect();
            if readings.is_empty()
                && let Err(why) = Problem::parse(line, RuleSet::default())
            {
                return Err(anyhow::anyhow!("line {number}: {why}").context(refusal()));
            }
            positions.extend(readings.iter().map(Problem::key));
            lines += 1;
        }
        Ok(Self { path, file, lines, positions })
    }

    /// Returns how many of the problems were new, and how many the suite then has.
    pub(crate) fn add<'b>(mut self, lessons: impl Iterator<Item = &'b Lesson>) -> anyhow::Result<(u64, u64)> {
        let old = &self.file.text;
        let line_end =
            if lines_with_ends(old).next().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
        let mut new = String::from(if old.is_empty() || old.ends_with(['\r', '\n']) { "" } else { line_end });
        let mut added = 0;
        for lesson in lessons.filter(|lesson| self.positions.insert(lesson.key.clone())) {
            new.extend([&lesson.line, line_end]);
            added += 1;
        }
        if added > 0 || !self.path.is_file() {
            let kept = if self.path.is_file() { fs::read(self.path)? } else { Vec::new() };
            let mark = self.file.encode("").len();
            files::write_bytes(self.path, &[&kept, &self.file.encode(&new)[mark..]].concat())?;
        }
        Ok((added, self.lines + added))
    }
}
