//! The game that a session holds, with its tags, and what each command that changes it does.

use std::sync::Arc;

use crate::game::{Game, IllegalMove, Outcome, PositionError, Reason, Setup};
use crate::pgn::{self, ErrorKind, Pgn};
use crate::protocol::{Error, ErrorCode};
use crate::text::{self, quote};

/// This leaves room for the tags that are always written, so that the PGN can be read again.
const MOST_TAGS: usize = pgn::MOST_TAGS - 20;

pub(super) struct HostedGame {
    /// Shared only with a search, during which nothing changes it.
    pub game: Arc<Game>,
    tags: Vec<(String, String)>,
}

fn illegal(why: IllegalMove) -> Error {
    Error::new(ErrorCode::IllegalMove, why)
}

impl HostedGame {
    pub(super) fn new(game: Game) -> Self {
        Self { game: game.into(), tags: Vec::new() }
    }

    pub(super) fn at(setup: Setup, fen: Option<&str>, moves: &str) -> Result<Self, Error> {
        Game::from_position(setup, fen, moves).map(Self::new).map_err(|why| match why {
            PositionError::Fen(_) => Error::new(ErrorCode::BadFen, why),
            PositionError::Move(why) => illegal(why),
        })
    }

    pub(super) fn of_pgn(text: &str, seed: u64) -> Result<Self, Error> {
        let mut games = pgn::read(text, None);
        let first =
            games.next().ok_or_else(|| Error::bad_argument("position pgn needs a game, as query pgn gives it"))?;
        let pgn = first.map_err(|why| {
            let code = match why.kind {
                ErrorKind::Fen => ErrorCode::BadFen,
                ErrorKind::Move => ErrorCode::IllegalMove,
                _ => ErrorCode::BadArgument,
            };
            Error::new(code, why.cause)
        })?;
        match games.next() {
            Some(_) => Err(Error::bad_argument("position pgn takes one game, and this text has more")),
            None => Ok(Self { game: pgn.whole_game(seed).into(), tags: pgn.tags }),
        }
    }

    pub(super) fn pgn(&self) -> String {
        let mut pgn = Pgn::of(&self.game);
        pgn.tags.clone_from(&self.tags);
        pgn.one_line()
    }

    /// Sets or clears the ending off the board, and replaces the tags that say how the game ended.
    fn set_ending(&mut self, ending: Option<Outcome>) {
        Arc::make_mut(&mut self.game).set_ending(ending);
        self.tags.retain(|(name, _)| !pgn::is_ending_tag(name));
        if let Some(ending) = ending {
            self.tags.extend(pgn::ending_tags(ending.reason().name()).map(|(name, value)| (name.into(), value.into())));
        }
    }

    /// Plays the rest of a list of which `earlier` words are played, and returns the new total.
    pub(super) fn play(&mut self, moves: &str, earlier: usize) -> Result<usize, Error> {
        let total = Arc::make_mut(&mut self.game).play_on(moves, earlier).map_err(illegal)?;
        self.tags.retain(|(name, _)| !pgn::is_ending_tag(name));
        Ok(total)
    }

    /// Takes a player's answer, which is one ply or a resignation.
    pub(super) fn answer(&mut self, word: &str) -> Result<(), Error> {
        let refusal =
            |why: &dyn ToString| Error::new(ErrorCode::IllegalMove, format!("{}: {}", quote(word), why.to_string()));
        if word.eq_ignore_ascii_case("resign") && self.game.outcome().is_none() {
            return self.end(Outcome::win(!self.game.turn(), Reason::Resign));
        } else if self.game.outcome().is_some() {
            return Err(refusal(&IllegalMove::game_over()));
        } else if word.starts_with('+') {
            return Err(refusal(&"a player lays the tile in hand, and only the host may draw one, with play"));
        }
        self.game.parse_move(word).map_err(|why| refusal(&why))?;
        self.play(word, 0).map(drop)
    }

    pub(super) fn end(&mut self, ending: Outcome) -> Result<(), Error> {
        if let Some(outcome) = self.game.outcome() {
            return Err(Error::bad_argument(format!("the game has ended already: {outcome}; undo takes that back")));
        }
        self.set_ending(Some(ending));
        Ok(())
    }

    /// Takes back moves. An ending off the board, such as a resignation, counts as one step.
    pub(super) fn undo(&mut self, steps: usize) -> Result<(), Error> {
        let endings = usize::from(self.game.ending().is_some());
        let most = self.game.plies() + endings;
        if steps > most {
            return Err(Error::bad_argument(format!("undo {steps} goes too far; {most} can be taken back")));
        }
        if steps > 0 {
            Arc::make_mut(&mut self.game).undo(steps - endings);
            self.set_ending(None);
        }
        Ok(())
    }

    /// An empty value removes the tag.
    pub(super) fn set_tag(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let place = self.tags.iter().position(|(own, _)| own.eq_ignore_ascii_case(name));
        let flaw = match place {
            _ if !pgn::is_tag_name(name) => "is not a tag's name, which is a word such as White",
            _ if pgn::is_derived(name) || pgn::is_ending_tag(name) => "follows from the game; use position or end",
            None if self.tags.len() >= MOST_TAGS => "is one tag too many; remove another first",
            _ => {
                let tag = (!value.is_empty()).then(|| (name.to_owned(), text::one_line(value)));
                self.tags.splice(place.map_or(self.tags.len()..self.tags.len(), |at| at..at + 1), tag);
                return Ok(());
            }
        };
        Err(Error::bad_argument(format!("{} {flaw}", quote(name))))
    }
}
