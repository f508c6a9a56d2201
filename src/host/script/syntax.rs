//! What the lines of a `.ugi` script mean.

use std::path::Path;
use std::time::Duration;

use super::pattern::Pattern;
use crate::game::RuleSet;
use crate::host::files::LineErrors;
use crate::text::file::{TextFile, meaningful_lines};
use crate::text::{self, quote};

pub(crate) const LARGEST_SCRIPT_MIB: u64 = 64;
const MOST_STEPS: usize = 1_000_000;

#[derive(Clone, Debug)]
pub(crate) enum Expectation {
    /// `<`
    Text(String),
    /// `~`
    Next(Pattern),
    /// `*`
    Eventually(Pattern),
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Send(String),
    Expect(Expectation),
    Timeout(Duration),
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub line: usize,
    pub action: Action,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Script {
    pub steps: Vec<Step>,
    /// Why it is known to fail.
    pub known_failure: Option<String>,
    /// The rule set that it is about.
    pub game: Option<RuleSet>,
}

/// The line, or nothing if it is a comment. A comment always has a line of its own.
pub(super) fn unless_comment(line: &str) -> &str {
    if text::trim(line).starts_with('#') { "" } else { line }
}

/// Whether `<` and `~` pass over a line.
pub(crate) fn is_skipped_info(line: &str) -> bool {
    let mut words = text::words(line);
    words.next() == Some("info") && words.next() != Some("string")
}

impl Expectation {
    pub(crate) fn accepts(&self, line: &str) -> bool {
        let line = text::ascii_marks(text::trim(line));
        match self {
            Expectation::Text(text) => text::ascii_marks(text) == line,
            Expectation::Next(pattern) | Expectation::Eventually(pattern) => pattern.matches(&line),
        }
    }

    pub(crate) fn describe(&self) -> String {
        match self {
            Expectation::Text(text) => text.clone(),
            Expectation::Next(Pattern(pattern)) => format!("a line that matches {pattern}"),
            Expectation::Eventually(Pattern(pattern)) => format!("some line that matches {pattern}"),
        }
    }
}

impl Script {
    /// Each malformed line is left out, and added to `errors`.
    pub(crate) fn parse(path: &Path, file: &TextFile, errors: &mut LineErrors) -> anyhow::Result<Self> {
        let mut script = Script::default();
        for (line, text) in meaningful_lines(&file.text) {
            if script.steps.len() == MOST_STEPS {
                errors.add(path, line, &format!("a script may have {MOST_STEPS} steps; split it"))?;
                break;
            }
            match script.parse_line(text) {
                Ok(action) => script.steps.extend(action.map(|action| Step { line, action })),
                Err(cause) => errors.add(path, line, &cause)?,
            }
        }
        Ok(script)
    }

    fn parse_line(&mut self, line: &str) -> Result<Option<Action>, String> {
        let (mark, rest) = line.split_at_checked(1).unwrap_or(("", line));
        let rest = text::trim(rest);
        let expectation = match mark {
            ">" => return Ok(Some(Action::Send(rest.into()))),
            "@" => return self.parse_directive(rest),
            "<" | "~" | "*" if rest.is_empty() => return Err(format!("{mark} needs the line to expect after it")),
            "<" => Expectation::Text(rest.into()),
            "~" => Expectation::Next(Pattern::new(rest)?),
            "*" => Expectation::Eventually(Pattern::new(rest)?),
            _ => {
                let advice = "must begin with > to send it, <, ~ or * to expect it, or # for a comment";
                return Err(format!("{} {advice}", quote(line)));
            }
        };
        Ok(Some(Action::Expect(expectation)))
    }

    fn parse_directive(&mut self, directive: &str) -> Result<Option<Action>, String> {
        let (name, value) = directive.split_once(text::is_space).unwrap_or((directive, ""));
        match (name.to_ascii_lowercase().as_str(), text::trim(value)) {
            ("timeout", value) => text::positive_seconds(value).map(|time| Some(Action::Timeout(time))),
            ("game", name) => {
                let new = name.parse::<RuleSet>().map_err(|why| why.to_string())?;
                match *self.game.get_or_insert(new) {
                    old if old == new => Ok(None),
                    old => Err(format!("the script is about {old} already; give {new} one of its own")),
                }
            }
            ("xfail", "") => Err("@xfail needs the reason after it".into()),
            ("xfail", why) => {
                self.known_failure = Some(why.into());
                Ok(None)
            }
            _ => {
                let name = format!("@{name}");
                let hint = text::suggest(&name, ["@game", "@timeout", "@xfail"]);
                Err(format!("{} is no directive; {hint}", quote(&name)))
            }
        }
    }

    pub(super) fn expects_anything(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.action, Action::Expect(_)))
    }
}
