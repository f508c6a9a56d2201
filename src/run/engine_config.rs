//! One engine of a tournament, as `--engine KEY=VALUE…` describes it.

use std::collections::BTreeMap;
use std::path::PathBuf;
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

    /// Arguments that look like the engine's own code, which its interpreter runs.
    pub(crate) fn scripts(&self) -> impl Iterator<Item = PathBuf> {
        let paths = self.args.iter().map(|arg| self.dir.clone().unwrap_or_default().join(arg));
        paths.filter(|path| is_script(path) && path.is_file())
    }
}

pub(crate) fn is_script(path: &std::path::Path) -> bool {
    const CODE: [&str; 10] = ["py", "js", "mjs", "ts", "jar", "rb", "pl", "sh", "lua", "php"];
    path.extension().is_some_and(|end| CODE.iter().any(|code| end == *code))
}
