//! The nom parsers from which commands and replies are built.

use nom::bytes::complete::take_till;
use nom::character::complete::{digit1, one_of};
use nom::combinator::{all_consuming, opt};
use nom::{IResult, Parser};

use crate::text::{self, is_space};

type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// The first word and the rest, both trimmed. Either may be empty.
pub(super) fn split_word(input: &str) -> (&str, &str) {
    let parsed: Parsed<_> = take_till(is_space).parse(text::trim(input));
    let (rest, word) = parsed.unwrap_or_default();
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
    let parsed: Parsed<_> = all_consuming((opt(one_of("+-")), digit1)).parse(&word);
    let (_, (sign, digits)) = parsed.ok()?;
    let size = digits.parse().unwrap_or(i64::MAX);
    Some(if sign == Some('-') { -size } else { size })
}

/// The value that a table gives for a word, in any letter case.
pub(super) fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, value)| value)
}

/// The first name that a table has for a value.
pub(super) fn name_in<T: PartialEq>(table: &[(&'static str, T)], value: T) -> &'static str {
    table.iter().find(|(_, other)| *other == value).map_or("", |(name, _)| name)
}
