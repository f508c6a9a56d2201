//! The keys of `--engine` and `--each`, and the engines that they describe.

use std::ffi::OsString;
use std::ops::Range;

use crate::host::files::from_home;
use crate::run::{EngineSpec, Options, Program, TimeControl};
use crate::text::{self, quote};

/// The keys that are suggested in place of an unknown one.
const KEYS: &str = "name cmd arg args memory restart sandbox allow dir option.NAME tc st depth nodes timemargin legalmoves watch unwatch";
const CLOCK_FORMS: &str = "BASE+INC in seconds, such as 10+0.1, 1:30+1 or 40/60+0.1, or inf";
/// Numbers stay below this, so that they fit the signed numbers of `go`.
const NUMBER_LIMIT: u64 = 1 << 62;
const DEFAULT_CLOCK: TimeControl = TimeControl { base: 1.0, increment: 0.01, moves: None };

/// Splits as a shell does, but expands nothing. On Windows a backslash is part of a path.
fn split_arguments(line: &str) -> Result<Vec<OsString>, shell_words::ParseError> {
    // The line has no control character of its own, so one can stand in for the backslash.
    let words = shell_words::split(&if cfg!(windows) { line.replace('\\', "\0") } else { line.into() })?;
    Ok(words.iter().map(|word| word.replace('\0', "\\").into()).collect())
}

/// The keys of one `--engine`, or of `--each`, as the user gave them. Each has been checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct EngineKeys(Vec<(String, String)>);

impl EngineKeys {
    pub(crate) fn from_words<'a>(words: impl IntoIterator<Item = &'a String>) -> Result<Self, String> {
        let mut keys = Self::default();
        for word in words {
            let likely_key = if keys.has(&["cmd"]) { "arg" } else { "cmd" };
            let (key, value) = text::split_setting(word)
                .map_err(|why| format!("{why}; did you mean {}?", quote(&format!("{likely_key}={word}"))))?;
            keys.add(key, value)?;
        }
        Ok(keys)
    }

    pub(crate) fn add(&mut self, key: &str, value: &str) -> Result<(), String> {
        set(&mut EngineSpec::default(), key, value)?;
        self.0.push((key.into(), value.into()));
        Ok(())
    }

    fn value(&self, wanted: &str) -> Option<&String> {
        self.0.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
    }

    fn has(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.value(key).is_some())
    }

    /// The name that some layers of keys give.
    pub(crate) fn name(layers: &[&Self]) -> Option<String> {
        layers.iter().rev().find_map(|layer| layer.value("name")).cloned()
    }

    /// The engine that some layers of keys describe. If its `cmd` is a bot's folder, they are laid over `stranger`.
    pub(crate) fn resolve(layers: &[&Self], stranger: EngineSpec) -> EngineSpec {
        let trusted = Self::lay_over(EngineSpec::default(), layers);
        trusted.named_folder().map_or(trusted, |folder| Self::lay_over(stranger, layers).in_folder(&folder))
    }

    /// A later layer overrides the earlier ones, but adds to their options and paths.
    pub(crate) fn lay_over(mut engine: EngineSpec, layers: &[&Self]) -> EngineSpec {
        for layer in layers {
            if layer.has(&["arg", "args"]) {
                engine.args.clear();
            }
            if layer.has(&["tc", "st"]) {
                (engine.limits.tc, engine.limits.st) = (None, None);
            }
            for (key, value) in &layer.0 {
                set(&mut engine, key, value).ok();
            }
        }
        if !layers.iter().any(|layer| layer.has(&["tc", "st", "depth", "nodes"])) {
            engine.limits.tc = Some(DEFAULT_CLOCK);
        }
        engine
    }
}

fn set(engine: &mut EngineSpec, key: &str, value: &str) -> Result<(), String> {
    let (limits, confinement) = (&mut engine.limits, &mut engine.confinement);
    let bad = |what: &str| format!("{key} must be {what}, not {}", quote(value));
    let of_key = |why: String| format!("{key}: {why}");
    let number = |range: Range<u64>, what: &str| {
        text::trim(value).parse().ok().filter(|number| range.contains(number)).ok_or_else(|| bad(what))
    };
    let lower = key.to_ascii_lowercase();
    match (lower.as_str(), lower.strip_prefix("option.")) {
        ("arg", _) => engine.args.push(value.into()),
        _ if [key, value].concat().contains(char::is_control) => {
            return Err(format!("{} must be one line of text", quote(key)));
        }
        ("name" | "cmd" | "dir" | "watch" | "unwatch" | "allow", _) if text::trim(value).is_empty() => {
            return Err(bad("some text"));
        }
        ("name", _) => {}
        ("cmd", _) => engine.program = Program::Command(from_home(value)),
        ("args", _) => engine.args.extend(split_arguments(value).map_err(|why| of_key(why.to_string()))?),
        ("dir", _) => engine.dir = Some(from_home(value)),
        ("watch", _) => engine.watch.push(from_home(value)),
        ("unwatch", _) => engine.unwatch.push(from_home(value)),
        ("legalmoves", _) => engine.lists_moves = text::switch(value).map_err(of_key)?,
        ("tc", _) if TimeControl::is_infinite(value) => limits.tc = None,
        ("tc", _) => limits.tc = Some(TimeControl::parse(value).ok_or_else(|| bad(CLOCK_FORMS))?),
        ("st", _) => limits.st = Some(text::positive_seconds(value).map_err(of_key)?.as_secs_f64()),
        ("depth", _) => limits.depth = Some(number(1..1 << 32, "a whole number from 1")? as u32),
        ("nodes", _) => limits.nodes = Some(number(1..NUMBER_LIMIT, "a whole number from 1")?),
        ("timemargin", _) => limits.timemargin = number(0..NUMBER_LIMIT, "a whole number of milliseconds")?,
        ("memory", _) if text::switch(value) == Ok(false) => confinement.memory = None,
        ("memory", _) => confinement.memory = Some(number(1..1 << 40, "a whole number of MiB, such as 512, or off")?),
        ("restart", _) => confinement.restart = text::switch(value).map_err(of_key)?,
        ("sandbox", _) => confinement.sandbox = text::switch(value).map_err(of_key)?,
        ("allow", _) => confinement.allow.push(from_home(value)),
        ("proto", _) => return Err("every engine speaks UGI; leave proto out".into()),
        ("plies", _) => return Err("write depth=N for plies=N".into()),
        (_, Some(option)) if Options::is_rule(option) => {
            return Err(format!("{key} must be the same for the referee; use --game or --move-limit"));
        }
        (_, Some(option)) if !option.is_empty() => engine.options.set(&key["option.".len()..], value),
        _ => {
            let (hint, option) = (text::suggest(key, text::words(KEYS)), quote(&format!("option.{key}")));
            return Err(format!("{} is not a key of an engine; {hint} (an option is {option})", quote(key)));
        }
    }
    Ok(())
}
