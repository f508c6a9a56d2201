//! Text files as people save them, and files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::game::text;

const DRAFT_PREFIX: &str = ".tictac-";
const DRAFT_SUFFIX: &str = ".draft";
/// A draft that is written to more recently than this may be in use even though it is not locked.
const DRAFT_GRACE: Duration = Duration::from_secs(60);

/// A file's text, and how it was saved.
#[derive(Clone)]
pub(crate) struct TextFile {
    pub text: String,
    encoding: &'static Encoding,
    byte_order_mark: Vec<u8>,
}

impl TextFile {
    /// Refuses a file of more than `mebibytes`.
    pub(crate) fn read(path: &Path, mebibytes: u64) -> anyhow::Result<Self> {
        let (mut bytes, most) = (Vec::new(), mebibytes << 20);
        File::open(path)
            .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", path.display()))?;
        if bytes.len() as u64 > most {
            bail!("{} is larger than {mebibytes} MiB, the most that such a file may be", path.display());
        }
        Self::decode(&bytes)
            .map_err(|line| anyhow::anyhow!("{}:{line}: this is not text; save the file as UTF-8", path.display()))
    }

    /// Fails with the number of the first line that is not text.
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, usize> {
        let (text, encoding, malformed) = unmarked_encoding(bytes).decode(bytes);
        let garbled = |line: &str| line.contains('\0') || malformed && line.contains(char::REPLACEMENT_CHARACTER);
        if let Some(index) = lines_with_ends(&text).position(garbled) {
            return Err(index + 1);
        }
        let mark_length = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
        Ok(Self { text: text.into_owned(), encoding, byte_order_mark: bytes[..mark_length].to_vec() })
    }

    /// The bytes of `text` in this file's encoding, so that rewriting a file does not change how it is saved.
    pub(crate) fn encode(&self, text: &str) -> Vec<u8> {
        let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let body: Vec<u8> = match self.encoding.encode(text) {
            _ if self.encoding == UTF_16LE => utf16(u16::to_le_bytes),
            _ if self.encoding == UTF_16BE => utf16(u16::to_be_bytes),
            (bytes, _, false) => bytes.into_owned(),
            // The old encoding cannot hold the new text.
            (_, _, true) => text.into(),
        };
        [&self.byte_order_mark[..], &body].concat()
    }

    /// The lines that are neither blank nor comments, trimmed, with their numbers from 1.
    pub(crate) fn meaningful_lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let lines = (1..).zip(lines_with_ends(&self.text).map(text::trim));
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
    }
}

/// The encoding of a file that has no byte-order mark. Release 1.0 read all of these, so they must still open.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=u8::MAX, 0, ..] => UTF_16LE,
        [0, 1..=u8::MAX, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// Each line with its LF, CRLF or CR.
pub(crate) fn lines_with_ends(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = text.find(['\r', '\n']).map_or(text.len(), |at| at + 1 + usize::from(text[at..].starts_with("\r\n")));
        let (line, rest) = text.split_at(end);
        text = rest;
        (!line.is_empty()).then_some(line)
    })
}

/// A path in which a leading `~` is the home folder, for places where no shell has expanded it.
pub(crate) fn from_home(path: &str) -> PathBuf {
    let rest = Path::new(path).strip_prefix("~").ok();
    rest.zip(std::env::home_dir()).map_or_else(|| path.into(), |(rest, home)| home.join(rest))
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
        let draft = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .suffix(DRAFT_SUFFIX)
            .make_in(folder, |path| File::create_new(path))?;
        // The lock shows that the draft is in use. Where there are no locks, no draft is taken for abandoned either.
        draft.as_file().lock().ok();
        let mut writer = io::BufWriter::new(draft.as_file());
        write(&mut writer)?;
        writer.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        if !is_wanted() {
            return Ok(false);
        }
        draft.persist(&target).map_err(|failure| failure.error)?;
        Ok(true)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Removes the drafts that killed processes have left in a folder. Those of release 1.0 have no suffix, and are told
/// from a user's own files by beginning with `magic`.
pub(crate) fn remove_abandoned_drafts(folder: &Path, magic: Option<&[u8]>) {
    let remove = |entry: fs::DirEntry| -> io::Result<()> {
        let (name, metadata) = (entry.file_name().to_string_lossy().into_owned(), entry.metadata()?);
        if !name.starts_with(DRAFT_PREFIX) || !metadata.is_file() {
            return Ok(());
        }
        let mut file = File::options().read(true).write(true).open(entry.path())?;
        let is_old = metadata.modified()?.elapsed().is_ok_and(|age| age > DRAFT_GRACE);
        let mut start = vec![0; magic.map_or(0, <[u8]>::len)];
        let is_draft = match name.ends_with(DRAFT_SUFFIX) {
            // It is locked before its first byte is written.
            true => is_old || metadata.len() > 0,
            false => is_old && file.read_exact(&mut start).is_ok() && magic == Some(&start),
        };
        if is_draft && file.try_lock().is_ok() { fs::remove_file(entry.path()) } else { Ok(()) }
    };
    // A draft that cannot be removed does no harm to the work in hand.
    fs::read_dir(folder).into_iter().flatten().flatten().for_each(|entry| drop(remove(entry)));
}

pub(crate) fn write_bytes(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_atomically(path, |file| Ok(file.write_all(bytes)?))
}
