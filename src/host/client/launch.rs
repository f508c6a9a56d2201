//! Which program an engine is, and how it is started. No shell is involved.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, bail};

use super::{Log, Sandbox, engine_files};
use crate::run::is_script;

/// Linux reads no more than this of a `#!` line.
const LONGEST_SHEBANG: u64 = 256;

#[derive(Clone, Debug)]
pub(crate) struct Launch {
    program: PathBuf,
    args: Vec<String>,
    dir: Option<PathBuf>,
    /// Whether to send `Tables` off first, so that results do not depend on the user's cache.
    pub(super) without_tables: bool,
    /// With the engine's name in it.
    pub log: Option<(Arc<Log>, String)>,
    /// The most MiB that its processes may hold.
    pub memory: Option<u64>,
    pub sandbox: Option<Arc<Sandbox>>,
}

impl Launch {
    /// `program` is a path or a name on `PATH`, or else this program. A relative path is tried from
    /// `dir`, the engine's working folder, and then from here.
    pub(crate) fn new(program: Option<&Path>, args: Vec<String>, dir: Option<PathBuf>) -> anyhow::Result<Self> {
        if let Some(dir) = dir.as_ref().filter(|dir| !dir.is_dir()) {
            bail!("there is no folder {}", dir.display());
        }
        // A copy of this program that is named by its path keeps its tables, as another build of it would.
        let without_tables = program.is_none();
        let own = || env::current_exe().context("cannot find this program's own file");
        let program = program.map_or_else(own, |program| find(program, dir.as_deref()))?;
        Ok(Self { program, args, dir, without_tables, log: None, memory: None, sandbox: None })
    }

    /// Leaves our own engine's `Tables` as they are.
    pub(crate) fn with_tables(self) -> Self {
        Self { without_tables: false, ..self }
    }

    pub(crate) fn is_this_program(&self) -> bool {
        env::current_exe().and_then(|own| same_file::is_same_file(own, &self.program)).unwrap_or(false)
    }

    pub(crate) fn program(&self) -> &Path {
        &self.program
    }

    pub(super) fn command(&self) -> io::Result<Command> {
        let plain = || Ok(Command::new(&self.program));
        let mut command = self.sandbox.as_ref().map_or_else(plain, |sandbox| sandbox.command())?;
        command.args(&self.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // There Python would write to a pipe in the local code page, and fail on any other character.
        if cfg!(windows) {
            command.env("PYTHONIOENCODING", "utf-8");
        }
        if let Some(dir) = &self.dir {
            command.current_dir(dir);
        }
        Ok(command)
    }
}

/// It is empty if the program cannot be read, which starting it will tell.
pub(super) fn first_line(program: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    fs::File::open(program).and_then(|file| file.take(LONGEST_SHEBANG).read_to_end(&mut start)).ok();
    start.into_iter().take_while(|&byte| byte != b'\n').collect()
}

/// A script saved on Windows cannot be started, and the system's own message does not say why.
fn check_first_line(program: &Path) -> anyhow::Result<()> {
    let line = first_line(program);
    if cfg!(unix) && (line.starts_with("\u{feff}#!".as_bytes()) || line.starts_with(b"#!") && line.ends_with(b"\r")) {
        bail!("the #! line of {} cannot be read; save it with LF line ends and no byte-order mark", program.display());
    }
    Ok(())
}

/// What `python3` means on Windows. An app alias comes last, since it may only offer to install Python.
fn windows_python() -> Option<PathBuf> {
    let found = ["python", "python3", "py"].into_iter().flat_map(which::which_all).flatten();
    found.min_by_key(|path| is_app_alias(path))
}

/// Windows starts such a program, but lets nobody read it.
pub(crate) fn is_app_alias(program: &Path) -> bool {
    cfg!(windows)
        && program.parent().and_then(Path::file_name).is_some_and(|name| name.eq_ignore_ascii_case("WindowsApps"))
}

fn find(program: &Path, dir: Option<&Path>) -> anyhow::Result<PathBuf> {
    let here = env::current_dir().context("cannot find the current folder")?;
    let folders = [here.join(dir.unwrap_or(Path::new(""))), here];
    let (name, exists) = (program.display(), folders.iter().any(|folder| folder.join(program).is_file()));
    let found = match program.to_str() {
        Some("python3") if cfg!(windows) => windows_python(),
        _ => folders.iter().find_map(|folder| which::which_in(program, env::var_os("PATH"), folder).ok()),
    };
    if cfg!(windows) && is_script(program) && (exists || found.is_some()) {
        bail!(
            "{name} is a script, which Windows cannot start; name its interpreter and give it as an argument, as in \
             cmd=python3 arg=bot.py, or --engine python3 --arg bot.py"
        );
    } else if let Some(found) = found {
        return check_first_line(&found).map(|()| found);
    }
    if program.is_dir() && program.components().count() > 1 {
        engine_files::command_of(program.strip_prefix(".").unwrap_or(program))?;
        bail!("{name} is a bot's folder, not a program; match takes it after --bots");
    }
    match (exists, program.components().count()) {
        (true, 1) => bail!("{name} is not on PATH; for the file here, write ./{name}"),
        (true, _) => {
            bail!("{name} is not executable; use chmod +x, or name its interpreter and give it as an argument")
        }
        _ if name.to_string().contains(' ') => {
            bail!(
                "the program '{name}' was not found; a command is one program, and its arguments are given one by one, with --arg or arg="
            )
        }
        _ => bail!("the program {name} was not found"),
    }
}
