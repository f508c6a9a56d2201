//! `sandbox=on`: what an engine may read. Bubblewrap hides all the rest.

#[cfg_attr(not(target_os = "linux"), path = "unavailable.rs")]
mod bubblewrap;
mod interpreter;
#[cfg(target_os = "linux")]
mod seccomp;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use self::bubblewrap::Bubblewrap;
use self::interpreter::{Interpreter, Interpreters};
use super::program;
use crate::host::files;
use crate::run::{EngineSpec, Part, Unfit};

const RISK: &str = "To go on with no sandbox, and accept that a bot can then do all that you can, give --no-sandbox or the key sandbox=off";
/// Libraries such as PyTorch read the last of these to learn what the processor can do.
const SYSTEM: [&str; 9] =
    ["/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/sys/devices/system/cpu"];
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// The rest of the environment may hold the user's secrets, or the seed.
const VARIABLES: [&str; 7] =
    ["LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "OMP_NUM_THREADS", "PYTHONUNBUFFERED"];

/// The part of the file system that a sandbox can see. Each file has the same path inside as outside.
#[derive(Clone, Debug, Default)]
struct View {
    /// None of these leads through a link.
    paths: BTreeSet<PathBuf>,
    /// The links on the way to them, each with its target.
    links: BTreeMap<PathBuf, PathBuf>,
}

impl View {
    fn add(&mut self, path: &Path) {
        if let Ok(real) = path.canonicalize() {
            self.paths.insert(real);
            self.add_links(&path::absolute(path).unwrap_or_default());
        }
    }

    fn add_links(&mut self, path: &Path) {
        for step in path.ancestors() {
            let step = step.components().as_path();
            let Ok(target) = fs::read_link(step) else { continue };
            let (Some(folder), Some(name)) = (step.parent(), step.file_name()) else { continue };
            let folder = files::resolve(folder);
            if self.links.insert(folder.join(name), target.clone()).is_none() {
                self.add_links(&folder.join(target));
            }
        }
    }

    fn holds(&self, real: &Path) -> bool {
        real.ancestors().any(|folder| self.paths.contains(folder))
    }
}

#[derive(Debug)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) struct Sandbox {
    bubblewrap: Bubblewrap,
    view: View,
    program: PathBuf,
    dir: PathBuf,
    variables: Vec<(&'static str, OsString)>,
}

impl Sandbox {
    /// A path that the engine may read, and that holds all or part of `real`.
    pub(crate) fn exposing(&self, real: &Path) -> Option<&PathBuf> {
        self.view.paths.iter().find(|path| real.starts_with(path) || path.starts_with(real))
    }
}

/// How a path belongs to an engine.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Code,
    Watched,
}

/// Makes engines' sandboxes.
pub(crate) struct Sandboxes {
    bubblewrap: Bubblewrap,
    system: View,
    interpreters: Interpreters,
}

impl Sandboxes {
    /// `None` if none of the engines has a sandbox. Fails, and says what to install, unless one really starts here.
    pub(crate) fn if_needed<'a>(engines: impl IntoIterator<Item = &'a EngineSpec>) -> anyhow::Result<Option<Self>> {
        if !engines.into_iter().any(|engine| engine.confinement.sandbox) {
            return Ok(None);
        }
        Self::new().map(Some).map_err(|why| anyhow::anyhow!("{why:#}\n{RISK}"))
    }

    fn new() -> anyhow::Result<Self> {
        let mut system = View::default();
        SYSTEM.iter().for_each(|path| system.add(Path::new(path)));
        let sandboxes = Self { bubblewrap: Bubblewrap::find()?, system, interpreters: Interpreters::default() };
        #[cfg(target_os = "linux")]
        sandboxes.with_view(sandboxes.system.clone(), "/".into(), "/bin/sh".into(), &[]).try_shell()?;
        Ok(sandboxes)
    }

    fn with_view(&self, mut view: View, dir: PathBuf, program: PathBuf, interpreters: &[Interpreter]) -> Sandbox {
        interpreters.iter().flat_map(|it| &it.paths).for_each(|path| view.add(path));
        let mut variables: Vec<_> = interpreters.iter().flat_map(|it| it.variables.clone()).collect();
        let programs = interpreters.iter().map(|it| &it.program).chain([&program]);
        let folders = programs.flat_map(|program| program.parent()).chain(SYSTEM_PATH.map(Path::new));
        let search_path = env::join_paths(folders).unwrap_or_else(|_| SYSTEM_PATH.join(":").into());
        variables.push(("PATH", search_path));
        variables.extend(VARIABLES.iter().filter_map(|&name| Some((name, env::var_os(name)?))));
        Sandbox { bubblewrap: self.bubblewrap.clone(), view, program, dir, variables }
    }

    /// The paths that belong to an engine and must be hidden from its rivals. Its interpreter is not among them.
    pub(crate) fn own_paths(&self, engine: &EngineSpec) -> Vec<(PathBuf, Role)> {
        let is_installed = |cmd: &Path| interpreter::is_installed(engine) || self.system.holds(&files::resolve(cmd));
        let mut code: Vec<PathBuf> = engine.own_code().collect();
        if engine.folder().is_none() && engine.scripts().next().is_none() {
            code.extend(match engine.command() {
                // The first file after an interpreter is its script, whatever its extension.
                Some(cmd) if is_installed(cmd) => {
                    engine.named_files().find(|(part, _)| matches!(part, Part::Argument(_))).map(|(_, path)| path)
                }
                Some(_) => program::find(engine).ok(),
                None => None,
            });
        }
        let watched = engine.watched_elsewhere().map(|path| (path, Role::Watched));
        let all = code.into_iter().map(|path| (path, Role::Code)).chain(watched);
        all.filter_map(|(path, role)| Some((path::absolute(path).ok()?, role))).collect()
    }

    pub(super) fn make(&mut self, engine: &EngineSpec, program: &Path) -> Result<Sandbox, Unfit> {
        let (mut view, allowed) = (self.system.clone(), &engine.confinement.allow);
        if let Some(path) = allowed.iter().find(|path| !path.exists()) {
            return Err(Unfit::file("the allowed path", path, "was not found"));
        }
        self.own_paths(engine).iter().map(|(path, _)| path).chain(allowed).for_each(|path| view.add(path));
        if !engine.holds(program) {
            view.add(program);
        }
        let (interpreters, started) = self.interpreters.of(engine, program)?;
        let sandbox = self.with_view(view, files::resolve(&engine.within_dir(".")), started, &interpreters);

        let mut needed =
            engine.named_files().map(|(_, path)| path).chain(engine.scripts()).chain(interpreter::named_by(program));
        match needed.find(|path| path.is_file() && !sandbox.view.holds(&files::resolve(path))) {
            Some(hidden) => Err(Unfit::file("the file", &hidden, "cannot be read in its sandbox, unless you allow it")),
            None => Ok(sandbox),
        }
    }
}
