//! The session as a referee, and `scripts/host.py`. tests/protocol has the commands one by one.

use std::process::Command;

use serde_json::{Value, json};

use crate::common::*;

fn response(commands: &str) -> String {
    let lines = answers(commands);
    assert_eq!(lines.len(), 1, "{commands}: {lines:?}");
    lines[0].strip_prefix("response ").unwrap().to_owned()
}

#[test]
fn position_pgn_is_the_inverse_of_query_pgn() {
    let values =
        ["Zoë  \"Z\" O'Hara", "a\\", "\"] [Result \"1-0\"] 1. c3", "{ ; # moves % 1-0", "“b”] [c “d”]", "\\\"]"];
    let games = [
        "setoption name MoveLimit value 7\nuginewgame\nplay c3 b2\nend draw agreement",
        "setoption name MoveLimit value 0\nsetoption name Game value two-easy\nplay c3 b2 c4 b3 c2",
        "position fen 4/4/4/4 b2 o 4 3 5\nbestmove resign",
        "setoption name Game value trek-boxed\nplay +g 0,1 +l\nend p1win memory",
        "setoption name Game value trek",
        "play c3\nend p2win illegal-move",
    ];
    for (game, value) in games.into_iter().zip(values) {
        let commands = format!("{game}\nsettag White {value}\nsettag My_Note {value}");
        let pgn = response(&format!("{commands}\nquery pgn"));
        assert_eq!(tictac::pgn::read(&pgn, None).next().unwrap().unwrap().tag("My_Note"), Some(value));
        for query in ["pgn", "state", "result", "history"] {
            assert_eq!(
                response(&format!("position pgn {pgn}\nquery {query}")),
                response(&format!("{commands}\nquery {query}"))
            );
        }
    }
}

#[test]
fn every_answer_agrees_with_an_ending_until_it_is_taken_back() {
    for game in ["two-hard\nplay c3 b2 d2 d3 @b3 @c3 @b3 @c3 @b3 @c3", "trek\nplay 0,1"] {
        let before = format!("setoption name Game value {game}\n");
        let ended = format!("{before}end p2win time\n");
        let state: Value = serde_json::from_str(&response(&format!("{ended}query state"))).unwrap();
        assert_eq!(
            json!([state["result"], state["reason"], state["verdict"]]),
            json!(["p2win", "time", "O wins, as X ran out of time"])
        );
        for key in ["moves", "barred", "open", "draws"] {
            assert!(state.get(key).is_none_or(|list| *list == json!([])), "{key}");
        }
        assert_eq!(answers(format!("{ended}go depth 1\ngo perft 1")), ["bestmove none", "Nodes searched: 0"]);
        for query in ["state", "pgn"] {
            assert_eq!(response(&format!("{ended}undo\nquery {query}")), response(&format!("{before}query {query}")));
        }
    }
}

#[test]
fn a_runs_games_come_back_with_their_results() {
    for game in std::fs::read_to_string(project("tests/data/pgn-v1/run-v1.pgn")).unwrap().split("[Event ").skip(1) {
        let line = format!("[Event {game}").replace(['\r', '\n'], " ");
        let read = tictac::pgn::read(&line, None).next().unwrap().unwrap();
        let state: Value = serde_json::from_str(&response(&format!("position pgn {line}\nquery state"))).unwrap();
        assert_eq!(state["reason"].as_str(), read.tag("Reason"));
    }
}

#[test]
fn the_example_host_keeps_the_clocks_and_the_rules() {
    assert!(std::fs::read_to_string(project("scripts/host.py")).unwrap().lines().count() < 80);
    if !has_python() || cfg!(windows) {
        return;
    }
    let bot = format!("'{}' '{}'", python(), project("scripts/random_bot.py").display());
    for (fault, game, ending) in [
        ("none", "trek", ""),
        ("hang", "two-hard", "[Reason \"time\"]"),
        ("crash", "trek", "[Reason \"crash\"]"),
        ("illegal", "two-hard", "[Reason \"illegal-move\"]"),
        ("resign", "trek", "[Reason \"resign\"]"),
    ] {
        let (mut host, time) = (Command::new(python()), if fault == "hang" { "2" } else { "60" });
        host.arg(project("scripts/host.py")).args(["--referee", TICTAC, "--game", game, "--time", time]);
        let run = Run::of(host.arg(format!("'{}' {fault}", mock())).arg(&bot));
        let pgn = tictac::pgn::read(&run.expect(0, "[Black \"Random bot\"]").stdout, None).next().unwrap().unwrap();
        assert!(if fault == "none" {
            pgn.game().outcome().is_some()
        } else {
            run.stdout.contains(ending) && run.stdout.ends_with(" 0-1\n")
        });
    }
    let picky = format!("'{}' two-hard none moves", example("reference-engine"));
    let mut host = Command::new(python());
    host.arg(project("scripts/host.py")).args(["--referee", TICTAC, "--game", "trek", &picky, &bot]);
    Run::of(&mut host).expect(1, "two-hard none moves: it does not play trek");
}
