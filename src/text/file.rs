//! Text files: UTF-8, or UTF-16 after a byte-order mark.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub(crate) const NOT_TEXT: &str = "this line has a byte that is not valid text; save the file as UTF-8";

/// A file's text, and how it was saved.
#[derive(Clone)]
pub(crate) struct TextFile {
    pub text: String,
    /// If so, U+FFFD in the text stands for bytes that were not valid.
    pub is_damaged: bool,
    /// What its byte-order mark says, if it has one.
    marked_as: Option<&'static Encoding>,
}

/// Whether a piece of a file was not text. A NUL is what UTF-16 without its mark looks like.
pub(crate) fn is_garbled(piece: &str, file_is_damaged: bool) -> bool {
    piece.contains('\0') || file_is_damaged && piece.contains(char::REPLACEMENT_CHARACTER)
}

/// A line up to the first `#` that is outside quotes.
pub(crate) fn before_comment(line: &str) -> &str {
    let mut open_quote = None;
    for (at, c) in line.char_indices() {
        match (open_quote, c) {
            (None, '#') => return &line[..at],
            (None, '"' | '\'') => open_quote = Some(c),
            _ if open_quote == Some(c) => open_quote = None,
            _ => {}
        }
    }
    line
}

impl TextFile {
    /// Refuses a file of more than `mebibytes`, or with a byte that is not valid outside its comments. `uncommented`
    /// gives the part of a line that is no comment.
    pub(crate) fn read(path: &Path, mebibytes: u64, uncommented: fn(&str) -> &str) -> anyhow::Result<Self> {
        let (mut bytes, most, name) = (Vec::new(), mebibytes << 20, path.display());
        File::open(path)
            .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {name}"))?;
        ensure!(bytes.len() as u64 <= most, "{name} is larger than {mebibytes} MiB, the most that such a file may be");
        let file = Self::decode(&bytes);
        match file.first_garbled_line(uncommented) {
            Some(line) => bail!("{name}:{line}: {NOT_TEXT}"),
            None => Ok(file),
        }
    }

    pub(crate) fn decode(bytes: &[u8]) -> Self {
        let (text, _, is_damaged) = UTF_8.decode(bytes);
        Self { text: text.into_owned(), is_damaged, marked_as: Encoding::for_bom(bytes).map(|(encoding, _)| encoding) }
    }

    /// The number of the first line that is garbled in the part that `counted` gives.
    pub(crate) fn first_garbled_line(&self, counted: fn(&str) -> &str) -> Option<usize> {
        let is_bad = |line| is_garbled(line, self.is_damaged) && is_garbled(counted(line), self.is_damaged);
        lines_with_ends(&self.text).position(is_bad).map(|index| index + 1)
    }

    /// The bytes of `text` in this file's encoding, so that rewriting a file does not change how it is saved.
    pub(crate) fn encode(&self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.marked_as else { return text.into() };
        let marked = format!("\u{feff}{text}");
        match encoding {
            _ if encoding == UTF_16LE => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ if encoding == UTF_16BE => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => marked.into(),
        }
    }
}

/// The lines that are neither blank nor comments, trimmed, with their numbers from 1.
pub(crate) fn meaningful_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(lines_with_ends(text).map(super::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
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
