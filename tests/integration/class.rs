//! `--bots`: everyone gets the same games, and the grades follow from them.
#![cfg(unix)]

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::common::*;
use crate::tournament::games;

pub fn class(bots: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    bots.iter().for_each(|(name, on_go)| folder.write_program(&format!("in/{name}/bot"), &shell_bot(on_go)));
    folder
}

pub fn play(folder: &Folder, flags: &str) -> Run {
    folder.line(&format!("match --game trek --no-sandbox --json --out run --bots in/*/ --each depth=1 {flags}"))
}

fn settings(folder: &Folder) -> Value {
    serde_json::from_str(&folder.read("run/match.json")).unwrap()
}

fn keys(engine: &Value) -> Value {
    json!(["sandbox", "legalmoves", "memory", "restart"].map(|key| &engine[key]))
}

#[test]
fn bots_are_strangers_unless_a_key_says_otherwise() {
    for (flags, implied) in [
        ("--pairs 1", json!([false, true, 1024, true])),
        ("legalmoves=off memory=off restart=off --pairs 1", json!([false, false, null, false])),
    ] {
        let folder = class(&[("a", ANSWER)]);
        play(&folder, &format!("{flags} --engine")).expect(0, "2 games");
        let stored = settings(&folder);
        assert_eq!([0, 1].map(|at| keys(&stored["engines"][at])), [json!([false, false, null, false]), implied]);
        assert_eq!(stored["concurrency"], 1);
    }
    if has_sandbox() {
        let folder = class(&[("a", ANSWER), ("b", ANSWER)]);
        folder.line("match --game trek --pairs 1 --out run --bots in/*/").expect(0, "2 games");
        assert_eq!(keys(&settings(&folder)["engines"][0]), json!([true, true, 1024, true]));
        assert_eq!(settings(&folder)["concurrency"], std::thread::available_parallelism().unwrap().get());
    }
}

#[test]
fn a_run_of_an_earlier_release_keeps_its_settings() {
    let folder = class(&[("a", ANSWER), ("b", ANSWER)]);
    folder.write("in/junk/x", "");
    play(&folder, "memory=77 restart=off --pairs 1").expect(0, "2 games");
    let mut stored = settings(&folder);
    stored.as_object_mut().unwrap().remove("begun_by").unwrap();
    for engine in stored["engines"].as_array_mut().unwrap() {
        engine.as_object_mut().unwrap().remove("version").unwrap();
    }
    folder.write("run/match.json", stored.to_string().replace("junk", "__MACOSX"));
    std::fs::rename(folder.path("in/junk"), folder.path("in/__MACOSX")).unwrap();
    folder.write_program("in/late/bot", &shell_bot(ANSWER));
    for games in ["2 games", "12 games"] {
        folder
            .line("match --game trek --out run --bots in/*/ --each depth=1 --pairs 2")
            .expect(0, &format!("after {games}"));
    }
    assert_eq!(
        [0, 3].map(|at| keys(&settings(&folder)["engines"][at])),
        [0, 3].map(|_| json!([false, true, 77, false]))
    );
}

#[test]
fn walkovers_go_to_everyone_alike_and_ties_share_a_rank() {
    let folder = class(&[("a", ANSWER), ("b", ANSWER), ("crash", "exit 1")]);
    ["in/x/bot.c", "in/y/hw.zip"].iter().for_each(|name| folder.write(name, ""));
    let summary = play(&folder, "--pairs 6").json(0);
    assert_eq!([&summary["games"], &summary["walkovers"], &summary["planned_games"]], [36, 84, 120]);
    let rows = summary["standings"].as_array().unwrap();
    assert!(rows.iter().all(|row| row["games"] == 48));
    // The two play alike, so each wins one game of every pair.
    let ranks = Vec::from_iter(rows.iter().map(|row| json!([row["name"], row["rank"], row["wins"], row["forfeits"]])));
    assert_eq!(
        json!(ranks),
        json!([["a", 1, 42, 0], ["b", 1, 42, 0], ["crash", 3, 24, 24], ["x", 4, 0, 0], ["y", 4, 0, 0]])
    );
    assert_eq!((&rows[2]["elo"], &rows[2]["note"]), (&Value::Null, &Value::Null));

    for _ in 0..2 {
        folder.line("report run --csv grades.csv").expect(0, "84 walkovers");
    }
    let grades = folder.read("grades.csv");
    assert!(grades.contains("\"forfeits\",\"rank\",\"note\"\r\n\"a\",42,0,6,48,87.5,0,"), "{grades}");
    assert!(
        grades.ends_with(",4,\"sat out: it cannot start: the folder y holds no bot: found hw.zip; unpack it\"\r\n")
    );

    folder.write_program("in/x/bot", &shell_bot(ANSWER));
    assert_eq!(play(&folder, "--pairs 6").json(0)["walkovers"], 48);
}

