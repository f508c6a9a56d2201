//! `tictac solve`, and play from its tables.

use std::fs;
use std::sync::LazyLock;

use tictac::game::RuleSet;
use tictac::protocol::{Info, InfoScore};

use crate::common::*;
use crate::search::mate_score;

const SAMPLE: &str = "tests/data/tables-v3/two-hard-4x4.table";
/// Drawn by the table of `two-hard`, with a grid move among the moves that draw.
pub const DRAWN: &str = "1x1o/4/1oxx/x1oo b2 x 0 0 0";
/// Won in 9 plies or more, which a search of depth 1 cannot prove.
pub fn deep_win() -> String {
    let is_deep = |[rule_set, fen, value, _]: &[String; 4]| {
        rule_set == "two-hard" && fen.split('/').count() == 4 && value == "win 9"
    };
    rows("two-values.tsv").into_iter().find(is_deep).unwrap()[1].clone()
}

/// The tables, solved once for all the tests, with what `solve` printed of the largest of each rule set. Those of 5×5
/// take most of a minute, so only the exhaustive tests have them.
pub static SOLVED: LazyLock<(String, Vec<serde_json::Value>)> = LazyLock::new(|| {
    let sizes: &[&str] = if is_exhaustive() { &["4", "5"] } else { &["4"] };
    let folder = format!("{}/tables-{}", LASTING_FOLDER, sizes.concat());
    let solve = |rule_set: RuleSet, size| {
        Folder::new().run(&["solve", "--json", "--game", rule_set.name(), "--size", size, "--tables", &folder]).json(0)
    };
    let rule_sets = RuleSet::all().filter(|rule_set| !rule_set.is_trek());
    let reports =
        rule_sets.map(|rule_set| sizes.iter().fold(Default::default(), |_, size| solve(rule_set, size))).collect();
    (folder, reports)
});

/// The rows of a file of values whose positions are in `SOLVED`.
pub fn solved_rows(file: &str) -> impl Iterator<Item = [String; 4]> {
    rows(file).into_iter().filter(|row| is_exhaustive() || row[1].split('/').count() == 4)
}

pub fn engine_with(folder: &str) -> Engine {
    let mut engine = Engine::start();
    engine.send(&format!("setoption name Tables value {folder}"));
    engine
}

#[test]
fn every_known_value_is_exact_and_so_is_every_best_move() {
    let mut engine = engine_with(&SOLVED.0);
    engine.send("setoption name MultiPV value 1000");
    let berkeley = rows("gamescrafters-4x4.tsv")
        .into_iter()
        .map(|[fen, value, _]| ["two-berkeley".into(), fen, value, String::new()]);
    for [rule_set, fen, value, best] in solved_rows("two-values.tsv").chain(berkeley) {
        engine.send(&format!("setoption name Game value {rule_set}\nposition fen {fen}\ngo"));
        let answer = engine.until("bestmove");
        let (lines, mut game) = (infos(&answer), game(&rule_set, &fen));
        let (score, plies) = mate_score(&value).unwrap_or((InfoScore::Centipawns(0), 1));
        let is_named_rightly = |line: &Info| {
            let is_in_doubt = rule_set != "two-berkeley" && line.score == Some(InfoScore::Centipawns(0));
            (line.proven, line.table) == (!is_in_doubt, is_in_doubt)
        };
        assert!(lines.len() == game.legal_moves().len() && lines.iter().all(is_named_rightly), "{answer:?}");
        let on_the_board = |line: &Info| if line.repetition { Some(InfoScore::Centipawns(0)) } else { line.score };
        assert_eq!((on_the_board(&lines[0]), lines[0].pv.len() as i64), (Some(score), plies), "{rule_set} {fen}");
        assert_eq!(best_moves(&answer), [&lines[0].pv[0]]);

        let keeps_value = |line: &&Info| on_the_board(line) == Some(score) && line.pv.len() as i64 == plies;
        let mut found: Vec<&str> = lines.iter().filter(keeps_value).map(|line| line.pv[0].as_str()).collect();
        found.sort_unstable();
        assert!(best.is_empty() || found.join(" ") == best, "{rule_set} {fen}: {found:?}");
        game.play_all(&lines[0].pv.join(" ")).unwrap();
        assert!(value == "draw" || game.outcome().is_some());
    }
}

