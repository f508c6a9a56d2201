//! Where each game of a text begins and ends. Damage is kept within its game, so that the others keep their numbers.

use super::syntax::{self, Lexeme, Token, Tokens, unescaped};
use super::{Error, ErrorKind, writer};
use crate::text::file::{NOT_TEXT, is_garbled};
use crate::text::{self, quote};

/// Each tag is compared with all the others, so their number must be bounded.
pub(crate) const MOST_TAGS: usize = 200;

/// A game whose place in the text is known, but whose moves are not checked yet. It takes little memory, however long.
#[derive(Default)]
pub(crate) struct Draft<'a> {
    number: u64,
    /// They begin where the game before it ended, so they include the comments before this game.
    tokens: Tokens<'a>,
    /// The line that `tokens` begin on.
    line: usize,
    /// The offset of its first tag or move.
    pub(super) start: usize,
    /// The offset after the tags that it opens with.
    after_tags: usize,
    end: usize,
    /// Each name and value, and its offset.
    pub(super) tags: Vec<(&'a str, &'a str, usize)>,
    /// How many moves and draws its main line has.
    pub(super) words: usize,
    /// The result that follows its moves.
    pub(super) result: Option<&'static str>,
    /// The first damage, and its offset.
    fault: Option<(usize, String)>,
    garbled_comment: Option<usize>,
}

/// Each game of a text. `is_damaged` says whether its file had bytes that were not valid.
pub(crate) fn drafts(text: &str, is_damaged: bool) -> impl Iterator<Item = Draft<'_>> {
    let (mut tokens, mut line) = (Tokens { text, offset: 0 }, 1);
    (1..).map_while(move |number| {
        let draft = Draft { number, tokens, line, ..Draft::default() };
        let draft = Reader { draft, tokens, is_damaged, ..Reader::default() }.read()?;
        (tokens.offset, line) = (draft.end, draft.line_at(draft.end));
        Some(draft)
    })
}

impl<'a> Draft<'a> {
    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    fn line_at(&self, offset: usize) -> usize {
        self.line + syntax::line_ends(&self.tokens.text[self.tokens.offset..offset])
    }

    pub(super) fn error_at(&self, offset: usize, cause: impl ToString) -> Error {
        Error { line: self.line_at(offset), game: self.number, cause: cause.to_string(), kind: ErrorKind::Other }
    }

    /// An error of the game as a whole.
    pub(super) fn error(&self, cause: impl ToString) -> Error {
        self.error_at(self.start, cause)
    }

    pub(super) fn check_syntax(&self) -> Result<(), Error> {
        self.fault.as_ref().map_or(Ok(()), |(offset, cause)| Err(self.error_at(*offset, cause)))
    }

    /// Fails if a copy of the game would have a damaged comment.
    pub(crate) fn check_comments(&self) -> Result<(), Error> {
        self.garbled_comment.map_or(Ok(()), |offset| Err(self.error_at(offset, NOT_TEXT)))
    }

    /// A tag's value and offset, unless it is missing or says that it is not known.
    pub(super) fn tag(&self, name: &str) -> Option<(String, usize)> {
        let &(_, value, offset) = self.tags.iter().rfind(|(own, ..)| own.eq_ignore_ascii_case(name))?;
        Some((text::trim(&unescaped(value)).to_owned(), offset)).filter(|(value, _)| !matches!(&**value, "" | "?"))
    }

    /// The comments before the game, and all that follows its opening tags.
    pub(super) fn lexemes(&self) -> impl Iterator<Item = Lexeme<'a>> {
        let (start, end) = (self.start, self.end);
        let before = self.tokens.take_while(move |it| it.offset < start);
        let body = Tokens { offset: self.after_tags, ..self.tokens }.take_while(move |it| it.offset < end);
        before.filter(|it| matches!(it.token, Token::Comment(_))).chain(body)
    }
}

/// Finds the end of one game.
#[derive(Default)]
struct Reader<'a> {
    draft: Draft<'a>,
    tokens: Tokens<'a>,
    is_damaged: bool,
    has_begun: bool,
    has_moves: bool,
    is_numbered: bool,
    /// How many variations are open, and the offset of the outermost.
    depth: usize,
    opening: usize,
    /// The last token that was not a comment.
    previous: Token<'a>,
}