#[test]
fn resuming_a_finished_run_changes_no_grade_even_if_a_bot_no_longer_starts() {
    let folder = class(&[("a", ANSWER), ("b", ANSWER)]);
    ["in/x/bot.c", "package"].iter().for_each(|name| folder.write(name, ""));
    folder.write_program("in/c/bot", &format!("test -f ../../package || exit 1\n{}", shell_bot(ANSWER)));
    let before = play(&folder, "--pairs 1").json(0);
    std::fs::remove_file(folder.path("package")).unwrap();
    let after = play(&folder, "--pairs 1").json(0);
    assert_eq!((&after["standings"], &after["sat_out"][0]["name"]), (&before["standings"], &json!("c")));
}

#[test]
fn an_appeal_finds_a_crash_that_needs_the_earlier_moves() {
    let folder = class(&[("a", "moves=.$moves; test $moves = ... && exit 1; echo bestmove $move"), ("b", ANSWER)]);
    play(&folder, "--pairs 1").expect(0, "exited with status 1");
    folder.write("appeal.ugi", folder.line("replay run 1 --script").stdout);
    folder.line("test appeal.ugi --engine in/a --no-sandbox").expect(1, "exited with status 1");
    folder.line("test appeal.ugi --engine in/b --no-sandbox").expect(0, "1 passed");
}

#[test]
fn a_site_quotes_no_path_and_no_notes_of_a_bot() {
    let folder = class(&[("a", "echo bestmove $PWD"), ("b", "echo my private weights are 3 1 4")]);
    play(&folder, "st=0.05 --pairs 1").expect(0, "played some text").expect(0, "printed some text");
    let journal = folder.read("run/games.jsonl");
    assert!(!journal.contains("private") && !journal.contains(".tmp"), "{journal}");
}

#[test]
fn a_bot_that_sits_out_after_a_win_does_not_head_the_table() {
    let folder =
        class(&[("a", "echo >> ../a/notes; echo bestmove $move"), ("b", "echo bestmove resign"), ("c", ANSWER)]);
    let summary = play(&folder, "--pairs 3").json(0);
    let last = &summary["standings"][2];
    assert_eq!(json!([last["name"], last["wins"], last["losses"]]), json!(["a", 1, 11]));
    assert!(last["note"].as_str().unwrap().contains("has changed during the run"));
}

#[test]
fn fewer_than_two_fit_bots_make_no_tournament() {
    let folder = class(&[("a", ANSWER)]);
    ["in/x/bot.c", "in/y/bot.c"].iter().for_each(|name| folder.write(name, ""));
    play(&folder, "--pairs 1").expect(2, "fewer than two").expect(2, "found bot.c");
    assert!(!folder.path("run").exists());
}

#[test]
fn a_round_robin_with_games_to_play_gives_no_csv() {
    let folder = class(&[("a", ANSWER), ("b", ANSWER), ("c", ANSWER)]);
    play(&folder, "--pairs 1").expect(0, "6 games");
    folder.write("run/games.jsonl", folder.read("run/games.jsonl").split_once('\n').unwrap().1);
    folder.line("report run --csv grades.csv --site site").expect(2, "1 game still to play").expect(2, "command again");
    assert!(!folder.path("grades.csv").exists() && !folder.path("site").exists());
    play(&folder, "--pairs 1").expect(0, "Resuming");
    folder.line("report run --csv grades.csv").expect(0, "6 games");
}

