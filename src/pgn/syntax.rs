//! PGN's tokens, as programs write them and as people type them.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while, take_while1};
use nom::character::complete::{anychar, char, digit1, one_of, satisfy};
use nom::combinator::{eof, not, peek, recognize, value, verify};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use crate::text::{self, is_space, one_line};

type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// With those that a word processor puts in.
const QUOTES: &str = "\"“”„";
const RESULTS: [(&str, &str); 5] =
    [("1-0", "1-0"), ("0-1", "0-1"), ("1/2-1/2", "1/2-1/2"), ("½-½", "1/2-1/2"), ("*", "*")];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// The name, and the value with its escapes.
    Tag(&'a str, &'a str),
    Comment(&'a str),
    /// `$1`, or a judgement such as `+-`.
    Glyph(&'a str),
    /// `?!` and the like.
    Mark(&'a str),
    Number(&'a str),
    /// A move or a draw, if it is anything.
    Word(&'a str),
    Open,
    Close,
    Result(&'static str),
}

fn space(input: &str) -> Parsed<'_, &str> {
    take_while(is_space).parse(input)
}

fn is_line_end(c: char) -> bool {
    matches!(c, '\r' | '\n')
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}

pub(super) fn is_tag_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_in_name)
}

/// A value ends at a quote before `]`, since not every program escapes the quotes and backslashes within it.
fn tag_pair(input: &str) -> Parsed<'_, Token<'_>> {
    let end = || (one_of(QUOTES), space, char(']'));
    let ends_line = (tag("\"]"), alt((eof, take_while1(is_line_end))));
    let escape = recognize((char('\\'), not(ends_line), one_of("\"\\")));
    let next_tag = (satisfy(is_line_end), char('['));
    let content = recognize(many0_count(alt((escape, recognize((not(end()), not(next_tag), anychar))))));
    let name = delimited((char('['), space), take_while1(is_in_name), space);
    (name, delimited(one_of(QUOTES), content, end())).map(|(name, value)| Token::Tag(name, value)).parse(input)
}

fn comment(input: &str) -> Parsed<'_, Token<'_>> {
    let in_braces = delimited(char('{'), take_till(|c| c == '}'), char('}'));
    alt((in_braces, preceded(one_of(";%#"), take_till(is_line_end)))).map(Token::Comment).parse(input)
}

fn number(input: &str) -> Parsed<'_, Token<'_>> {
    let dots = || take_while1(|c| matches!(c, '.' | '…'));
    let bare = terminated(digit1, peek(satisfy(is_space)));
    alt((recognize((digit1, dots())), dots(), bare)).map(Token::Number).parse(input)
}

pub(super) fn result(word: &str) -> Option<&'static str> {
    let word = text::ascii_marks(text::trim(word));
    RESULTS.iter().find(|(written, _)| *written == word).map(|&(_, result)| result)
}

/// A draw may follow its move with no space, so `+` ends a word. So does chess's `#`, which may follow a winning move.
fn word(input: &str) -> Parsed<'_, Token<'_>> {
    let is_within = |c: char| !is_space(c) && !"(){}[];$!?+#*".contains(c);
    let glyph = terminated(take_while1(|c| "+-=/∞±∓⩲⩱".contains(c)), not(satisfy(is_within)));
    let draw_or_move = recognize((satisfy(|c| c == '+' || is_within(c)), take_while(is_within)));
    let kind = |word| result(word).map_or(Token::Word(word), Token::Result);
    let mate = take_while(|c| c == '#');
    alt((glyph.map(Token::Glyph), terminated(alt((tag("*"), draw_or_move)), mate).map(kind))).parse(input)
}

/// The token at the very beginning of the input.
pub(super) fn token(input: &str) -> Parsed<'_, Token<'_>> {
    alt((
        number,
        comment,
        word,
        tag_pair,
        take_while1(|c| matches!(c, '!' | '?')).map(Token::Mark),
        recognize((char('$'), verify(digit1, |digits: &str| digits.len() <= 3))).map(Token::Glyph),
        value(Token::Open, char('(')),
        value(Token::Close, char(')')),
    ))
    .parse(input)
}

/// A tag's value without its escapes, on one line.
pub(super) fn unescaped(value: &str) -> String {
    let pieces = value.split("\\\\").map(|piece| piece.replace("\\\"", "\""));
    let lines = text::join(pieces, "\\");
    one_line(&text::join(lines.split(is_line_end).filter(|line| !line.is_empty()), " "))
}

/// A comment as it is written.
pub(super) fn braced(comment: &str) -> String {
    format!("{{{}}}", one_line(&text::join(text::words(comment), " ")).replace('}', ")"))
}
