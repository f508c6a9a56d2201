//! What an engine can be asked about a position, and how its answer may be wrong.

use super::collector::most_repeated;
use crate::engine::queries;
use crate::game::{AnyGame, Game, Move};
use crate::host::client::{Deadline, Failure, Player, with_legal_moves};
use crate::pgn;
use crate::protocol::{Command, Go, Limit, Query, Reply};
use crate::text::{self, excerpt};

const QUOTED_CHARS: usize = 300;
/// This bounds the memory that an answer takes. No position has nearly so many moves.
const MOST_LISTED: usize = 10_000;
pub(super) const PERFT_TOTAL: &str = "Nodes searched:";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Question {
    Query(Query),
    /// `query legal` of the move that is likeliest to be misjudged, legal or not.
    Legal,
    Perft(u8),
    /// A `go` that lets the engine choose its move.
    Choice,
    /// A `go` whose `searchmoves` names one move.
    Forced,
}

#[derive(Clone, PartialEq)]
pub(super) enum Error {
    Moves {
        missing: Vec<String>,
        extra: Vec<String>,
    },
    /// The engine's answer, and the right one.
    Answer(String, String),
    /// The engine ignored the question, or took it for another command.
    Unanswered,
    /// What the engine did instead, as in "exited with status 1".
    Fault(String),
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Fault(failure.to_string())
    }
}

pub(super) fn position_command(game: &Game) -> String {
    format!("position {}", game.history())
}

pub(super) fn move_time(milliseconds: i64) -> Go {
    Go::default().with_limit(Limit::MoveTime, milliseconds)
}

/// The move to ask about: the one most often repeated from this position, or else one picked by the position's hash.
fn telling_move(game: &Game, must_be_legal: bool) -> Option<Move> {
    let legal = game.legal_moves();
    let repeated = if let AnyGame::Two(record) = game.by_kind() { most_repeated(record) } else { None };
    let repeated = repeated.filter(|&(_, times)| times > 0).map(|(mv, _)| Move::Two(mv));
    let any = legal.get(crc32fast::hash(game.fen().as_bytes()) as usize % legal.len().max(1)).copied();
    repeated.filter(|mv| !must_be_legal || legal.contains(mv)).or(any)
}

/// The moves may come in any order. A move that is listed twice is extra.
fn compare_moves<'a>(game: &Game, listed: impl Iterator<Item = &'a str>) -> Result<(), Error> {
    let (mut missing, mut extra) = (Vec::from_iter(game.legal_moves().iter().map(Move::to_string)), Vec::new());
    for word in listed.take(MOST_LISTED).map(text::plain).filter(|word| word != "none") {
        match missing.iter().position(|mv| *mv == word) {
            Some(place) => drop(missing.remove(place)),
            None => extra.push(word.into_owned()),
        }
    }
    extra.sort();
    if missing.is_empty() && extra.is_empty() { Ok(()) } else { Err(Error::Moves { missing, extra }) }
}

fn compare(given: &str, right: String) -> Result<(), Error> {
    if given.eq_ignore_ascii_case(&right) { Ok(()) } else { Err(Error::Answer(excerpt(given, QUOTED_CHARS), right)) }
}

pub(super) fn perft(game: &Game, depth: u8) -> u64 {
    game.legal_moves().into_iter().filter_map(|mv| game.perft(mv, depth, &|| false)).sum()
}

impl Question {
    /// `is_told` is whether the engine is sent the legal moves.
    pub(super) fn command(self, game: &Game, is_told: bool) -> Command {
        let telling = |must_be_legal| telling_move(game, must_be_legal).map(|mv| mv.to_string());
        match self {
            Self::Query(query) => Command::Query(query),
            Self::Legal => Command::Legal(telling(false).unwrap_or("a1".into())),
            Self::Perft(depth) => Command::Perft(depth),
            Self::Choice if is_told => Command::Go(with_legal_moves(move_time(1), game)),
            Self::Choice => Command::Go(move_time(1)),
            Self::Forced => Command::Go(move_time(1).with_search_moves(telling(true).into_iter().collect())),
        }
    }

