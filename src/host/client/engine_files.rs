//! The files that an engine is made of.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::program;
use crate::host::files;
use crate::run::{EngineSpec, Folder, Part, is_script};

/// Whether something in a watched folder is apt to change while the engine stays the same.
fn is_incidental(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0 && (name.starts_with('.') || name == "__pycache__" || Folder::new(entry.path()).has_run())
}

/// Whether a path within a folder leads through a link to another folder.
pub(super) fn is_behind_link(path: &Path, folder: &Path) -> bool {
    path.ancestors().skip(1).take_while(|&ancestor| ancestor != folder).any(Path::is_symlink)
}

impl EngineSpec {
    pub(crate) fn is_this_program(&self) -> bool {
        let both = std::env::current_exe().ok().zip(program::find(self).ok());
        both.is_some_and(|(own, program)| same_file::is_same_file(own, program).unwrap_or(false))
    }

    /// Arguments that look like the engine's own code, which its interpreter runs.
    pub(crate) fn scripts(&self) -> impl Iterator<Item = PathBuf> {
        self.args.iter().map(|arg| self.within_dir(arg)).filter(|path| is_script(path) && path.is_file())
    }

    /// The files that its other arguments and its options name, as `bot.jl` or `--net=net.bin` do.
    pub(super) fn named_files(&self) -> impl Iterator<Item = (Part, PathBuf)> {
        let files = self.named().map(|(part, name)| (part, self.within_dir(name)));
        files.filter(|(_, path)| path.is_file() && !self.unwatches(path))
    }

    /// As `scripts`, but its command comes first if that is a script too.
    pub(crate) fn all_scripts(&self) -> impl Iterator<Item = PathBuf> {
        let command = self.command().filter(|command| is_script(command)).and_then(|_| program::find(self).ok());
        command.into_iter().chain(self.scripts())
    }

    /// The files that its scripts may import: those beside each, with the same ending. A bot's folder is watched whole.
    fn modules(&self) -> Vec<(Part, PathBuf)> {
        let mut modules = Vec::new();
        for (place, script) in self.all_scripts().enumerate().filter(|_| self.folder().is_none()) {
            for entry in fs::read_dir(Path::new(".").join(script.with_file_name(""))).into_iter().flatten().flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                let path = script.with_file_name(&name);
                let is_module = path.extension() == script.extension() && !name.starts_with('.') && path.is_file();
                if is_module && !self.unwatches(&path) {
                    modules.push((Part::Module(place, name), path));
                }
            }
        }
        modules
    }

    /// The present path of a part that a run `stored` earlier. A module moves with its script.
    pub(crate) fn place_of(&self, part: &Part, stored: &Path) -> PathBuf {
        match part {
            Part::Module(script, name) => self.all_scripts().nth(*script).unwrap_or(stored.into()).with_file_name(name),
            _ => self.within_dir(stored),
        }
    }

    /// Whether a file is, or is within, one of its `unwatch` paths, taken from its working folder or from ours.
    pub(crate) fn unwatches(&self, file: &Path) -> bool {
        let mut places = self.unwatch.iter().flat_map(|path| [self.within_dir(path), path.clone()]);
        places.any(|place| files::resolve(file).starts_with(files::resolve(&place)))
    }

    /// Its `watch` paths, each taken from its working folder or else from ours, and then the bot's folder.
    fn watched(&self) -> impl Iterator<Item = PathBuf> {
        let place = |path: &PathBuf| Some(self.within_dir(path)).filter(|it| it.exists()).unwrap_or(path.clone());
        self.watch.iter().map(place).chain(self.folder().map(Path::to_owned))
    }

    /// Each file or folder that it is made of.
    pub(super) fn parts(&self, program: &Path) -> Vec<(Part, PathBuf)> {
        let mut parts = vec![(Part::Program, program.to_owned())];
        parts.extend((0..).map(Part::Script).zip(self.scripts()));
        parts.extend((0..).map(Part::Watched).zip(self.watched()));
        parts.extend(self.watched().last().map(|path| (Part::Linked, path)));
        parts.extend(self.named_files().chain(self.modules()));
        parts
    }

    /// The files that count in a watched folder, in order. In a sandbox, only links to what it can read are followed.
    pub(super) fn files_in(&self, folder: &Path) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
        let given = self.own_code().chain(self.watched_elsewhere()).chain(self.confinement.allow.clone());
        let readable: Vec<PathBuf> = given.flat_map(|path| path.canonicalize()).collect();
        let is_in_reach = move |entry: &DirEntry| {
            let is_readable = |target: PathBuf| readable.iter().any(|path| target.starts_with(path));
            !self.confinement.sandbox || !entry.path_is_symlink() || entry.path().canonicalize().is_ok_and(is_readable)
        };
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let counts =
            move |entry: &DirEntry| !is_incidental(entry) && !self.unwatches(entry.path()) && is_in_reach(entry);
        walk.filter_entry(counts).filter_map(move |entry| match entry {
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

    /// Whether a path, as it is written, is within the bot's folder. Such a path cannot be trusted, since the bot's
    /// author may have made it a link to anything.
    pub(super) fn holds(&self, path: &Path) -> bool {
        let Some(folder) = self.folder().map(files::resolve) else { return false };
        let top = path.ancestors().filter(|ancestor| files::resolve(ancestor) == folder).last();
        top.is_some_and(|top| !path.starts_with(top.join("..")))
    }
}
