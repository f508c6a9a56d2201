//! Results by repetition in Tic Tac Two: their values, and that they can be carried out.

use tictac::game::{Game, Setup};
use tictac::protocol::{Info, InfoScore};

use crate::common::*;
use crate::tables::{SOLVED, engine_with, solved_rows};

/// Lost for O, although `@b3` draws on the board.
const ONLY_THE_GRID_SAVES: &str = "4o/1oxxo/2x1x/3o1/5 b4 o 0 0 0";

fn result(info: &Info) -> &'static str {
    match (info.score, info.wdl, info.repetition) {
        (Some(InfoScore::Centipawns(19_000..)), Some([1000, 0, 0]), true) => "win",
        (Some(InfoScore::Centipawns(..-19_000)), Some([0, 0, 1000]), true) => "loss",
        (Some(InfoScore::Centipawns(-1000..1000)), _, false) => "draw",
        (Some(InfoScore::Mate(_)), _, false) => "mate",
        _ => panic!("{info}"),
    }
}

/// Every line of a search with `MultiPV` high.
fn lines(engine: &mut Engine, game: &Game) -> Vec<Info> {
    engine.send(&format!("position {}\ngo", game.history()));
    infos(&engine.until("bestmove"))
}

fn endless_engine(rule_set: &str) -> Engine {
    let mut engine = engine_with(&SOLVED.0);
    engine.send(&format!("setoption name MoveLimit value 0\nsetoption name Game value {rule_set}"));
    engine
}

fn endless_game(rule_set: &str, fen: &str) -> Game {
    Game::from_fen(Setup::new(rule_set.parse().unwrap()).with_move_limit(0), fen).unwrap()
}

#[test]
fn the_tables_have_the_known_values_and_the_moves_to_avoid() {
    let mut engine = engine_with(&SOLVED.0);
    engine.send("setoption name MultiPV value 1000");
    for [rule_set, fen, value, avoid] in solved_rows("two-repetition.tsv") {
        engine.send(&format!("setoption name Game value {rule_set}"));
        let lines = lines(&mut engine, &game(&rule_set, &fen));
        assert_eq!((result(&lines[0]), lines[0].proven), (&*value, value != "draw"), "{rule_set} {fen}");
        assert_eq!(lines[0].table, value == "draw", "{rule_set} {fen}");
        let mut losing: Vec<_> = lines.iter().filter(|line| result(line) == "loss").map(|line| &*line.pv[0]).collect();
        losing.sort_unstable();
        // In a lost position, a grid move that will be taken back loses too.
        losing.retain(|mv| value != "loss" || avoid.split(' ').any(|listed| listed == *mv));
        assert!(avoid == "-" || losing.join(" ") == avoid, "{rule_set} {fen}: {losing:?}");
    }
}

#[test]
#[ignore = "it needs the tables of 5x5"]
fn solve_gives_both_results_for_each_start() {
    let starts = |report: usize| SOLVED.1[report]["starts"].as_array().unwrap().iter();
    assert_eq!((starts(2).len(), starts(4).len()), (9, 9));
    assert!(starts(2).all(|start| start["value"] == "draw" && start["with_repetition"] == "win"));
    assert!(starts(4).all(|start| start["with_repetition"] == "draw"));
    let (board, repetition) = (&SOLVED.1[2], &SOLVED.1[2]["repetition"]);
    let decided: u64 = ["wins", "draws", "losses"].iter().map(|key| repetition[key].as_u64().unwrap()).sum();
    assert_eq!(board["draws"], decided);
}

#[test]
fn every_known_win_is_carried_out_and_claimed_all_the_way() {
    let mut engine = endless_engine("two-hard");
    let mut random = fastrand::Rng::with_seed(1);
    for [rule_set, fen, ..] in solved_rows("two-repetition.tsv").filter(|[_, _, value, _]| value == "win") {
        for defender_stalls_at_random in [false, true] {
            let mut game = endless_game(&rule_set, &fen);
            let attacker = game.turn();
            engine.send(&format!("setoption name Game value {rule_set}\nposition fen {fen}"));
            while game.outcome().is_none() {
                let (info, mut mv) = engine.search("go");
                let wdl = if game.turn() == attacker { [1000, 0, 0] } else { [0, 0, 1000] };
                assert!(info.wdl == Some(wdl) && game.plies() < 3000, "{rule_set} {}: {info}", game.history());
                if defender_stalls_at_random && game.turn() != attacker {
                    let moves = game.legal_moves().into_iter().map(|mv| mv.to_string());
                    let stalls: Vec<_> = moves.filter(|mv| mv.starts_with('@') && !loses_at_once(&game, mv)).collect();
                    mv = random.choice(stalls).unwrap_or(mv);
                }
                game.play_all(&mv).unwrap();
                engine.send(&format!("play {mv}"));
            }
            assert_eq!(game.outcome().unwrap().winner(), Some(attacker), "{rule_set} {}", game.history());
        }
    }
}

