//! `--config`: a TOML file whose keys stand for the flags of `tictac match`.

use std::error::Error;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::anyhow;
use clap::parser::ValueSource;
use clap::{ArgAction, ArgMatches, Args, Command};
use serde::Deserialize;
use toml::de::{DeTable, DeValue, ValueDeserializer};
use toml::{Spanned, Value};

use super::Request;
use crate::host::client::EngineKeys;
use crate::run::Sprt;
use crate::text::file::{TextFile, before_comment, lines_with_ends};
use crate::text::{self, quote};

const LARGEST_CONFIG_MIB: u64 = 1;

/// The byte offset of an error in the file, and its message.
type ErrorAt = (usize, String);

#[derive(Default)]
pub(crate) struct Config {
    /// Each flag's name in clap, whether the command line adds to it, and its words, as in `--pairs=20`.
    flags: Vec<(String, bool, Vec<String>)>,
    engines: Vec<EngineKeys>,
    each: EngineKeys,
}

fn command() -> Command {
    Request::augment_args(Command::new("match")).no_binary_name(true)
}

/// A value as it would be written on the command line.
fn word(value: &Spanned<DeValue>) -> Result<String, String> {
    let word = match value.get_ref() {
        DeValue::Array(_) | DeValue::Table(_) => return Err("this cannot be a list or a table".into()),
        DeValue::String(text) => text.to_string(),
        // A seed may be too large for a `Value`.
        DeValue::Integer(number) if number.radix() == 10 => number.as_str().trim_start_matches('+').into(),
        _ => Value::deserialize(ValueDeserializer::from(value.clone())).map_err(|why| why.to_string())?.to_string(),
    };
    // Within double quotes, TOML reads a Windows path's `\n` or `\t` as a control character.
    if word.contains(char::is_control) { Err(format!("{} has a control character", quote(&word))) } else { Ok(word) }
}

/// One word, or a list of them.
fn words(value: &Spanned<DeValue>) -> Result<Vec<String>, String> {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| list).iter().map(word).collect()
}

fn engine(table: &Spanned<DeValue>) -> Result<EngineKeys, ErrorAt> {
    let (mut keys, at) = (EngineKeys::default(), table.span().start);
    for (key, value) in table.get_ref().as_table().ok_or((at, "an engine's keys must be a table".into()))? {
        let mut add_all = |key| words(value)?.iter().try_for_each(|word| keys.add(key, word));
        let added = match (&**key.get_ref(), value.get_ref()) {
            ("arg" | "args", DeValue::Array(_)) => add_all("arg"),
            (key @ ("watch" | "unwatch" | "allow"), _) => add_all(key),
            ("option" | "options", DeValue::Table(options)) => {
                options.iter().try_for_each(|(name, value)| keys.add(&format!("option.{name}"), &word(value)?))
            }
            (key, _) => word(value).and_then(|word| keys.add(key, &word)),
        };
        added.map_err(|cause| (key.span().start, cause))?;
    }
    Ok(keys)
}

/// What is likeliest to be wrong with a line that was refused.
fn hint_for(line: &str, cause: &str) -> &'static str {
    match line {
        _ if line.contains('\\') => " (write a path with /, or within single quotes)",
        _ if !line.is_ascii() => " (check the line for typographic spaces, quotes or minus signs)",
        _ if ["invalid boolean", "invalid float", "string values"].iter().any(|it| cause.starts_with(it)) => {
            " (text needs quotes)"
        }
        _ => "",
    }
}

impl Config {
    pub(crate) fn parse(text: &str) -> Result<Self, ErrorAt> {
        let table =
            DeTable::parse(text).map_err(|error| (error.span().unwrap_or(0..0).start, error.message().into()))?;
        let mut config = Self::default();
        for (key, value) in table.get_ref() {
            let here = |cause| (key.span().start, cause);
            match &**key.get_ref() {
                "engine" | "engines" => {
                    let tables = value.get_ref().as_array().ok_or(here("begin each engine with [[engine]]".into()))?;
                    config.engines.extend(tables.iter().map(engine).collect::<Result<Vec<_>, _>>()?);
                }
                "each" => config.each = engine(value)?,
                key => config.add_flag(&key.replace('_', "-"), value).map_err(here)?,
            }
        }
        Ok(config)
    }

    fn add_flag(&mut self, key: &str, value: &Spanned<DeValue>) -> Result<(), String> {
        let command = command();
        let known = || command.get_arguments().filter(|flag| flag.get_id() != "config");
        let Some(flag) = known().find(|flag| flag.get_long() == Some(key)) else {
            let hint = text::suggest(key, known().filter_map(|flag| flag.get_long()));
            return Err(format!("{} is not a key of a match; {hint}", quote(key)));
        };
        let is_list = matches!(flag.get_action(), ArgAction::Append) && key != "sprt";
        let values = match value.get_ref() {
            DeValue::Table(table) if key == "sprt" => {
                let setting = |(key, value)| word(value).map(|value| format!("{key}={value}"));
                let settings = table.iter().map(setting).collect::<Result<Vec<_>, _>>()?;
                Sprt::from_words(&settings).map(|_| settings)?
            }
            _ if key == "sprt" => return Err("the SPRT's settings go in a table [sprt]".into()),
            _ if is_list => words(value)?,
            _ => vec![word(value)?],
        };
        let words: Vec<String> = values.iter().map(|value| format!("--{key}={value}")).collect();
        if let Err(refusal) = command.clone().try_get_matches_from(&words) {
            return Err(refusal.source().map_or(format!("{key} cannot have this value"), ToString::to_string));
        }
        self.flags.push((flag.get_id().to_string(), is_list, words));
        Ok(())
    }
}

impl Request {
    /// The request of a command line, on top of any config file that it names. `words` are those after `match`.
    pub(crate) fn with_config(matches: &ArgMatches, words: impl Iterator<Item = OsString>) -> anyhow::Result<Self> {
        let Some(path) = matches.get_one::<PathBuf>("config") else { return Self::of(matches) };
        let text = lines_with_ends(&TextFile::read(path, LARGEST_CONFIG_MIB, before_comment)?.text)
            .map(|line| line.trim_end_matches(text::is_space).to_owned() + "\n")
            .collect::<String>();
        let mut config = Config::parse(&text).map_err(|(at, cause)| {
            let line = text.bytes().take(at).filter(|&byte| byte == b'\n').count();
            let hint = hint_for(text.lines().nth(line).unwrap_or_default(), &cause);
            anyhow!("{}:{}: {cause}{hint}", path.display(), line + 1)
        })?;
        config.flags.retain(|(id, is_list, _)| *is_list || matches.value_source(id) != Some(ValueSource::CommandLine));
        let from_file = config.flags.into_iter().flat_map(|(.., words)| words).map(OsString::from);
        let mut request = Self::of(&command().try_get_matches_from(from_file.chain(words))?)?;
        request.engines.splice(..0, config.engines);
        request.each[0] = config.each;
        Ok(request)
    }
}
