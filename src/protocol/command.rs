//! What a host sends to an engine.

use std::fmt;
use std::str::FromStr;

use super::go::{self, Asked, Go};
use super::words::{after, integer, look_up, name_in, split_word};
use super::{Error, ErrorCode};
use crate::text::{self, quote, split_at_keyword};

/// One line from the host. It parses from and displays as that line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// `ugi`
    Ugi,
    /// `uci`
    Uci,
    /// `isready`
    IsReady,
    /// `setoption`, with the name and the value, which is empty for a button.
    SetOption(String, String),
    /// `uginewgame`
    NewGame,
    /// `position`, with the FEN unless it is `startpos`, and the move list.
    Position(Option<String>, String),
    /// `play` or `moves`, with the move list.
    Play(String),
    /// `undo`, with the number of plies.
    Undo(usize),
    /// `go`
    Go(Go),
    /// `go perft`, with the depth.
    Perft(u8),
    /// `stop`
    Stop,
    /// `wait`
    Wait,
    /// `quit`
    Quit,
    /// `query`
    Query(Query),
    /// `d`
    Diagram,
    /// `help`
    Help,
    /// `debug on` or `debug off`
    Debug(bool),
    /// `query legal`, with the move or the draw.
    Legal(String),
    /// `position pgn`, with the text.
    PositionPgn(String),
    /// `bestmove`, with a player's move or `resign`.
    BestMove(String),
    /// `end`, with the result and the reason.
    End(String, String),
    /// `settag`, with the name and the value.
    SetTag(String, String),
}

/// A question about the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Query {
    /// Is X to move?
    P1Turn,
    /// Is the game over?
    GameOver,
    /// Who won?
    Result,
    /// The legal moves.
    Moves,
    /// The position.
    Fen,
    /// The game so far.
    History,
    /// The seed from which Trek's tiles are dealt.
    Seed,
    /// Trek's points.
    Score,
    /// Trek's undrawn tiles.
    Bag,
    /// All that a frontend needs, as JSON.
    State,
    /// The game so far, as PGN.
    Pgn,
}

const QUERIES: &[(&str, Query)] = &[
    ("p1turn", Query::P1Turn),
    ("gameover", Query::GameOver),
    ("result", Query::Result),
    ("moves", Query::Moves),
    ("fen", Query::Fen),
    ("history", Query::History),
    ("seed", Query::Seed),
    ("score", Query::Score),
    ("bag", Query::Bag),
    ("state", Query::State),
    ("pgn", Query::Pgn),
];

/// A command's first word. It is known even if the rest of the line is bad, and it decides whether the line waits for a
/// search, and what must be sent after an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Ugi,
    Uci,
    IsReady,
    SetOption,
    NewGame,
    Position,
    Play,
    BestMove,
    End,
    SetTag,
    Undo,
    Go,
    Stop,
    Wait,
    Quit,
    Query,
    Diagram,
    Help,
    Debug,
}

const VERBS: &[(&str, Verb)] = &[
    ("position", Verb::Position),
    ("query", Verb::Query),
    ("go", Verb::Go),
    ("isready", Verb::IsReady),
    ("ugi", Verb::Ugi),
    ("setoption", Verb::SetOption),
    ("uginewgame", Verb::NewGame),
    ("play", Verb::Play),
    ("undo", Verb::Undo),
    ("bestmove", Verb::BestMove),
    ("end", Verb::End),
    ("settag", Verb::SetTag),
    ("stop", Verb::Stop),
    ("wait", Verb::Wait),
    ("quit", Verb::Quit),
    ("d", Verb::Diagram),
    ("help", Verb::Help),
    ("debug", Verb::Debug),
    ("uci", Verb::Uci),
    ("ucinewgame", Verb::NewGame),
    ("moves", Verb::Play),
];

impl Verb {
    pub(crate) fn of(line: &str) -> Option<Verb> {
        let (first, rest) = split_word(line);
        // Someone who types `moves` alone wants to see the legal moves. Treating it as an unknown command makes the
        // error suggest `query moves`.
        look_up(VERBS, first).filter(|_| !(first.eq_ignore_ascii_case("moves") && rest.is_empty()))
    }
}

impl FromStr for Command {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self, Error> {
        let (first, rest) = split_word(line);
        Ok(match Verb::of(line).ok_or_else(|| unknown_command(first))? {
            Verb::Ugi => Command::Ugi,
            Verb::Uci => Command::Uci,
            Verb::IsReady => Command::IsReady,
            Verb::SetOption => set_option(rest)?,
            Verb::NewGame => Command::NewGame,
            Verb::Position => position(rest)?,
            Verb::Play if rest.is_empty() => {
                return Err(Error::bad_argument("play needs a move; query moves lists them"));
            }
            Verb::Play => Command::Play(rest.to_owned()),
            // Words after the move, such as `ponder`, are ignored, as they are in a match.
            Verb::BestMove => Command::BestMove(split_word(rest).0.into()),
            Verb::End => match text::words(rest).collect::<Vec<_>>()[..] {
                [result, reason] => Command::End(result.into(), reason.into()),
                _ => return Err(Error::bad_argument("write end RESULT REASON, as in end p2win time")),
            },
            Verb::SetTag => match split_word(rest) {
                ("", _) => return Err(Error::bad_argument("write settag NAME VALUE, as in settag White Ada")),
                (name, value) => Command::SetTag(name.into(), value.into()),
            },
            Verb::Undo => undo(rest)?,
            Verb::Go => match go::parse(rest)? {
                Asked::Search(go) => Command::Go(go),
                Asked::Perft(depth) => Command::Perft(depth),
            },
            Verb::Stop => Command::Stop,
            Verb::Wait => Command::Wait,
            Verb::Quit => Command::Quit,
            Verb::Query => query(rest)?,
            Verb::Diagram => Command::Diagram,
            Verb::Help => Command::Help,
            Verb::Debug => Command::Debug(
                look_up(&[("on", true), ("off", false)], rest)
                    .ok_or_else(|| Error::bad_argument(format!("debug takes on or off, not {}", quote(rest))))?,
            ),
        })
    }
}

