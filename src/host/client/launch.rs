//! How an engine's process is started. No shell is involved.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, io};

use super::{Log, Sandbox, Sandboxes, memory, program};
use crate::run::{EngineSpec, Program, Unfit};
use crate::text;

#[derive(Clone, Debug)]
pub(crate) struct Launch {
    program: PathBuf,
    args: Vec<OsString>,
    dir: Option<PathBuf>,
    /// Whether to set the option `Tables` to off first, so that results do not depend on the user's cache.
    pub(super) without_tables: bool,
    pub log: Option<Log>,
    /// The most MiB that its processes may hold.
    pub(super) memory: Option<u64>,
    pub sandbox: Option<Arc<Sandbox>>,
}

impl Launch {
    /// As `new`, for a command that has only one engine.
    pub(crate) fn of(engine: &EngineSpec) -> anyhow::Result<Self> {
        let mut sandboxes = Sandboxes::if_needed([engine])?;
        Self::new(engine, sandboxes.as_mut()).map_err(|why| anyhow::anyhow!("the engine {why}"))
    }

    /// `sandboxes` must be what `Sandboxes::if_needed` gives for some engines that include this one.
    pub(crate) fn new(engine: &EngineSpec, sandboxes: Option<&mut Sandboxes>) -> Result<Self, Unfit> {
        let program = program::find(engine)?;
        let sandbox = match sandboxes {
            Some(sandboxes) if engine.confinement.sandbox => Some(Arc::new(sandboxes.make(engine, &program)?)),
            _ => None,
        };
        Ok(Self {
            program,
            args: engine.args.clone(),
            dir: engine.dir.clone(),
            // A copy of this program that is named by its path keeps its tables, as another build of it would.
            without_tables: matches!(engine.program, Program::Own),
            log: None,
            memory: engine.confinement.memory,
            sandbox,
        })
    }

    /// Leaves our own engine's `Tables` as they are.
    pub(crate) fn with_tables(self) -> Self {
        Self { without_tables: false, ..self }
    }

    pub(crate) fn program(&self) -> &Path {
        &self.program
    }

    pub(super) fn command(&self) -> io::Result<Command> {
        let mut command = match &self.sandbox {
            Some(sandbox) => sandbox.command()?,
            None => Command::new(&self.program),
        };
        command.args(&self.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // On Windows, Python would write to a pipe in the local code page, and fail on any other character.
        if cfg!(windows) {
            command.env("PYTHONIOENCODING", "utf-8");
        }
        for (name, limit) in self.memory.into_iter().flat_map(memory::heap_limits) {
            // The user's own options come later, and so override ours.
            let own = env::var(name).ok().filter(|_| self.sandbox.is_none());
            command.env(name, text::join([limit].into_iter().chain(own), " "));
        }
        if let Some(dir) = &self.dir {
            command.current_dir(dir);
        }
        Ok(command)
    }
}