/// Each game's players, and the order of its tiles.
fn deals(folder: &Folder, run: &str) -> Vec<(String, String)> {
    let deal = |game: &Value| {
        let words = game["moves"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let tiles: String = words.filter(|word| word.starts_with('+')).collect();
        (format!("{} {}", game["x"], game["o"]), format!("{} {tiles}", game["fen"]))
    };
    let mut deals = Vec::from_iter(games(folder, run).iter().map(deal));
    deals.sort();
    deals
}

#[test]
fn each_pairing_has_its_own_deals_and_a_mended_or_late_bot_meets_none_that_was_shown() {
    for book in ["", " --book book"] {
        // Engines that look ahead play long games, whose tiles cannot agree by chance.
        let (folder, script) = (Folder::with(&[("book", "xl@0,0/om@1,0 x g 5")]), format!("exec '{TICTAC}'"));
        ["a", "b", "c"].iter().for_each(|name| folder.write_program(&format!("in/{name}/bot"), &script));
        let mut shown = HashSet::new();
        let mut play_new = |flags: &str| {
            play(&folder, &format!("--pairs 2 --seed 1{book}{flags}")).expect(0, "games");
            let known = shown.len();
            shown.extend(deals(&folder, "run").into_iter().map(|(_, deal)| deal));
            shown.len() - known
        };
        assert_eq!(play_new(""), 6);
        for shard in 1..=2 {
            let bots = if shard == 1 { "in/*/" } else { "in/c in/b in/a" };
            let flags = format!("--pairs 2 --seed 1{book} --shard {shard}/2 --out s{shard} --bots {bots}");
            folder.line(&format!("match --game trek --no-sandbox --each depth=1 {flags}")).expect(0, "6 games");
        }
        let mut of_shards = [deals(&folder, "s1"), deals(&folder, "s2")].concat();
        of_shards.sort();
        assert_eq!(of_shards, deals(&folder, "run"));

        // The second change brings the first version back.
        for mended in [format!("{script} #"), script.clone()] {
            folder.write_program("in/a/bot", &mended);
            assert_eq!(play_new(" --replace a"), 4);
        }
        folder.write_program("in/late/bot", &script);
        assert_eq!((play_new(""), play_new("")), (6, 0));
    }
}

#[test]
fn the_two_games_of_a_pair_are_never_played_at_once() {
    let folder = class(&[("a", ANSWER), ("b", ANSWER)]);
    play(&folder, "--pairs 1 --concurrency 4 --log log").expect(0, "2 games");
    let log = folder.read("log");
    let marks = log.lines().filter_map(|line| {
        [("> uginewgame", 'n'), ("> quit", 'q')].iter().find(|it| line.ends_with(it.0)).map(|it| it.1)
    });
    assert_eq!(String::from_iter(marks), "nnqqnnqq");
}

#[test]
fn the_cause_of_a_late_move_fits() {
    let causes = [
        ("exec sleep 60", "true", "endless loop"),
        (":", "false", "legalmoves=true"),
        ("echo my pick is bestmove 0,2", "true", "it printed 'my pick is bestmove 0,2', but"),
        ("echo $move", "true", "a line that begins with bestmove"),
        ("echo bestmove $move >&2", "true", "to standard error"),
        ("printf 'bestmove %s' $move", "true", "did not end its line"),
        ("read -r line; echo bestmove $move", "true", "flushes"),
    ];
    for (on_go, is_told, hint) in causes {
        // The machine may stall a bot just as it is prodded, so one game of four is enough.
        let folder = class(&[("a", on_go)]);
        let summary =
            play(&folder, &format!("st=0.2 legalmoves={is_told} --engine st=9 --pairs 2 --concurrency 2")).json(0);
        let causes = Vec::from_iter(summary["forfeits"].as_array().unwrap().iter().map(|it| it["cause"].to_string()));
        assert!(causes.iter().any(|cause| cause.contains(hint)), "{hint}: {causes:?}");
        assert!(hint == "flushes" || !causes.concat().contains("flush"));
    }
}

#[test]
fn a_log_says_how_far_the_run_is_and_how_long_it_will_take() {
    let folder = class(&[("a", "sleep 2.1; exit")]);
    let run = play(&folder, "--pairs 1 --engine");
    assert!(regex::Regex::new(r"\n1 of 2 games, \d+ seconds? left: ").unwrap().is_match(&run.stderr), "{run:?}");
}

#[test]
fn a_class_with_its_own_deals_opens_whole() {
    let summary = Folder::new().run(&["report", &project("tests/data/run-v3").display().to_string(), "--json"]).json(0);
    assert_eq!([&summary["games"], &summary["walkovers"], &summary["standings"][2]["rank"]], [2, 4, 3]);
}
