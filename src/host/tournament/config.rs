//! What a user asks of `tictac match`, by flags or in a TOML file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::anyhow;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::entrant::Entrant;
use super::settings::{CONCURRENCY, MOVE_LIMIT, PAIRS, Shard};
use super::statistics::Sprt;
use crate::game::RuleSet;
use crate::host::files::{TextFile, from_home, lines_with_ends};
use crate::host::text::{self, quote};

const LARGEST_CONFIG_MIB: u64 = 1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    pub game: Option<RuleSet>,
    pub engines: Vec<Entrant>,
    pub bots: Vec<PathBuf>,
    pub each: Entrant,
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
}

type TomlTable = BTreeMap<Spanned<String>, Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    game: Option<Spanned<String>>,
    #[serde(default, alias = "engines")]
    engine: Vec<TomlTable>,
    #[serde(default)]
    each: TomlTable,
    bots: Option<Spanned<Value>>,
    replace: Option<Spanned<Value>>,
    drop: Option<Spanned<Value>>,
    #[serde(default, alias = "keep_going")]
    keep_going: bool,
    pairs: Option<Spanned<u64>>,
    #[serde(default)]
    gauntlet: bool,
    book: Option<Spanned<String>>,
    seed: Option<u64>,
    sprt: Option<Spanned<BTreeMap<String, Value>>>,
    concurrency: Option<Spanned<usize>>,
    timeout: Option<Spanned<Value>>,
    #[serde(alias = "move_limit")]
    move_limit: Option<Spanned<u32>>,
    shard: Option<Shard>,
    out: Option<Spanned<String>>,
    #[serde(default)]
    affinity: bool,
    log: Option<Spanned<String>>,
    #[serde(default)]
    json: bool,
}

/// The byte offset of an error in the file, and its message.
type ErrorAt = (usize, String);

/// A value as it would be written on the command line.
fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Within double quotes, TOML reads a Windows path's `\n` or `\t` as a control character.
fn one_line(value: &str) -> Result<&str, String> {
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

fn entrant(table: &TomlTable) -> Result<Entrant, ErrorAt> {
    let mut entrant = Entrant::default();
    let mut as_written: Vec<_> = table.iter().collect();
    as_written.sort_by_key(|(key, _)| key.span().start);
    for (key, value) in as_written {
        let set = match (key.get_ref().as_str(), value) {
            ("arg" | "args", Value::Array(args)) => {
                args.iter().try_for_each(|arg| entrant.set("arg", one_line(&word(arg))?))
            }
            ("watch", Value::Array(paths)) => paths.iter().try_for_each(|path| entrant.set("watch", &word(path))),
            ("option" | "options", Value::Table(options)) => {
                options.iter().try_for_each(|(name, value)| entrant.set(&format!("option.{name}"), &word(value)))
            }
            (key, Value::Array(_) | Value::Table(_)) => Err(format!("{} cannot be a list or a table", quote(key))),
            (key, value) => one_line(&word(value)).and_then(|value| entrant.set(key, value)),
        };
        set.map_err(|cause| (key.span().start, cause))?;
    }
    Ok(entrant)
}

fn convert<T, U>(value: Option<Spanned<T>>, parse: impl Fn(&T) -> Result<U, String>) -> Result<Option<U>, ErrorAt> {
    value.map(|value| parse(value.get_ref()).map_err(|cause| (value.span().start, cause))).transpose()
}

/// One word, or a list of them.
fn words(value: Option<Spanned<Value>>) -> Result<Vec<String>, ErrorAt> {
    let each_word = |value: &Value| {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        items.iter().map(|item| one_line(&word(item)).map(str::to_owned)).collect()
    };
    convert(value, each_word).map(Option::unwrap_or_default)
}

impl Request {
    pub(crate) fn read(path: &Path) -> anyhow::Result<Self> {
        let text = lines_with_ends(&TextFile::read(path, LARGEST_CONFIG_MIB)?.text)
            .map(|line| line.trim_end_matches(text::is_space).to_owned() + "\n")
            .collect::<String>();
        Self::parse(&text).map_err(|(at, cause)| {
            let line = text.bytes().take(at).filter(|&byte| byte == b'\n').count();
            let hint = hint_for(text.lines().nth(line).unwrap_or_default(), &cause);
            anyhow!("{}:{}: {cause}{hint}", path.display(), line + 1)
        })
    }

    pub(crate) fn parse(text: &str) -> Result<Self, ErrorAt> {
        let file: File = toml::from_str(text).map_err(|error| {
            (
                error.span().unwrap_or(0..0).start,
                error.message().replace("expected a sequence", "expected a list; begin each engine with [[engine]]"),
            )
        })?;
        Ok(Self {
            game: convert(file.game, |name| name.parse::<RuleSet>().map_err(|why| why.to_string()))?,
            engines: file.engine.iter().map(entrant).collect::<Result<_, _>>()?,
            each: entrant(&file.each)?,
            bots: words(file.bots)?.iter().map(|path| from_home(path)).collect(),
            replace: words(file.replace)?,
            drop: words(file.drop)?,
            keep_going: file.keep_going,
            pairs: convert(file.pairs, |&pairs| PAIRS.check(pairs))?,
            gauntlet: file.gauntlet,
            book: convert(file.book, |book| one_line(book).map(from_home))?,
            seed: file.seed,
            sprt: convert(file.sprt, |table| {
                Sprt::from_words(&table.iter().map(|(key, value)| format!("{key}={}", word(value))).collect::<Vec<_>>())
            })?,
            concurrency: convert(file.concurrency, |&games| CONCURRENCY.check(games))?,
            timeout: convert(file.timeout, |value| text::positive_seconds(&word(value)))?,
            move_limit: convert(file.move_limit, |&plies| MOVE_LIMIT.check(plies))?,
            shard: file.shard,
            out: convert(file.out, |out| one_line(out).map(from_home))?,
            affinity: file.affinity,
            log: convert(file.log, |log| one_line(log).map(from_home))?,
            json: file.json,
        })
    }

    /// Fills in from `file` the settings that the flags left out. The file's engines come first.
    pub(crate) fn or(self, file: Request) -> Self {
        Self {
            game: self.game.or(file.game),
            engines: [file.engines, self.engines].concat(),
            each: self.each.or(&file.each),
            bots: [file.bots, self.bots].concat(),
            replace: [file.replace, self.replace].concat(),
            drop: [file.drop, self.drop].concat(),
            keep_going: self.keep_going || file.keep_going,
            pairs: self.pairs.or(file.pairs),
            gauntlet: self.gauntlet || file.gauntlet,
            book: self.book.or(file.book),
            seed: self.seed.or(file.seed),
            sprt: self.sprt.or(file.sprt),
            concurrency: self.concurrency.or(file.concurrency),
            timeout: self.timeout.or(file.timeout),
            move_limit: self.move_limit.or(file.move_limit),
            shard: self.shard.or(file.shard),
            out: self.out.or(file.out),
            affinity: self.affinity || file.affinity,
            log: self.log.or(file.log),
            json: self.json || file.json,
        }
    }
}
