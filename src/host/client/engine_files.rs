//! The files that an engine is made of.

use std::path::{Path, PathBuf};

use anyhow::bail;
use walkdir::{DirEntry, WalkDir};

use super::Launch;
use crate::host::files;
use crate::run::{EngineConfig, Folder};
use crate::text;

/// What a bot's folder may hold, and the words before it in the command that runs it.
const ENTRIES: [(&str, &[&str]); 5] =
    [("bot.py", &["python3"]), ("bot.js", &["node"]), ("bot.jar", &["java", "-jar"]), ("bot", &[]), ("bot.exe", &[])];

/// The program and the arguments that run the bot in a folder.
pub(super) fn command_of(folder: &Path) -> anyhow::Result<(PathBuf, Vec<String>)> {
    let found: Vec<_> = ENTRIES.into_iter().filter(|(entry, _)| folder.join(entry).is_file()).collect();
    match found[..] {
        [(unix, []), (windows, [])] => Ok((folder.join(if cfg!(windows) { windows } else { unix }), Vec::new())),
        [(entry, [])] => Ok((folder.join(entry), Vec::new())),
        [(entry, [program, flags @ ..])] => {
            Ok((program.into(), flags.iter().chain([&entry]).map(ToString::to_string).collect()))
        }
        [] => bail!("the folder {} holds no bot.py, bot.js, bot.jar, bot.exe or program named bot", folder.display()),
        _ => {
            let entries = text::join(found.iter().map(|(entry, _)| entry), " and ");
            bail!("the folder {} holds {entries}; keep only one of them", folder.display())
        }
    }
}

/// Whether something in a watched folder is apt to change while the engine stays the same.
fn is_incidental(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0 && (name.starts_with('.') || name == "__pycache__" || Folder::new(entry.path()).has_run())
}

/// Whether a path within a folder leads through a link to another folder.
pub(crate) fn is_behind_link(path: &Path, folder: &Path) -> bool {
    path.ancestors().skip(1).take_while(|&ancestor| ancestor != folder).any(Path::is_symlink)
}

impl EngineConfig {
    /// The bot in a folder, with `args` after its own. If there is none, `launch` says why.
    pub(crate) fn of_folder(folder: &Path, args: &[String]) -> Self {
        let (cmd, own) = command_of(folder).unwrap_or_else(|_| (Path::new(".").join(folder), Vec::new()));
        let args = [&own, args].concat();
        Self { cmd: Some(cmd), args, dir: Some(folder.into()), watch: vec![".".into()], ..Self::default() }
    }

    pub(crate) fn launch(&self) -> anyhow::Result<Launch> {
        let mut launch = Launch::new(self.cmd.as_deref(), self.args.clone(), self.dir.clone())?;
        launch.memory = self.memory;
        Ok(launch)
    }

    /// The files that count in a watched folder, in order. In a sandbox, only links to what it can read are followed.
    pub(crate) fn files_in(&self, folder: &Path) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
        let given = self.own_code().chain(self.watched_elsewhere()).chain(self.allow.clone());
        let readable: Vec<PathBuf> = given.flat_map(|path| path.canonicalize()).collect();
        let is_in_reach = move |entry: &DirEntry| {
            let is_readable = |target: PathBuf| readable.iter().any(|path| target.starts_with(path));
            !self.is_sandboxed() || !entry.path_is_symlink() || entry.path().canonicalize().is_ok_and(is_readable)
        };
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        walk.filter_entry(move |entry| !is_incidental(entry) && is_in_reach(entry)).filter_map(move |entry| match entry
        {
            Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
            // A link may lead nowhere, or in a circle.
            Err(error) if error.path().is_some_and(|path| path.is_symlink() || is_behind_link(path, folder)) => None,
            Err(error) => Some(Err(error)),
        })
    }

    /// Its folder, and its scripts outside that.
    pub(super) fn own_code(&self) -> impl Iterator<Item = PathBuf> {
        self.folder().map(Path::to_owned).into_iter().chain(self.scripts().filter(|path| !self.holds(path)))
    }

    pub(super) fn watched_elsewhere(&self) -> impl Iterator<Item = PathBuf> {
        self.watched().filter(|path| !self.holds(path))
    }

    /// Whether a path, as it is written, is within the engine's folder. That is the bot's own to fill, so such a path may
    /// be a link to anything.
    pub(super) fn holds(&self, path: &Path) -> bool {
        let Some(folder) = self.folder().map(files::resolve) else { return false };
        let top = path.ancestors().filter(|ancestor| files::resolve(ancestor) == folder).last();
        top.is_some_and(|top| !path.starts_with(top.join("..")))
    }

    /// Every file that is part of it, or that it names.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let program = self.launch().map(|launch| launch.program().to_owned()).ok().or(self.cmd.clone());
        let watched = self.watched().flat_map(|path| self.files_in(&path).flatten().collect::<Vec<_>>());
        program.into_iter().chain(self.scripts()).chain(self.named_files()).chain(watched).collect()
    }
}
