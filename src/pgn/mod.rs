//! Games as PGN, the text format of chess games. This is its one reader and its one writer.
//!
//! ```
//! use tictac::game::{Game, Setup};
//! use tictac::pgn::{self, Pgn};
//!
//! let game = Game::from_history(Setup::new("trek".parse()?).with_seed(7), "startpos moves 0,1")?;
//! let mut written = Pgn::of(&game);
//! written.set_tag("White", "Ada");
//! let read = pgn::read(&written.to_string(), None).next().unwrap()?;
//! assert_eq!((read.game().history(), read.tag("white")), (game.history(), Some("Ada")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draft;
mod reader;
mod syntax;
mod tree;
mod writer;

use std::fmt;

pub(crate) use self::draft::{Draft, MOST_TAGS, drafts};
pub(crate) use self::syntax::is_tag_name;
pub(crate) use self::tree::Step;
pub(crate) use self::writer::{PLAYERS, is_derived};
use crate::game::{Game, Outcome, Reason, RuleSet, Setup, Side};
use crate::text;

/// One game with its tags and notes. It displays as PGN, with every draw and never a seed.
#[derive(Clone, Debug)]
pub struct Pgn {
    /// The tags in the order written, without those that the fields below give, such as `FEN` and `Result`.
    pub(crate) tags: Vec<(String, String)>,
    /// Its seed is that of the FEN that was read, if the FEN had one.
    setup: Setup,
    fen: String,
    /// The comments before the first move.
    preface: Vec<String>,
    pub(crate) plies: Vec<Ply>,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub(crate) result: &'static str,
    has_seed: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ply {
    pub mv: String,
    /// Such as `?!`.
    pub mark: String,
    pub draw: Option<String>,
    /// The comments, glyphs and variations after it, each as it is written.
    pub notes: Vec<String>,
}

/// Why some text is not PGN, or not a legal game. It displays as `LINE: game NUMBER: CAUSE`.
///
/// ```
/// let error = tictac::pgn::read("[Variant \"two-hard\"] 1. c3 b2\n2. c3", None).next().unwrap().unwrap_err();
/// assert_eq!((error.line(), error.game()), (2, 1));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    line: usize,
    game: u64,
    pub(crate) cause: String,
    pub(crate) kind: ErrorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    NoRuleSet,
    Fen,
    Move,
    Other,
}

impl Error {
    /// From 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The game's place in the text, from 1.
    pub fn game(&self) -> u64 {
        self.game
    }

    /// Whether the cause is that neither the game nor the caller named a rule set.
    pub fn lacks_rule_set(&self) -> bool {
        self.kind == ErrorKind::NoRuleSet
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: game {}: {}", self.line, self.game, self.cause)
    }
}

impl std::error::Error for Error {}

/// Each game of some text, with its main line checked. `rule_set` is for games that name none, which are errors without
/// it. A damaged or illegal game is one error, and the next game follows it.
pub fn read(text: &str, rule_set: Option<RuleSet>) -> impl Iterator<Item = Result<Pgn, Error>> {
    drafts(text, false).map(move |draft| draft.play(rule_set).map(|(pgn, _)| pgn))
}

pub(crate) fn result_for(winner: Option<Side>) -> &'static str {
    winner.map_or("1/2-1/2", |side| ["1-0", "0-1"][side.index()])
}

/// The tags that say why a game ended, with their values for a `reason` such as `time`.
pub(crate) fn ending_tags(reason: &str) -> [(&'static str, &str); 2] {
    let termination = match reason {
        "time" => "time forfeit",
        "crash" => "abandoned",
        "illegal-move" | "memory" => "rules infraction",
        "adjudication" => reason,
        _ => "normal",
    };
    [("Termination", termination), ("Reason", reason)]
}

pub(crate) fn is_ending_tag(name: &str) -> bool {
    ending_tags("").iter().any(|(own, _)| own.eq_ignore_ascii_case(name))
}

impl Ply {
    /// Adds a comment, unless the ply has it already.
    pub(crate) fn add_comment(&mut self, comment: &str) {
        let note = syntax::braced(comment);
        if !comment.is_empty() && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Marks the move with `?`, and removes the glyphs that praise it: `$1`, `$3` and `$5`.
    pub(crate) fn mark_as_mistake(&mut self) {
        self.notes.retain(|note| !matches!(&**note, "$1" | "$3" | "$5"));
        if !self.mark.starts_with('?') {
            self.mark = "?".into();
        }
    }

    pub(crate) fn comments(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().filter_map(|note| note.strip_prefix('{')?.strip_suffix('}'))
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &String> {
        [&self.mv].into_iter().chain(&self.draw)
    }
}

impl Pgn {
    /// The game so far, between unknown players.
    pub fn of(game: &Game) -> Self {
        let result = game.outcome().map_or("*", |outcome| result_for(outcome.winner()));
        Self::new(game.rules(), game.first_fen(), &game.move_list(), result)
    }

    /// `words` are moves and draws, and are not checked.
    pub(crate) fn new(setup: Setup, fen: String, words: &[String], result: &'static str) -> Self {
        let ply = |words: &[String]| Ply { mv: words[0].clone(), draw: words.get(1).cloned(), ..Ply::default() };
        let plies = words.chunk_by(|_, next| next.starts_with('+')).map(ply).collect();
        Self { tags: Vec::new(), setup, fen, preface: Vec::new(), plies, result, has_seed: false }
    }

    /// The game at the end of the main line.
    pub fn game(&self) -> Game {
        self.dealt_from(self.setup.seed)
    }

    fn dealt_from(&self, seed: u64) -> Game {
        let moves = text::join(self.plies.iter().flat_map(Ply::words), " ");
        Game::from_position(self.setup.with_seed(seed), Some(&self.fen), &moves)
            .expect("a public Pgn is made only from a legal game")
    }

    /// As `game`, with a result that the moves do not show. `seed` deals the tiles to come, unless the FEN had one.
    pub(crate) fn whole_game(&self, seed: u64) -> Game {
        let mut game = self.dealt_from(self.seed().unwrap_or(seed));
        let winner = Side::BOTH.into_iter().find(|&side| result_for(Some(side)) == self.result);
        let bare = winner.map_or(Outcome::draw(Reason::Unknown), |side| Outcome::win(side, Reason::Unknown));
        let stated = Outcome::stated(bare.result(), self.tag("Reason").unwrap_or_default()).unwrap_or(bare);
        // Only a forfeit for memory can follow the move that ends a game.
        let is_off_board = game.outcome().is_none() || stated.reason() == Reason::Memory;
        game.set_ending((self.result != "*" && is_off_board).then_some(stated));
        game
    }

    /// The seed in the FEN that was read. Without one, the tiles still to come are dealt from seed 1.
    pub fn seed(&self) -> Option<u64> {
        self.has_seed.then_some(self.setup.seed)
    }

    /// A tag's value, by its name in any letter case. `Result`, `Variant`, `SetUp`, `FEN` and `MoveLimit` are not kept.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Sets a tag such as `White`. It is ignored if [`tag`](Self::tag) would not keep it, or its name is not a word.
    pub fn set_tag(&mut self, name: &str, value: &str) {
        if is_tag_name(name) && !is_derived(name) {
            self.tags.retain(|(own, _)| !own.eq_ignore_ascii_case(name));
            self.tags.push((name.into(), value.into()));
        }
    }

    /// The name of a side's player, if it is known.
    pub(crate) fn player(&self, side: Side) -> Option<&str> {
        self.tag(PLAYERS[side.index()]).filter(|name| !matches!(*name, "" | "?"))
    }
}