#[test]
#[ignore = "it needs the tables of 5x5"]
fn the_starts_have_their_known_values() {
    let known = [["win 7", "win 7", "win 9"], ["win 13", "win 15", "draw"], ["draw"; 3], ["draw"; 3], ["draw"; 3]];
    for (report, [centre, edge, corner]) in SOLVED.1.iter().zip(known) {
        let values: Vec<_> = report["starts"].as_array().unwrap().iter().map(|start| &start["value"]).collect();
        assert_eq!(values, [corner, edge, corner, edge, centre, edge, corner, edge, corner], "{}", report["game"]);
    }
}

#[test]
fn the_sample_is_what_solve_still_writes_and_the_engine_reads() {
    assert!(fs::read(project(SAMPLE)).unwrap() == fs::read(format!("{}/two-hard-4x4.table", SOLVED.0)).unwrap());
    let mut engine = engine_with(&project(SAMPLE).parent().unwrap().display().to_string());
    assert!(engine.search(&format!("position fen {}\ngo depth 1", deep_win())).0.proven);
}

#[test]
#[ignore = "it needs the tables of 5x5"]
fn the_large_table_is_what_solve_always_wrote() {
    // Too large to keep as a sample. A CRC will not do, since each block ends in its own.
    let large = fs::read(format!("{}/two-hard-5x5.table", SOLVED.0)).unwrap();
    assert_eq!(
        large.iter().fold(0u64, |hash, &byte| hash.wrapping_mul(1_000_003).wrapping_add(byte.into())),
        16196526974577765781
    );
}

#[test]
fn a_table_of_an_earlier_format_gives_its_values_and_says_once_what_it_lacks() {
    for format in 1..=3 {
        let folder = Folder::new();
        let mut command = tictac();
        command.stderr(fs::File::create(folder.path("log")).unwrap());
        let mut engine = Engine::of(command);
        engine.send(&format!("setoption name Tables value {}{format}", project("tests/data/tables-v").display()));
        let (info, _) = engine.search(&format!("position fen {}\ngo depth 1", deep_win()));
        assert_eq!((info.score, info.proven), (Some(InfoScore::Mate(5)), true));
        let (info, _) = engine.search("uginewgame\nposition fen 4/4/4/4 b2 x 4 4\ngo depth 1");
        let wdl = if format == 1 { [1, 998, 1] } else { [1000, 0, 0] };
        assert_eq!((info.wdl, info.proven, info.repetition), (Some(wdl), format > 1, format > 1));
        assert_eq!(info.table, format == 1);
        engine.finish();
        assert_eq!(folder.read("log").matches("solving again would add").count(), usize::from(format < 3));
    }
}

