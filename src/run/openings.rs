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

/// The game that a book's line describes. Unless `with_seed` is set, a seed on the line is ignored.
pub(crate) fn game_of(line: &str, setup: Setup, with_seed: bool) -> Result<Game, String> {
    const TREK_FIELDS_BEFORE_SEED: usize = 3;
    let (fen, moves) = split_history(line);
    let kept_fields = if !with_seed && setup.rule_set.is_trek() { TREK_FIELDS_BEFORE_SEED } else { usize::MAX };
    let fen = fen.map(|fen| text::join(text::words(&fen).take(kept_fields), " "));
    let game = Game::from_position(setup, fen.as_deref(), moves).map_err(|why| why.to_string())?;
    game.outcome().map_or(Ok(game), |outcome| Err(format!("the game is over before it begins: {outcome}")))
}

/// Reads and checks a book's starts, each of which is what would follow `position fen`. There is at least one.
pub(crate) fn read_book(path: &Path, setup: Setup) -> anyhow::Result<Vec<String>> {
    let file = TextFile::read(path, LARGEST_BOOK_MIB, before_comment)?;
    let name = path.display();
    let mut book = Vec::new();
    for (number, line) in meaningful_lines(&file.text) {
        let line = before_comment(line);
        ensure!(line.len() <= LONGEST_START, "{name}:{number}: a start may take {} KiB", LONGEST_START >> 10);
        let line = text::join(text::words(&text::plain(line)), " ");
        game_of(&line, setup, true).map_err(|why| anyhow!("{name}:{number}: {why} (--game is {})", setup.rule_set))?;
        book.push(line);
    }
    ensure!(!book.is_empty(), "{name} has no starts; tictac book makes some");
    Ok(book)
}

pub(crate) struct Openings {
    /// If this is empty, the starts come from `maker`.
    book: Vec<String>,
    maker: BookMaker,
    /// How many starts `maker` has made. `latest` holds the last `kept` of them, the newest first.
    made: u64,
    latest: VecDeque<String>,
    kept: usize,
    setup: Setup,
    seed: u64,
}

impl Openings {
    /// Without a book, the caller may go back only to the last `kept` rounds, counted from the highest so far.
    pub(crate) fn new(terms: &Terms, book: Vec<String>, kept: usize) -> Self {
        let maker = BookMaker::new(terms.game, terms.seed);
        Self { book, maker, made: 0, latest: VecDeque::new(), kept, setup: terms.setup(), seed: terms.seed }
    }

    /// The start for a pairing that may have its own seed. Tic Tac Two hides nothing, so it ignores that seed.
    pub(crate) fn of_pairing(
        &mut self,
        round: u64,
        seed: Option<u64>,
        is_interrupted: fn() -> bool,
    ) -> anyhow::Result<Game> {
        match seed.filter(|_| self.setup.rule_set.is_trek()).map(|seed| random::output(seed, round)) {
            None => self.of_round(round, is_interrupted),
            Some(deal) if self.book.is_empty() => Ok(Game::start(self.setup.with_seed(deal))),
            Some(deal) => dealt(self.book_line(round), self.setup, deal, false),
        }
    }

    pub(crate) fn of_round(&mut self, round: u64, is_interrupted: fn() -> bool) -> anyhow::Result<Game> {
        let deal = random::output(self.seed, round);
        if !self.book.is_empty() {
            let is_first_pass = round < self.book.len() as u64;
            return dealt(self.book_line(round), self.setup, deal, is_first_pass);
        }
        // A shard or a resumed run must make the starts that it passes over, which can take a while.
        while self.made <= round {
            ensure!(self.made == round || !is_interrupted(), "interrupted");
            self.latest.push_front(self.maker.next_start());
            self.latest.truncate(self.kept);
            self.made += 1;
        }
        dealt(&self.latest[(self.made - 1 - round) as usize], self.setup, deal, true)
    }

    fn book_line(&self, round: u64) -> &str {
        &self.book[(round % self.book.len() as u64) as usize]
    }
}

fn dealt(line: &str, setup: Setup, deal: u64, with_seed: bool) -> anyhow::Result<Game> {
    // If the line's moves do not fit the new deal, they use the old one, and the new deal begins after them.
    game_of(line, setup.with_seed(deal), with_seed)
        .or_else(|_| game_of(line, setup, true).map(|game| game.dealing_from(deal)))
        .map_err(anyhow::Error::msg)
}
