//! What a user asks of `tictac match`, by flags or in a TOML file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::anyhow;
use serde::Deserialize;
use toml::de::{DeTable, DeValue, ValueDeserializer};
use toml::{Spanned, Value};

use crate::game::RuleSet;
use crate::host::files::from_home;
use crate::run::settings::{CONCURRENCY, MOVE_LIMIT, PAIRS};
use crate::run::{EngineConfig, Shard, Sprt};
use crate::text::file::{TextFile, before_comment, lines_with_ends};
use crate::text::{self, quote};

const LARGEST_CONFIG_MIB: u64 = 1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    pub game: Option<RuleSet>,
    pub engines: Vec<EngineConfig>,
    pub bots: Vec<PathBuf>,
    pub each: EngineConfig,
    pub replace: Vec<String>,
    pub drop: Vec<String>,
    pub keep_going: bool,
    pub pairs: Option<u64>,
    pub gauntlet: bool,
    pub book: Option<PathBuf>,
    pub seed: Option<u64>,
    pub sprt: Option<Sprt>,
    pub concurrency: Option<usize>,
    pub timeout: Option<Duration>,
    pub move_limit: Option<u32>,
    pub shard: Option<Shard>,
    pub out: Option<PathBuf>,
    pub affinity: bool,
    pub log: Option<PathBuf>,
    pub json: bool,
    /// The file that the request was read from.
    pub config: Option<PathBuf>,
}

type TomlTable = BTreeMap<Spanned<String>, Value>;

const KEYS: &str = "game engine each bots replace drop keep-going pairs gauntlet book seed sprt concurrency timeout \
                    move-limit shard out affinity log json";

/// The byte offset of an error in the file, and its message.
type ErrorAt = (usize, String);

/// A value as it would be written on the command line.
fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Within double quotes, TOML reads a Windows path's `\n` or `\t` as a control character.
fn unbroken(value: &str) -> Result<&str, String> {
    if value.contains(char::is_control) { Err(format!("{} has a control character", quote(value))) } else { Ok(value) }
}

/// What is likeliest to be wrong with a line that was refused.
fn hint_for(line: &str, cause: &str) -> &'static str {
    match line {
        _ if line.contains('\\') => " (write a path with /, or within single quotes)",
        _ if !line.is_ascii() => " (check the line for typographic spaces, quotes or minus signs)",
        _ if cause.starts_with("invalid boolean") || cause.starts_with("invalid float") => " (text needs quotes)",
        _ => "",
    }
}

fn engine(table: &TomlTable) -> Result<EngineConfig, ErrorAt> {
    let mut engine = EngineConfig::default();
    let mut as_written: Vec<_> = table.iter().collect();
    as_written.sort_by_key(|(key, _)| key.span().start);
    for (key, value) in as_written {
        let set = match (key.get_ref().as_str(), value) {
            ("arg" | "args", Value::Array(args)) => {
                args.iter().try_for_each(|arg| engine.set("arg", unbroken(&word(arg))?))
            }
            (key @ ("watch" | "allow"), Value::Array(paths)) => {
                paths.iter().try_for_each(|path| engine.set(key, &word(path)))
            }
            ("option" | "options", Value::Table(options)) => {
                options.iter().try_for_each(|(name, value)| engine.set(&format!("option.{name}"), &word(value)))
            }
            (key, Value::Array(_) | Value::Table(_)) => Err(format!("{} cannot be a list or a table", quote(key))),
            (key, value) => unbroken(&word(value)).and_then(|value| engine.set(key, value)),
        };
        set.map_err(|cause| (key.span().start, cause))?;
    }
    Ok(engine)
}

fn typed<'a, T: Deserialize<'a>>(value: &Spanned<DeValue<'a>>) -> Result<T, String> {
    let hint = "expected a list; begin each engine with [[engine]]";
    let cause = |error: toml::de::Error| error.message().replace("expected a sequence", hint);
    T::deserialize(ValueDeserializer::from(value.clone())).map_err(cause)
}

/// One word, or a list of them.
fn words(value: &Spanned<DeValue>) -> Result<Vec<String>, String> {
    let value: Value = typed(value)?;
    let items = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
    items.iter().map(|item| unbroken(&word(item)).map(str::to_owned)).collect()
}

impl Request {
    pub(crate) fn read(path: &Path) -> anyhow::Result<Self> {
        let text = lines_with_ends(&TextFile::read(path, LARGEST_CONFIG_MIB, before_comment)?.text)
            .map(|line| line.trim_end_matches(text::is_space).to_owned() + "\n")
            .collect::<String>();
        Self::parse(&text).map_err(|(at, cause)| {
            let line = text.bytes().take(at).filter(|&byte| byte == b'\n').count();
            let hint = hint_for(text.lines().nth(line).unwrap_or_default(), &cause);
            anyhow!("{}:{}: {cause}{hint}", path.display(), line + 1)
        })
    }

    pub(crate) fn parse(text: &str) -> Result<Self, ErrorAt> {
        let table =
            DeTable::parse(text).map_err(|error| (error.span().unwrap_or(0..0).start, error.message().into()))?;
        let mut request = Self::default();
        for (key, value) in table.get_ref() {
            let here = |cause| (key.span().start, cause);
            match &**key.get_ref() {
                "engine" | "engines" => {
                    for table in typed::<Vec<TomlTable>>(value).map_err(here)? {
                        request.engines.push(engine(&table)?);
                    }
                }
                "each" => request.each = engine(&typed(value).map_err(here)?)?,
                key => request.set(key, value).map_err(here)?,
            }
        }
        Ok(request)
    }

    fn set(&mut self, key: &str, value: &Spanned<DeValue>) -> Result<(), String> {
        let path = || unbroken(&typed::<String>(value)?).map(from_home);
        match &*key.replace('_', "-") {
            "game" => self.game = typed(value)?,
            "bots" => self.bots = words(value)?.iter().map(|path| from_home(path)).collect(),
            "replace" => self.replace = words(value)?,
            "drop" => self.drop = words(value)?,
            "keep-going" => self.keep_going = typed(value)?,
            "pairs" => self.pairs = Some(PAIRS.check(typed(value)?)?),
            "gauntlet" => self.gauntlet = typed(value)?,
            "book" => self.book = Some(path()?),
            "seed" => self.seed = typed(value)?,
            "sprt" => {
                let setting = |(key, value): (String, Value)| format!("{key}={}", word(&value));
                let words: Vec<String> = typed::<toml::Table>(value)?.into_iter().map(setting).collect();
                self.sprt = Some(Sprt::from_words(&words)?);
            }
            "concurrency" => self.concurrency = Some(CONCURRENCY.check(typed(value)?)?),
            "timeout" => self.timeout = Some(text::positive_seconds(&word(&typed(value)?))?),
            "move-limit" => self.move_limit = Some(MOVE_LIMIT.check(typed(value)?)?),
            "shard" => self.shard = typed(value)?,
            "out" => self.out = Some(path()?),
            "affinity" => self.affinity = typed(value)?,
            "log" => self.log = Some(path()?),
            "json" => self.json = typed(value)?,
            _ => {
                return Err(format!(
                    "{} is not a key of a match; {}",
                    quote(key),
                    text::suggest(key, text::words(KEYS))
                ));
            }
        }
        Ok(())
    }
}
