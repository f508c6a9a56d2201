//! The names of engines and files, which each system spells in its own way.

use std::ffi::OsStr;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::text::{self, one_line};

/// One line with its accents composed. A byte that is not UTF-8 is written as in `%E9`, so that names stay apart.
pub(crate) fn spelled(name: impl AsRef<OsStr>) -> String {
    let pieces = name.as_ref().as_encoded_bytes().utf8_chunks().map(|chunk| {
        one_line(chunk.valid()) + &text::join(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")), "")
    });
    pieces.collect::<String>().nfc().collect()
}

pub(crate) fn of_file(path: &Path) -> String {
    spelled(path.file_name().unwrap_or(path.as_os_str()))
}

/// macOS writes an accent apart from its letter, and a keyboard writes the two as one.
pub(crate) fn are_same(one: &str, other: &str) -> bool {
    one == other || one.nfc().eq(other.nfc())
}

/// A name in the spelling that it has among `known`, if it is there.
pub(crate) fn as_known<'a>(name: &str, known: impl IntoIterator<Item = &'a String>) -> String {
    known.into_iter().find(|known| are_same(known, name)).map_or(name, String::as_str).into()
}
