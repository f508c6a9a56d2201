//! `games.jsonl`: a line for each finished game, and the only record of them.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, bail};

use crate::run::GameRecord;
use crate::text::file::NOT_TEXT;

/// A game at the largest move limit takes about a quarter of this.
const LONGEST_LINE: usize = 32 << 20;

/// The part of a journal that holds whole games, after which new ones are added.
#[derive(Clone, Copy, Default)]
pub(crate) struct ValidPart {
    pub length: u64,
    pub lacks_newline: bool,
    /// The number of a last line that was cut short.
    pub torn_line: Option<u64>,
}

/// Visits each game. A missing file has none.
pub(crate) fn read(path: &Path, mut visit: impl FnMut(GameRecord) -> anyhow::Result<()>) -> anyhow::Result<ValidPart> {
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(ValidPart::default()),
        file => {
            let file = file.with_context(|| format!("cannot read {}", path.display()))?;
            read_lines(BufReader::new(file), path, |_, game| game.map_or(Ok(()), &mut visit))
        }
    }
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

/// Whether a line was left by an unfinished write: the beginning of one game, followed by zeros after a power cut.
fn is_torn(text: &[u8]) -> bool {
    let written = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    !written.contains(&b'{') || GameRecord::from_line(written).is_err_and(|error| error.is_eof())
}

/// Visits each line that is not blank, and the game on it. A comment has no game.
pub(crate) fn read_lines(
    mut input: impl BufRead,
    path: &Path,
    mut visit: impl FnMut(&[u8], Option<GameRecord>) -> anyhow::Result<()>,
) -> anyhow::Result<ValidPart> {
    let (name, mut end, mut line) = (path.display(), ValidPart::default(), Vec::new());
    for number in 1.. {
        next_line(&mut input, &mut line).with_context(|| format!("cannot read {name}"))?;
        if line.is_empty() {
            break;
        }
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if text.starts_with(b"#") {
            visit(text, None)?;
        } else if !text.is_empty() {
            match GameRecord::from_line(text) {
                Ok(game) => visit(text, Some(game)).with_context(|| format!("{name}:{number}"))?,
                Err(error) if !error.is_data() && input.fill_buf()?.is_empty() && is_torn(text) => {
                    return Ok(ValidPart { torn_line: Some(number), ..end });
                }
                Err(_) if str::from_utf8(text).is_err() => bail!("{name}:{number}: {NOT_TEXT}, not UTF-16"),
                Err(error) => bail!(
                    "{name}:{number}: this is not a game ({error}); give each game a line of its own, or delete the \
                     line to have it played again"
                ),
            }
        }
        end.length += line.len() as u64;
        end.lacks_newline = !line.ends_with(b"\n");
    }
    Ok(end)
}
