//! The regexes of `~` and `*` lines.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use regex::{Regex, RegexBuilder};

use crate::lock;
use crate::text::{self, quote};

const LONGEST_SOURCE: usize = 32 << 10;
const MOST_REMEMBERED: usize = 256;
const SMALL_PROGRAM: usize = 256 << 10;

struct Compiled {
    source: String,
    regex: Regex,
    is_large: bool,
}

/// A compiled regex can take tens of megabytes, so only the latest are kept, and at most one of them is large.
static REMEMBERED: Mutex<VecDeque<Arc<Compiled>>> = Mutex::new(VecDeque::new());

/// A regex as it was written, which is known to compile.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(pub(super) String);

fn compile(source: &str) -> Result<Arc<Compiled>, regex::Error> {
    if let Some(known) = lock(&REMEMBERED).iter().find(|known| known.source == source) {
        return Ok(Arc::clone(known));
    }
    let simple = text::ascii_marks(source);
    // Compile it without the anchors first, so that a stray bracket cannot pair with the ones added around it.
    let is_large = match RegexBuilder::new(&simple).size_limit(SMALL_PROGRAM).build() {
        Err(regex::Error::CompiledTooBig(_)) => true,
        alone => alone.map(|_| false)?,
    };
    let compiled =
        Arc::new(Compiled { source: source.into(), regex: Regex::new(&format!("^(?:{simple})$"))?, is_large });
    let mut remembered = lock(&REMEMBERED);
    remembered.retain(|known| !(known.is_large && is_large));
    remembered.truncate(MOST_REMEMBERED - 1);
    remembered.push_front(Arc::clone(&compiled));
    Ok(compiled)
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

    /// Whether it plainly matches nothing but a `bestmove` line.
    pub(crate) fn is_for_one_move(&self) -> bool {
        self.0.trim_start_matches("(?i)").starts_with("bestmove ") && !self.0.contains('|')
    }

    /// Whether it matches the whole line.
    pub(crate) fn matches(&self, line: &str) -> bool {
        compile(&self.0).is_ok_and(|compiled| compiled.regex.is_match(line))
    }
}
