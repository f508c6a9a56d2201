//! `games.jsonl`: a line for each finished game, and the only record of them.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use same_file::Handle;

use super::record::GameRecord;
use crate::host::console;

/// A game at the largest move limit takes about a quarter of this.
const LONGEST_LINE: usize = 32 << 20;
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
    input: impl BufRead,
    name: &str,
    mut visit: impl FnMut(GameRecord) -> anyhow::Result<()>,
) -> anyhow::Result<ValidPart> {
    read_lines(input, name, |_, game| game.map_or(Ok(()), &mut visit))
}

/// Copies the chosen lines as they are. A comment is offered as `None`.
pub(super) fn copy(
    path: &Path,
    out: &mut dyn Write,
    choose: impl Fn(Option<&GameRecord>) -> bool,
) -> anyhow::Result<()> {
    let copy_line = |text: &[u8], game: Option<GameRecord>| {
        if choose(game.as_ref()) { Ok(out.write_all(&[text, b"\n"].concat())?) } else { Ok(()) }
    };
    read_lines(BufReader::new(File::open(path)?), &path.display().to_string(), copy_line).map(drop)
}

/// Reads the next line, with its LF, CRLF or CR.
fn next_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<()> {
    line.clear();
    while !matches!(line.last(), Some(b'\r' | b'\n')) && line.len() < LONGEST_LINE {
        let piece @ [_, ..] = input.fill_buf()? else { break };
        let length = memchr::memchr2(b'\r', b'\n', piece).map_or(piece.len(), |at| at + 1);
        line.extend_from_slice(&piece[..length]);
        input.consume(length);
    }
    if line.ends_with(b"\r") && input.fill_buf()?.starts_with(b"\n") {
        line.push(b'\n');
        input.consume(1);
    }
    Ok(())
}

/// Whether a line is what a cut write leaves: the beginning of one game, and after a power cut perhaps zeros.
fn is_torn(text: &[u8]) -> bool {
    let written = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    !written.contains(&b'{') || serde_json::from_slice::<GameRecord>(written).is_err_and(|error| error.is_eof())
}

/// Visits each line that is not blank, with its game unless it is a comment.
fn read_lines(
    mut input: impl BufRead,
    name: &str,
    mut visit: impl FnMut(&[u8], Option<GameRecord>) -> anyhow::Result<()>,
) -> anyhow::Result<ValidPart> {
    let (mut end, mut line) = (ValidPart::default(), Vec::new());
    for number in 1.. {
        next_line(&mut input, &mut line).with_context(|| format!("cannot read {name}"))?;
        if line.is_empty() {
            break;
        }
        if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, b'"', ..] | [0, b'{', ..] = line[..] {
            bail!(
                "{name}:{number}: the file has been saved as UTF-16, and games cannot be added to that; save it as UTF-8"
            );
        }
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if text.starts_with(b"#") {
            visit(text, None)?;
        } else if !text.is_empty() {
            match serde_json::from_slice(text) {
                Ok(game) => visit(text, Some(game)).with_context(|| format!("{name}:{number}"))?,
                Err(error) if !error.is_data() && input.fill_buf()?.is_empty() && is_torn(text) => {
                    return Ok(ValidPart { torn_line: Some(number), ..end });
                }
                Err(error) => bail!(
                    "{name}:{number}: this is not a game ({error}); give each game a line of its own, or delete the \
                     line to have it played again"
                ),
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
    file: Handle,
    /// How long the file is, unless another program has written to it.
    length: u64,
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
            let mut file = File::options().read(true).append(true).create(true).open(&path)?;
            file.write_all(if end.lacks_newline { b"\n" } else { b"" })?;
            io::Result::Ok((file.metadata()?.len(), Handle::from_file(file)?))
        };
        let (length, file) = open().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path, file, length, last_sync: Instant::now(), broken: false })
    }

    fn write(&mut self, line: &[u8]) -> anyhow::Result<()> {
        let written = if self.broken {
            Err(io::Error::other("an earlier write failed"))
        } else {
            self.file.as_file().write_all(line)
        };
        self.broken = written.is_err();
        self.length += line.len() as u64;
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// If the file has been replaced or deleted, goes on in the one that now has its name, and adds what that lacks.
    fn follow(&mut self) -> anyhow::Result<()> {
        let name = self.path.display().to_string();
        if self.broken {
            return Ok(());
        } else if Handle::from_path(&self.path).is_ok_and(|named| named == self.file) {
            let is_untouched = self.file.as_file().metadata()?.len() == self.length;
            ensure!(is_untouched, "another program has written to {name}, so it may lack games");
            return Ok(());
        }
        let mut present = HashSet::new();
        let end = read(&self.path, |game| {
            present.insert((game.id, game.seed));
            Ok(())
        })?;
        let old = std::mem::replace(self, Self::open(self.path.clone(), end)?);
        old.file.as_file().rewind()?;
        read_lines(BufReader::new(old.file.as_file()), &name, |text, game| {
            let is_missing = game.is_some_and(|game| !present.contains(&(game.id, game.seed)));
            if is_missing { self.write(&[text, b"\n"].concat()) } else { Ok(()) }
        })?;
        console::warn(format!("{name} was replaced during the run; the games that it lacked have been added to it"));
        Ok(())
    }

    pub(crate) fn append(&mut self, line: &[u8]) -> anyhow::Result<()> {
        self.follow()?;
        self.write(line)?;
        if self.last_sync.elapsed() > SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    pub(crate) fn sync(&mut self) -> anyhow::Result<()> {
        self.follow()?;
        self.last_sync = Instant::now();
        self.file.as_file().sync_data().with_context(|| format!("cannot write {}", self.path.display()))
    }
}
