//! The start and the deal of each round, from a book or made as needed.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::{anyhow, ensure};

use super::{BookMaker, Terms};
use crate::game::{Game, Setup, random, split_history};
use crate::protocol::lines::MAX_LINE;
use crate::text;
use crate::text::file::{TextFile, before_comment, meaningful_lines};

const LARGEST_BOOK_MIB: u64 = 64;
/// Leaves room for a game's own moves in the longest line that an engine must read.
const LONGEST_START: usize = MAX_LINE / 4;

/// A book's lines, each what would follow `position fen`, and each checked.
pub(crate) struct Book(Vec<String>);

/// The game that a book's line describes. Without `with_seed`, the setup's seed replaces the line's.
pub(crate) fn game_of(line: &str, setup: Setup, with_seed: bool) -> Result<Game, String> {
    const TREK_FIELDS_BEFORE_SEED: usize = 3;
    let (fen, moves) = split_history(line);
    let kept_fields = if !with_seed && setup.rule_set.is_trek() { TREK_FIELDS_BEFORE_SEED } else { usize::MAX };
    let fen = fen.map(|fen| text::join(text::words(&fen).take(kept_fields), " "));
    let game = Game::from_position(setup, fen.as_deref(), moves).map_err(|why| why.to_string())?;
    game.outcome().map_or(Ok(game), |outcome| Err(format!("the game is over before it begins: {outcome}")))
}

impl Book {
    pub(crate) fn read(path: &Path, setup: Setup) -> anyhow::Result<Self> {
        let file = TextFile::read(path, LARGEST_BOOK_MIB, before_comment)?;
        let checked = |(number, line): (usize, &str)| {
            let line = before_comment(line);
            ensure!(
                line.len() <= LONGEST_START,
                "{}:{number}: a start may take {} KiB",
                path.display(),
                LONGEST_START >> 10
            );
            let line = text::join(text::words(&text::plain(line)), " ");
            game_of(&line, setup, true)
                .map(|_| line)
                .map_err(|why| anyhow!("{}:{number}: {why} (--game is {})", path.display(), setup.rule_set))
        };
        let lines: Vec<String> = meaningful_lines(&file.text).map(checked).collect::<Result<_, _>>()?;
        ensure!(!lines.is_empty(), "{} has no starts; tictac book makes some", path.display());
        Ok(Self(lines))
    }

    pub(crate) fn lines(&self) -> &[String] {
        &self.0
    }

    fn line(&self, round: u64) -> &str {
        &self.0[(round % self.0.len() as u64) as usize]
    }
}

enum Source {
    Book(Book),
    /// With the number of starts made, and the last few of them.
    Made(Box<BookMaker>, u64, VecDeque<String>),
}

pub(crate) struct Openings {
    source: Source,
    setup: Setup,
    seed: u64,
    kept: usize,
}

impl Openings {
    /// Of the rounds up to the highest that has been asked for, the last `kept` can be asked for again.
    pub(crate) fn new(terms: &Terms, book: Option<Book>, kept: usize) -> Self {
        let made = || Source::Made(Box::new(BookMaker::new(terms.game, terms.seed)), 0, VecDeque::new());
        Self { source: book.map_or_else(made, Source::Book), setup: terms.setup(), seed: terms.seed, kept }
    }

    /// For a pairing that may have a seed of its own. Tic Tac Two hides nothing, so there all get the same starts.
    pub(crate) fn of_pairing(
        &mut self,
        round: u64,
        seed: Option<u64>,
        is_interrupted: fn() -> bool,
    ) -> anyhow::Result<Game> {
        let deal = seed.filter(|_| self.setup.rule_set.is_trek()).map(|seed| random::output(seed, round));
        match (deal, &self.source) {
            (None, _) => self.of_round(round, is_interrupted),
            (Some(deal), Source::Book(book)) => dealt(book.line(round), self.setup, deal, false),
            (Some(deal), Source::Made(..)) => Ok(Game::start(self.setup.with_seed(deal))),
        }
    }

    pub(crate) fn of_round(&mut self, round: u64, is_interrupted: fn() -> bool) -> anyhow::Result<Game> {
        let (line, first_pass) = match &mut self.source {
            Source::Book(book) => (book.line(round), round < book.0.len() as u64),
            Source::Made(maker, made, last) => {
                // A shard or a resumed run must make the starts that it passes over, which can take a while.
                while *made <= round {
                    ensure!(*made == round || !is_interrupted(), "interrupted");
                    last.push_front(maker.next_start());
                    last.truncate(self.kept);
                    *made += 1;
                }
                (last[(*made - 1 - round) as usize].as_str(), true)
            }
        };
        dealt(line, self.setup, random::output(self.seed, round), first_pass)
    }
}

fn dealt(line: &str, setup: Setup, deal: u64, with_seed: bool) -> anyhow::Result<Game> {
    // If the line's moves fit only the deal that they were checked with, the new one begins after them.
    game_of(line, setup.with_seed(deal), with_seed)
        .or_else(|_| game_of(line, setup, true).map(|game| game.dealing_from(deal)))
        .map_err(anyhow::Error::msg)
}
