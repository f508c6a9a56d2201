//! The keys of `--engine` and `--each`, and the engines that they describe.

use std::collections::HashSet;

use crate::host::files::from_home;
use crate::run::{EngineConfig, Options, TimeControl};
use crate::text::{self, quote};

const KEYS: &[&str] = &[
    "name",
    "cmd",
    "arg",
    "args",
    "memory",
    "restart",
    "sandbox",
    "allow",
    "dir",
    "option.NAME",
    "tc",
    "st",
    "depth",
    "nodes",
    "timemargin",
    "legalmoves",
    "watch",
];
const CLOCK_FORMS: &str = "BASE+INC in seconds, such as 10+0.1, 1:30+1 or 40/60+0.1, or inf";
/// Numbers stay below this, so that they fit the signed numbers of `go`.
const NUMBER_LIMIT: u64 = 1 << 62;
const DEFAULT_CLOCK: TimeControl = TimeControl { base: 1.0, increment: 0.01, moves: None };

/// Splits as a shell does, but expands nothing. On Windows a backslash is part of a path.
fn split_arguments(line: &str) -> Result<Vec<String>, shell_words::ParseError> {
    // The line has no control character of its own, so one can stand in for the backslash.
    let words = shell_words::split(&if cfg!(windows) { line.replace('\\', "\0") } else { line.into() })?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

impl EngineConfig {
    pub(crate) fn from_words(words: &[String]) -> Result<Self, String> {
        let mut engine = Self::default();
        for word in words {
            let likely_key = if engine.cmd.is_none() { "cmd" } else { "arg" };
            let setting = text::split_setting(word)
                .map_err(|why| format!("{why}; did you mean {}?", quote(&format!("{likely_key}={word}"))));
            setting.and_then(|(key, value)| engine.set(key, value))?;
        }
        Ok(engine)
    }

    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let bad = |what: &str| format!("{key} must be {what}, not {}", quote(value));
        let one_line = !(key.to_owned() + value).contains(char::is_control);
        let count =
            |least: u64| text::trim(value).parse::<u64>().ok().filter(|number| (least..NUMBER_LIMIT).contains(number));
        let switch = || match &*text::plain(text::trim(value)) {
            "on" | "true" => Ok(true),
            "off" | "false" => Ok(false),
            _ => Err(bad("on or off")),
        };
        match key.to_ascii_lowercase().as_str() {
            "arg" => self.args.push(value.into()),
            _ if !one_line => return Err(format!("{} must be one line of text", quote(key))),
            "name" | "cmd" | "dir" | "watch" | "allow" if text::trim(value).is_empty() => return Err(bad("some text")),
            "name" => self.name = value.into(),
            "cmd" => self.cmd = Some(from_home(value)),
            "watch" => self.watch.push(from_home(value)),
            "allow" => self.allow.push(from_home(value)),
            "dir" => self.dir = Some(from_home(value)),
            "tc" => self.tc = Some(TimeControl::parse(value).ok_or_else(|| bad(CLOCK_FORMS))?),
            "args" => {
                self.args.extend(split_arguments(value).map_err(|why| format!("args: {why}"))?);
                self.has_argument_list = true;
            }
            "memory" => {
                self.memory = Some(
                    count(1).filter(|&mib| mib < 1 << 40).ok_or_else(|| bad("a whole number of MiB, such as 512"))?,
                )
            }
            "restart" => self.restart = Some(switch()?),
            "sandbox" => self.sandbox = Some(switch()?),
            "proto" => return Err("every engine speaks UGI; leave proto out".into()),
            "plies" => return Err("write depth=N for plies=N".into()),
            "st" => self.st = Some(text::positive_seconds(value).map_err(|why| format!("st: {why}"))?.as_secs_f64()),
            "depth" => {
                self.depth =
                    Some(count(1).and_then(|depth| depth.try_into().ok()).ok_or_else(|| bad("a whole number from 1"))?)
            }
            "nodes" => self.nodes = Some(count(1).ok_or_else(|| bad("a whole number from 1"))?),
            "timemargin" => self.timemargin = Some(count(0).ok_or_else(|| bad("a whole number of milliseconds"))?),
            "legalmoves" => self.legalmoves = Some(text::plain(value).parse().map_err(|_| bad("true or false"))?),
            lower if lower.strip_prefix("option.").is_some_and(Options::is_rule) => {
                return Err(format!("{key} must be the same for the referee; use --game or --move-limit"));
            }
            lower => match lower.strip_prefix("option.").filter(|name| !name.is_empty()) {
                Some(_) => self.options.set(&key["option.".len()..], value),
                None => {
                    let (hint, option) = (text::suggest(key, KEYS.iter().copied()), quote(&format!("option.{key}")));
                    return Err(format!("{} is not a key of an engine; {hint} (an option is {option})", quote(key)));
                }
            },
        }
        Ok(())
    }

    fn has_limit(&self) -> bool {
        self.tc.is_some() || self.st.is_some() || self.depth.is_some() || self.nodes.is_some()
    }

    /// Fills in from `each` the keys that this engine lacks. If it has a `tc` or an `st`, it takes neither.
    pub(crate) fn or(mut self, each: &EngineConfig) -> Self {
        if self.tc.is_none() && self.st.is_none() {
            (self.tc, self.st) = (each.tc, each.st);
        }
        Self {
            name: if self.name.is_empty() { each.name.clone() } else { self.name },
            cmd: self.cmd.or(each.cmd.clone()),
            args: if self.args.is_empty() && !self.has_argument_list { each.args.clone() } else { self.args },
            watch: [&each.watch[..], &self.watch].concat(),
            dir: self.dir.or(each.dir.clone()),
            options: each.options.followed_by(&self.options),
            memory: self.memory.or(each.memory),
            restart: self.restart.or(each.restart),
            sandbox: self.sandbox.or(each.sandbox),
            allow: [&each.allow[..], &self.allow].concat(),
            depth: self.depth.or(each.depth),
            nodes: self.nodes.or(each.nodes),
            timemargin: self.timemargin.or(each.timemargin),
            legalmoves: self.legalmoves.or(each.legalmoves),
            ..self
        }
    }

    /// Writes the defaults in, so that a stored run does not depend on them.
    pub(crate) fn with_defaults(self) -> Self {
        let tc = if self.has_limit() { self.tc } else { Some(DEFAULT_CLOCK) };
        Self {
            tc,
            has_argument_list: false,
            restart: self.restart.filter(|&restart| restart),
            sandbox: self.sandbox.filter(|&sandbox| sandbox),
            timemargin: Some(self.margin().as_millis() as u64),
            legalmoves: self.legalmoves.or(Some(false)),
            ..self
        }
    }
}

/// Names each engine that has no name after its file, and requires all names to differ.
pub(crate) fn name_all(engines: &mut [EngineConfig]) -> Result<(), String> {
    let mut taken = HashSet::new();
    let named = |engine: &&mut EngineConfig| !engine.name.is_empty();
    if let Some(twin) = engines.iter_mut().filter(named).find(|engine| !taken.insert(engine.name.clone())) {
        return Err(format!("two engines are named {}; names must differ", quote(&twin.name)));
    }
    for engine in engines.iter_mut().filter(|engine| !named(engine)) {
        let file = engine.scripts().next().or(engine.cmd.clone()).unwrap_or_default();
        let stem = file.file_stem().map_or("tictac".into(), |stem| stem.to_string_lossy().into_owned());
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let is_free = |name: &String| taken.insert(name.clone());
        engine.name = [stem.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
    }
    Ok(())
}
