//! The faults that users of such engines keep reporting, tried through the real binary.

use std::fs;
use std::io::{Read, Write};
use std::process::Stdio;
use std::time::Duration;

use crate::common::*;

const WIN_IN_ONE: &str = "position startpos moves c3 b2 c4 b3";

fn is_legal(position: &str, mv: &str) -> bool {
    answers(format!("{position}\nplay {mv}\n")).is_empty()
}

#[test]
fn isready_is_answered_while_the_search_goes_on() {
    let mut engine = Engine::start();
    engine.send("go infinite\nisready");
    assert!(best_moves(&engine.until("readyok")).is_empty());
    assert!(best_moves(&engine.until("info depth 5")).is_empty());
    engine.send("stop");
    assert_eq!(best_moves(&engine.finish()).len(), 1);
}

#[test]
fn searches_stopped_in_one_write_each_answer_for_their_own_position() {
    let second = "position fen 5/5/5/5/5 d4 x 4 4 0 moves c3 c4 d3 d4";
    let first = "position fen 8/8/8/8/8/8/8/8 g7 x 4 4 0";
    for _ in 0..20 {
        let lines = answers(format!("{first}\ngo infinite\nstop\n{second}\ngo infinite\nstop\nisready\n"));
        let moves = best_moves(&lines);
        assert!(moves.len() == 2 && is_legal(first, moves[0]) && is_legal(second, moves[1]), "{lines:?}");
        assert_eq!(lines.last().unwrap(), "readyok");
    }
}

#[test]
fn an_infinite_search_with_nothing_to_do_sleeps_until_stop() {
    let mut engine = Engine::start();
    engine.send(&format!("{WIN_IN_ONE}\ngo infinite"));
    engine.until("info depth 1");
    #[cfg(target_os = "linux")]
    {
        let process = engine.child.id();
        let activity =
            || ["voluntary_ctxt_switches", "nonvoluntary_ctxt_switches"].map(|key| process_status(process, key));
        eventually("the search thread sleeps", || {
            let before = activity();
            std::thread::sleep(Duration::from_millis(200));
            before == activity() && fs::read_to_string(format!("/proc/{process}/stat")).unwrap().contains(") S ")
        });
    }
    engine.send("isready");
    assert_eq!(engine.until("readyok"), ["readyok"]);
    engine.send("stop");
    assert_eq!(engine.finish(), ["bestmove c2"]);
}

#[test]
fn no_time_still_gets_a_legal_move_from_the_first_depth() {
    for position in ["position startpos", "setoption name Game value trek"] {
        for go in ["movetime 0", "p1time -50 p2time 1000", "depth 0", "nodes -1", "wtime 0 winc 5000"] {
            let lines = answers(format!("{position}\ngo {go}\n"));
            assert!(is_legal(position, best_moves(&lines)[0]), "{lines:?}");
            assert!(!infos(&lines).is_empty(), "{go}: {lines:?}");
            assert!(infos(&lines).iter().all(|info| info.depth == Some(1)), "{go}: {lines:?}");
        }
    }
}

#[test]
fn an_illegal_move_is_named_and_nothing_is_half_applied() {
    let lines = answers("position startpos moves c3 c3\nquery fen\nuginewgame\nplay b2 b3 b2\nquery fen\n");
    assert!(
        lines[0].starts_with("info string error illegal-move: 'c3' (move 2 in the list): c3 is occupied"),
        "{lines:?}"
    );
    assert!(lines[1].starts_with("info string error no-position"));
    assert_eq!([&lines[2], &lines[4]], ["response error", "response 5/5/5/5/5 c3 x 4 4 0"]);
}

#[test]
fn the_end_of_input_lets_a_search_finish() {
    let start = std::time::Instant::now();
    let lines = answers("go movetime 500");
    assert!(start.elapsed() >= Duration::from_millis(490));
    assert!(lines.last().unwrap().starts_with("bestmove "));
}

#[test]
fn it_exits_quietly_when_its_reader_goes_away() {
    for command in ["isready\n", "go infinite\n"] {
        let mut child = tictac().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        // Another test's child may hold the pipe for a moment as it starts, so keep asking.
        eventually("the engine exits", || {
            child.stdin.as_mut().unwrap().write_all(command.as_bytes()).ok();
            child.try_wait().unwrap().is_some()
        });
        let mut errors = String::new();
        child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        assert_eq!((child.wait().unwrap().code(), errors.as_str()), (Some(0), ""));
    }
}

#[test]
fn a_huge_line_gets_one_short_error_and_is_not_kept() {
    let mut engine = Engine::start();
    engine.send(&format!("{}\nisready", "x".repeat(30_000_000)));
    let lines = engine.until("readyok");
    assert!(lines.len() == 2 && lines[0].starts_with("info string error line-too-long") && lines[0].len() < 200);
    #[cfg(target_os = "linux")]
    assert!(process_status(engine.child.id(), "VmHWM") < 25_000);
}

