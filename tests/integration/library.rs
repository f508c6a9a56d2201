//! The library's public items, each used as a program would use it.

use std::error::Error;
use std::time::Duration;

use tictac::game::trek::Terrain;
use tictac::game::{
    FenError, Game, IllegalMove, Move, PositionError, Reason, RuleSet, Setup, Side, UnknownRuleSet, two,
};
use tictac::protocol::{self, Bound, Command, ErrorCode, Go, InfoScore, Limit, OptionType, Query, Reply};
use tictac::run::Run;
use tictac::search::{Limits, Report, Score, Searcher};

type Tested = Result<(), Box<dyn Error>>;

#[test]
fn a_game_of_tic_tac_two() -> Tested {
    let rule_set: RuleSet = "two-hard".parse()?;
    assert!(RuleSet::all().any(|other| other == RuleSet::default() && other.name() == "two-hard"));
    assert!(!rule_set.is_trek() && !rule_set.summary().is_empty());
    let _: UnknownRuleSet = "chess".parse::<RuleSet>().unwrap_err();
    let _: FenError = Game::from_fen(Setup::new(rule_set), "5/5").unwrap_err();

    let mut game = Game::start(Setup::new(rule_set).with_move_limit(5));
    let _: IllegalMove = game.play_all("c3 c3").unwrap_err();
    game.play_all("c3 b2 c4 b3")?;
    let (position, mv) = (*game.two().unwrap(), game.parse_move("c2")?);
    let Move::Two(two::Move::Add(square)) = mv else { panic!("{mv}") };
    assert_eq!((square.file(), square.rank(), position.size(), position.ply()), (2, 1, 5, 4));
    assert_eq!(position.piece_at(position.grid()), Some(position.turn()));
    assert_eq!(Side::BOTH.map(|side| position.reserve(side)), [2, 2]);
    assert!(game.legal_moves().contains(&mv) && game.perft(mv, 1, &|| false) == Some(1));

    game.play(mv)?;
    let outcome = game.outcome().unwrap();
    assert_eq!((outcome.winner(), outcome.reason(), outcome.result()), (Some(Side::X), Reason::Line, game.result()));
    assert_eq!((outcome.reason().name(), game.turn(), game.rule_set(), game.plies()), ("line", Side::O, rule_set, 5));
    assert!(game.undo(5) && game.fen() == game.first_fen());
    Ok(())
}

#[test]
fn a_game_of_trek() -> Tested {
    let mut game = Game::from_fen(Setup::new("trek".parse()?).with_seed(7), "xl@0,0/om@1,0 x f")?;
    let mut position = *game.trek().unwrap();
    game.play_all("0,1 +g")?;
    let [(Move::Trek(mv), Some(drawn))] = game.played()[..] else { panic!("{}", game.history()) };
    assert_eq!((mv.square().x(), mv.square().y(), mv.fire_from(), game.seed()), (0, 1, None, 7));
    assert_eq!((drawn.name(), drawn.as_draw()), ("grassland", game.move_list()[1].clone()));

    assert!(position.legal_moves().contains(&mv));
    position.play(mv)?;
    position.draw(drawn)?;
    assert_eq!((position.to_string(), position.turn(), position.hand()), (game.fen(), Side::O, Some(drawn)));
    assert!(position.fires(Side::X).is_empty() && position.points(Side::X) == 0 && position.outcome().is_none());
    let (tile, bag) = (position.tiles()[2], position.undrawn());
    assert_eq!((tile.square(), tile.side(), tile.terrain()), (mv.square(), Side::X, Terrain::Forest));
    assert_eq!((tile.has_fire(), bag.total(), bag.count(Terrain::Lake)), (false, 22, 1));
    assert_eq!(bag.pick(0), bag.terrains().next());
    Ok(())
}

#[test]
fn the_protocol() -> Tested {
    let go = Go::default().with_limit(Limit::Depth, 3).with_search_moves(vec!["c3".into()]);
    assert_eq!("go depth 3 searchmoves c3".parse(), Ok(Command::Go(go.clone())));
    assert!(go.limit(Limit::Depth) == Some(3) && go.search_moves().is_some());
    assert!(!go.is_infinite() && go.skipped().is_empty());
    assert_eq!(Command::Query(Query::State).to_string(), "query state");
    assert_eq!(Command::SetOption("Clear Hash".into(), String::new()).to_string(), "setoption name Clear Hash");
    assert_eq!("nonsense".parse::<Command>().unwrap_err().code(), ErrorCode::UnknownCommand);

    let refusal = protocol::Error::new(ErrorCode::BadFen, "why");
    assert_eq!(Reply::parse("info string error bad-fen: why"), Reply::Error(refusal));
    let Reply::Info(info) = Reply::parse("info depth 2 score mate 1 proven pv c2") else { panic!() };
    assert_eq!((info.depth, info.score, info.proven, info.pv.len()), (Some(2), Some(InfoScore::Mate(1)), true, 1));
    Ok(())
}

