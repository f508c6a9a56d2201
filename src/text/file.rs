//! Text files as people save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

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
        let lines = (1..).zip(lines_with_ends(&self.text).map(super::trim));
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
