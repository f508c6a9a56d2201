//! PGN's tokens, as programs write them and as people type them.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while, take_while1};
use nom::character::complete::{anychar, char, digit1, one_of, satisfy};
use nom::combinator::{eof, not, opt, peek, recognize, value, verify};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use crate::game::{trek, two};
use crate::text::{self, is_space, one_line};

type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// The straight quote, and the curly ones that a word processor puts in its place.
const QUOTES: &str = "\"“”„";
const GLYPH_SIGNS: &[char] = &['+', '-', '=', '/', '∞', '±', '∓', '⩲', '⩱'];
const SEPARATOR_SIGNS: &[char] = &['*', '_', '~', '<', '>', '|', '^', '–', '—', '―', '─', '━', '═', '•', '·'];
const RESULTS: [(&str, &str); 5] =
    [("1-0", "1-0"), ("0-1", "0-1"), ("1/2-1/2", "1/2-1/2"), ("½-½", "1/2-1/2"), ("*", "*")];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Token<'a> {
    /// The name, and the value with its escapes.
    Tag(&'a str, &'a str),
    Comment(&'a str),
    /// `$1`, or a judgement such as `+-`.
    Glyph(&'a str),
    /// `?!` and the like.
    Mark(&'a str),
    Number(&'a str),
    /// A word that should be a move or a draw. It has not been checked.
    Word(&'a str),
    Open,
    Close,
    Result(&'static str),
    /// `---` and the like.
    #[default]
    Separator,
    BadTag,
    /// A comment with no `}`. It ends where the next game begins.
    UnclosedComment,
    /// A character that begins no token.
    Junk,
}

/// A token in its place.
#[derive(Clone, Copy)]
pub(super) struct Lexeme<'a> {
    pub token: Token<'a>,
    pub written: &'a str,
    pub offset: usize,
    /// The line ends since the token before it, so 2 means a blank line. The start of the text counts as one.
    pub line_ends: usize,
}

/// The tokens of a text from some offset. Damage is a token too. No token looks far beyond itself, so the time is linear.
#[derive(Clone, Copy, Default)]
pub(super) struct Tokens<'a> {
    pub text: &'a str,
    pub offset: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn peek(mut self) -> Option<Token<'a>> {
        self.next().map(|lexeme| lexeme.token)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Lexeme<'a>;

    fn next(&mut self) -> Option<Lexeme<'a>> {
        let rest = self.text[self.offset..].trim_start_matches(|c| is_space(c) || c == '\x1a');
        let offset = self.text.len() - rest.len();
        let line_ends = line_ends(&self.text[self.offset..offset]) + usize::from(self.offset == 0);
        let parsed = if line_ends > 0 { alt((headless_tag, token)).parse(rest) } else { token(rest) };
        let (after, token) = parsed.ok()?;
        self.offset = self.text.len() - after.len();
        Some(Lexeme { token, written: &self.text[offset..self.offset], offset, line_ends })
    }
}

pub(super) fn line_ends(text: &str) -> usize {
    let is_end = |&(at, byte): &(usize, u8)| byte == b'\n' || byte == b'\r' && !text[at..].starts_with("\r\n");
    text.bytes().enumerate().filter(is_end).count()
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

pub(crate) fn is_tag_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_in_name)
}

/// Reads a tag up to its value, and returns its name and its opening quote.
fn tag_head(input: &str) -> Parsed<'_, (&str, char)> {
    (delimited((char('['), space), take_while1(is_in_name), space), one_of(QUOTES)).parse(input)
}

/// A value ends at a quote before `]`, since not every program escapes the quotes and backslashes within it. This
/// fails if another tag begins before the value ends.
fn tag_pair(input: &str) -> Parsed<'_, Token<'_>> {
    let (input, (name, quote)) = tag_head(input)?;
    let line_end = || alt((eof, take_while1(is_line_end)));
    let closing = || terminated(one_of(QUOTES), (space, char(']')));
    // Within straight quotes, a curly one is only text, unless the line ends there.
    let end =
        || alt((verify(closing(), move |&it| quote != '"' || it == quote), terminated(closing(), peek(line_end()))));
    let escape = recognize((char('\\'), not((tag("\"]"), line_end())), one_of("\"\\")));
    let next_line = (satisfy(is_line_end), char('['));
    let next_tag = (verify(tag_head, |&(_, other)| other == quote), not((space, char(']'))));
    let plain = take_while1(|c: char| c.is_ascii() && !matches!(c, '"' | '\\' | '[' | '\r' | '\n'));
    let other = recognize((not(end()), not(next_line), not(next_tag), anychar));
    let content = recognize(many0_count(alt((plain, escape, other))));
    terminated(content, end()).map(|value| Token::Tag(name, value)).parse(input)
}

fn bad_tag(input: &str) -> Parsed<'_, Token<'_>> {
    value(Token::BadTag, (char('['), take_till(|c| matches!(c, '[' | ']') || is_line_end(c)), opt(char(']'))))
        .parse(input)
}

