//! Makes what a bot has printed fit to publish.

use regex::Regex;

use crate::run::Settings;
use crate::text;

/// A shorter seed is no secret, and could be any other number.
const LEAST_SECRET_SEED: u64 = 100_000;

/// Takes the teacher's paths and the seed out of what a bot has printed.
pub(crate) struct Scrubber {
    folders: Regex,
    seed: Option<String>,
}

impl Scrubber {
    pub(crate) fn new(settings: &Settings) -> anyhow::Result<Self> {
        let relative = settings.engines.iter().flat_map(|entrant| entrant.engine.bot_paths());
        let tops = relative
            .filter(|path| path.components().count() > 1 && path.is_relative())
            .flat_map(|path| path.iter().next());
        let tops = text::join(tops.map(|top| format!(r"|{}[/\\]", regex::escape(&top.to_string_lossy()))), "");
        // A folder's name may hold spaces and quotes, so all goes up to the line's last slash.
        let folders =
            Regex::new(&format!(r#"(^|[\s"'`(\[<=:,])(?:/+[^\s/].*/|[A-Za-z]:[/\\]|\\\\\w.*\\{tops})(?:.*[/\\])?"#))?;
        let seed = Some(settings.terms.seed).filter(|&seed| seed >= LEAST_SECRET_SEED);
        Ok(Self { folders, seed: seed.map(|seed| seed.to_string()) })
    }

    pub(crate) fn line(&self, line: &str) -> String {
        let line = self.folders.replace_all(line, "$1");
        self.seed.as_ref().map_or(line.to_string(), |seed| line.replace(seed, "..."))
    }

    pub(crate) fn lines(&self, lines: &[String]) -> String {
        text::join(lines.iter().map(|line| self.line(line)), "\n")
    }
}
