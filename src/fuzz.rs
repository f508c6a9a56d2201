//! What the fuzz targets do with their bytes. The tests run the same on each input in `tests/data/fuzz`.

use std::cell::RefCell;
use std::fmt::Write;

use crate::game::{Game, RuleSet, Setup};
use crate::host::files::LineErrors;
use crate::host::league::config::Config;
use crate::host::script::syntax::Script;
use crate::host::suite::epd::Problem;
use crate::host::tune::params::Param;
use crate::protocol::lines::Lines;
use crate::protocol::{Command, Reply};
use crate::run::stored::journal;
use crate::run::{GameRecord, Ply, Settings, openings};
use crate::search::{Limits, Searcher};
use crate::solve::table::{FORMAT, TableId};
use crate::text::file::{TextFile, meaningful_lines};
use crate::{exchange, pgn};

thread_local! {
    static SEARCHER: RefCell<Searcher> = RefCell::default();
}

/// Each line, which must not depend on how the stream is cut.
fn lines(bytes: &[u8]) -> Vec<String> {
    let split = |piece: usize| {
        let (mut lines, mut found) = (Lines::new(), Vec::new());
        bytes.chunks(piece).chain([&[][..]]).for_each(|chunk| lines.feed(chunk, |line, _| found.push(line.to_owned())));
        found
    };
    assert_eq!(split(3), split(1 << 16));
    split(3)
}

fn show(game: &Game, ply: Option<&Ply>) -> anyhow::Result<()> {
    Ok(write!(String::new(), "{game} {:?}", ply.map(Ply::annotation))?)
}

fn setups() -> impl Iterator<Item = Setup> {
    RuleSet::all().map(Setup::new)
}

/// A command prints as one that reads the same, and an error is one short line.
pub fn commands(bytes: &[u8]) {
    for line in lines(bytes) {
        match line.parse::<Command>().map(|command| command.to_string()) {
            Ok(printed) => assert_eq!(printed.parse::<Command>().map(|command| command.to_string()), Ok(printed)),
            Err(error) => {
                assert!(error.to_string().chars().count() < 300 && !error.to_string().contains(char::is_control))
            }
        }
    }
}

/// Any line is some reply, and prints as one line.
pub fn replies(bytes: &[u8]) {
    for line in lines(bytes) {
        assert!(!Reply::parse(&line).to_string().contains(['\n', '\r']));
    }
}

/// A FEN that is accepted prints as one that reads the same, and its game can be described, played and searched.
pub fn fens(bytes: &[u8]) {
    for setup in setups() {
        let Ok(game) = Game::from_fen(setup, &String::from_utf8_lossy(bytes)) else { continue };
        assert_eq!(Game::from_fen(setup, &game.fen()).map(|again| again.to_string()), Ok(game.to_string()));
        let moves = game.legal_moves();
        assert_eq!(moves.is_empty(), game.outcome().is_some());
        moves.iter().take(3).for_each(|&mv| assert_eq!(game.clone().play(mv), Ok(())));
        assert!(crate::engine::describe(&game).contains(&game.fen()));
        let search = |searcher: &mut Searcher| searcher.search(&game, &Limits::new().nodes(200), &false.into(), drop);
        assert!(SEARCHER.with_borrow_mut(search).map_or(moves.is_empty(), |best| moves.contains(&best)));
    }
}

/// A list is played whole or not at all.
pub fn moves(bytes: &[u8]) {
    for setup in setups() {
        let mut game = Game::start(setup);
        for list in String::from_utf8_lossy(bytes).split(';') {
            let before = game.history();
            assert!(game.play_all(list).is_ok() || game.history() == before);
        }
    }
}

/// A script is read or refused, and its file can be saved again as it was.
pub fn scripts(bytes: &[u8]) {
    let file = TextFile::decode(bytes);
    assert!(file.is_damaged || file.encode(&file.text) == bytes);
    Script::parse("a.ugi".as_ref(), &file, &mut LineErrors::default()).ok();
}

/// A book's line gives a game that is not over, or is refused. So is a config.
pub fn books(bytes: &[u8]) {
    let file = TextFile::decode(bytes);
    for ((_, line), setup) in meaningful_lines(&file.text).flat_map(|line| setups().map(move |setup| (line, setup))) {
        assert!(openings::game_of(line, setup, line.len() % 2 == 0).ok().is_none_or(|game| game.outcome().is_none()));
    }
    Config::parse(&file.text).ok();
}

/// A suite's line that is accepted prints as one that reads the same.
pub fn suites(bytes: &[u8]) {
    let file = TextFile::decode(bytes);
    for ((_, line), rule_set) in meaningful_lines(&file.text).flat_map(|line| RuleSet::all().map(move |it| (line, it)))
    {
        if let Ok(printed) = Problem::parse(line, rule_set).map(|problem| problem.to_string()) {
            assert_eq!(Problem::parse(&printed, RuleSet::default()).map(|again| again.to_string()), Ok(printed));
        }
    }
}

/// Stored games and settings are read or refused, and a game that is read can be walked through.
pub fn journals(bytes: &[u8]) {
    journal::read_lines(bytes, "games.jsonl".as_ref(), |_, game| {
        let Some(game) = game else { return Ok(()) };
        game.walk(show).map(drop)
    })
    .ok();
    Settings::from_json(&String::from_utf8_lossy(bytes)).ok();
}

/// A game that is read prints as one that reads the same, on several lines or on one.
pub fn pgns(bytes: &[u8]) {
    let file = TextFile::decode(bytes);
    for rule_set in [None, "trek".parse().ok()] {
        for game in pgn::read(&file.text, rule_set).flatten() {
            for printed in [game.to_string(), game.one_line()] {
                let again: Vec<_> = pgn::read(&printed, None).map(|it| it.map(|again| again.to_string())).collect();
                assert_eq!(again, [Ok(game.to_string())]);
            }
            let record = GameRecord::of_pgn(1, &game, &game.game());
            assert!(record.walk(show).is_ok());
        }
    }
    let found = exchange::answer(&format!("pgn trek\n{}", file.text)).expect("the job is known");
    let found: serde_json::Value = serde_json::from_str(&found).expect("the answer is JSON");
    for game in found["games"].as_array().into_iter().flatten() {
        let written = exchange::answer(&format!("write\n{game}")).expect("the game was read");
        assert_eq!(pgn::read(&written, None).flatten().count(), 1, "{written}");
    }
}

/// No header but the right one passes as the current format.
pub fn table_headers(bytes: &[u8]) {
    let (id, mut right) = (TableId { rule_set: RuleSet::default(), size: 4 }, Vec::new());
    assert!(id.write(&[], &mut right).is_ok());
    assert_eq!(id.check_header(bytes) == Ok(FORMAT), bytes.starts_with(&right));
}

/// A parameter that is accepted is reported within its range.
pub fn params(bytes: &[u8]) {
    for param in lines(bytes).iter().flat_map(|line| Param::parse(line)) {
        assert!((param.min..=param.max).contains(&param.rounded(param.start)));
    }
}
