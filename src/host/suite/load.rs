//! Reads suites, and checks every line before any is run.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::epd::Problem;
use crate::game::RuleSet;
use crate::host::files::{self, LineErrors};
use crate::text;
use crate::text::file::{TextFile, before_comment, meaningful_lines};

const LARGEST_SUITE_MIB: u64 = 64;

/// A problem, and where it is written.
pub(crate) struct Entry {
    pub path: String,
    pub line: usize,
    pub problem: Problem,
}

/// Some collections of EPD begin a comment with a semicolon.
fn uncommented(line: &str) -> &str {
    if text::trim(line).starts_with(';') { "" } else { before_comment(line) }
}

pub(super) fn read(path: &Path) -> anyhow::Result<TextFile> {
    TextFile::read(path, LARGEST_SUITE_MIB, uncommented)
}

/// The lines that should be problems, with their numbers.
pub(super) fn lines(file: &TextFile) -> impl Iterator<Item = (usize, &str)> {
    meaningful_lines(&file.text).filter(|(_, text)| !uncommented(text).is_empty())
}

/// `rule_set` is for the lines that name none. A file that is named twice is read once.
pub(crate) fn load(paths: &[PathBuf], rule_set: RuleSet) -> anyhow::Result<Vec<Entry>> {
    let (mut entries, mut errors) = (Vec::new(), LineErrors::default());
    for path in files::distinct(paths.to_vec()) {
        let file = read(&path)?;
        for (line, text) in lines(&file) {
            match Problem::parse(text, rule_set) {
                Ok(problem) => entries.push(Entry { path: path.display().to_string(), line, problem }),
                Err(cause) => errors.add(&path, line, &cause)?,
            }
        }
    }
    errors.finish()?;
    ensure!(!entries.is_empty(), "there are no positions in {}", text::join(paths.iter().map(|it| it.display()), ", "));
    Ok(entries)
}