pub fn loses_at_once(game: &Game, mv: &str) -> bool {
    let mut next = game.clone();
    next.play_all(mv).unwrap();
    next.outcome().is_some()
        || next.legal_moves().into_iter().any(|reply| {
            next.play(reply).unwrap();
            let wins = next.outcome().is_some_and(|outcome| outcome.winner() != Some(game.turn()));
            next.undo(1) && wins
        })
}

#[test]
#[ignore = "it needs the tables of 5x5"]
fn a_loss_by_repetition_is_reported_and_put_off() {
    for folder in [&SOLVED.0, "off"] {
        let (info, mv) = engine_with(folder).search(&format!("position fen {ONLY_THE_GRID_SAVES}\ngo depth 6"));
        assert_eq!((result(&info), info.proven, &*mv), ("loss", folder != "off", "@b3"), "{info}");
    }
}

#[test]
#[ignore = "it needs the tables of 5x5"]
fn whoever_moved_the_grid_first_is_barred_first() {
    for folder in [&SOLVED.0, "off"] {
        let mut engine = engine_with(folder);
        let (info, mv) = engine.search(&format!("position fen {ONLY_THE_GRID_SAVES} moves @b3\ngo depth 6"));
        assert_eq!((result(&info), &*mv), ("win", "@b4"));
        // The same position, but now X has moved the grid first, so O would be the one to move it back.
        let (info, _) = engine.search("position fen 4o/1oxxo/2x1x/3o1/5 b3 x 0 0 moves @b4\ngo depth 6");
        assert_ne!(result(&info), "loss");
    }
}

#[test]
#[ignore = "it needs the tables of 5x5"]
fn a_player_with_only_grid_moves_gets_the_worst_of_them() {
    for folder in [&SOLVED.0, "off"] {
        let position = "position fen o4/o3x/5/1x1x1/ox2o d2 x 0 0 0";
        let mut engine = engine_with(folder);
        assert_eq!(result(&engine.search(&format!("{position}\ngo depth 6 searchmoves @d3")).0), "win");
        assert_eq!(result(&engine.search(&format!("{position} moves @d3\ngo depth 6")).0), "loss");
    }
}

#[test]
fn the_search_claims_no_result_that_the_tables_deny() {
    let (mut engine, mut found) = (engine_with("off"), 0);
    for [rule_set, fen, value, _] in sample(rows("two-repetition.tsv")) {
        let (info, _) = engine.search(&format!("setoption name Game value {rule_set}\nposition fen {fen}\ngo depth 5"));
        assert!([&*value, "draw"].contains(&result(&info)) && !info.proven, "{rule_set} {fen}: {info}");
        game(&rule_set, &fen).play_all(&info.pv.join(" ")).unwrap();
        found += usize::from(info.repetition);
    }
    assert!(found > cases(40), "{found}");
}

#[test]
#[ignore = "it needs the tables of 5x5"]
fn a_shallow_search_seldom_throws_away_a_draw() {
    let (mut search, mut tables) = (engine_with("off"), engine_with(&SOLVED.0));
    let (mut draws, mut blunders) = (0, 0);
    for fen in Folder::new().line("book --count 600 --seed 1").stdout.lines() {
        if result(&tables.search(&format!("position fen {fen}\ngo")).0) == "draw" {
            let (_, mv) = search.search(&format!("uginewgame\nposition fen {fen}\ngo depth 3"));
            draws += 1;
            blunders += usize::from(result(&tables.search(&format!("go searchmoves {mv}")).0) != "draw");
        }
    }
    assert!(blunders * 14 < draws, "{blunders} of {draws}");
}