/// A line that would be a tag, if it had not lost its `[`.
fn headless_tag(input: &str) -> Parsed<'_, Token<'_>> {
    let line = take_till(|c| matches!(c, '[' | '{' | ';' | '%' | '#') || is_line_end(c));
    value(Token::BadTag, verify(line, |line: &str| line.trim_end().ends_with("\"]"))).parse(input)
}

/// Reads a comment from just after its `{`. A comment may quote a tag or a first move. But it is unclosed, and the next
/// game begins at that quotation, if the next `}` belongs to another comment or the tag follows a blank line.
fn comment_in_braces(body: &str) -> Parsed<'_, Token<'_>> {
    let (mut game, mut quoted_to) = (None, 0);
    for (at, sign) in body.match_indices(['{', '}', '[', '1']) {
        let gap = || line_ends(&body[body[..at].trim_end_matches(is_space).len()..at]);
        match sign {
            "}" if at >= quoted_to => return Ok((&body[at + 1..], Token::Comment(&body[..at]))),
            "{" | "}" if game.is_some() => break,
            "1" if gap() > 0 && is_first_move(&body[at..]) => game = game.or(Some(at)),
            "[" => {
                let Ok((after, _)) = tag_pair(&body[at..]) else { continue };
                game = game.or(Some(at));
                match gap() {
                    0 => {}
                    1 => quoted_to = body.len() - after.len(),
                    _ => break,
                }
            }
            _ => {}
        }
    }
    let broken = body[..game.unwrap_or(body.len())].trim_end_matches(is_space);
    Ok((&body[broken.len()..], Token::UnclosedComment))
}

/// Whether a word is written as a move of either game, legal or not.
pub(super) fn is_move(word: &str) -> bool {
    let word = text::plain(word);
    word.parse::<two::Move>().is_ok() || word.parse::<trek::Move>().is_ok()
}

/// Whether the input begins with `1.` and a move.
pub(super) fn is_first_move(input: &str) -> bool {
    matches!(preceded((tag("1."), space), word).parse(input), Ok((_, Token::Word(word))) if is_move(word))
}

/// Whether a move's number is above 1.
pub(super) fn is_later_number(number: &str) -> bool {
    number.trim_end_matches(['.', '…']).parse().is_ok_and(|number: u64| number > 1)
}

/// A run of four or more signs, or of three that are alike. No glyph looks like that.
fn separator(input: &str) -> Parsed<'_, Token<'_>> {
    let signs = take_while1(|c| GLYPH_SIGNS.contains(&c) || SEPARATOR_SIGNS.contains(&c));
    let is_long =
        |run: &str| run.chars().nth(2).is_some_and(|c| run.chars().count() > 3 || run.matches(c).count() == 3);
    value(Token::Separator, verify(signs, is_long)).parse(input)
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
    let is_within = |c: char| {
        !is_space(c) && !matches!(c, '(' | ')' | '{' | '}' | '[' | ']' | ';' | '$' | '!' | '?' | '+' | '#' | '*')
    };
    let glyph = terminated(take_while1(|c| GLYPH_SIGNS.contains(&c)), not(satisfy(is_within)));
    let draw_or_move = recognize((satisfy(|c| c == '+' || is_within(c)), take_while(is_within)));
    let kind = |word| result(word).map_or(Token::Word(word), Token::Result);
    let mate = take_while(|c| c == '#');
    alt((glyph.map(Token::Glyph), terminated(alt((tag("*"), draw_or_move)), mate).map(kind))).parse(input)
}

/// The token at the very beginning of the input. It fails only at the end.
fn token(input: &str) -> Parsed<'_, Token<'_>> {
    let (rest, first) = anychar(input)?;
    let parsed = match first {
        '(' => Ok((rest, Token::Open)),
        ')' => Ok((rest, Token::Close)),
        '{' => comment_in_braces(rest),
        ';' | '%' | '#' => take_till(is_line_end).map(Token::Comment).parse(rest),
        '[' => alt((tag_pair, bad_tag)).parse(input),
        '!' | '?' => take_while1(|c| matches!(c, '!' | '?')).map(Token::Mark).parse(input),
        '$' => recognize((anychar, verify(digit1, |digits: &str| digits.len() <= 3))).map(Token::Glyph).parse(input),
        'a'..='z' | '@' => word(input),
        _ => alt((number, separator, word)).parse(input),
    };
    parsed.or(Ok((rest, Token::Junk)))
}

/// A tag's value without its escapes, on one line.
pub(super) fn unescaped(value: &str) -> String {
    if !value.contains(['\\', '\r', '\n']) {
        return one_line(value);
    }
    let pieces = value.split("\\\\").map(|piece| piece.replace("\\\"", "\""));
    let lines = text::join(pieces, "\\");
    one_line(&text::join(lines.split(is_line_end).filter(|line| !line.is_empty()), " "))
}

/// A comment in braces, on one line, with any braces inside it changed to round brackets.
pub(super) fn braced(comment: &str) -> String {
    let mut note = String::with_capacity(comment.len() + 2) + "{";
    for word in text::words(comment) {
        if note.len() > 1 {
            note.push(' ');
        }
        note.extend(word.chars().map(|c| match c {
            '{' => '(',
            '}' => ')',
            _ => text::harmless(c),
        }));
    }
    note + "}"
}
