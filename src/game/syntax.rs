//! Pieces of notation that both games use.

use nom::character::complete::one_of;
use nom::combinator::all_consuming;
use nom::{IResult, Parser};

use super::{FenError, FenErrorKind, Side};
use crate::text::quote;

pub(super) type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// What `parser` makes of the whole text, if anything.
pub(super) fn whole<'a, T>(parser: impl Parser<&'a str, Output = T, Error = ()>, text: &'a str) -> Option<T> {
    all_consuming(parser).parse(text).ok().map(|(_, value)| value)
}

/// One field of a FEN, or an error that says what was `expected` there.
pub(super) fn field<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = ()>,
    text: &'a str,
    kind: FenErrorKind,
    expected: &str,
) -> Result<T, FenError> {
    whole(parser, text).ok_or_else(|| FenError::new(kind, format!("{} is not {expected}", quote(text))))
}

pub(super) fn side(input: &str) -> Parsed<'_, Side> {
    one_of("xo").map(|letter| if letter == 'x' { Side::X } else { Side::O }).parse(input)
}

pub(super) fn turn_field(text: &str) -> Result<Side, FenError> {
    field(side, text, FenErrorKind::Turn, "the side to move: x or o")
}
