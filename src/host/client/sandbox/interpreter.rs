//! What an engine's interpreter needs beyond the system, as Python from a virtual environment or pyenv does.
//!
//! Python, Node and Java are run outside any sandbox to ask them, so a bot's files must never choose the program.

use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use crate::host::client::program::{first_line, head};
use crate::host::files;
use crate::run::{EngineSpec, Unfit};
use crate::text::excerpt;

const ASK_PYTHON: &str = include_str!("ask_python.py");
/// A script that starts an interpreter names it within so many bytes.
const WRAPPER_BYTES: u64 = 4096;
const QUOTED_CHARS: usize = 300;

#[derive(Clone)]
pub(super) struct Interpreter {
    /// The real program, not a shim such as pyenv's, which is slow and needs many more of the user's files.
    pub program: PathBuf,
    pub paths: Vec<PathBuf>,
    pub variables: Vec<(&'static str, OsString)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Python,
    Node,
    Java,
    Other,
}

fn language(program: &Path) -> Language {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "pypy" => Language::Python,
        "node" | "nodejs" => Language::Node,
        "java" => Language::Java,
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
        let detail = excerpt(why, QUOTED_CHARS);
        Unfit::file_with_detail("its interpreter", &program, "does not say where it is installed", detail)
    };
    let output = command.stdin(Stdio::null()).output().map_err(|why| refusal(&why.to_string()))?;
    if !output.status.success() {
        return Err(refusal(String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).lines().map(PathBuf::from).collect())
}

impl Interpreter {
    /// An interpreter that needs only the libraries that are installed beside its `bin` folder.
    fn installed(program: PathBuf) -> Self {
        let real = files::resolve(&program);
        let top = real.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
        let top = top.filter(|&top| env::home_dir().is_none_or(|home| files::resolve(&home) != top));
        let parts = ["lib", "lib64", "libexec", "conf", "jre"];
        let beside = top.into_iter().flat_map(|top| parts.map(|part| top.join(part)));
        Self { paths: beside.chain([program.clone()]).collect(), program, variables: Vec::new() }
    }

    fn java(program: &Path) -> Self {
        let said = Command::new(program).args(["-XshowSettings:properties", "-version"]).stdin(Stdio::null()).output();
        let said = String::from_utf8_lossy(&said.map(|it| it.stderr).unwrap_or_default()).into_owned();
        let home = said.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
        let real = home.map(|home| Path::new(home).join("bin/java")).filter(|real| real.is_file());
        let mut java = Self::installed(real.unwrap_or(program.into()));
        // Conda keeps the libraries that Java needs outside its home, beside the link to it.
        java.paths.extend(Self::installed(program.into()).paths);
        let conda = program.ancestors().nth(2).filter(|top| top.join("conda-meta").is_dir());
        java.paths.extend(conda.map(|top| top.join("lib")));
        java
    }

    fn python(program: &Path) -> Result<Self, Unfit> {
        // A relative entry means something else in the bot's folder than here.
        let search_path = env::var_os("PYTHONPATH").unwrap_or_default();
        let search_path =
            env::join_paths(env::split_paths(&search_path).filter(|path| path.is_absolute())).unwrap_or_default();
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
            Language::Java => return Ok(Self::java(program)),
            Language::Node => ask(Command::new(program).args(["-p", "process.execPath"]))?.pop(),
            Language::Other => None,
        };
        Ok(Self::installed(real.unwrap_or(program.into())))
    }
}

/// The interpreters found so far, so that each is asked only once, however many bots it runs.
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

    /// An engine's interpreters, and the program to start in place of its own.
    pub(super) fn of(&mut self, engine: &EngineSpec, program: &Path) -> Result<(Vec<Interpreter>, PathBuf), Unfit> {
        let is_installed = is_installed(engine) && !engine.holds(program);
        let mut found = Vec::from_iter(is_installed.then(|| self.get(program, engine)).transpose()?);
        let started = found.first().map_or(program, |own| &own.program).to_owned();
        let script = match is_installed {
            true => engine.scripts().find(|script| script.extension().is_some_and(|end| end == "sh")),
            false => Some(program.into()).filter(|_| !named_by(program).is_empty()),
        };
        // A script cannot be trusted, so only the name of an interpreter is taken from it, and looked up on our PATH.
        let text = script.map(|script| head(&script, WRAPPER_BYTES)).unwrap_or_default();
        let text = String::from_utf8_lossy(&text);
        let names = text.split_whitespace().flat_map(|word| Path::new(word).file_name());
        for name in names.filter(|name| language(name.as_ref()) != Language::Other) {
            // A word may be there by chance, so an interpreter that fails is left for the script to report.
            found.extend(which::which_global(name).ok().and_then(|on_path| self.get(&on_path, engine).ok()));
        }
        Ok((found, started))
    }
}