#[test]
fn the_search() -> Tested {
    let mut searcher = Searcher::new();
    searcher.set_hash(1)?;
    searcher.set_tables(None);
    searcher.set_threads(1);
    searcher.set_multipv(1);
    searcher.set_skill(20);
    searcher.set_overhead(Duration::ZERO);
    searcher.set_seed(1);
    searcher.clear();

    let (game, hour) =
        (Game::from_fen(Setup::new(RuleSet::default()), "5/2x2/1ox2/1o3/5 c3 x 2 2")?, Duration::from_secs(3600));
    let limits =
        Limits::new().depth(2).nodes(1000).move_time(hour).clock(hour, hour, None).search_moves(game.legal_moves());
    let mut reports = Vec::new();
    let best = searcher.search(&game, &limits, &false.into(), |report| reports.push(report));
    let Some(Report::Line(line)) = reports.pop() else { panic!("{reports:?}") };
    assert_eq!((line.depth(), line.rank(), line.score(), line.wdl()), (1, 1, Score::Forced(1), [1000, 0, 0]));
    assert!(!line.is_table());
    assert!(line.is_proven() && line.moves() == [best.unwrap().to_string()]);
    assert!(line.progress().nodes() > 0 && line.progress().time() < hour);
    Ok(())
}

#[test]
fn an_info_line_is_read_in_any_order_and_keeps_its_bound() {
    let line = Reply::parse("info pv c3 b2 seldepth 9 score cp -7 lowerbound tthits 3 depth 4 string nodes 5");
    assert_eq!(line.to_string(), "info depth 4 score cp -7 lowerbound pv c3 b2");
    let Reply::Info(info) = Reply::parse("info score upperbound mate 2") else { panic!() };
    assert_eq!((info.score, info.bound), (Some(InfoScore::Mate(2)), Some(Bound::Upper)));
}

#[test]
fn a_declaration_is_read_into_its_type_and_written_back() {
    for (declared, allowed, ruled_out) in [
        ("spin default 1 min -3 max 10", "-3", "11"),
        ("spin min 0", "999999", "1.5"),
        ("check default true", "FALSE", "yes"),
        ("combo default bold var bold var very calm", "Very Calm", "very"),
    ] {
        let kind = OptionType::parse(declared).unwrap();
        assert_eq!((&*kind.to_string(), kind.allows(allowed), kind.allows(ruled_out)), (declared, true, false));
    }
    assert_eq!(OptionType::parse("string default a b"), Some(OptionType::Text("a b".into())));
    assert_eq!(OptionType::parse("button"), None);
}

#[test]
fn a_history_is_read_with_or_without_its_keywords() -> Tested {
    let setup = Setup::new(RuleSet::default());
    let game = Game::from_position(setup, None, "c3 b2")?;
    for history in [&game.history(), "Position STARTPOS moves c3 b2", "5/5/5/5/5 c3 x 4 4 MOVES c3  b2"] {
        assert_eq!(Game::from_history(setup, history)?.history(), game.history());
    }
    assert!(matches!(Game::from_history(setup, "startpos c3"), Err(PositionError::Fen(_))));
    assert!(matches!(Game::from_history(setup, "startpos moves c3 c3"), Err(PositionError::Move(_))));
    Ok(())
}

#[test]
fn a_run() -> Tested {
    let mut games = Vec::new();
    assert_eq!(Run::open(&["tests/data/run-v1"])?.read_games(|game| games.push(game))?, [""; 0]);
    let lines: Vec<String> = games.iter().map(ToString::to_string).collect();
    assert_eq!(lines.join("\n") + "\n", std::fs::read_to_string("tests/data/run-v1/games.jsonl")?);
    assert_eq!(games[0].start()?.fen(), games[0].fen);
    assert_eq!(Run::open(&["tests/data"]).err().map(|error| error.kind()), Some(std::io::ErrorKind::NotFound));
    Ok(())
}
