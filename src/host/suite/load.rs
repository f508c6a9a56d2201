//! Reads suites, and checks every line before any is run.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{bail, ensure};

use super::epd::Problem;
use crate::game::RuleSet;
use crate::host::files::TextFile;
use crate::host::text::{self, excerpt};

const LARGEST_SUITE_MIB: u64 = 64;
/// After so many malformed lines, the file is probably no suite at all.
const MOST_ERRORS: usize = 20;

/// A problem, and where it is written.
pub(crate) struct Entry {
    pub path: String,
    pub line: usize,
    pub problem: Problem,
}

/// `rule_set` is for the lines that name none. A file that is named twice is read once.
pub(crate) fn load(paths: &[PathBuf], rule_set: RuleSet) -> anyhow::Result<Vec<Entry>> {
    let (mut entries, mut errors, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for path in paths.iter().filter(|&path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone()))) {
        let file = TextFile::read(path, LARGEST_SUITE_MIB)?;
        let path = path.display().to_string();
        // Some collections of EPD begin a comment with a semicolon.
        for (line, text) in file.meaningful_lines().filter(|(_, text)| !text.starts_with(';')) {
            match Problem::parse(text, rule_set) {
                Ok(problem) => entries.push(Entry { path: path.clone(), line, problem }),
                Err(cause) => errors.push(format!("{}:{line}: {cause}", excerpt(&path, usize::MAX))),
            }
            if errors.len() == MOST_ERRORS {
                bail!("{}\nonly the first {MOST_ERRORS} errors are shown", errors.join("\n"));
            }
        }
    }
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    ensure!(!entries.is_empty(), "there are no positions in {}", text::join(paths.iter().map(|it| it.display()), ", "));
    Ok(entries)
}
