//! The hashes of an engine's files, which tell whether it is still the same engine.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use anyhow::{Context, ensure};
use sha2::{Digest, Sha256};

use crate::host::client::{Launch, is_app_alias, is_behind_link};
use crate::host::console;
use crate::lock;
use crate::run::{EngineConfig, difference};
use crate::text::quote;

const READ_BUFFER_BYTES: usize = 1 << 16;

/// A file's length and the time of its last change.
type Stamp = (u64, SystemTime);

/// Reads a file again only when its stamp has changed, since engines share programs and restart often.
#[derive(Default)]
pub(super) struct Fingerprints(Mutex<HashMap<PathBuf, (Stamp, String)>>);

pub(super) fn hexadecimal(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Reads no more than `length`, since a file of `/proc` has none and may never end.
fn hash(path: &Path, length: u64) -> io::Result<String> {
    let (mut file, mut hasher) =
        (BufReader::with_capacity(READ_BUFFER_BYTES, File::open(path)?.take(length)), Sha256::new());
    while let piece @ [_, ..] = file.fill_buf()? {
        let length = piece.len();
        hasher.update(piece);
        file.consume(length);
    }
    Ok(hexadecimal(hasher))
}

/// The program, the scripts and the watched paths, in the order of the engine's `sha256`.
fn parts(engine: &EngineConfig, launch: &Launch) -> Vec<PathBuf> {
    [launch.program().to_owned()].into_iter().chain(engine.scripts()).chain(engine.watched()).collect()
}

impl Fingerprints {
    fn of_file(&self, path: &Path) -> io::Result<String> {
        if is_app_alias(path) {
            return Ok(hexadecimal(Sha256::new_with_prefix(path.as_os_str().as_encoded_bytes())));
        }
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file or a folder"));
        }
        let stamp = (metadata.len(), metadata.modified()?);
        let mut known = lock(&self.0);
        if known.get(path).is_none_or(|(old, _)| *old != stamp) {
            known.insert(path.to_owned(), (stamp, hash(path, metadata.len())?));
        }
        Ok(known[path].1.clone())
    }

    /// What lies behind links to folders goes to `linked` instead.
    fn of_folder(&self, engine: &EngineConfig, folder: &Path, linked: &mut Sha256) -> io::Result<String> {
        let mut direct = Sha256::new();
        for path in engine.files_in(folder) {
            let path = path?;
            let hasher = if is_behind_link(&path, folder) { &mut *linked } else { &mut direct };
            hasher.update(path.strip_prefix(folder).unwrap_or(&path).as_os_str().as_encoded_bytes());
            hasher.update(format!("\0{}", self.of_file(&path)?));
        }
        Ok(hexadecimal(direct))
    }

    fn of(&self, engine: &EngineConfig, path: &Path, linked: &mut Sha256) -> anyhow::Result<String> {
        let fingerprint = if path.is_dir() { self.of_folder(engine, path, linked) } else { self.of_file(path) };
        fingerprint.with_context(|| format!("cannot read {}", path.display()))
    }

    fn note_named_files(&self, engine: &mut EngineConfig) {
        let hash = |name: &str| self.of_file(&engine.within_dir(name)).ok();
        let arguments = engine.other_arguments().filter_map(|name| Some((name.to_owned(), hash(name)?))).collect();
        let options = engine.options.values().filter_map(|(name, value)| Some((name.to_lowercase(), hash(value)?)));
        (engine.argument_files, engine.option_files) = (arguments, options.collect());
    }

    /// Finds an engine's program, and notes the fingerprints of its files.
    pub(super) fn locate(&self, engine: &mut EngineConfig) -> anyhow::Result<Launch> {
        let (launch, mut linked) = (engine.launch()?, Sha256::new());
        let hashes = parts(engine, &launch).into_iter().map(|path| self.of(engine, &path, &mut linked));
        engine.sha256 = hashes.collect::<anyhow::Result<_>>()?;
        engine.linked_sha256 = (!engine.watch.is_empty()).then(|| hexadecimal(linked));
        engine.release = engine.cmd.is_none().then(|| env!("CARGO_PKG_VERSION").to_owned());
        self.note_named_files(engine);
        Ok(launch)
    }

    fn verify(&self, engine: &EngineConfig, launch: &Launch) -> anyhow::Result<()> {
        let (parts, mut linked) = (parts(engine, launch), Sha256::new());
        ensure!(parts.len() == engine.sha256.len(), "its scripts have changed during the run");
        for (path, stored) in parts.iter().zip(&engine.sha256) {
            let is_same = self.of(engine, path, &mut linked).is_ok_and(|now| now == *stored);
            ensure!(is_same, "{} has changed during the run", path.components().as_path().display());
        }
        let is_same = engine.linked_sha256.as_ref().is_none_or(|stored| *stored == hexadecimal(linked));
        ensure!(is_same, "a folder that it links to has changed during the run");
        Ok(())
    }

    /// What fails if an engine's files are no longer those that `locate` found, and warns of the files that it names.
    pub(super) fn verifier(
        self: Arc<Self>,
        engine: EngineConfig,
        launch: Launch,
    ) -> impl Fn() -> anyhow::Result<()> + Send + Sync {
        let mut at_start = engine.clone();
        self.note_named_files(&mut at_start);
        // A log changes all the time, and would be read again at each start.
        let has_warned = AtomicBool::new(false);
        move || {
            if !has_warned.load(Relaxed) {
                let mut now = engine.clone();
                self.note_named_files(&mut now);
                for file in difference::of_named_files(&at_start, &now) {
                    has_warned.store(true, Relaxed);
                    console::warn_once(format!("engine {}: {file}, has changed during the run", quote(&engine.name)));
                }
            }
            self.verify(&engine, &launch)
        }
    }
}
