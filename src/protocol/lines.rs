//! Turns a stream of bytes into lines, in bounded memory and without ever waiting for more.

use encoding_rs::{Decoder, UTF_8};

use crate::text::{self, is_space};

pub(crate) const MAX_LINE: usize = 1 << 20;
/// How much of a line that is too long is kept: enough to tell which command it was.
const HEAD: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    TooLong,
    BadEncoding,
}

/// Reads UTF-8, or UTF-16 after a byte-order mark. CR and LF each end a line; blank lines are dropped.
pub(crate) struct Lines {
    decoder: Decoder,
    decoded: String,
    /// The line under way, or its head.
    line: String,
    /// The whole length of that line.
    length: usize,
}

impl Lines {
    pub(crate) fn new() -> Self {
        Self { decoder: UTF_8.new_decoder(), decoded: String::new(), line: String::new(), length: 0 }
    }

    /// Takes the next bytes, or none at the end of the stream, and visits the lines that they complete.
    pub(crate) fn feed(&mut self, bytes: &[u8], visit: impl FnMut(&str, Option<Fault>)) {
        let at_end = bytes.is_empty();
        let mut decoded = std::mem::take(&mut self.decoded);
        decoded.clear();
        decoded.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let _all_read = self.decoder.decode_to_string(bytes, &mut decoded, at_end);
        self.feed_text(&decoded, at_end, visit);
        self.decoded = decoded;
        if at_end {
            self.decoder = UTF_8.new_decoder();
        }
    }

    pub(crate) fn feed_text(&mut self, text: &str, at_end: bool, mut visit: impl FnMut(&str, Option<Fault>)) {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()) {
            self.append(&text[start..end]);
            self.end_line(&mut visit);
            start = end + 1;
        }
        self.append(&text[start..]);
        if at_end {
            self.end_line(&mut visit);
        }
    }

    fn append(&mut self, piece: &str) {
        self.length = self.length.saturating_add(piece.len());
        self.line.push_str(piece);
        if self.length > MAX_LINE {
            self.line = self.line.trim_start_matches(is_space).chars().take(HEAD).collect();
        }
    }

    fn end_line(&mut self, visit: &mut impl FnMut(&str, Option<Fault>)) {
        if self.length > MAX_LINE {
            visit(&self.line, Some(Fault::TooLong));
        } else if !text::trim(&self.line).is_empty() {
            // The decoder leaves U+FFFD for bytes that are no text; NULs mean UTF-16 without its mark.
            let garbled = memchr::memchr(0, self.line.as_bytes()).is_some()
                || !self.line.is_ascii() && self.line.contains(char::REPLACEMENT_CHARACTER);
            visit(self.line.trim_end_matches(is_space), garbled.then_some(Fault::BadEncoding));
        }
        self.line.clear();
        self.length = 0;
    }
}
