//! A game in progress under any rule set: what an engine's session and a referee hold.

use std::fmt;

use super::rule_set::Rules;
use super::{FenError, IllegalMove, IllegalMoveKind, Outcome, PositionError, RuleSet, Side, trek, two};
use crate::text;

pub(crate) const USUAL_MOVE_LIMIT: u32 = 200;
/// Only a game with no move limit comes near this. It bounds the memory that one takes.
const LONGEST_GAME: usize = 2_000_000;

/// What is settled before a game begins: the rule set, the seed and the move limit.
///
/// ```
/// # use tictac::game::*;
/// let setup = Setup::new("trek".parse().unwrap()).with_seed(7);
/// assert_eq!(Game::start(setup).seed(), 7);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    pub(crate) rule_set: RuleSet,
    pub(crate) seed: u64,
    pub(crate) move_limit: u32,
}

impl Setup {
    /// The rule set, with seed 1 and a move limit of 200.
    pub fn new(rule_set: RuleSet) -> Self {
        Self { rule_set, seed: 1, move_limit: USUAL_MOVE_LIMIT }
    }

    /// Deals Trek's tiles from `seed`, unless the FEN has its own.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Draws Tic Tac Two at this ply count; 0 is no limit.
    pub fn with_move_limit(self, move_limit: u32) -> Self {
        Self { move_limit, ..self }
    }
}

/// A move of either game. It displays in the protocol's notation, and moves of one game sort as that text does.
///
/// ```
/// # use tictac::game::*;
/// let game = Game::start(Setup::new(RuleSet::default()));
/// let mv: Move = game.legal_moves()[0];
/// assert_eq!(mv.to_string(), "b2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Move {
    /// A move of Tic Tac Two.
    Two(two::Move),
    /// A move of Trek.
    Trek(trek::Move),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Move::Two(mv) => mv.fmt(f),
            Move::Trek(mv) => mv.fmt(f),
        }
    }
}

/// A game of one kind or the other, for code that treats the two differently.
#[derive(Clone, Debug)]
pub(crate) enum AnyGame {
    Two(two::TwoGame),
    Trek(Box<trek::TrekGame>),
}

/// A game in progress: a position and the moves that led to it. It can take moves back, deals Trek's tiles, and applies
/// the repetition rule and the move limit.
///
/// It displays as a diagram in text.
///
/// ```
/// # use tictac::game::*;
/// let mut game = Game::start(Setup::new(RuleSet::default()));
/// game.play(game.parse_move("c3").unwrap()).unwrap();
/// assert_eq!(game.fen(), "5/5/2x2/5/5 c3 o 3 4 1");
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    setup: Setup,
    inner: AnyGame,
    /// How it was ended off the board. This overrules the position.
    ending: Option<Outcome>,
}

/// Splits what follows `position` into the FEN, which is `None` for `startpos`, and the moves.
pub(crate) fn split_history(history: &str) -> (Option<String>, &str) {
    let (start, moves) = text::split_at_keyword(history, "moves");
    let start = text::plain(start);
    let fen = text::join(text::words(&start).skip_while(|word| matches!(*word, "position" | "fen")), " ");
    (Some(fen).filter(|fen| fen != "startpos"), moves.unwrap_or(""))
}

impl Game {
    /// The game at `startpos`.
    pub fn start(setup: Setup) -> Self {
        match setup.rule_set.rules() {
            Rules::Two(rules) => Self::of_two(setup, two::Position::start(rules)),
            Rules::Trek(rules) => Self::of_trek(setup, trek::Position::start(rules, setup.seed)),
        }
    }

    /// The game at a position given as a FEN.
    pub fn from_fen(setup: Setup, fen: &str) -> Result<Self, FenError> {
        let fen = text::plain(fen);
        match setup.rule_set.rules() {
            Rules::Two(rules) => Ok(Self::of_two(setup, two::parse_fen(rules, &fen)?)),
            Rules::Trek(rules) => {
                let (position, seed) = trek::parse_fen(rules, &fen)?;
                Ok(Self::of_trek(setup.with_seed(seed.unwrap_or(setup.seed)), position))
            }
        }
    }

    /// The game after `moves`, from a FEN or else from `startpos`: what a `position` command sets up.
    pub fn from_position(setup: Setup, fen: Option<&str>, moves: &str) -> Result<Self, PositionError> {
        let start = fen.map_or_else(|| Ok(Self::start(setup)), |fen| Self::from_fen(setup, fen));
        let mut game = start.map_err(PositionError::Fen)?;
        game.play_all(moves).map(|()| game).map_err(PositionError::Move)
    }

    /// Reads what [`history`](Self::history) writes. The words `position` and `fen` may each be there or not.
    ///
    /// ```
    /// # use tictac::game::*;
    /// let game = Game::from_history(Setup::new(RuleSet::default()), "startpos moves c3 b2")?;
    /// assert_eq!(game.history(), "fen 5/5/5/5/5 c3 x 4 4 0 moves c3 b2");
    /// # Ok::<(), PositionError>(())
    /// ```
    pub fn from_history(setup: Setup, history: &str) -> Result<Self, PositionError> {
        let (fen, moves) = split_history(history);
        Self::from_position(setup, fen.as_deref(), moves)
    }

