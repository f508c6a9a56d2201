//! From a draft to a game: what its rules are, whether its moves are legal, and who won.

use super::draft::Draft;
use super::syntax::{self, Lexeme, Token, braced, unescaped};
use super::{Error, ErrorKind, Pgn, Ply, is_ending_tag, result_for};
use crate::game::{Game, Reason, RuleSet, Setup, USUAL_MOVE_LIMIT, split_history};
use crate::text::{self, quote};

const LARGEST_MOVE_LIMIT: u32 = 1_000_000_000;
/// A note takes far more memory than its text, so a game may have only so many, and so many more for each move.
const MOST_NOTES: usize = 100_000;
const NOTES_PER_MOVE: usize = 4;
const DRAW: &str = "1/2-1/2";
const NO_RULE_SET: &str = "it has no Variant tag, such as [Variant \"two-hard\"], to name its rule set";
const NO_FIRST_TILES: &str = "it names neither its first tiles nor a seed; give it a FEN tag with the tile in hand, \
                              such as [FEN \"xl@0,0/om@1,0 x f\"], and the draws";

/// A main line, as far as it has been played.
struct MainLine {
    game: Game,
    plies: Vec<Ply>,
    has_seed: bool,
    /// Whether the text has said which tile is in hand.
    is_hand_named: bool,
}

impl MainLine {
    /// Whether the tile in hand was dealt from the default seed, because the text names neither the tile nor a seed.
    fn is_hand_invented(&self) -> bool {
        let is_open = self.game.trek().is_some_and(|it| it.hand().is_some() && it.unlaid().terrains().count() > 1);
        is_open && !self.has_seed && !self.is_hand_named
    }

    fn play(&mut self, word: &str) -> Result<(), String> {
        let is_draw = word.starts_with('+');
        if !is_draw && self.is_hand_invented() && syntax::is_move(word) {
            return Err(format!(
                "no draw names the tile for {}, and the FEN has no seed; write each draw after its move, as in 0,1 +g",
                quote(word)
            ));
        }
        self.game.play_word(word).map_err(|why| format!("{}: {why}", quote(word)))?;
        self.is_hand_named = is_draw;
        self.plies.resize_with(self.game.plies(), Ply::default);
        Ok(())
    }

    /// Spells the moves as the protocol does. It leaves out the last draw if neither the text nor a seed gave it.
    fn finish(mut self) -> (Vec<Ply>, Game) {
        for (ply, (mv, drawn)) in self.plies.iter_mut().zip(self.game.played()) {
            (ply.mv, ply.draw) = (mv.to_string(), drawn.map(|tile| tile.as_draw()));
        }
        if let Some(last) = self.plies.last_mut().filter(|_| !self.has_seed && !self.is_hand_named) {
            last.draw = None;
        }
        (self.plies, self.game)
    }
}