#[test]
fn a_damaged_table_is_named_once_and_the_search_takes_over() {
    let sound = fs::read(project(SAMPLE)).unwrap();
    let altered = |at: usize| [&sound[..at], &[sound[at] ^ 1], &sound[at + 1..]].concat();
    let swapped = [&sound[..1024], &sound[2048..3072], &sound[1024..2048], &sound[3072..]].concat();
    let damaged = [
        vec![],
        sound[..20].to_vec(),
        sound[..sound.len() - 1].to_vec(),
        altered(13),
        altered(40),
        altered(500),
        altered(700_000),
        altered(sound.len() - 1),
        swapped,
    ];
    let folder = Folder::new();
    let mut engine = engine_with(&folder.path("").display().to_string());
    let go = format!("uginewgame\nposition fen {}\ngo depth 1", deep_win());
    for bytes in damaged {
        // Each is written over a table that the engine has open.
        folder.write("two-hard-4x4.table", &sound);
        assert!(engine.search(&go).0.proven);
        std::thread::sleep(std::time::Duration::from_millis(20));
        folder.write("two-hard-4x4.table", bytes);
        engine.send(&go);
        let lines = engine.until("bestmove");
        assert!(
            lines[0].starts_with("info string error bad-table: ") && lines[0].contains("two-hard-4x4.table"),
            "{lines:?}"
        );
        assert!(!infos(&lines)[0].proven && !engine.search(&go).0.proven);
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    folder.write("two-easy-4x4.table", &sound);
    engine.send(&format!("setoption name Game value two-easy\n{go}"));
    assert!(engine.until("bestmove")[0].contains("the table of another game"));
}

#[test]
fn a_folder_of_tables_that_is_not_there_is_refused_and_the_old_one_stays() {
    let mut engine = engine_with(&SOLVED.0);
    engine.send(&format!("setoption name Tables value {}", Folder::new().path("typo").display()));
    engine.send(&format!("position fen {}\ngo depth 1", deep_win()));
    let lines = engine.until("bestmove");
    assert!(lines[0].starts_with("info string error bad-value: Tables: there is no folder"), "{lines:?}");
    assert!(infos(&lines)[0].proven);
}

#[test]
fn a_timed_search_that_a_table_answers_is_recorded_with_its_move() {
    let script = format!("> setoption name Tables value {}\n> position fen {DRAWN}\n> go movetime 50\n", SOLVED.0);
    let folder = Folder::with(&[("a.ugi", &script)]);
    folder.line("test a.ugi --update").expect(0, "1 passed");
    assert!(folder.read("a.ugi").contains("\n< bestmove "), "{}", folder.read("a.ugi"));
}

#[test]
fn a_position_outside_the_tables_is_searched() {
    let mut engine = engine_with(&SOLVED.0);
    for fen in ["5/5/5/5/5 c3 x 5 4", "5/5/5/5/5 c3 x 4 3", "6/6/6/6/6/6 c3 x 4 4"] {
        assert!(!engine.search(&format!("position fen {fen}\ngo depth 2")).0.proven);
    }
}

#[test]
fn a_draw_leaves_the_opponent_the_most_ways_to_go_wrong() {
    let mut engine = engine_with(&SOLVED.0);
    engine.send("setoption name MultiPV value 1000");
    let draws =
        solved_rows("two-values.tsv").filter(|[rule_set, _, value, _]| rule_set == "two-berkeley" && value == "draw");
    for [rule_set, fen, _, best] in draws {
        let chosen = engine.search(&format!("setoption name Game value {rule_set}\nposition fen {fen}\ngo")).1;
        let mut pitfalls = |mv: &str| {
            engine.send(&format!("position fen {fen} moves {mv}\ngo"));
            infos(&engine.until("bestmove")).iter().filter(|line| line.wdl == Some([0, 0, 1000])).count()
        };
        assert_eq!(Some(pitfalls(&chosen)), best.split(' ').map(pitfalls).max(), "{fen}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn the_engine_finds_the_cache_but_hosts_turn_it_off_unless_it_is_named() {
    let folder =
        Folder::with(&[("a.ugi", "> position fen 4/4/4/4 b2 x 4 4\n> go depth 1\n* info .* proven .*\n~ bestmove .*")]);
    let with_cache = |args: &[&str]| {
        let mut command = folder.command(args);
        command.env("XDG_CACHE_HOME", folder.path("cache"));
        command
    };
    assert!(with_cache(&["solve", "--size", "4"]).output().unwrap().status.success());
    assert!(Engine::of(with_cache(&[])).search("position fen 4/4/4/4 b2 x 4 4\ngo depth 1").0.proven);
    assert_eq!(with_cache(&["test", "a.ugi", "--timeout", "1"]).output().unwrap().status.code(), Some(1));
    assert_eq!(with_cache(&["test", "a.ugi", "--engine", TICTAC]).output().unwrap().status.code(), Some(0));
}
