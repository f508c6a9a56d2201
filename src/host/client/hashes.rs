//! Takes the fingerprint of an engine's files, and checks it.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use super::engine_files::is_behind_link;
use super::program::is_app_alias;
use crate::lock;
use crate::run::{EngineSpec, Fingerprint, Hashed, Part, Program, Unfit};

const READ_BUFFER_BYTES: usize = 1 << 16;

/// A file's length and the time of its last change.
type Stamp = (u64, SystemTime);

/// A file is read again only when its stamp has changed, since engines share programs and restart often.
static KNOWN: LazyLock<Mutex<HashMap<PathBuf, (Stamp, String)>>> = LazyLock::new(Mutex::default);

pub(crate) fn hexadecimal(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Reads no more than `length`, since a file in `/proc` claims to be empty and may never end.
fn hash(path: &Path, length: u64) -> io::Result<String> {
    let mut file = BufReader::with_capacity(READ_BUFFER_BYTES, File::open(path)?.take(length));
    let mut hasher = Sha256::new();
    while let piece @ [_, ..] = file.fill_buf()? {
        let length = piece.len();
        hasher.update(piece);
        file.consume(length);
    }
    Ok(hexadecimal(hasher))
}

fn of_file(path: &Path) -> io::Result<String> {
    if is_app_alias(path) {
        return Ok(hexadecimal(Sha256::new_with_prefix(path.as_os_str().as_encoded_bytes())));
    }
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file or a folder"));
    }
    let stamp = (metadata.len(), metadata.modified()?);
    let mut known = lock(&KNOWN);
    if known.get(path).is_none_or(|(old, _)| *old != stamp) {
        known.insert(path.to_owned(), (stamp, hash(path, metadata.len())?));
    }
    Ok(known[path].1.clone())
}

/// Files that lie behind a link to a folder are hashed into `linked`, so `Part::Linked` must come after the folders.
fn of_part(engine: &EngineSpec, part: &Part, top: &Path, linked: &mut Sha256) -> io::Result<String> {
    if *part == Part::Linked {
        return Ok(hexadecimal(linked.clone()));
    } else if !top.is_dir() {
        return of_file(top);
    }
    let mut direct = Sha256::new();
    for path in engine.files_in(top) {
        let path = path?;
        let hasher = if is_behind_link(&path, top) { &mut *linked } else { &mut direct };
        hasher.update(path.strip_prefix(top).unwrap_or(&path).as_os_str().as_encoded_bytes());
        hasher.update(format!("\0{}", of_file(&path)?));
    }
    Ok(hexadecimal(direct))
}

impl Fingerprint {
    pub(crate) fn take(engine: &EngineSpec, program: &Path) -> Result<Self, Unfit> {
        let release = matches!(engine.program, Program::Own).then(|| env!("CARGO_PKG_VERSION").to_owned());
        let (mut fingerprint, mut linked) = (Self { release, ..Self::default() }, Sha256::new());
        for (part, path) in engine.parts(program) {
            match of_part(engine, &part, &path, &mut linked) {
                Ok(sha256) => drop(fingerprint.parts.insert(part, Hashed { path, sha256 })),
                Err(_) if part.is_presumed() => {}
                Err(_) if !path.exists() => return Err(Unfit::file("the file", &path, "was not found")),
                Err(why) => return Err(Unfit::file_with_detail("its part", &path, "cannot be read", why)),
            }
        }
        Ok(fingerprint)
    }

    /// Fails if the engine's files are no longer those that `take` found. A running engine has read its code
    /// already, so `only_data` checks just the data files, which it may read at any time.
    pub(super) fn verify(&self, engine: &EngineSpec, only_data: bool) -> Result<(), Unfit> {
        let mut linked = Sha256::new();
        for (part, Hashed { path, sha256 }) in &self.parts {
            let may_be_data = matches!(part, Part::Argument(_) | Part::Option(_) | Part::Watched(_));
            let counts = !only_data || may_be_data && !path.is_dir();
            if counts && !of_part(engine, part, path, &mut linked).is_ok_and(|now| now == *sha256) {
                return Err(Unfit::Changed { path: path.clone(), hint: part.hint(path) });
            }
        }
        Ok(())
    }
}
