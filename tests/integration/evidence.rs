//! No verdict and no rating without evidence.

use serde_json::{Value, json};

use crate::common::*;

const SPRT: &str = "--sprt elo0=0 elo1=10 --json";

#[test]
fn a_pair_that_repeats_an_earlier_one_is_no_evidence() {
    let starts = ["c3", "b2", "b3", "c2"].map(|mv| format!("startpos moves {mv}\n"));
    let folder = Folder::with(&[("book", &starts.concat())]);
    let play = "match --book book --move-limit 30 --seed 1 --engine nodes=300 --engine nodes=400";
    let [once, often] = [4, 40].map(|pairs| folder.line(&format!("{play} --pairs {pairs} --json")).json(0));
    assert_eq!((&once["repeated_pairs"], &often["repeated_pairs"]), (&json!(0), &json!(36)));
    assert_eq!(once["stats"], often["stats"]);
    assert_eq!(once["standings"][0]["elo_error"], often["standings"][0]["elo_error"]);

    let test = format!("{play} {SPRT} --concurrency 2 --out run");
    let ended = folder.line(&test).expect(3, "only repeats are left").json(3);
    assert_eq!(
        (&ended["stats"]["verdict"], &ended["stats"]["pentanomial"]),
        (&Value::Null, &once["stats"]["pentanomial"])
    );
    assert_eq!(folder.line("report run --json").json(3)["stats"], ended["stats"]);
}

#[test]
fn two_equal_games_within_a_pair_are_no_repeat() {
    let summary = Folder::new().line("match --game trek --pairs 5 --each depth=1 --engine --engine --json").json(0);
    assert_eq!((&summary["distinct_games"], &summary["stats"]["pentanomial"]), (&json!(5), &json!([0, 0, 5, 0, 0])));
    assert_eq!(summary["warnings"], json!([]));
}

#[test]
fn a_baseline_that_forfeits_gives_no_h1() {
    let (folder, broken) = (Folder::new(), format!("--engine name=broken cmd={} arg=illegal", mock()));
    let (test, mover) = (format!("match --game trek --each depth=1 {SPRT}"), "--engine option.Skill=0");
    for line in [format!("{test} --out run {mover} {broken}"), "report run --json".into()] {
        let stopped = folder.line(&line);
        assert_eq!(
            stopped.expect(2, "'broken' forfeited").expect(2, "illegal").json(2)["stats"]["verdict"],
            Value::Null
        );
    }
    assert_eq!(folder.line(&format!("{test} {broken} {mover}")).json(1)["stats"]["verdict"], "H0");
}

#[test]
fn what_an_engine_loads_is_part_of_it_unless_it_is_unwatched() {
    let engine = format!("--engine name=a cmd={} arg=none arg=bots/a.py arg=net.bin arg=--log=bot.log depth=1", mock());
    let rival = format!("--engine name=b cmd={} arg=none arg=bots/b.py depth=1", mock());
    let tuning = "tune --game trek --params params --pairs 8 --out run".to_owned();
    for command in [format!("match --game trek --pairs 1 --out run {rival}"), tuning] {
        let files = ["bots/a.py", "bots/b.py", "bots/lib.py", "bots/notes.txt", "net.bin"];
        let folder = Folder::with(&files.map(|file| (file, "1")));
        folder.write("params", "Level, int, 5, 0, 10, 2, 0.02");
        let go_on = |keys: &str| folder.line(format!("{command} {engine} {keys}").trim());
        go_on("").expect(0, "");
        ["bots/notes.txt", "bots/new.py", "bot.log"].iter().for_each(|file| folder.write(file, "2"));
        go_on("").expect(0, "");
        for file in ["net.bin", "bots/lib.py"] {
            folder.write(file, "2");
            go_on("").expect(2, &format!("{} has changed", file.trim_start_matches("bots/")));
            std::fs::remove_file(folder.path(file)).unwrap();
            go_on("").expect(2, file.trim_start_matches("bots/"));
            folder.write(file, "1");
        }
        folder.write("net.bin", "2");
        go_on("unwatch=net.bin").expect(0, "");
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn a_game_in_which_an_engine_s_data_changed_does_not_count() {
    let edits = "while read -r line; do case $line in go*) echo >> net.bin ;; esac; echo \"$line\"; done";
    let folder = Folder::with(&[("net.bin", "1"), ("bot.sh", &format!("{edits} | '{}'", mock()))]);
    let play = "match --pairs 1 --out run --each depth=1 --engine --engine cmd=sh arg=bot.sh arg=net.bin";
    folder.line(play).expect(2, "net.bin has changed during the run");
    assert_eq!(folder.read("run/games.jsonl"), "");
    folder.line(&format!("{play} unwatch=net.bin")).expect(0, "2 games");
}

#[test]
fn a_rival_s_script_is_no_part_of_an_engine() {
    let folder = Folder::with(&[("a.py", "1"), ("b.py", "1")]);
    let play = format!("match --pairs 1 --out run --each cmd={} depth=1 --engine arg=a.py --engine arg=b.py", mock());
    folder.line(&play).expect(0, "2 games");
    folder.write("b.py", "2");
    folder.line(&format!("{play} --replace b")).expect(0, "Set 2 games aside");
}

#[test]
fn an_engine_that_lost_everything_shifts_no_rating() {
    let folder = Folder::new();
    let field =
        "--each depth=1 --engine name=a option.Skill=0 --engine name=b option.Skill=0 --engine name=c option.Skill=1";
    let broken = format!("--engine name=broken cmd={} arg=illegal", mock());
    let play = format!("match --game trek --seed 1 --pairs 30 --out run --json {field}");
    let [without, with] = [play.clone(), format!("{play} {broken}")].map(|line| folder.line(&line).json(0));
    for (before, after) in without["standings"].as_array().unwrap().iter().zip(with["standings"].as_array().unwrap()) {
        for key in ["elo", "elo_error"] {
            assert!((before[key].as_f64().unwrap() - after[key].as_f64().unwrap()).abs() < 1e-6);
        }
    }
    assert!(with["standings"][3]["elo"].is_null() && with["standings"][3]["elo_error"].is_null());
}

#[test]
fn no_rating_spans_a_gap_that_is_unknown() {
    let folder = Folder::new();
    let players = "--engine name=a option.Skill=0 --engine name=b option.Skill=0";
    let broken = format!("--engine name=c cmd={0} arg=illegal --engine name=d cmd={0} arg=illegal", mock());
    let summary = folder
        .line(&format!("match --game trek --seed 1 --pairs 10 --out run --json --each depth=1 {players} {broken}"));
    let rated =
        |summary: Value| summary["standings"].as_array().unwrap().iter().filter(|it| it["elo"].is_f64()).count();
    assert_eq!(rated(summary.json(0)), 0);
    folder.line("report run").expect(0, "--anchor");
    assert_eq!(rated(folder.line("report run --anchor a=1000 --json").json(0)), 2);
}