    fn of_two(setup: Setup, position: two::Position) -> Self {
        Self { setup, inner: AnyGame::Two(two::TwoGame::new(position, setup.move_limit)), ending: None }
    }

    fn of_trek(setup: Setup, position: trek::Position) -> Self {
        Self { setup, inner: AnyGame::Trek(Box::new(trek::TrekGame::new(position, setup.seed))), ending: None }
    }

    /// The same game, with its later tiles dealt from another seed.
    pub fn dealing_from(mut self, seed: u64) -> Self {
        self.deal_from(seed);
        self
    }

    /// Deals the later tiles from another seed.
    #[doc(hidden)]
    pub fn deal_from(&mut self, seed: u64) {
        self.setup.seed = seed;
    }

    pub(crate) fn by_kind(&self) -> &AnyGame {
        &self.inner
    }

    /// The setup that an engine is told: the rule set and the move limit, but the default seed.
    pub(crate) fn rules(&self) -> Setup {
        Setup::new(self.rule_set()).with_move_limit(self.move_limit())
    }

    /// The rules that it is played under.
    pub fn rule_set(&self) -> RuleSet {
        self.setup.rule_set
    }

    /// The seed from which a tile is dealt when no draw names it.
    pub fn seed(&self) -> u64 {
        self.setup.seed
    }

    /// The ply count at which Tic Tac Two is drawn, or 0 if there is none.
    pub fn move_limit(&self) -> u32 {
        self.setup.move_limit
    }

    /// The position, if this is Tic Tac Two.
    pub fn two(&self) -> Option<&two::Position> {
        match &self.inner {
            AnyGame::Two(game) => Some(game.position()),
            AnyGame::Trek(_) => None,
        }
    }

    /// The position, if this is Trek.
    pub fn trek(&self) -> Option<&trek::Position> {
        match &self.inner {
            AnyGame::Two(_) => None,
            AnyGame::Trek(game) => Some(game.position()),
        }
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        match &self.inner {
            AnyGame::Two(game) => game.position().turn(),
            AnyGame::Trek(game) => game.position().turn(),
        }
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.ending.or_else(|| match &self.inner {
            AnyGame::Two(game) => game.outcome(),
            AnyGame::Trek(game) => game.position().outcome(),
        })
    }

    pub(crate) fn ending(&self) -> Option<Outcome> {
        self.ending
    }

    /// Ends the game off the board, or with `None` lets it go on.
    pub(crate) fn set_ending(&mut self, ending: Option<Outcome>) {
        self.ending = ending;
    }

    fn check_not_ended(&self) -> Result<(), IllegalMove> {
        self.ending.map_or(Ok(()), |_| Err(IllegalMove::game_over()))
    }

