//! From tokens to games: where each game ends, what its rules are, and whether its moves are legal.

use super::syntax::{self, Token, braced, unescaped};
use super::{Error, Pgn, Ply, result_for, writer};
use crate::game::{Game, RuleSet, Setup, USUAL_MOVE_LIMIT, split_history};
use crate::text::file::{NOT_TEXT, is_garbled, lines_with_ends};
use crate::text::{self, quote};

const LARGEST_MOVE_LIMIT: u32 = 1_000_000_000;
/// Each tag is compared with the others.
const MOST_TAGS: usize = 200;
const NO_VARIANT: &str = "a game with no Variant tag is taken for two-hard";
const TWO_RESULTS: &str = "a game's Result tag differs from the result after its moves, which counts";
const NO_DRAWS: &str = "a game names neither its tiles nor a seed, so they are dealt from seed 1";

/// A place in the text.
#[derive(Clone, Copy)]
struct Place<'a> {
    text: &'a str,
    offset: usize,
    game: u64,
    /// An earlier offset and its line, from which lines are counted.
    counted: (usize, usize),
}

impl Place<'_> {
    fn line(self) -> usize {
        let (from, line) = self.counted;
        let passed = &self.text[from..self.offset];
        let ends = memchr::memchr2_iter(b'\r', b'\n', passed.as_bytes());
        line + ends.filter(|&at| !self.text[from + at..].starts_with("\r\n")).count()
    }

    fn error(self, cause: impl ToString) -> Error {
        Error { line: self.line(), game: self.game, cause: cause.to_string(), lacks_variant: false }
    }
}

/// A game that has been told from its neighbours, but not played through.
pub(crate) struct Draft<'a> {
    start: Place<'a>,
    /// Each name and value, and its offset.
    tags: Vec<(&'a str, &'a str, usize)>,
    preface: Vec<String>,
    /// The main line's moves and draws, its marks and its notes, each with its offset. A variation is one note.
    steps: Vec<(Step<'a>, usize)>,
    result: Option<&'static str>,
}

enum Step<'a> {
    Word(&'a str),
    Mark(&'a str),
    Comment(&'a str),
    Note(String),
}

struct Reader<'a> {
    place: Place<'a>,
    /// As its `TextFile` has it.
    is_damaged: bool,
}

impl<'a> Reader<'a> {
    /// The next token, and the offset after it. `place` moves to its beginning.
    fn peek(&mut self) -> Result<Option<(Token<'a>, usize)>, Error> {
        let Place { text, offset, .. } = self.place;
        let rest = text[offset..].trim_start_matches(|c| text::is_space(c) || c == '\x1a');
        self.place.offset = text.len() - rest.len();
        match syntax::token(rest) {
            Ok((after, token)) => {
                let written = &rest[..rest.len() - after.len()];
                if !matches!(token, Token::Comment(_)) && is_garbled(written, self.is_damaged) {
                    return Err(self.place.error(NOT_TEXT));
                }
                Ok(Some((token, text.len() - after.len())))
            }
            Err(_) if rest.is_empty() => Ok(None),
            Err(_) if rest.starts_with('{') => Err(self.place.error("this comment has no closing }")),
            Err(_) => {
                let line = lines_with_ends(rest).next().unwrap_or_default();
                if is_garbled(line, self.is_damaged) {
                    return Err(self.place.error(NOT_TEXT));
                }
                let found = quote(line.trim_end());
                let expected = if rest.starts_with('[') { "a tag, such as [White \"Ada\"]" } else { "PGN" };
                Err(self.place.error(format!("{found} is not {expected}")))
            }
        }
    }

    /// Reads up to the end of the variation that has just been opened. Its moves are kept, and not checked.
    fn variation(&mut self, opening: Place) -> Result<String, Error> {
        let (mut written, mut depth) = ("(".to_owned(), 1usize);
        while depth > 0 {
            let next = self.peek()?.filter(|(token, _)| !matches!(token, Token::Tag(..)));
            let (token, end) = next.ok_or_else(|| opening.error("this variation has no closing )"))?;
            depth = depth + usize::from(token == Token::Open) - usize::from(token == Token::Close);
            if !written.ends_with('(') && !matches!(token, Token::Close | Token::Mark(_)) {
                written.push(' ');
            }
            written += &match token {
                Token::Comment(comment) => braced(comment),
                Token::Word(word) if text::one_line(word) != word => {
                    Err(self.place.error(format!("{} is not a move", quote(word))))?
                }
                _ => self.place.text[self.place.offset..end].into(),
            };
            self.place.offset = end;
        }
        Ok(written)
    }

    /// The comments after a result are that game's, up to a blank line.
    fn afterword(&mut self, draft: &mut Draft<'a>) {
        let mut ahead = Reader { ..*self };
        while let Ok(Some((Token::Comment(comment), end))) = ahead.peek()
            && ahead.place.line() <= self.place.line() + 1
        {
            draft.steps.push((Step::Comment(comment), ahead.place.offset));
            ahead.place = Place { offset: end, counted: (ahead.place.offset, ahead.place.line()), ..ahead.place };
            self.place = ahead.place;
        }
    }

    /// A game ends at its result, or else where the next game's tags begin.
    fn draft(&mut self) -> Result<Option<Draft<'a>>, Error> {
        self.place = Place { game: self.place.game + 1, counted: (self.place.offset, self.place.line()), ..self.place };
        let mut draft =
            Draft { start: self.place, tags: Vec::new(), preface: Vec::new(), steps: Vec::new(), result: None };
        while let Some((token, end)) = self.peek()? {
            let here = self.place;
            if let Token::Tag(name, _) = token
                && (!draft.steps.is_empty() || draft.tag(name).is_some() && is_in_every_game(name))
            {
                break;
            } else if draft.is_empty() {
                draft.start = here;
            }
            self.place.offset = end;
            let step = match token {
                Token::Tag(..) if draft.tags.len() == MOST_TAGS => {
                    Err(here.error(format!("a game may have {MOST_TAGS} tags")))?
                }
                Token::Tag(name, value) => {
                    draft.tags.push((name, value, here.offset));
                    continue;
                }
                Token::Result(result) => {
                    self.afterword(&mut draft);
                    return Ok(Some(Draft { result: Some(result), ..draft }));
                }
                Token::Comment(comment) if draft.steps.is_empty() => {
                    draft.preface.push(braced(comment));
                    continue;
                }
                Token::Number(_) => continue,
                Token::Close => Err(here.error("this ) closes no variation"))?,
                Token::Open => Step::Note(self.variation(here)?),
                Token::Glyph(glyph) => Step::Note(glyph.into()),
                Token::Comment(comment) => Step::Comment(comment),
                Token::Mark(mark) => Step::Mark(mark),
                Token::Word(word) => Step::Word(word),
            };
            draft.steps.push((step, here.offset));
        }
        Ok((!draft.is_empty()).then_some(draft))
    }
}