fn unknown_command(first: &str) -> Error {
    let hint = match first {
        _ if look_up(QUERIES, first).is_some() || first.eq_ignore_ascii_case("legal") => {
            format!("did you mean 'query {}'?", first.to_ascii_lowercase())
        }
        _ if first.eq_ignore_ascii_case("exit") => "did you mean 'quit'?".to_owned(),
        _ => text::nearest(first, VERBS.iter().map(|&(name, _)| name))
            .map_or("'help' lists them, and 'play MOVE' makes a move".to_owned(), |verb| {
                format!("did you mean '{verb}'?")
            }),
    };
    Error::new(ErrorCode::UnknownCommand, format!("{} is not a command; {hint}", quote(first)))
}

fn query(input: &str) -> Result<Command, Error> {
    if let Some(mv) = after("legal", input) {
        if text::words(mv).count() != 1 {
            return Err(Error::bad_argument("query legal takes one move, as in query legal c3"));
        }
        return Ok(Command::Legal(mv.into()));
    }
    look_up(QUERIES, input).map(Command::Query).ok_or_else(|| {
        let hint = text::suggest(input, QUERIES.iter().map(|&(name, _)| name).chain(["legal"]));
        Error::bad_argument(format!("{} is not a query; {hint}", quote(input)))
    })
}

fn set_option(input: &str) -> Result<Command, Error> {
    match after("name", input).map(|rest| split_at_keyword(rest, "value")) {
        Some((name, value)) if !name.is_empty() => Ok(Command::SetOption(name.into(), value.unwrap_or("").into())),
        _ => Err(Error::bad_argument("write setoption name NAME value VALUE, as in setoption name Game value trek")),
    }
}

fn position(input: &str) -> Result<Command, Error> {
    if let Some(text) = after("pgn", input) {
        return Ok(Command::PositionPgn(text.into()));
    }
    let (start, moves) = split_at_keyword(input, "moves");
    let fen = after("fen", start).map(str::to_owned);
    if fen.is_none() && !start.eq_ignore_ascii_case("startpos") {
        let found = quote(start);
        return Err(Error::bad_argument(format!("position takes startpos or fen FEN, then moves MOVES; not {found}")));
    }
    Ok(Command::Position(fen, moves.unwrap_or("").to_owned()))
}

fn undo(input: &str) -> Result<Command, Error> {
    let plies = if input.is_empty() { Some(1) } else { integer(input).and_then(|plies| plies.try_into().ok()) };
    plies
        .map(Command::Undo)
        .ok_or_else(|| Error::bad_argument(format!("undo takes a number of plies, not {}", quote(input))))
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Command::Ugi => f.write_str("ugi"),
            Command::Uci => f.write_str("uci"),
            Command::IsReady => f.write_str("isready"),
            Command::SetOption(name, value) if value.is_empty() => write!(f, "setoption name {name}"),
            Command::SetOption(name, value) => write!(f, "setoption name {name} value {value}"),
            Command::NewGame => f.write_str("uginewgame"),
            Command::Position(fen, moves) => {
                match fen {
                    Some(fen) => write!(f, "position fen {fen}")?,
                    None => f.write_str("position startpos")?,
                }
                if moves.is_empty() { Ok(()) } else { write!(f, " moves {moves}") }
            }
            Command::Play(moves) => write!(f, "play {moves}"),
            Command::PositionPgn(text) => write!(f, "position pgn {text}"),
            Command::BestMove(mv) => write!(f, "bestmove {mv}"),
            Command::End(result, reason) => write!(f, "end {result} {reason}"),
            Command::SetTag(name, value) => write!(f, "settag {name} {value}"),
            Command::Undo(plies) => write!(f, "undo {plies}"),
            Command::Go(go) => go.fmt(f),
            Command::Perft(depth) => write!(f, "go perft {depth}"),
            Command::Stop => f.write_str("stop"),
            Command::Wait => f.write_str("wait"),
            Command::Quit => f.write_str("quit"),
            Command::Query(query) => write!(f, "query {}", name_in(QUERIES, *query)),
            Command::Legal(mv) => write!(f, "query legal {mv}"),
            Command::Diagram => f.write_str("d"),
            Command::Help => f.write_str("help"),
            Command::Debug(on) => write!(f, "debug {}", if *on { "on" } else { "off" }),
        }
    }
}
