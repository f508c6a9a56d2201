//! The regexes of `~` and `*` lines.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use regex::{Regex, RegexBuilder};

use crate::text::{self, quote};

const LONGEST_SOURCE: usize = 32 << 10;
const LARGEST_PROGRAM: usize = 2 << 20;
const MOST_REMEMBERED: usize = 64;

/// A compiled regex can take megabytes, so a suite keeps only the latest few.
static REMEMBERED: Mutex<VecDeque<(String, Arc<Regex>)>> = Mutex::new(VecDeque::new());

/// A regex that is known to compile. It displays as it was written.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(String);

fn compile(source: &str) -> Result<Arc<Regex>, regex::Error> {
    let remembered = || REMEMBERED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, regex)) = remembered().iter().find(|(known, _)| known == source) {
        return Ok(Arc::clone(regex));
    }
    let simple = text::ascii_marks(source);
    let build = |source: &str| RegexBuilder::new(source).size_limit(LARGEST_PROGRAM).build();
    // Alone first, so that a stray bracket cannot pair with those put around it.
    let regex = Arc::new(build(&simple).and_then(|_| build(&format!("^(?:{simple})$")))?);
    let mut remembered = remembered();
    remembered.truncate(MOST_REMEMBERED - 1);
    remembered.push_front((source.into(), Arc::clone(&regex)));
    Ok(regex)
}

impl Pattern {
    pub(crate) fn new(source: &str) -> Result<Self, String> {
        if source.len() > LONGEST_SOURCE {
            return Err(format!("the regex is longer than {} KiB; use < for a long line", LONGEST_SOURCE >> 10));
        }
        compile(source).map(|_| Self(source.into())).map_err(|error| {
            let message = error.to_string();
            let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
            format!("{} is not a valid regex: {cause}", quote(source))
        })
    }

    /// Whether it matches the whole line.
    pub(crate) fn matches(&self, line: &str) -> bool {
        compile(&self.0).is_ok_and(|regex| regex.is_match(line))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
