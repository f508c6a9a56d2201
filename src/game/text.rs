//! Words as people type them, and how messages quote them back.

use std::borrow::Cow;
use std::fmt::{Display, Write};

/// A message may quote two pieces of the input and still stay within the protocol's 80 characters.
const QUOTED_CHARS: usize = 40;

/// White space, with the invisible characters that editors and web pages leave behind.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}')
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_space).filter(|word| !word.is_empty())
}

/// The text with every kind of space and minus in its ASCII form.
pub(crate) fn ascii_marks(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return Cow::Borrowed(text);
    }
    let simplify = |c: char| match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        c if is_space(c) => ' ',
        c => c,
    };
    Cow::Owned(text.chars().map(simplify).collect())
}

/// As `ascii_marks`, and in lower case.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    let text = ascii_marks(text);
    if text.bytes().any(|byte| byte.is_ascii_uppercase()) { Cow::Owned(text.to_ascii_lowercase()) } else { text }
}

/// At most `limit` characters of the text, with nothing that could end a line or drive a terminal.
pub(crate) fn excerpt(text: &str, limit: usize) -> String {
    let harmless = |c: char| match c {
        '\t' => ' ',
        '\u{2028}' | '\u{2029}' => '?',
        c if c.is_control() => '?',
        c => c,
    };
    let mut shown: String = text.chars().take(limit).map(harmless).collect();
    if text.chars().nth(limit).is_some() {
        shown.push_str("...");
    }
    shown
}

/// A short piece of input in quotes, for a message.
pub(crate) fn quote(text: &str) -> String {
    format!("'{}'", excerpt(text, QUOTED_CHARS))
}

pub(crate) fn join<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    let mut joined = String::new();
    for (at, item) in items.into_iter().enumerate() {
        // Writing to a string cannot fail.
        let _ = write!(joined, "{}{item}", if at == 0 { "" } else { separator });
    }
    joined
}

/// The known word that a mistyped one was most likely meant to be.
pub(crate) fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = plain(&excerpt(typed, QUOTED_CHARS)).into_owned();
    let likeness = |word: &str| {
        let word = word.to_ascii_lowercase();
        let begins_alike = typed.len().min(word.len()) >= 3 && (word.starts_with(&typed) || typed.starts_with(&word));
        strsim::normalized_damerau_levenshtein(&typed, &word) + if begins_alike { 0.3 } else { 0.0 }
    };
    let alike = known.into_iter().filter(|word| likeness(word) >= 0.5);
    alike.min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}

/// What to say after a word that is none of `known`: the nearest, or else all of them.
pub(crate) fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(typed, known.iter().copied()) {
        Some(word) => format!("did you mean '{word}'?"),
        None => format!("use one of {}", known.join(", ")),
    }
}
