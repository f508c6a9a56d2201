//! `games.jsonl`: a line for each finished game, and the only record of them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};

use super::record::GameRecord;

/// A game at the largest move limit takes about a quarter of this.
const LONGEST_LINE: u64 = 32 << 20;
/// Killing the program loses nothing; a power cut loses at most this much, which is then played again.
const SYNC_EVERY: Duration = Duration::from_secs(5);

/// The part of a journal that holds whole games, after which new ones are added.
#[derive(Clone, Copy, Default)]
pub(crate) struct ValidPart {
    length: u64,
    lacks_newline: bool,
    /// The number of a last line that was cut short.
    pub torn_line: Option<u64>,
}

/// Visits each game. A missing file has none.
pub(crate) fn read(path: &Path, visit: impl FnMut(GameRecord) -> anyhow::Result<()>) -> anyhow::Result<ValidPart> {
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(ValidPart::default()),
        file => {
            let file = file.with_context(|| format!("cannot read {}", path.display()))?;
            read_from(BufReader::new(file), &path.display().to_string(), visit)
        }
    }
}

pub(crate) fn read_from(
    mut input: impl BufRead,
    name: &str,
    mut visit: impl FnMut(GameRecord) -> anyhow::Result<()>,
) -> anyhow::Result<ValidPart> {
    let (mut end, mut line) = (ValidPart::default(), Vec::new());
    for number in 1.. {
        line.clear();
        if (&mut input)
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut line)
            .with_context(|| format!("cannot read {name}"))?
            == 0
        {
            break;
        }
        if line.starts_with(&[0xff, 0xfe]) || line.starts_with(&[0xfe, 0xff]) {
            bail!(
                "{name}:{number}: the file has been saved as UTF-16, and games cannot be added to that; save it as UTF-8"
            );
        }
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !text.is_empty() && !text.starts_with(b"#") {
            match serde_json::from_slice(text) {
                Ok(game) => visit(game).with_context(|| format!("{name}:{number}"))?,
                Err(error) if !error.is_data() && input.fill_buf()?.is_empty() => {
                    return Ok(ValidPart { torn_line: Some(number), ..end });
                }
                Err(error) => {
                    bail!("{name}:{number}: this is not a game ({error}); delete the line to have it played again")
                }
            }
        }
        end = ValidPart {
            length: end.length + line.len() as u64,
            lacks_newline: !line.ends_with(b"\n"),
            torn_line: None,
        };
    }
    Ok(end)
}

pub(crate) struct Writer {
    path: PathBuf,
    file: File,
    last_sync: Instant,
    /// After a failed write the last line may be torn, so nothing must follow it.
    broken: bool,
}

impl Writer {
    /// Removes a last line that was cut short, and opens the file for appending.
    pub(crate) fn open(path: PathBuf, end: ValidPart) -> anyhow::Result<Self> {
        let open = || {
            if end.torn_line.is_some() {
                File::options().write(true).open(&path)?.set_len(end.length)?;
            }
            let mut file = File::options().append(true).create(true).open(&path)?;
            file.write_all(if end.lacks_newline { b"\n" } else { b"" }).map(|()| file)
        };
        let file = open().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path, file, last_sync: Instant::now(), broken: false })
    }

    pub(crate) fn append(&mut self, line: &[u8]) -> anyhow::Result<()> {
        let written =
            if self.broken { Err(io::Error::other("an earlier write failed")) } else { self.file.write_all(line) };
        self.broken = written.is_err();
        written.with_context(|| format!("cannot write {}", self.path.display()))?;
        if self.last_sync.elapsed() > SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    pub(crate) fn sync(&mut self) -> anyhow::Result<()> {
        self.last_sync = Instant::now();
        self.file.sync_data().with_context(|| format!("cannot write {}", self.path.display()))
    }
}