fn is_in_every_game(tag: &str) -> bool {
    writer::is_derived(tag) || ["Event"].iter().chain(&writer::PLAYERS).any(|name| name.eq_ignore_ascii_case(tag))
}

/// Nothing follows an error.
pub(crate) fn drafts(text: &str, is_damaged: bool) -> impl Iterator<Item = Result<Draft<'_>, Error>> {
    let mut reader = Some(Reader { place: Place { text, offset: 0, game: 0, counted: (0, 1) }, is_damaged });
    std::iter::from_fn(move || reader.as_mut()?.draft().inspect_err(|_| reader = None).transpose())
}

impl Draft<'_> {
    pub(crate) fn number(&self) -> u64 {
        self.start.game
    }

    fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.steps.is_empty()
    }

    fn at(&self, offset: usize) -> Place<'_> {
        Place { offset, ..self.start }
    }

    fn tag(&self, name: &str) -> Option<(String, Place<'_>)> {
        let &(_, value, offset) = self.tags.iter().find(|(own, ..)| own.eq_ignore_ascii_case(name))?;
        Some((text::trim(&unescaped(value)).into(), self.at(offset)))
    }

    /// `None` if neither the game nor the caller names one.
    fn rule_set(&self, given: Option<RuleSet>) -> Result<Option<RuleSet>, Error> {
        let Some((name, place)) = self.tag("Variant").filter(|(name, _)| !matches!(&**name, "" | "?")) else {
            return Ok(given);
        };
        name.parse().or_else(|why| given.ok_or_else(|| Error { lacks_variant: true, ..place.error(why) })).map(Some)
    }

    /// Release 1.1 and other programs write no `MoveLimit`, so there it must follow from the ply that the game ends at.
    fn move_limit(&self, last_ply: u32) -> Result<u32, Error> {
        if let Some((limit, place)) = self.tag("MoveLimit") {
            let why = || format!("MoveLimit is a whole number up to {LARGEST_MOVE_LIMIT}, not {}", quote(&limit));
            return limit.parse().ok().filter(|&limit| limit <= LARGEST_MOVE_LIMIT).ok_or_else(|| place.error(why()));
        }
        Ok(match self.tag("Reason") {
            Some((reason, _)) if reason == "move-limit" => last_ply,
            reason if last_ply + u32::from(reason.is_some()) > USUAL_MOVE_LIMIT => 0,
            _ => USUAL_MOVE_LIMIT,
        })
    }

    /// The game before the first move, the moves that its FEN tag lists, and whether that tag has a seed.
    fn start(&self, rule_set: RuleSet) -> Result<(Game, String, bool), Error> {
        let (history, place) =
            self.tag("FEN").filter(|(fen, _)| !fen.is_empty()).unwrap_or(("startpos".into(), self.start));
        let (fen, moves) = split_history(&history);
        let from =
            |setup| Game::from_position(setup, fen.as_deref(), "").map_err(|why| place.error(format!("FEN: {why}")));
        let first_ply = from(Setup::new(rule_set))?.two().map_or(0, |position| position.ply());
        let plies =
            self.steps.iter().filter(|(step, _)| matches!(step, Step::Word(_))).count() + text::words(moves).count();
        let limit = self.move_limit(first_ply.saturating_add(plies.min(LARGEST_MOVE_LIMIT as usize) as u32))?;
        let has_seed = rule_set.is_trek() && fen.as_ref().is_some_and(|fen| text::words(fen).count() > 3);
        Ok((from(Setup::new(rule_set).with_move_limit(limit))?, moves.into(), has_seed))
    }

    /// The game as it is written, and at its end.
    pub(crate) fn play(&self, given: Option<RuleSet>) -> Result<(Pgn, Game), Error> {
        let rule_set = self.rule_set(given)?;
        let played = self.play_under(rule_set.unwrap_or_default());
        let (mut pgn, game) = played.map_err(|error| Error { lacks_variant: rule_set.is_none(), ..error })?;
        pgn.doubts.extend(rule_set.is_none().then_some(NO_VARIANT));
        self.tags.iter().for_each(|(name, value, _)| pgn.set_tag(name, &unescaped(value)));
        let stated = [self.result, self.tag("Result").and_then(|(result, _)| syntax::result(&result))];
        let is_contradicted = matches!(stated, [Some(a), Some(b)] if a != b && a != "*" && b != "*");
        pgn.doubts.extend(is_contradicted.then_some(TWO_RESULTS));
        let by_the_rules = game.outcome().map(|outcome| result_for(outcome.winner()));
        pgn.result = stated.into_iter().flatten().find(|&result| result != "*").or(by_the_rules).unwrap_or("*");
        Ok((pgn, game))
    }

    fn play_under(&self, rule_set: RuleSet) -> Result<(Pgn, Game), Error> {
        let (mut game, book, has_seed) = self.start(rule_set)?;
        let (mut plies, mut preface) = (Vec::<Ply>::new(), self.preface.clone());
        let fen_offset = self.tag("FEN").map_or(self.start.offset, |(_, place)| place.offset);
        let book: Vec<_> = text::words(&book).map(|word| (Step::Word(word), fen_offset)).collect();
        for (step, offset) in book.iter().chain(&self.steps) {
            if let Step::Word(word) = step {
                game.play_word(word).map_err(|why| self.at(*offset).error(format!("{}: {why}", quote(word))))?;
                plies.resize_with(game.plies(), Ply::default);
            }
            let ply = plies.last_mut();
            match (step, ply) {
                (Step::Word(word), Some(ply)) if word.starts_with('+') => ply.draw = Some(String::new()),
                (Step::Mark(mark), Some(ply)) => ply.mark = (*mark).into(),
                (Step::Comment(comment), ply) => ply.map_or(&mut preface, |ply| &mut ply.notes).push(braced(comment)),
                (Step::Note(note), Some(ply)) => ply.notes.push(note.clone()),
                _ => {}
            }
        }

        // The last tile may be one that nobody has drawn yet. Any other must be written, as no seed will be.
        let (mut doubts, count) = (Vec::new(), plies.len());
        for (number, (ply, (mv, drawn))) in (1..).zip(plies.iter_mut().zip(game.played())) {
            let is_named = has_seed || ply.draw.is_some();
            if !is_named && drawn.is_some() && number < count {
                doubts = vec![NO_DRAWS];
            }
            (ply.mv, ply.draw) = (mv.to_string(), drawn.filter(|_| is_named || number < count).map(|it| it.as_draw()));
        }
        let setup = game.rules().with_seed(game.seed());
        Ok((Pgn { preface, plies, has_seed, doubts, ..Pgn::new(setup, game.first_fen(), &[], "*") }, game))
    }
}
