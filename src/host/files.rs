//! The files that users name: their paths, their errors, and writing them whole or not at all.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use tempfile::NamedTempFile;

use super::names;
use crate::lock;
use crate::text::one_line;

const MOST_ERRORS: usize = 20;
/// Links may lead in a circle.
const MOST_LINKS: u32 = 40;
const DRAFT_PREFIX: &str = ".tictac-";
const DRAFT_SUFFIX: &str = ".draft";

/// On Windows, a reader such as a virus scanner keeps a file from being replaced. Most let go within this time.
const PATIENCE_WITH_READERS: Duration = Duration::from_secs(2);
const RENAME_RETRY: Duration = Duration::from_millis(20);

/// The paths that fit a pattern, part by part. glob's own walk passes over a name that is not UTF-8, or panics on it.
fn matches(pattern: &Path) -> Vec<PathBuf> {
    let options =
        glob::MatchOptions { case_sensitive: !cfg!(windows), require_literal_leading_dot: true, ..Default::default() };
    let mut found = vec![PathBuf::new()];
    for part in pattern.components() {
        let wanted = glob::Pattern::new(&names::spelled(part).replace('[', "[[]")).unwrap_or_default();
        let within = |folder: PathBuf| {
            if !matches!(part, Component::Normal(_)) || folder.join(part).exists() {
                return vec![folder.join(part)];
            }
            let entries = fs::read_dir(Path::new(".").join(&folder)).into_iter().flatten().flatten();
            let fitting =
                entries.map(|it| it.file_name()).filter(|it| wanted.matches_with(&names::spelled(it), options));
            fitting.map(|name| folder.join(name)).collect()
        };
        found = found.into_iter().flat_map(within).collect();
    }
    found.retain(|path| path.is_dir() || !pattern.to_string_lossy().ends_with(std::path::is_separator));
    found.sort();
    found
}

/// Replaces each pattern, such as `bots/*/`, with the paths that it matches, since the shells of Windows do not.
pub(crate) fn expanded(paths: Vec<PathBuf>) -> anyhow::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        let (fitting, text) = (if path.exists() { Vec::new() } else { matches(&path) }, path.to_string_lossy());
        let has_wildcard = text.trim_start_matches(r"\\?\").contains(['*', '?']);
        ensure!(!fitting.is_empty() || !has_wildcard || path.exists(), "nothing matches {}", one_line(&text));
        found.extend(if fitting.is_empty() { vec![path] } else { fitting });
    }
    Ok(found)
}

/// A path in which a leading `~` is the home folder, for places where no shell has expanded it.
pub(crate) fn from_home(path: impl AsRef<Path>) -> PathBuf {
    let rest = path.as_ref().strip_prefix("~").ok();
    rest.zip(std::env::home_dir()).map_or_else(|| path.as_ref().into(), |(rest, home)| home.join(rest))
}

/// Where a path leads, through every link and `..`, even if it is not there yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    resolve_within(path, &mut (0..MOST_LINKS))
}

fn resolve_within(path: &Path, links: &mut Range<u32>) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(path)).unwrap_or_default().components() {
        real.push(part);
        match real.canonicalize() {
            Ok(found) => real = found,
            Err(_) if part == Component::ParentDir => real = real.ancestors().nth(2).unwrap_or(&real).into(),
            // A link may lead to what is yet to be written.
            Err(_) => {
                if let Some(target) = fs::read_link(&real).ok().filter(|_| links.next().is_some()) {
                    real = resolve_within(&real.with_file_name(target), links);
                }
            }
        }
    }
    real
}

/// Replaces a file in one step, keeping its permissions and any link to it.
pub(crate) fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    replace_if(path, write, || true).map(drop)
}

/// Replaces a file only if it still holds `old`, and says whether it did.
pub(crate) fn replace_unless_edited(path: &Path, old: &[u8], new: &[u8]) -> anyhow::Result<bool> {
    replace_if(path, |file| Ok(file.write_all(new)?), || fs::read(path).is_ok_and(|now| now == old))
}