#[test]
fn a_waiting_host_is_answered_even_if_its_line_is_unreadable() {
    for (tail, code) in
        [(vec![b'x'; 1 << 20], "line-too-long"), (vec![0xe9], "bad-encoding"), (vec![0], "bad-encoding")]
    {
        let cases = [
            ("query fen ", "response error"),
            ("go depth ", "bestmove none"),
            ("go perft ", "Nodes searched: none"),
            ("isready ", "readyok"),
            ("ugi ", "ugiok"),
        ];
        for (head, answer) in cases {
            let lines = answers([head.as_bytes(), &tail].concat());
            assert!(lines[0].starts_with(&format!("info string error {code}")), "{lines:?}");
            assert_eq!(lines.last().unwrap(), answer);
        }
        let lines = answers([b"position startpos moves ", &tail[..], b"\nquery gameover"].concat());
        assert_eq!(lines[1], "response true");
    }
}

#[test]
fn input_is_read_as_people_send_it() {
    let clean = "setoption name Game value trek\nposition fen xl@0,0/om@1,0 x f moves -1,0 +g\nquery fen\nd\n";
    let expected = answers(clean);
    assert_eq!(expected[0], "response xf@-1,0/xl@0,0/om@1,0 o g");
    let big_endian = utf16(clean).chunks(2).flat_map(|unit| [unit[1], unit[0]]).collect();
    let variants = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{}", clean.trim_end()).into_bytes(),
        clean.to_uppercase().replace(' ', " \t ").into_bytes(),
        clean.replace(' ', "\u{a0}").replace('-', "\u{2212}").into_bytes(),
        [b"\n  # caf\xe9\n\n", clean.as_bytes()].concat(),
        utf16(&clean.replace('\n', "\r\n")),
        big_endian,
    ];
    for variant in variants {
        assert_eq!(answers(&variant), expected, "{:?}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn a_first_line_of_one_letter_is_answered_without_more_input() {
    let mut engine = Engine::start();
    engine.send("d");
    assert!(engine.until("Fen:").iter().any(|line| line.contains("+-----------+")));
}

#[test]
fn a_resent_game_gives_what_a_fresh_engine_would() {
    let steps = [
        "position startpos moves c3",
        "position startpos moves c3 b2 c4 d4",
        "position startpos moves c3 b2 c4 d4 c3",
        "position startpos moves c3 b2 c4 d4 c3b3",
        "play d3\nposition startpos moves c3 b2 c4 d4 c3b3 d2",
        "undo 2\nposition startpos moves c3 b2 c4 d4 c3b3 d2",
        "setoption name MoveLimit value 6\nposition startpos moves c3 b2 c4 d4 c3b3 d2",
        "position startpos moves c3 b2",
        "position startpos moves c3 b2c4",
    ];
    let mut engine = Engine::start();
    for step in steps {
        let asked = format!("{step}\nquery history\nquery result\nisready");
        engine.send(&asked);
        let fresh = asked.lines().filter(|line| !line.starts_with("play") && !line.starts_with("undo"));
        assert_eq!(engine.until("readyok"), answers(fresh.collect::<Vec<_>>().join("\n")), "{step}");
    }
}

#[test]
fn a_move_list_may_fill_a_whole_line() {
    let moves = "@c4 @c3 ".repeat(131_000);
    let setup = "setoption name Game value two-berkeley\nsetoption name MoveLimit value 0";
    let lines =
        answers(format!("{setup}\nposition startpos moves b3 c3 d4 d3 {moves}\nquery fen\nundo 262004\nquery fen"));
    assert_eq!(lines, ["response 5/3x1/1xoo1/5/5 c3 x 2 2 262004", "response 5/5/5/5/5 c3 x 4 4 0"]);
}

#[test]
fn the_log_file_gets_both_sides_with_times() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Two  Spaces é.log");
    fs::write(&path, "earlier\n").unwrap();
    answers(format!("SETOPTION NAME logfile VALUE {}\nisready\nsetoption name LogFile\nquery fen", path.display()));
    let pattern = r"^earlier\n\d{4}-\S+Z > isready\n\S+ < readyok\n\S+ > setoption name LogFile\n$";
    assert!(regex::Regex::new(pattern).unwrap().is_match(&fs::read_to_string(path).unwrap()));
}

#[test]
fn a_random_seed_changes_with_each_game() {
    let seeds = answers(format!("setoption name Seed value Random\n{}", "uginewgame\nquery seed\n".repeat(3)));
    assert!(seeds[0] != seeds[1] && seeds[1] != seeds[2] && seeds[0] != "response 1");
}

#[test]
fn a_long_search_keeps_reporting() {
    let mut engine = Engine::start();
    engine.send("setoption name Game value trek\ngo depth 24");
    engine.until("info nodes");
    engine.send("quit");
    assert_eq!(best_moves(&engine.finish()).len(), 1);
}

#[test]
fn the_last_line_of_a_search_counts_all_its_work() {
    for rule_set in ["two-hard", "trek"] {
        let (info, best) = Engine::start().search(&format!("setoption name Game value {rule_set}\ngo nodes 30000"));
        assert!(info.nodes >= Some(30_000) && info.pv[0] == best, "{info}");
    }
}
