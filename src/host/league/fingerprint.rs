//! The hashes of an engine's files, which tell whether it is still the same engine.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use crate::host::client::Launch;
use crate::lock;
use crate::run::{EngineConfig, Folder};

const READ_BUFFER_BYTES: usize = 1 << 16;

/// A file's length and the time of its last change.
type Stamp = (u64, SystemTime);

/// Reads a file again only when its stamp has changed, since engines share programs and restart often.
#[derive(Default)]
pub(super) struct Fingerprints(Mutex<HashMap<PathBuf, (Stamp, String)>>);

pub(super) fn hexadecimal(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn hash(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher) = (BufReader::with_capacity(READ_BUFFER_BYTES, File::open(path)?), Sha256::new());
    while let piece @ [_, ..] = file.fill_buf()? {
        let length = piece.len();
        hasher.update(piece);
        file.consume(length);
    }
    Ok(hexadecimal(hasher))
}

/// Whether something in a watched folder is apt to change while the engine stays the same.
fn is_incidental(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0 && (name.starts_with('.') || name == "__pycache__" || Folder::new(entry.path()).has_run())
}

/// The program, the scripts and the watched paths, in the order of the engine's `sha256`.
fn parts(engine: &EngineConfig, launch: &Launch) -> Vec<PathBuf> {
    let watched = engine.watch.iter().map(|path| {
        let within_dir = engine.dir.as_ref().map(|dir| dir.join(path));
        within_dir.filter(|path| path.exists()).unwrap_or(path.clone())
    });
    [launch.program().to_owned()].into_iter().chain(engine.scripts()).chain(watched).collect()
}

impl Fingerprints {
    fn of_file(&self, path: &Path) -> io::Result<String> {
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file or a folder"));
        }
        let stamp = (metadata.len(), metadata.modified()?);
        let mut known = lock(&self.0);
        if known.get(path).is_none_or(|(old, _)| *old != stamp) {
            known.insert(path.to_owned(), (stamp, hash(path)?));
        }
        Ok(known[path].1.clone())
    }

    fn of_folder(&self, folder: &Path) -> io::Result<String> {
        let mut hasher = Sha256::new();
        for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !is_incidental(entry)) {
            let path = entry?.into_path();
            if path.is_file() {
                hasher.update(path.strip_prefix(folder).unwrap_or(&path).as_os_str().as_encoded_bytes());
                hasher.update(format!("\0{}", self.of_file(&path)?));
            }
        }
        Ok(hexadecimal(hasher))
    }

    fn of(&self, path: &Path) -> anyhow::Result<String> {
        let fingerprint = if path.is_dir() { self.of_folder(path) } else { self.of_file(path) };
        fingerprint.with_context(|| format!("cannot read {}", path.display()))
    }

    /// Finds an engine's program, and notes the fingerprints of its files.
    pub(super) fn locate(&self, engine: &mut EngineConfig) -> anyhow::Result<Launch> {
        let mut launch = Launch::new(engine.cmd.as_deref(), engine.args.clone(), engine.dir.clone())?;
        launch.memory = engine.memory;
        engine.sha256 = parts(engine, &launch).iter().map(|path| self.of(path)).collect::<anyhow::Result<_>>()?;
        engine.release = engine.cmd.is_none().then(|| env!("CARGO_PKG_VERSION").to_owned());
        let dir = engine.dir.clone().unwrap_or_default();
        let named = engine.options.values().map(|(name, value)| (name, self.of_file(&dir.join(value))));
        engine.option_files = named.filter_map(|(name, hash)| Some((name.to_lowercase(), hash.ok()?))).collect();
        Ok(launch)
    }

    /// Fails if an engine's files are no longer those that `locate` found.
    pub(super) fn verify(&self, engine: &EngineConfig, launch: &Launch) -> anyhow::Result<()> {
        let parts = parts(engine, launch);
        ensure!(parts.len() == engine.sha256.len(), "its scripts have changed during the run");
        for (path, stored) in parts.iter().zip(&engine.sha256) {
            ensure!(self.of(path).is_ok_and(|now| now == *stored), "{} has changed during the run", path.display());
        }
        Ok(())
    }
}