/// Makes a temporary file. The first call for each folder also removes the drafts that killed processes left there.
fn new_draft(folder: &Path) -> io::Result<NamedTempFile> {
    static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if lock(&CLEARED).insert(folder.into()) {
        remove_abandoned_drafts(folder);
    }
    loop {
        let draft = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .suffix(DRAFT_SUFFIX)
            .make_in(folder, |path| File::create_new(path))?;
        // The lock shows that the draft is in use. Where there are no locks, no draft is taken for abandoned either.
        draft.as_file().lock().ok();
        // Another process may have cleared it away before it was locked.
        if draft.path().exists() {
            return Ok(draft);
        }
    }
}

/// Waits until a file is on the disk.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_data();
    // On macOS, `sync_data` asks for the drive's own cache to be flushed, which a network share refuses.
    #[cfg(target_os = "macos")]
    let synced = synced.or_else(|_| Ok(rustix::fs::fsync(file)?));
    synced
}

/// Unlike `persist`, `fs::rename` replaces a file on Windows whose readers allow that.
fn put_in_place(mut draft: NamedTempFile, target: &Path) -> anyhow::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let start = Instant::now();
    while let Err(error) = fs::rename(draft.path(), target) {
        let is_held =
            error.kind() == io::ErrorKind::PermissionDenied || error.raw_os_error() == Some(SHARING_VIOLATION);
        if !(cfg!(windows) && is_held) {
            return Err(error.into());
        } else if start.elapsed() > PATIENCE_WITH_READERS {
            bail!("{error}; if another program has it open, close it there");
        }
        std::thread::sleep(RENAME_RETRY);
    }
    draft.disable_cleanup(true);
    Ok(())
}

/// `is_wanted` is asked at the last moment, once the slow work of writing is done.
fn replace_if(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    is_wanted: impl FnOnce() -> bool,
) -> anyhow::Result<bool> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let attempt = || -> anyhow::Result<bool> {
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or a pipe must be written to, not replaced.
            return write(&mut File::options().write(true).open(&target)?).map(|()| true);
        }
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let draft = new_draft(folder)?;
        let mut writer = io::BufWriter::new(draft.as_file());
        write(&mut writer)?;
        sync(writer.into_inner().map_err(io::IntoInnerError::into_error)?)?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        if !is_wanted() {
            return Ok(false);
        }
        put_in_place(draft, &target).map(|()| true)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

fn remove_abandoned_drafts(folder: &Path) {
    let remove = |entry: fs::DirEntry| -> io::Result<()> {
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with(DRAFT_PREFIX) || !name.ends_with(DRAFT_SUFFIX) || !entry.metadata()?.is_file() {
            return Ok(());
        }
        let file = File::options().read(true).write(true).open(entry.path())?;
        if file.try_lock().is_ok() { fs::remove_file(entry.path()) } else { Ok(()) }
    };
    // A draft that cannot be removed does no harm to the work in hand.
    fs::read_dir(folder).into_iter().flatten().flatten().for_each(|entry| drop(remove(entry)));
}

pub(crate) fn write_bytes(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_atomically(path, |file| Ok(file.write_all(bytes)?))
}

/// The paths without those that name a file again.
pub(crate) fn distinct(paths: impl IntoIterator<Item = PathBuf>) -> impl Iterator<Item = PathBuf> {
    let mut seen = HashSet::new();
    paths.into_iter().filter(move |path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())))
}

/// The malformed lines of some files, which are all reported together.
#[derive(Default)]
pub(crate) struct LineErrors(Vec<String>);

impl LineErrors {
    /// Fails after so many errors that the file is probably of another kind.
    pub(crate) fn add(&mut self, path: &Path, line: usize, cause: &str) -> anyhow::Result<()> {
        self.0.push(format!("{}:{line}: {cause}", one_line(&path.to_string_lossy())));
        ensure!(self.0.len() < MOST_ERRORS, "{}\nonly the first {MOST_ERRORS} errors are shown", self.0.join("\n"));
        Ok(())
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn finish(self) -> anyhow::Result<()> {
        ensure!(self.0.is_empty(), "{}", self.0.join("\n"));
        Ok(())
    }
}