    /// The response that the rules give, or as much of it as is compared.
    pub(super) fn right_response(self, game: &Game) -> String {
        match self.command(game, false) {
            Command::Legal(word) => game.check_word(&word).is_ok().to_string(),
            Command::Query(Query::State) => game.fen(),
            Command::Query(Query::Pgn) => game.history(),
            Command::Query(query) => queries::answer(game, query).unwrap_or_default(),
            _ => String::new(),
        }
    }

    /// A response in the form of `right_response`, if it can be read.
    fn restated(self, game: &Game, response: &str) -> Option<String> {
        match self {
            Self::Legal => text::words(response).next().map(str::to_owned),
            Self::Query(Query::Seed) => response.parse::<u64>().ok().map(|_| game.seed().to_string()),
            Self::Query(Query::Fen) => Game::from_fen(game.rules(), response).ok().map(|it| it.fen()),
            Self::Query(Query::History) => Game::from_history(game.rules(), response).ok().map(|it| it.history()),
            Self::Query(Query::Pgn) => {
                pgn::read(response, Some(game.rule_set())).next()?.ok().map(|it| it.game().history())
            }
            Self::Query(Query::State) => {
                Some(serde_json::from_str::<serde_json::Value>(response).ok()?["fen"].as_str()?.into())
            }
            _ => None,
        }
    }

    /// Asks about the game that the engine holds.
    pub(super) fn put(self, player: &mut Player, game: &Game, deadline: Deadline) -> Result<(), Error> {
        let (command, process) = (self.command(game, player.config.engine.lists_moves), &mut player.process);
        if let Self::Query(_) | Self::Legal = self {
            let response = process.synchronise(&[command], deadline)?.response;
            let response = response.filter(|it| it != "error").ok_or(Error::Unanswered)?;
            return match self {
                Self::Query(Query::Moves) => compare_moves(game, text::words(&response)),
                _ => compare(&self.restated(game, &response).unwrap_or(response), self.right_response(game)),
            };
        }
        process.send(&command.to_string(), deadline)?;
        let Self::Perft(depth) = self else {
            let word = player.best_move(deadline, drop).map_err(|fault| Error::Fault(fault.cause))?;
            player.check_memory().map_err(|fault| Error::Fault(fault.cause))?;
            return self.judge_choice(game, &word);
        };
        let mut listed = Vec::new();
        loop {
            match process.reply(deadline)? {
                Reply::BestMove(_) => return Err(Error::Unanswered),
                Reply::Text(line) if line.starts_with(PERFT_TOTAL) => {
                    if depth == 1 && !listed.is_empty() {
                        compare_moves(game, listed.iter().map(String::as_str))?;
                    }
                    return compare(text::trim(&line[PERFT_TOTAL.len()..]), perft(game, depth).to_string());
                }
                Reply::Text(line) if listed.len() < MOST_LISTED => {
                    let mv = line.strip_suffix(" 1").map(|mv| text::trim(mv).trim_end_matches(':'));
                    let mv = mv.filter(|mv| !mv.contains(char::is_alphabetic) || mv.len() <= 4);
                    listed.extend(mv.map(str::to_owned));
                }
                _ => {}
            }
        }
    }

    fn judge_choice(self, game: &Game, word: &str) -> Result<(), Error> {
        let (chosen, only) = (game.parse_move(word).ok(), telling_move(game, true).filter(|_| self == Self::Forced));
        match only {
            _ if word.eq_ignore_ascii_case("resign") => Ok(()),
            Some(only) if chosen != Some(only) => {
                Err(Error::Moves { missing: vec![only.to_string()], extra: Vec::new() })
            }
            _ if chosen.is_some() => Ok(()),
            _ if word == "none" => compare_moves(game, std::iter::empty()),
            _ => Err(Error::Moves { missing: Vec::new(), extra: vec![excerpt(word, QUOTED_CHARS)] }),
        }
    }
}
