//! What the user's words about an engine resolve to. Every command starts its engines from this.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Options, Part, TimeControl, Unfit};

#[derive(Clone, Debug, Default)]
pub(crate) struct EngineSpec {
    pub program: Program,
    pub args: Vec<OsString>,
    /// Its working folder. For a bot's folder, that is where its program or script lies.
    pub dir: Option<PathBuf>,
    /// Further files and folders that count as part of it.
    pub watch: Vec<PathBuf>,
    /// Files that do not. This is not stored, as the fingerprint simply lacks them.
    pub unwatch: Vec<PathBuf>,
    pub options: Options,
    pub limits: Limits,
    /// Whether each `go` ends with the legal moves.
    pub lists_moves: bool,
    pub confinement: Confinement,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Program {
    /// `tictac` itself.
    #[default]
    Own,
    /// A path, or a name on `PATH`.
    Command(PathBuf),
    /// All of the folder is the bot. `command` runs it, or says why nothing does.
    BotFolder { folder: PathBuf, command: Result<PathBuf, Unfit> },
}

/// What bounds each of its moves in a run. The fields are named as its keys are.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Limits {
    pub tc: Option<TimeControl>,
    /// In seconds.
    pub st: Option<f64>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// In milliseconds.
    pub timemargin: u64,
}

/// What its processes may do. The fields are named as its keys are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Confinement {
    /// In MiB.
    pub memory: Option<u64>,
    pub restart: bool,
    pub sandbox: bool,
    /// What else it may read in its sandbox.
    pub allow: Vec<PathBuf>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { tc: None, st: None, depth: None, nodes: None, timemargin: 100 }
    }
}

impl Limits {
    pub(crate) fn is_timed(&self) -> bool {
        self.tc.is_some() || self.st.is_some()
    }
}

impl EngineSpec {
    /// What holds for a stranger's bot, unless the user says otherwise.
    pub(crate) fn stranger() -> Self {
        let confinement = Confinement { memory: Some(1024), restart: true, sandbox: true, allow: Vec::new() };
        Self { lists_moves: true, confinement, ..Self::default() }
    }

    pub(crate) fn command(&self) -> Option<&Path> {
        match &self.program {
            Program::Own => None,
            Program::Command(command) => Some(command),
            Program::BotFolder { command, .. } => command.as_deref().ok(),
        }
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        if let Program::BotFolder { folder, .. } = &self.program { Some(folder) } else { None }
    }

    /// Where a path is that the engine itself would open.
    pub(crate) fn within_dir(&self, path: impl AsRef<Path>) -> PathBuf {
        self.dir.clone().unwrap_or_default().join(path)
    }

    /// Each word that may name a file: its arguments other than scripts, what follows an `=` in one, and its options.
    pub(crate) fn named(&self) -> impl Iterator<Item = (Part, &str)> {
        let plain = self.args.iter().flat_map(|arg| arg.to_str()).filter(|arg| !is_script(arg));
        let values = self.args.iter().filter_map(|arg| Some(arg.to_str()?.split_once('=')?.1));
        let options = self.options.values().iter().filter(|(name, _)| !name.eq_ignore_ascii_case("LogFile"));
        let options = options.map(|(name, value)| (Part::Option(name.to_lowercase()), value.as_str()));
        plain.chain(values).map(|name| (Part::Argument(name.into()), name)).chain(options)
    }

    /// The paths that `--bots` may have made it from.
    pub(crate) fn bot_paths(&self) -> Vec<&Path> {
        match self.folder() {
            Some(folder) => vec![folder],
            None => self.command().into_iter().chain(self.args.last().map(Path::new)).collect(),
        }
    }

    pub(crate) fn threads(&self) -> usize {
        self.options.get("Threads").and_then(|threads| threads.trim().parse().ok()).unwrap_or(1).max(1)
    }
}

pub(crate) fn is_script(path: impl AsRef<Path>) -> bool {
    const CODE: [&str; 10] = ["py", "js", "mjs", "ts", "jar", "rb", "pl", "sh", "lua", "php"];
    path.as_ref().extension().is_some_and(|end| CODE.iter().any(|code| end == *code))
}
