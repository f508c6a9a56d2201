//! The games of a PGN file or of a journal. One that cannot be read is an error with its line, and the next follows it.

use serde::Serialize;

use super::entry::{Entry, words_of};
use crate::game::RuleSet;
use crate::pgn::drafts;
use crate::run::{GameRecord, GameResult};
use crate::text::file::{NOT_TEXT, is_garbled, meaningful_lines};

const MOST_GAMES: usize = 5000;

#[derive(Default, Serialize)]
pub(super) struct Contents {
    games: Vec<Entry>,
    errors: Vec<String>,
    /// Whether a game is among the errors because nothing named its rule set.
    lacks_rule_set: bool,
    has_more: bool,
}

impl Contents {
    fn of(mut games: impl Iterator<Item = Result<Entry, String>>) -> Self {
        let mut contents = Self::default();
        for game in games.by_ref().take(MOST_GAMES) {
            match game {
                Ok(game) => contents.games.push(game),
                Err(error) => contents.errors.push(format!("line {error}")),
            }
        }
        Self { has_more: games.next().is_some(), ..contents }
    }
}

pub(super) fn read_pgn(text: &str, rule_set: Option<RuleSet>) -> Contents {
    let mut lacks_rule_set = false;
    let contents = Contents::of(drafts(text, false).map(|draft| {
        let (pgn, _) =
            draft.play(rule_set).inspect_err(|it| lacks_rule_set |= it.lacks_rule_set()).map_err(words_of)?;
        Ok(Entry::of_pgn(draft.number(), &pgn))
    }));
    Contents { lacks_rule_set, ..contents }
}

/// Reads every line as a game. Only the run's settings could say which of them count, and those are not given.
pub(super) fn read_journal(text: &str) -> Contents {
    let read = |line: &str| {
        if is_garbled(line, false) {
            return Err(NOT_TEXT.to_owned());
        }
        let record = GameRecord::from_line(line.as_bytes()).map_err(|_| "it is not a whole game")?;
        let game = record.end().map_err(|why| format!("{why:#}"))?;
        let (result, reason) =
            (record.result.map_or("none", GameResult::name).into(), record.termination.name().into());
        let tags = Vec::from_iter(record.date.map(|date| ("Date".into(), date.replace('-', "."))));
        let entry = Entry { x: record.x, o: record.o, result, reason, tags, ..Entry::default() };
        Ok(Entry::of_pgn(record.id, &entry.describing(&game)))
    };
    Contents::of(meaningful_lines(text).map(|(number, line)| read(line).map_err(|why| format!("{number}: {why}"))))
}