impl<'a> Reader<'a> {
    /// A game ends at its result, or else where the next one begins.
    fn read(mut self) -> Option<Draft<'a>> {
        loop {
            if !self.has_begun {
                self.tokens = past_prose(self.tokens);
            }
            let Some(lexeme) = self.tokens.next().filter(|&lexeme| !self.begins_another(lexeme)) else { break };
            self.take(lexeme);
            if matches!(lexeme.token, Token::Result(_)) && self.depth == 0 && self.is_ended_by(lexeme) {
                break;
            }
        }
        if self.depth > 0 {
            self.blame(self.opening, || "this variation has no closing )".into());
        }
        self.has_begun.then_some(self.draft)
    }

    fn begins_another(&self, lexeme: Lexeme) -> bool {
        let is_set_apart = lexeme.line_ends > 1 || self.previous == Token::Separator;
        match lexeme.token {
            Token::Tag(name, _) => self.has_moves || self.repeats(name),
            _ if !self.has_moves || lexeme.line_ends == 0 => false,
            // A bad tag among the moves is damage within this game, unless it is set apart or more tags follow it.
            Token::BadTag => is_set_apart || matches!(self.tokens.peek(), Some(Token::Tag(..) | Token::BadTag)),
            Token::Number(_) => {
                let follows_an_end = matches!(self.previous, Token::Result(_) | Token::UnclosedComment);
                let may_begin = (is_set_apart || follows_an_end) && self.previous != Token::Open;
                may_begin && syntax::is_first_move(&self.tokens.text[lexeme.offset..])
            }
            _ => false,
        }
    }

    /// Whether the game has this tag already, and it is one that no game has twice.
    fn repeats(&self, tag: &str) -> bool {
        let is_it = |name: &str| name.eq_ignore_ascii_case(tag);
        let is_single = writer::is_derived(tag) || is_it("Event") || writer::PLAYERS.into_iter().any(is_it);
        // A game may be cut off within its first tag, which is then not among its tags.
        let began_with_it =
            tag == "Event" && self.has_begun && self.tokens.text[self.draft.start..].starts_with("[Event ");
        began_with_it || is_single && self.draft.tags.iter().any(|(name, ..)| is_it(name))
    }

    fn blame(&mut self, offset: usize, cause: impl FnOnce() -> String) {
        self.draft.fault.get_or_insert_with(|| (offset, cause()));
    }

    fn take(&mut self, Lexeme { token, written, offset, line_ends }: Lexeme<'a>) {
        let follows_tags = !self.has_begun || self.draft.after_tags == self.draft.end;
        self.draft.end = offset + written.len();
        let is_garbled = is_garbled(written, self.is_damaged);
        if let Token::Comment(_) = token {
            self.draft.garbled_comment = self.draft.garbled_comment.or(is_garbled.then_some(offset));
            return;
        }
        if !self.has_begun {
            (self.has_begun, self.draft.start, self.draft.after_tags) = (true, offset, offset);
        }
        if follows_tags && matches!(token, Token::Tag(..)) {
            self.draft.after_tags = self.draft.end;
        }
        self.previous = token;
        match token {
            Token::UnclosedComment => self.blame(offset, || "this comment has no closing }".into()),
            _ if is_garbled => self.blame(offset, || NOT_TEXT.into()),
            Token::BadTag => self.blame(offset, || format!("{} is not a tag, such as [White \"Ada\"]", quote(written))),
            Token::Junk => self.blame(offset, || format!("{} is not PGN", quote(written))),
            Token::Close if self.depth == 0 => self.blame(offset, || "this ) closes no variation".into()),
            _ => {}
        }
        match token {
            Token::Tag(..) if self.draft.tags.len() == MOST_TAGS => {
                self.blame(offset, || format!("a game may have {MOST_TAGS} tags"));
            }
            Token::Tag(name, value) => self.draft.tags.push((name, value, offset)),
            Token::Open if self.depth == 0 => (self.depth, self.opening) = (1, offset),
            Token::Open => self.depth += 1,
            Token::Close => self.depth = self.depth.saturating_sub(1),
            _ if self.depth > 0 => {}
            Token::Number(number) => {
                self.is_numbered = true;
                self.has_moves |= line_ends > 0 && number == "1.";
            }
            Token::Word(word) => {
                self.draft.words += 1;
                self.has_moves = self.has_moves || syntax::is_move(word);
            }
            Token::Result(result) => self.draft.result = Some(result),
            _ => {}
        }
    }

    /// Takes the comments after a result, up to a blank line. Returns false if more moves follow them.
    fn is_ended_by(&mut self, result: Lexeme) -> bool {
        let is_afterword =
            |it: &Lexeme| it.line_ends < 2 && matches!(it.token, Token::Comment(_) | Token::UnclosedComment);
        while let Some(comment) = { self.tokens }.next().filter(is_afterword) {
            self.take(comment);
            self.tokens.offset = self.draft.end;
        }
        self.tokens = past_prose(self.tokens);
        let goes_on = { self.tokens }.next().is_some_and(|next| {
            let is_later_move = matches!(next.token, Token::Word(_) | Token::Number(_));
            self.is_numbered && next.line_ends < 2 && is_later_move && !matches!(next.written, "1" | "1." | "1...")
        });
        if goes_on {
            self.blame(result.offset, || format!("the moves go on after the result {}", quote(result.written)));
        }
        !goes_on
    }
}

/// Passes over the lines between games that are no part of one, such as separators and headings.
fn past_prose(mut tokens: Tokens) -> Tokens {
    loop {
        let mut rest = tokens;
        let (mut has_number, mut has_move, mut has_result) = (false, false, false);
        let first = match tokens.peek() {
            None | Some(Token::Tag(..) | Token::BadTag | Token::Comment(_) | Token::UnclosedComment) => return tokens,
            Some(Token::Word(word)) if syntax::is_move(word) => return tokens,
            Some(first) => first,
        };
        let mut ahead = tokens;
        while !has_result && let Some(Lexeme { token, line_ends, .. }) = ahead.next() {
            if rest.offset > tokens.offset && (line_ends > 0 || matches!(token, Token::Tag(..))) {
                break;
            }
            rest = ahead;
            has_number |= matches!(token, Token::Number(number) if number.ends_with('.'));
            has_move |= matches!(token, Token::Word(word) if syntax::is_move(word));
            has_result |= matches!(token, Token::Result(_));
            if has_move && (has_number || has_result || matches!(first, Token::Number(_))) {
                return tokens;
            }
        }
        // Before tags, a line such as "1. Ada - Ben 1-0" is a heading. Elsewhere it is a game with no legal move.
        if first == Token::Number("1.") && has_result && !matches!(rest.peek(), Some(Token::Tag(..))) {
            return tokens;
        }
        tokens = rest;
    }
}
