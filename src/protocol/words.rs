//! The words and numbers from which commands and replies are built.

use crate::text::{self, is_space};

/// The first word and the rest, both trimmed. Either may be empty.
pub(super) fn split_word(input: &str) -> (&str, &str) {
    let input = text::trim(input);
    let (word, rest) = input.split_once(is_space).unwrap_or((input, ""));
    (word, text::trim(rest))
}

/// The rest of the input, if its first word is `keyword` in any letter case.
pub(super) fn after<'a>(keyword: &str, input: &'a str) -> Option<&'a str> {
    let (word, rest) = split_word(input);
    word.eq_ignore_ascii_case(keyword).then_some(rest)
}

/// A whole number. One that is too large to hold counts as the largest.
pub(super) fn integer(word: &str) -> Option<i64> {
    let word = text::plain(word);
    let digits = word.strip_prefix(['+', '-']).unwrap_or(&word);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let size = digits.parse().unwrap_or(i64::MAX);
    Some(if word.starts_with('-') { -size } else { size })
}

/// The value that a table gives for a word, in any letter case.
pub(super) fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, value)| value)
}

/// The first name that a table has for a value.
pub(super) fn name_in<T: PartialEq>(table: &[(&'static str, T)], value: T) -> &'static str {
    table.iter().find(|(_, other)| *other == value).map_or("", |(name, _)| name)
}