    /// `p1win`, `p2win`, `draw` or `none`, as in UGI.
    pub fn result(&self) -> &'static str {
        self.outcome().map_or("none", Outcome::result)
    }

    /// The position as a FEN, never with a seed.
    pub fn fen(&self) -> String {
        match &self.inner {
            AnyGame::Two(game) => game.position().to_string(),
            AnyGame::Trek(game) => game.position().to_string(),
        }
    }

    /// The FEN that the game began from, never with a seed.
    pub fn first_fen(&self) -> String {
        match &self.inner {
            AnyGame::Two(game) => game.first().to_string(),
            AnyGame::Trek(game) => game.first().to_string(),
        }
    }

    /// The number of moves played since the first position.
    pub fn plies(&self) -> usize {
        match &self.inner {
            AnyGame::Two(game) => game.played().len(),
            AnyGame::Trek(game) => game.played().len(),
        }
    }

    /// The moves played, each with the tile that was drawn after it.
    pub fn played(&self) -> Vec<(Move, Option<trek::Terrain>)> {
        match &self.inner {
            AnyGame::Two(game) => game.played().map(|mv| (Move::Two(mv), None)).collect(),
            AnyGame::Trek(game) => game.played().map(|(mv, drawn)| (Move::Trek(mv), drawn)).collect(),
        }
    }

    /// The words of a move list that leads here from the first position, every draw written out.
    pub fn move_list(&self) -> Vec<String> {
        let words = |(mv, drawn): (Move, Option<trek::Terrain>)| {
            [mv.to_string()].into_iter().chain(drawn.map(trek::Terrain::as_draw))
        };
        self.played().into_iter().flat_map(words).collect()
    }

    /// What follows `position` to rebuild the game.
    pub fn history(&self) -> String {
        let moves = if self.plies() == 0 { String::new() } else { format!(" moves {}", self.move_list().join(" ")) };
        format!("fen {}{moves}", self.first_fen())
    }

    /// The legal moves, in the byte order of their notation.
    pub fn legal_moves(&self) -> Vec<Move> {
        if let (AnyGame::Two(game), None) = (&self.inner, self.ending) {
            return game.sorted_legal_moves().into_iter().map(Move::Two).collect();
        }
        let mut moves = self.unsorted_moves();
        // The unstable sort would add 3 kB to the web download.
        moves.sort();
        moves
    }

    pub(crate) fn unsorted_moves(&self) -> Vec<Move> {
        match &self.inner {
            _ if self.ending.is_some() => Vec::new(),
            AnyGame::Two(game) => game.legal_moves().into_iter().map(Move::Two).collect(),
            AnyGame::Trek(game) => game.position().legal_moves().into_iter().map(Move::Trek).collect(),
        }
    }

    /// Reads a move and checks that it is legal now.
    pub fn parse_move(&self, word: &str) -> Result<Move, IllegalMove> {
        self.check_not_ended()?;
        let word = text::plain(word);
        match &self.inner {
            AnyGame::Two(game) => word.parse().and_then(|mv| game.check(mv).map(|()| Move::Two(mv))),
            AnyGame::Trek(game) => word.parse().and_then(|mv| game.position().check(mv).map(|_| Move::Trek(mv))),
        }
    }

    /// Plays a move. In Trek, the next tile is then dealt from the seed.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.check_not_ended()?;
        match (&mut self.inner, mv) {
            (AnyGame::Two(game), Move::Two(mv)) => game.play(mv),
            (AnyGame::Trek(game), Move::Trek(mv)) => game.play(mv, self.setup.seed),
            _ => Err(IllegalMove::new(IllegalMoveKind::OtherGame, "it is a move of the other game")),
        }
    }

    /// Plays a list of moves and draws, such as `0,1 +g -1,0`: all of it, or none.
    pub fn play_all(&mut self, list: &str) -> Result<(), IllegalMove> {
        self.play_on(list, 0).map(drop)
    }

    /// As `play_all`, for the rest of a list of which `earlier` words are played. Returns the new total.
    pub(crate) fn play_on(&mut self, list: &str, earlier: usize) -> Result<usize, IllegalMove> {
        let plies = self.plies();
        let hand = self.trek().and_then(trek::Position::hand);
        let mut place = earlier;
        for word in text::words(list) {
            place += 1;
            if let Err(why) = self.play_word(word) {
                self.undo(self.plies() - plies);
                if let (AnyGame::Trek(game), Some(hand)) = (&mut self.inner, hand) {
                    game.draw(hand)?;
                }
                return Err(IllegalMove::new(
                    why.kind(),
                    format!("{} (move {place} in the list): {why}", text::quote(word)),
                ));
            }
        }
        Ok(place)
    }

    /// Whether a move or a draw could be played now.
    pub(crate) fn check_word(&self, word: &str) -> Result<(), IllegalMove> {
        // A game of Tic Tac Two may be too long to copy.
        match self.two().filter(|_| self.plies() < LONGEST_GAME) {
            Some(_) => self.parse_move(word).map(drop),
            None => self.clone().play_word(word),
        }
    }

    pub(crate) fn play_word(&mut self, word: &str) -> Result<(), IllegalMove> {
        self.check_not_ended()?;
        if self.plies() >= LONGEST_GAME {
            return Err(IllegalMove::new(
                IllegalMoveKind::GameTooLong,
                format!("a game holds {LONGEST_GAME} plies; go on from its FEN"),
            ));
        }
        let word = text::plain(word);
        match (&mut self.inner, word.strip_prefix('+')) {
            (AnyGame::Two(game), _) => game.play(word.parse()?),
            (AnyGame::Trek(game), Some(terrain)) => game.draw(terrain.parse()?),
            (AnyGame::Trek(game), None) => game.play(word.parse()?, self.setup.seed),
        }
    }

    /// Takes back `plies` moves. If fewer were played, it does nothing and returns `false`.
    pub fn undo(&mut self, plies: usize) -> bool {
        let possible = plies <= self.plies();
        if possible {
            (0..plies).for_each(|_| match &mut self.inner {
                AnyGame::Two(game) => game.undo(),
                AnyGame::Trek(game) => game.undo(),
            });
        }
        possible
    }

    /// The number of legal sequences of `depth` plies that begin with `first`.
    ///
    /// `stopped` is asked now and then; once it says so, the answer is `None`.
    pub fn perft(&self, first: Move, depth: u8, stopped: &dyn Fn() -> bool) -> Option<u64> {
        let mut game = self.clone();
        let (Ok(()), Some(rest)) = (game.play(first), depth.checked_sub(1)) else {
            return Some(0);
        };
        match &mut game.inner {
            AnyGame::Two(game) => two::perft(game, rest, stopped),
            AnyGame::Trek(game) => trek::perft(game.position(), rest, stopped),
        }
    }
}
