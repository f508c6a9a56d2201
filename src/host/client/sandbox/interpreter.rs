//! What an engine's interpreter needs beyond the system, as Python from a virtual environment or pyenv does.
//!
//! Python and Node are asked, outside any sandbox. So a bot's own files never decide which program that is.

use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use crate::host::client::program::first_line;
use crate::host::files;
use crate::run::{EngineSpec, Unfit};
use crate::text::excerpt;

/// A virtual environment may be made in a folder that holds other things too, so only these parts of it are named.
const ASK_PYTHON: &str = "import site, sys
parts = [f'{top}/{part}' for top in (sys.prefix, sys.base_prefix) for part in ('lib', 'lib64', 'pyvenv.cfg')]
print(sys.executable, site.getuserbase(), *parts, *sys.path, sep='\\n')";
const QUOTED_CHARS: usize = 300;

#[derive(Clone)]
pub(super) struct Interpreter {
    /// The real one. A shim such as pyenv's needs much more of the user's files, and is slow.
    pub program: PathBuf,
    pub paths: Vec<PathBuf>,
    pub variables: Vec<(&'static str, OsString)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Python,
    Node,
    Other,
}

fn language(program: &Path) -> Language {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "pypy" => Language::Python,
        "node" | "nodejs" => Language::Node,
        _ => Language::Other,
    }
}

/// Whether an engine's `cmd` is something that the user has installed, and not the engine's own code.
pub(super) fn is_installed(engine: &EngineSpec) -> bool {
    let Some((cmd, folder)) = engine.command().and_then(|cmd| Some((cmd, cmd.parent()?))) else { return false };
    let runs_code = language(cmd) != Language::Other && !engine.args.is_empty() || engine.scripts().next().is_some();
    folder.as_os_str().is_empty() || runs_code && (folder.ends_with("bin") || folder.ends_with("shims"))
}

/// The words of a script's `#!` line.
pub(super) fn named_by(script: &Path) -> Vec<PathBuf> {
    let line = String::from_utf8_lossy(&first_line(script)).into_owned();
    line.strip_prefix("#!").unwrap_or_default().split_whitespace().map(PathBuf::from).collect()
}

fn ask(command: &mut Command) -> Result<Vec<PathBuf>, Unfit> {
    let program = PathBuf::from(command.get_program());
    let refusal = |why: &str| {
        Unfit::file_with_detail("its interpreter", &program, "does not say where it is installed", excerpt(why, QUOTED_CHARS))
    };
    let output = command.stdin(Stdio::null()).output().map_err(|why| refusal(&why.to_string()))?;
    if !output.status.success() {
        return Err(refusal(String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).lines().map(PathBuf::from).collect())
}

impl Interpreter {
    pub(super) fn at(program: PathBuf) -> Self {
        Self { program, paths: Vec::new(), variables: Vec::new() }
    }

    /// With the libraries that are installed beside its `bin`.
    fn installed(program: PathBuf) -> Self {
        let real = files::resolve(&program);
        let top = real.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
        let top = top.filter(|&top| env::home_dir().is_none_or(|home| files::resolve(&home) != top));
        let beside = top.into_iter().flat_map(|top| ["lib", "lib64", "libexec", "conf"].map(|part| top.join(part)));
        Self { paths: beside.chain([program.clone()]).collect(), ..Self::at(program) }
    }

    fn python(program: &Path) -> Result<Self, Unfit> {
        // A relative entry means something else in the bot's folder than here.
        let search_path = env::var_os("PYTHONPATH").unwrap_or_default();
        let search_path = env::join_paths(env::split_paths(&search_path).filter(|path| path.is_absolute())).unwrap_or_default();
        let said = ask(Command::new(program).args(["-c", ASK_PYTHON]).env("PYTHONPATH", &search_path))?;
        let [real, user_base, paths @ ..] = &said[..] else { return Ok(Self::installed(program.into())) };
        Ok(Self {
            program: real.clone(),
            paths: paths.iter().chain([real]).filter(|path| path.is_absolute()).cloned().collect(),
            variables: vec![("PYTHONPATH", search_path), ("PYTHONUSERBASE", user_base.into())],
        })
    }

    fn find(program: &Path) -> Result<Self, Unfit> {
        let real = match language(program) {
            Language::Python => return Self::python(program),
            Language::Node => ask(Command::new(program).args(["-p", "process.execPath"]))?.pop(),
            Language::Other => None,
        };
        Ok(Self::installed(real.unwrap_or(program.into())))
    }
}

/// Each is asked only once, however many bots it runs.
#[derive(Default)]
pub(super) struct Interpreters(HashMap<PathBuf, Interpreter>);

impl Interpreters {
    fn get(&mut self, program: &Path, engine: &EngineSpec) -> Result<Interpreter, Unfit> {
        if !self.0.contains_key(program) {
            self.0.insert(program.into(), Interpreter::find(program)?);
        }
        let mut interpreter = self.0[program].clone();
        if language(program) == Language::Node {
            // Node looks for packages in each folder above a script. A link there may be the bot's own.
            let scripts = engine.scripts().flat_map(path::absolute).collect::<Vec<_>>();
            let folders = scripts.iter().flat_map(|script| script.ancestors()).filter(|folder| !engine.holds(folder));
            interpreter.paths.extend(folders.map(|folder| folder.join("node_modules")).filter(|it| !it.is_symlink()));
        }
        Ok(interpreter)
    }

    /// An engine's interpreter, and the program to start in place of its own.
    pub(super) fn of(&mut self, engine: &EngineSpec, program: &Path) -> Result<(Interpreter, PathBuf), Unfit> {
        if is_installed(engine) && !engine.holds(program) {
            return self.get(program, engine).map(|found| (found.clone(), found.program));
        }
        // Of a `#!` line, only the name is believed.
        let named = named_by(program).into_iter().find(|word| language(word) != Language::Other);
        let on_path = named.and_then(|word| which::which_global(word.file_name()?).ok());
        let interpreter = on_path.map_or(Ok(Interpreter::at(program.into())), |found| self.get(&found, engine))?;
        Ok((interpreter, program.into()))
    }
}
