//! Finds the file of an engine's program, or says why it cannot be started.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::endings::advice_for;
use crate::run::{EngineSpec, Program, Unfit, is_script};

/// Linux reads no more than this of a `#!` line.
const LONGEST_SHEBANG: u64 = 256;

pub(super) fn find(engine: &EngineSpec) -> Result<PathBuf, Unfit> {
    if let Some(dir) = engine.dir.as_ref().filter(|dir| !dir.is_dir()) {
        return Err(Unfit::file("the folder", dir, "was not found"));
    }
    match &engine.program {
        Program::Own => env::current_exe().map_err(|why| refusal("tictac".as_ref(), format!("was not found: {why}"))),
        Program::Command(command) | Program::BotFolder { command: Ok(command), .. } => find_command(command, engine),
        Program::BotFolder { command: Err(why), .. } => Err(why.clone()),
    }
}

pub(super) fn refusal(program: &Path, flaw: impl ToString) -> Unfit {
    Unfit::file("the program", program, flaw)
}

/// A relative path is tried from the engine's working folder, and then from ours.
fn find_command(command: &Path, engine: &EngineSpec) -> Result<PathBuf, Unfit> {
    let here = env::current_dir().unwrap_or_default();
    let folders = [here.join(engine.within_dir("")), here];
    let exists = folders.iter().any(|folder| folder.join(command).is_file());
    let found = match command.to_str() {
        Some("python3") if cfg!(windows) => windows_python(),
        _ => folders.iter().find_map(|folder| which::which_in(command, env::var_os("PATH"), folder).ok()),
    };
    let (name, is_bare) = (command.display(), command.components().count() == 1);
    let advice = advice_for(command).unwrap_or_default();
    let flaw = match found {
        _ if cfg!(windows) && is_script(command) && (exists || found.is_some()) => {
            "is a script, which Windows cannot start; name its interpreter and give it as an argument, as in \
             cmd=python3 arg=bot.py, or --engine python3 --arg bot.py"
        }
        Some(found) if !has_unreadable_first_line(&found) => return Ok(found),
        Some(_) => "has a #! line that cannot be read; save it with LF line ends and no byte-order mark",
        None if exists && is_bare => &format!("is not on PATH; for the file here, write ./{name}"),
        None if exists && !advice.is_empty() => &format!("cannot be run; {advice}"),
        None if exists => {
            "is not executable; if it is a program, use chmod +x, or name its interpreter and give it as an argument"
        }
        None if name.to_string().contains(' ') => {
            "was not found; a command is one program, and its arguments are given one by one, with --arg or arg="
        }
        None => "was not found",
    };
    Err(refusal(command, flaw))
}

/// The first bytes of a file, or none if it cannot be read. That error is reported when the program is started.
pub(super) fn head(program: &Path, bytes: u64) -> Vec<u8> {
    let mut start = Vec::new();
    fs::File::open(program).and_then(|file| file.take(bytes).read_to_end(&mut start)).ok();
    start
}

pub(super) fn first_line(program: &Path) -> Vec<u8> {
    head(program, LONGEST_SHEBANG).into_iter().take_while(|&byte| byte != b'\n').collect()
}

/// Whether the system can start a script by its `#!` line.
pub(super) fn starts_itself(script: &Path) -> bool {
    let is_executable = which::which_in(script, None::<&str>, ".").is_ok();
    cfg!(unix) && is_executable && first_line(script).starts_with(b"#!") && !has_unreadable_first_line(script)
}

/// A script saved on Windows cannot be started, and the system's own message does not say why.
fn has_unreadable_first_line(program: &Path) -> bool {
    let line = first_line(program);
    cfg!(unix) && (line.starts_with("\u{feff}#!".as_bytes()) || line.starts_with(b"#!") && line.ends_with(b"\r"))
}

/// What `python3` means on Windows. An app alias comes last, since it may only offer to install Python.
fn windows_python() -> Option<PathBuf> {
    let found = ["python", "python3", "py"].into_iter().flat_map(which::which_all).flatten();
    found.min_by_key(|path| is_app_alias(path))
}

/// Whether this is an alias from the Microsoft Store, which Windows can start but lets nobody read.
pub(super) fn is_app_alias(program: &Path) -> bool {
    cfg!(windows)
        && program.parent().and_then(Path::file_name).is_some_and(|name| name.eq_ignore_ascii_case("WindowsApps"))
}
