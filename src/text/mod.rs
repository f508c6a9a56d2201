//! Words as people type them, and how messages quote them back.

pub(crate) mod file;

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::time::Duration;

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

/// The text before the first `wanted` word, in any letter case, and the text after it if it is there.
pub(crate) fn split_at_keyword<'a>(text: &'a str, wanted: &str) -> (&'a str, Option<&'a str>) {
    let found = words(text).find(|word| word.eq_ignore_ascii_case(wanted));
    let at = found.map(|word| word.as_ptr().addr() - text.as_ptr().addr());
    (trim(&text[..at.unwrap_or(text.len())]), at.map(|at| trim(&text[at + wanted.len()..])))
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

/// Whether a character could end a line, drive a terminal, reorder the text around it, or spoil an XML file.
fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// A tab becomes a space, and any other unsafe character becomes `?`.
pub(crate) fn harmless(c: char) -> char {
    match c {
        '\t' => ' ',
        _ if is_unsafe(c) => '?',
        _ => c,
    }
}

/// The text as one harmless line.
pub(crate) fn one_line(text: &str) -> String {
    text.chars().map(harmless).collect()
}

/// The text as harmless lines. Each unsafe character is written as in JSON, so JSON keeps its meaning.
pub(crate) fn escaped(text: impl Display) -> String {
    let mut shown = String::new();
    for c in text.to_string().chars() {
        if is_unsafe(c) && !matches!(c, '\n' | '\t') {
            shown += &format!("\\u{:04x}", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// At most `limit` characters of the text, as one harmless line.
pub(crate) fn excerpt(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or_else(|| one_line(text), |(end, _)| one_line(&text[..end]) + "...")
}

/// The text as a string of PGN or EPD.
pub(crate) fn double_quoted(text: &str) -> String {
    format!("\"{}\"", one_line(text).replace('\\', "\\\\").replace('"', "\\\""))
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

/// The line of a program's standard error that names its error. It may not be the last line: Node prints
/// its version after it, and Java prints the stack.
pub(crate) fn error_line(lines: &[String]) -> Option<&String> {
    let names_error = |line: &&String| {
        !line.starts_with(char::is_whitespace) && ["Error", "Exception"].iter().any(|word| line.contains(word))
    };
    lines.iter().rfind(names_error).or(lines.last())
}

pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A time of up to a year, written in seconds.
pub(crate) fn seconds(text: &str) -> Option<Duration> {
    let seconds = trim(text).parse::<f64>().ok().filter(|&seconds| seconds <= 365.0 * 86_400.0)?;
    Duration::try_from_secs_f64(seconds).ok()
}

pub(crate) fn positive_seconds(text: &str) -> Result<Duration, String> {
    let time = seconds(text).filter(|time| !time.is_zero());
    time.ok_or_else(|| format!("{} is not a number of seconds above 0 and up to a year, such as 0.5", quote(text)))
}

pub(crate) fn switch(word: &str) -> Result<bool, String> {
    match &*plain(trim(word)) {
        "on" | "true" => Ok(true),
        "off" | "false" => Ok(false),
        _ => Err(format!("a switch must be on, off, true or false, not {}", quote(word))),
    }
}

pub(crate) fn split_setting(word: &str) -> Result<(&str, &str), String> {
    let (key, value) = word.split_once('=').ok_or_else(|| format!("{} is not KEY=VALUE", quote(word)))?;
    Ok((trim(key), value))
}

/// As much of the text's beginning as fits in `bytes`.
pub(crate) fn head(text: &str, bytes: usize) -> &str {
    (0..=bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}
