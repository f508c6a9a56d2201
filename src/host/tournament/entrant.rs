//! One engine of a tournament, as `--engine KEY=VALUE…` describes it.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::options::Options;
use super::time_control::TimeControl;
use crate::host::client::Launch;
use crate::host::files::from_home;
use crate::host::text::{self, quote};

const KEYS: &[&str] = &[
    "name",
    "cmd",
    "arg",
    "args",
    "memory",
    "restart",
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
const DEFAULT_MARGIN_MS: u64 = 100;
/// Numbers stay below this, so that they fit the signed numbers of `go`.
const NUMBER_LIMIT: u64 = 1 << 62;
const DEFAULT_CLOCK: TimeControl = TimeControl { base: 1.0, increment: 0.01, moves: None };

/// The keys are those of the command line, and of `match.json`. An empty name is one not yet given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Entrant {
    pub name: String,
    pub cmd: Option<PathBuf>,
    pub args: Vec<String>,
    pub dir: Option<PathBuf>,
    pub options: Options,
    pub tc: Option<TimeControl>,
    pub st: Option<f64>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub timemargin: Option<u64>,
    pub legalmoves: Option<bool>,
    /// In MiB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restart: Option<bool>,
    /// Whether it was given `args=`. Even an empty one overrides the arguments of `--each`.
    #[serde(skip)]
    pub has_argument_list: bool,
    /// Files and folders that count as part of the engine.
    pub watch: Vec<PathBuf>,
    /// The hashes of the program, of any script among its arguments, and of what is watched.
    pub sha256: Vec<String>,
    /// The hash of each file that an option names, by the option's name in lower case.
    pub option_files: BTreeMap<String, String>,
    /// The version of this program, if that is the engine.
    pub release: Option<String>,
}

/// Splits as a shell does, but expands nothing. On Windows a backslash is part of a path.
fn split_arguments(line: &str) -> Result<Vec<String>, shell_words::ParseError> {
    shell_words::split(&if cfg!(windows) { line.replace('\\', "\\\\") } else { line.into() })
}

impl Entrant {
    pub(crate) fn from_words(words: &[String]) -> Result<Self, String> {
        let mut entrant = Self::default();
        for word in words {
            let likely_key = if entrant.cmd.is_none() { "cmd" } else { "arg" };
            let setting = text::split_setting(word)
                .map_err(|why| format!("{why}; did you mean {}?", quote(&format!("{likely_key}={word}"))));
            setting.and_then(|(key, value)| entrant.set(key, value))?;
        }
        Ok(entrant)
    }

    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let bad = |what: &str| format!("{key} must be {what}, not {}", quote(value));
        let one_line = !(key.to_owned() + value).contains(char::is_control);
        let count =
            |least: u64| text::trim(value).parse::<u64>().ok().filter(|number| (least..NUMBER_LIMIT).contains(number));
        match key.to_ascii_lowercase().as_str() {
            "arg" => self.args.push(value.into()),
            _ if !one_line => return Err(format!("{} must be one line of text", quote(key))),
            "name" | "cmd" | "dir" | "watch" if text::trim(value).is_empty() => return Err(bad("some text")),
            "name" => self.name = value.into(),
            "cmd" => self.cmd = Some(from_home(value)),
            "watch" => self.watch.push(from_home(value)),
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
            "restart" => {
                self.restart = Some(match &*text::plain(text::trim(value)) {
                    "on" | "true" => true,
                    "off" | "false" => false,
                    _ => return Err(bad("on or off")),
                })
            }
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
            "option.game" | "option.ugi_variant" | "option.uci_variant" | "option.movelimit" => {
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
    pub(crate) fn or(mut self, each: &Entrant) -> Self {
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
            timemargin: self.timemargin.or(Some(DEFAULT_MARGIN_MS)),
            legalmoves: self.legalmoves.or(Some(false)),
            ..self
        }
    }

    pub(crate) fn clock(&self) -> Option<TimeControl> {
        self.tc.filter(|&tc| tc != TimeControl::INFINITE)
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.clock().is_some() || self.st.is_some()
    }

    pub(crate) fn margin(&self) -> Duration {
        Duration::from_millis(self.timemargin.unwrap_or(DEFAULT_MARGIN_MS))
    }

    pub(crate) fn lists_moves(&self) -> bool {
        self.legalmoves == Some(true)
    }

    /// Arguments that look like the engine's own code, which its interpreter runs.
    pub(crate) fn scripts(&self) -> impl Iterator<Item = PathBuf> {
        let paths = self.args.iter().map(|arg| self.dir.clone().unwrap_or_default().join(arg));
        paths.filter(|path| is_script(path) && path.is_file())
    }

    pub(crate) fn launch(&self) -> anyhow::Result<Launch> {
        Launch::new(self.cmd.as_deref(), self.args.clone(), self.dir.clone())
            .map(|launch| launch.with_memory(self.memory))
    }
}

pub(super) fn is_script(path: &std::path::Path) -> bool {
    const CODE: [&str; 10] = ["py", "js", "mjs", "ts", "jar", "rb", "pl", "sh", "lua", "php"];
    path.extension().is_some_and(|end| CODE.iter().any(|code| end == *code))
}

/// Names each engine that has no name after its file, and requires all names to differ.
pub(crate) fn name_all(entrants: &mut [Entrant]) -> Result<(), String> {
    let mut taken = HashSet::new();
    let named = |entrant: &&mut Entrant| !entrant.name.is_empty();
    if let Some(twin) = entrants.iter_mut().filter(named).find(|entrant| !taken.insert(entrant.name.clone())) {
        return Err(format!("two engines are named {}; names must differ", quote(&twin.name)));
    }
    for entrant in entrants.iter_mut().filter(|entrant| !named(entrant)) {
        let file = entrant.scripts().next().or(entrant.cmd.clone()).unwrap_or_default();
        let stem = file.file_stem().map_or("tictac".into(), |stem| stem.to_string_lossy().into_owned());
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let is_free = |name: &String| taken.insert(name.clone());
        entrant.name = [stem.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
    }
    Ok(())
}
