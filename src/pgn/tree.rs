//! A game with its notes and variations as a tree of moves, which is how a board holds it.

use serde::{Deserialize, Serialize};

use super::Pgn;
use super::syntax::{self, Token, Tokens, braced};
use super::writer::move_number;
use crate::game::{Game, trek::Terrain};
use crate::text;

/// A move and the position after it. The first step of a tree is the start, and has no move.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Step {
    /// The place of the step before it, or -1.
    parent: i64,
    r#move: String,
    /// In Trek, the draw that the move laid, and the one that followed it.
    tile: Option<String>,
    pub draw: Option<String>,
    /// Such as `?!` and `$14`.
    marks: Vec<String>,
    /// The comments that open a variation, and those after the move.
    before: Vec<String>,
    comments: Vec<String>,
}

fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    Tokens { text, offset: 0 }.map(|lexeme| lexeme.token)
}

/// Builds a tree by playing through a game. `game` is always at the step `at`.
struct Builder {
    steps: Vec<Step>,
    at: usize,
    game: Game,
}

impl Builder {
    /// `step` has what was written before the move. It fails if the move is illegal, or its tile is not known.
    fn play(&mut self, word: &str, step: Step) -> Option<()> {
        let tile = step.tile.or_else(|| self.steps[self.at].draw.clone());
        if self.game.rule_set().is_trek() {
            self.game.play_word(tile.as_ref()?).ok()?;
        }
        let mv = self.game.parse_move(word).ok()?;
        self.game.play(mv).ok()?;
        self.steps.push(Step { parent: self.at as i64, r#move: mv.to_string(), tile, ..step });
        self.at = self.steps.len() - 1;
        Some(())
    }

    /// Leaves a variation for the step that it replaced, which is `plies` deep.
    fn return_to(&mut self, at: usize, plies: usize) -> Option<()> {
        self.at = at;
        self.game.undo(self.game.plies() + 1 - plies);
        let Step { tile, r#move, .. } = &self.steps[at];
        tile.iter().chain([r#move]).try_for_each(|word| self.game.play_word(word)).ok()
    }

    /// Takes in a comment, a glyph or a variation of the last move.
    fn read(&mut self, note: &str) -> Option<()> {
        let mut replaced = Vec::new();
        // From a variation's bracket until its first move.
        let mut opening: Option<Step> = None;
        for token in tokens(note) {
            match (token, &mut opening) {
                (Token::Open | Token::Close, Some(_)) => return None,
                (Token::Open, None) => {
                    replaced.push((self.at, self.game.plies()));
                    self.game.undo(1);
                    (self.at, opening) = (self.steps[self.at].parent as usize, Some(Step::default()));
                }
                (Token::Close, None) => replaced.pop().and_then(|(at, plies)| self.return_to(at, plies))?,
                (Token::Word(draw), Some(step)) if draw.starts_with('+') => step.tile = Some(text::plain(draw).into()),
                (Token::Word(draw), None) if draw.starts_with('+') => {
                    self.game.play_word(draw).ok()?;
                    self.steps[self.at].draw = Some(text::plain(draw).into());
                }
                (Token::Word(word), _) => self.play(word, opening.take().unwrap_or_default())?,
                (Token::Comment(comment), Some(step)) => step.before.push(comment.into()),
                (Token::Comment(comment), None) => self.steps[self.at].comments.push(comment.into()),
                (Token::Mark(mark) | Token::Glyph(mark), step) => {
                    step.as_mut().unwrap_or(&mut self.steps[self.at]).marks.push(mark.into());
                }
                _ => {}
            }
        }
        Some(())
    }
}

impl Step {
    fn is_sound(&self, place: usize) -> bool {
        let is_draw = |word: &String| word.strip_prefix('+').is_some_and(|letter| letter.parse::<Terrain>().is_ok());
        (0..place as i64).contains(&self.parent)
            && syntax::is_move(&self.r#move)
            && self.tile.iter().chain(&self.draw).all(is_draw)
    }

    /// What is joined to the move, such as `?!`, and the glyphs and comments that follow it.
    fn notes(&self) -> (String, Vec<String>) {
        let (mut mark, mut notes) = (String::new(), Vec::new());
        for token in self.marks.iter().flat_map(|mark| tokens(mark)) {
            match token {
                Token::Mark(written) => mark = written.into(),
                Token::Glyph(glyph) => notes.push(glyph.into()),
                _ => {}
            }
        }
        notes.extend(self.comments.iter().map(|comment| braced(comment)));
        (mark, notes)
    }
}

/// Writes the variations of a tree.
struct Writer<'a> {
    steps: &'a [Step],
    children: Vec<Vec<usize>>,
}

impl Writer<'_> {
    /// The line from the step `first` at `ply`, in brackets. `is_repeat` leaves out the notes of that step.
    fn variation(&self, first: usize, ply: usize, is_repeat: bool) -> String {
        let mut text = String::new();
        // Each step that is to come. One that opens a variation has the tile that a reader takes to be in hand, and
        // `None` closes a variation. Recursion could overflow the stack.
        let hand = &self.steps[self.steps[first].parent as usize].draw;
        let mut to_write = vec![None, Some((first, ply, Some(hand)))];
        while let Some(next) = to_write.pop() {
            let Some((at, ply, opening)) = next else {
                text.pop();
                text += ") ";
                continue;
            };
            let (step, has_notes) = (&self.steps[at], !is_repeat || at != first);
            let following = self.children[at].first();
            let number = move_number(ply, opening.is_some() || text.ends_with(") "));
            let (mark, notes) = if has_notes { step.notes() } else { Default::default() };
            let before = step.before.iter().filter(|_| has_notes).map(|comment| braced(comment));
            let other_tile = step.tile.clone().filter(|_| opening.is_some_and(|hand| *hand != step.tile));
            let draw = following.map_or(&step.draw, |&next| &self.steps[next].tile);
            let played = [format!("{number}{}{mark}", step.r#move)].into_iter().chain(draw.clone());
            text += if opening.is_some() { "(" } else { "" };
            before.chain(other_tile).chain(played).chain(notes).for_each(|piece| text.extend([&piece, " "]));

            to_write.extend(following.map(|&next| Some((next, ply + 1, None))));
            let rivals = if opening.is_some() { &[] } else { &self.children[step.parent as usize][1..] };
            to_write.extend(rivals.iter().rev().flat_map(|&rival| [None, Some((rival, ply, Some(&step.tile)))]));
        }
        text.trim_end().into()
    }
}

impl Pgn {
    /// The start, and then the moves in the order written. A variation that cannot be played becomes a comment.
    pub(crate) fn steps(&self) -> Option<Vec<Step>> {
        let game = Game::from_fen(self.setup, &self.fen).ok()?;
        let draw = game.trek().and_then(|position| position.hand()).map(Terrain::as_draw);
        let mut tree = Builder { steps: vec![Step { parent: -1, draw, ..Step::default() }], at: 0, game };
        self.preface.iter().try_for_each(|comment| tree.read(comment))?;
        for (plies, ply) in (1..).zip(&self.plies) {
            tree.play(&ply.mv, Step { draw: ply.draw.clone(), ..Step::default() })?;
            for note in [&ply.mark].into_iter().chain(&ply.notes) {
                let (at, length) = (tree.at, tree.steps.len());
                if tree.read(note).is_none() {
                    tree.return_to(at, plies)?;
                    tree.steps.truncate(length);
                    tree.steps[at].comments.push(note.clone());
                }
            }
        }
        Some(tree.steps)
    }

    /// Gives the main line the notes that it has in a tree. All the other moves of the tree become variations.
    pub(crate) fn annotate(&mut self, steps: &[Step]) -> Result<(), String> {
        let Some(start) = steps.first() else { return Ok(()) };
        let mut tree = Writer { steps, children: vec![Vec::new(); steps.len()] };
        for (at, step) in steps.iter().enumerate().skip(1) {
            if !step.is_sound(at) {
                return Err(format!("step {at} needs a move, and an earlier step as its parent"));
            }
            tree.children[step.parent as usize].push(at);
        }
        self.preface = start.notes().1;
        let (mut at, mut number) = (0, self.skipped_plies());
        for ply in &mut self.plies {
            let is_played = |&child: &usize| steps[child].r#move == ply.mv && steps[child].tile == steps[at].draw;
            let played = tree.children[at].iter().copied().find(is_played);
            if let Some(step) = played.map(|played| &steps[played]) {
                (ply.mark, ply.notes) = step.notes();
                ply.notes.extend(step.before.iter().map(|comment| braced(comment)));
            }
            let rivals = tree.children[at].iter().filter(|&&child| Some(child) != played);
            ply.notes.extend(rivals.map(|&rival| tree.variation(rival, number, false)));
            let Some(played) = played else { return Ok(()) };
            (at, number) = (played, number + 1);
        }
        // A variation replaces a move. So one that goes on from the end repeats the last, and needs a last to repeat.
        match (self.plies.last_mut(), &tree.children[at][..]) {
            (_, []) => {}
            (Some(last), _) => last.notes.push(tree.variation(at, number - 1, true)),
            (None, lines) => self.preface.extend(lines.iter().map(|&it| braced(&tree.variation(it, number, false)))),
        }
        Ok(())
    }
}