impl Draft<'_> {
    /// Plays the moves, and returns the PGN and the game at its end. `given` is the rule set if the game names none.
    pub(crate) fn play(&self, given: Option<RuleSet>) -> Result<(Pgn, Game), Error> {
        self.check_syntax()?;
        let rule_set = match self.tag("Variant") {
            Some((name, offset)) => name.parse().map_err(|why| self.error_at(offset, why))?,
            None => given.ok_or_else(|| Error { kind: ErrorKind::NoRuleSet, ..self.error(NO_RULE_SET) })?,
        };
        let mut line = self.opening(rule_set)?;
        let preface = self.play_moves(&mut line)?;
        if line.plies.is_empty() && line.is_hand_invented() {
            return Err(self.error(NO_FIRST_TILES));
        }
        let has_seed = line.has_seed;
        let (plies, game) = line.finish();
        let setup = game.rules().with_seed(game.seed());
        let mut pgn = Pgn { preface, plies, has_seed, ..Pgn::new(setup, game.first_fen(), &[], self.verdict(&game)?) };
        let is_overruled = self.stated_result().is_ok_and(|stated| stated != pgn.result);
        for (name, value, _) in &self.tags {
            if !(is_overruled && is_ending_tag(name)) {
                pgn.set_tag(name, &unescaped(value));
            }
        }
        Ok((pgn, game))
    }

    fn has_reason(&self, name: &str) -> bool {
        self.tag("Reason").is_some_and(|(reason, _)| reason == name)
    }

    /// The result in the Result tag and after the moves. They must agree, unless one of them is `*`.
    fn stated_result(&self) -> Result<&'static str, Error> {
        let after_moves = self.result.unwrap_or("*");
        let Some((tag, offset)) = self.tag("Result") else { return Ok(after_moves) };
        match syntax::result(&tag) {
            Some(tagged) if after_moves == "*" || after_moves == tagged => Ok(tagged),
            Some("*") => Ok(after_moves),
            _ => {
                let cause = format!("its Result tag says {}, but {after_moves} follows its moves", quote(&tag));
                Err(self.error_at(offset, cause + "; make them agree"))
            }
        }
    }

    /// Where the moves end a game, they decide it.
    fn verdict(&self, end: &Game) -> Result<&'static str, Error> {
        let stated = self.stated_result();
        match (end.outcome(), self.tag("Reason")) {
            // A referee also checks memory after the last move.
            (Some(_), _) if self.has_reason("memory") && !matches!(stated, Ok("*" | DRAW)) => stated,
            (Some(outcome), _) => Ok(result_for(outcome.winner())),
            (None, Some((reason, offset))) if Reason::OF_THE_RULES.iter().any(|it| it.name() == reason) => {
                let cause =
                    format!("its Reason is {reason}, but its moves do not end it so; restore the missing moves");
                Err(self.error_at(offset, cause))
            }
            (None, _) => stated,
        }
    }

    /// Release 1.1 and other programs write no `MoveLimit`. Without that tag, the limit is chosen so that it ends
    /// the game only if the text says that it was drawn.
    fn move_limit(&self, last_ply: u32) -> Result<u32, Error> {
        if let Some((limit, offset)) = self.tag("MoveLimit") {
            let why = || format!("MoveLimit is a whole number up to {LARGEST_MOVE_LIMIT}, not {}", quote(&limit));
            let limit = limit.parse().ok().filter(|&limit| limit <= LARGEST_MOVE_LIMIT);
            return limit.ok_or_else(|| self.error_at(offset, why()));
        }
        let is_usual = last_ply == USUAL_MOVE_LIMIT && self.tag("Reason").is_none();
        Ok(match self.stated_result() {
            Ok(DRAW) if is_usual => last_ply,
            Ok(DRAW | "*") if self.has_reason("move-limit") => last_ply.min(LARGEST_MOVE_LIMIT),
            _ if last_ply >= USUAL_MOVE_LIMIT => 0,
            _ => USUAL_MOVE_LIMIT,
        })
    }

    /// The game as its FEN tag gives it, with any moves that the tag lists.
    fn opening(&self, rule_set: RuleSet) -> Result<MainLine, Error> {
        let (history, offset) = self.tag("FEN").unwrap_or(("startpos".into(), self.start));
        let (fen, moves) = split_history(&history);
        if rule_set.is_trek() && fen.is_none() {
            return Err(self.error_at(offset, NO_FIRST_TILES));
        }
        let from = |setup| {
            Game::from_position(setup, fen.as_deref(), "")
                .map_err(|why| Error { kind: ErrorKind::Fen, ..self.error_at(offset, format!("FEN: {why}")) })
        };
        let first_ply = from(Setup::new(rule_set))?.two().map_or(0, |position| position.ply());
        let plies = u32::try_from(self.words + text::words(moves).count()).unwrap_or(u32::MAX);
        let game = from(Setup::new(rule_set).with_move_limit(self.move_limit(first_ply.saturating_add(plies))?))?;
        let field = |index| text::words(fen.as_deref()?).nth(index);
        let (is_hand_named, has_seed) = (field(2) != Some("-"), rule_set.is_trek() && field(3).is_some());
        let mut line = MainLine { game, plies: Vec::new(), has_seed, is_hand_named };
        text::words(moves).try_for_each(|word| line.play(word)).map_err(|why| self.error_at(offset, why))?;
        Ok(line)
    }

    /// Returns the comments before the first move.
    fn play_moves(&self, line: &mut MainLine) -> Result<Vec<String>, Error> {
        let (mut lexemes, mut preface, mut notes) = (self.lexemes(), Vec::new(), 0);
        let (has_fen, book_plies) = (self.tag("FEN").is_some(), line.plies.len());
        while let Some(Lexeme { token, offset, .. }) = lexemes.next() {
            let note = match token {
                Token::Comment(comment) => braced(comment),
                Token::Glyph(glyph) => glyph.into(),
                Token::Open => self.variation(&mut lexemes)?,
                Token::Word(word) => {
                    line.play(word).map_err(|why| Error { kind: ErrorKind::Move, ..self.error_at(offset, why) })?;
                    continue;
                }
                Token::Mark(mark) => {
                    line.plies.last_mut().into_iter().for_each(|ply| ply.mark = mark.into());
                    continue;
                }
                Token::Number(number) if line.plies.is_empty() && !has_fen && syntax::is_later_number(number) => {
                    let cause =
                        format!("it begins at {}; restore its first moves, or give it a FEN tag", quote(number));
                    return Err(self.error_at(offset, cause));
                }
                _ => continue,
            };
            notes += 1;
            if notes > MOST_NOTES + NOTES_PER_MOVE * line.plies.len() {
                let most =
                    format!("{MOST_NOTES} comments, glyphs and variations, and {NOTES_PER_MOVE} more for each move");
                return Err(self.error_at(offset, format!("a game may have {most}")));
            }
            match line.plies[book_plies..].last_mut() {
                Some(ply) => ply.notes.push(note),
                None if note.starts_with('{') => preface.push(note),
                None => {}
            }
        }
        Ok(preface)
    }

    /// Reads up to the end of the variation that has just been opened. Its moves are kept, and not checked.
    fn variation<'a>(&self, lexemes: impl Iterator<Item = Lexeme<'a>>) -> Result<String, Error> {
        let (mut note, mut depth) = ("(".to_owned(), 1usize);
        for Lexeme { token, written, offset, .. } in lexemes {
            if !note.ends_with('(') && !matches!(token, Token::Close | Token::Mark(_)) {
                note.push(' ');
            }
            match token {
                Token::Comment(comment) => note += &braced(comment),
                Token::Word(_) | Token::Tag(..) if written.starts_with('[') || text::one_line(written) != written => {
                    return Err(self.error_at(offset, format!("{} is not a move", quote(written))));
                }
                _ => note += written,
            }
            depth = depth + usize::from(token == Token::Open) - usize::from(token == Token::Close);
            if depth == 0 {
                break;
            }
        }
        Ok(note)
    }
}
