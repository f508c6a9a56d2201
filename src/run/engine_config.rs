//! One engine of a tournament, as `--engine KEY=VALUE…` describes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Options, TimeControl};

const DEFAULT_MARGIN_MS: u64 = 100;

/// The keys are those of the command line, and of `match.json`. An empty name is one not yet given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EngineConfig {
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<bool>,
    /// What else it may read in its sandbox.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allow: Vec<PathBuf>,
    /// Whether it was given `args=`. Even an empty one overrides the arguments of `--each`.
    #[serde(skip)]
    pub has_argument_list: bool,
    /// Files and folders that count as part of the engine.
    pub watch: Vec<PathBuf>,
    /// The hashes of the program, of any script among its arguments, and of what is watched.
    pub sha256: Vec<String>,
    /// The hash of what its watched folders hold behind links to folders. Releases before 1.2 did not look there.
    pub linked_sha256: Option<String>,
    /// The hash of each other file that an argument names, by that name.
    pub argument_files: BTreeMap<String, String>,
    /// The hash of each file that an option names, by the option's name in lower case.
    pub option_files: BTreeMap<String, String>,
    /// The version of this program, if that is the engine.
    pub release: Option<String>,
}

impl EngineConfig {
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

    pub(crate) fn is_sandboxed(&self) -> bool {
        self.sandbox == Some(true)
    }

    /// Its working folder, if all of that is part of it, as a bot's folder is.
    pub(crate) fn folder(&self) -> Option<&Path> {
        self.dir.as_deref().filter(|_| self.watch.iter().any(|path| path == Path::new(".")))
    }

    /// Whether it is a bot's folder whose script is run by a program on `PATH`.
    pub(crate) fn has_interpreter(&self) -> bool {
        let is_on_path = self.cmd.as_ref().is_some_and(|cmd| cmd.components().count() == 1);
        is_on_path && self.folder().is_some() && self.args.iter().any(|arg| is_script(Path::new(arg)))
    }

    /// The paths that `--bots` may have made it from.
    pub(crate) fn bot_paths(&self) -> impl Iterator<Item = &Path> {
        let others = self.cmd.as_deref().into_iter().chain(self.args.last().map(Path::new));
        self.folder().into_iter().chain(others.filter(|_| self.folder().is_none()))
    }

    /// Where a path is that the engine itself would open.
    pub(crate) fn within_dir(&self, path: impl AsRef<Path>) -> PathBuf {
        self.dir.clone().unwrap_or_default().join(path)
    }

    /// Arguments that look like the engine's own code, which its interpreter runs.
    pub(crate) fn scripts(&self) -> impl Iterator<Item = PathBuf> {
        self.args.iter().map(|arg| self.within_dir(arg)).filter(|path| is_script(path) && path.is_file())
    }

    /// The other files that its arguments name, as `bot.jl` or `--net=net.bin` do.
    pub(crate) fn other_arguments(&self) -> impl Iterator<Item = &str> {
        let plain = self.args.iter().map(String::as_str).filter(|arg| !is_script(Path::new(arg)));
        let values = self.args.iter().filter_map(|arg| Some(arg.split_once('=')?.1));
        plain.chain(values).filter(|name| self.within_dir(name).is_file())
    }

    /// The files that its other arguments and its options name. They may be part of it, or only its logs.
    pub(crate) fn named_files(&self) -> impl Iterator<Item = PathBuf> {
        let names = self.other_arguments().chain(self.options.values().map(|(_, value)| value.as_str()));
        names.map(|name| self.within_dir(name)).filter(|path| path.is_file())
    }

    /// Each is looked for in its working folder, and then here.
    pub(crate) fn watched(&self) -> impl Iterator<Item = PathBuf> {
        let place =
            |path: &PathBuf| Some(self.within_dir(path)).filter(|within| within.exists() || path == Path::new("."));
        self.watch.iter().map(move |path| place(path).unwrap_or(path.clone()))
    }
}

pub(crate) fn is_script(path: &Path) -> bool {
    const CODE: [&str; 10] = ["py", "js", "mjs", "ts", "jar", "rb", "pl", "sh", "lua", "php"];
    path.extension().is_some_and(|end| CODE.iter().any(|code| end == *code))
}
