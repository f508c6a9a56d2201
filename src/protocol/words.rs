//! The nom parsers from which commands and replies are built.

use nom::bytes::complete::{take_while, take_while1};
use nom::character::complete::{digit1, one_of};
use nom::combinator::{all_consuming, opt, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::text::{self, is_space};

pub(super) type Parsed<'a, T> = IResult<&'a str, T, ()>;

pub(super) fn word(input: &str) -> Parsed<'_, &str> {
    preceded(take_while(is_space), take_while1(|c| !is_space(c))).parse(input)
}

/// A given word, in any letter case.
pub(super) fn keyword<'a>(wanted: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = ()> {
    verify(word, move |found: &str| found.eq_ignore_ascii_case(wanted))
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

pub(super) fn suggest<T>(table: &[(&str, T)], word: &str) -> String {
    text::suggest(word, table.iter().map(|&(name, _)| name))
}
