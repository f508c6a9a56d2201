//! What a run says is so: one program for each name, who sat out, and results that the moves bear out.

use serde_json::{Value, json};

use crate::common::*;
use crate::tournament::games;

const ORDERS: [&str; 6] = ["1 2 3", "1 3 2", "2 1 3", "2 3 1", "3 1 2", "3 2 1"];

fn shard(folder: &Folder, number: u32, flags: &str) -> Run {
    folder
        .line(&format!("match --game trek --seed 1 --pairs 3 --shard {number}/3 --out {number} --each depth=1 {flags}"))
}

#[test]
fn a_change_to_any_file_among_the_arguments_is_refused() {
    let folder = Folder::with(&[("bot.jl", "1"), ("net.bin", "1")]);
    let command = format!(
        "match --out run --pairs 1 --each depth=1 --engine --engine name=a cmd={} arg=bot.jl arg=--net=net.bin",
        mock()
    );
    folder.line(&command).expect(0, "2 games");
    for file in ["bot.jl", "net.bin"] {
        folder.write(file, "2");
        for _ in 0..2 {
            folder.line(&command).expect(2, &format!("engine 'a': {file} has changed"));
        }
        folder.line(&format!("{command} --replace a")).expect(0, "Set 2 games aside");
    }
    #[cfg(unix)]
    {
        folder.write("bot.jl", format!("echo >> bot.jl; exec '{}'\n", mock()));
        let run = folder.line("match --pairs 1 --each depth=1 --engine --engine cmd=sh arg=bot.jl");
        run.expect(2, "bot.jl has changed");
    }
}

#[test]
fn shards_with_two_programs_under_one_name_are_refused_in_any_order() {
    let folder = Folder::new();
    let flags = format!("--keep-going --engine name=a --engine name=b --engine name=c cmd={} watch=code", mock());
    shard(&folder, 1, &flags).expect(0, "'c' sat out");
    for number in [2, 3] {
        folder.write("code", number.to_string());
        shard(&folder, number, &flags).expect(0, "6 games of");
    }
    for order in ORDERS {
        folder.line(&format!("report {order}")).expect(2, "engine 'c': code has changed");
    }
}

#[test]
fn shards_with_two_files_for_an_option_are_refused_in_any_order() {
    let folder = Folder::new();
    for number in 1..=3 {
        shard(&folder, number, &format!("--engine --engine name=c cmd={} option.Net=net.bin", mock()))
            .expect(0, "2 games");
        folder.write("net.bin", number.to_string());
    }
    for order in ORDERS {
        folder.line(&format!("report {order}")).expect(2, "engine 'c': net.bin has changed");
    }
}

/// Release 1.2 named one bot `ann` in the first shard, and `a/ann` in the second.
#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn shards_of_release_1_2_are_merged_and_go_on() {
    let (folder, sample) = (Folder::new(), project("tests/data/shards-v2"));
    for file in walkdir::WalkDir::new(&sample).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        folder.write(file.path().strip_prefix(&sample).unwrap().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    let standings = |order: &str| {
        let summary = folder.line(&format!("report {order} --json")).json(0);
        let row = |row: &Value| format!("{} {}", row["name"].as_str().unwrap(), row["games"]);
        let mut rows: Vec<String> = summary["standings"].as_array().unwrap().iter().map(row).collect();
        rows.sort();
        rows
    };
    assert_eq!(["1 2", "2 1"].map(standings), [["ann 8", "b/ann 8", "bob 8"]; 2]);
    if !has_python() {
        return;
    }
    std::fs::rename(folder.path("bots"), folder.path("moved")).unwrap();
    for shard in [1, 2] {
        let flags = "--game trek --seed 1 --pairs 4 --each depth=1 legalmoves=true --bots moved/*/*";
        folder.line(&format!("match --shard {shard}/2 --out {shard} {flags}")).expect(0, "Resuming after 6 games");
    }
    assert_eq!(standings("1 2"), ["ann 16", "b/ann 16", "bob 16"]);
}

#[test]
fn who_sat_out_is_stored_and_a_site_says_so_without_a_local_path() {
    let folder = Folder::new();
    let (lost, out) = (format!("cmd={}", folder.path("private place/lost").display()), folder.path("private run"));
    let out = out.to_str().unwrap();
    let play = |crasher: &str, lost: &str| {
        let line = format!(
            "match --game trek --pairs 6 --json --keep-going --each depth=1 --engine --engine name=c cmd={} {crasher} --engine name=d",
            mock()
        );
        folder.run(&line.split(' ').chain([lost, "--out", out]).collect::<Vec<_>>()).json(0)
    };
    let played = play("arg=crash", &lost);
    folder.write("private run/games.jsonl", folder.read("private run/games.jsonl") + "{\"id\": 1");
    let report = folder.run(&["report", out, "--json", "--site", "site", "--html", "page.html"]).json(0);
    assert_eq!((&report["sat_out"], &report["planned_games"]), (&played["sat_out"], &json!(36)));
    folder.run(&["report", out]).expect(0, "24 walkovers").expect(0, "'d' sat out");
    assert!(folder.read("page.html").contains("sat out lose 24 more"));
    let site = folder.read("site/index.html");
    for part in ["sat out: it cannot start: the program lost was not found", "is torn"] {
        assert!(site.contains(part), "{part}");
    }
    assert!(!site.contains("private"));

    play("arg=none --replace c", "depth=1");
    assert_eq!(folder.run(&["report", out, "--json"]).json(0)["sat_out"], json!([]));
}

#[test]
fn a_stored_class_opens_whole() {
    let (folder, run) = (Folder::new(), project("tests/data/run-v2-class").display().to_string());
    let summary = folder.run(&["report", &run, "--json", "--site", "site"]).json(0);
    assert_eq!((&summary["games"], &summary["sat_out"][0]["name"]), (&json!(2), &json!("empty")));
    assert_eq!(summary["warnings"], json!([]));
    let site = folder.read("site/index.html");
    assert!(site.contains("sat out: it cannot start: the folder empty holds no bot.py"));
    assert!(!site.contains("bots/"));
}

#[test]
fn the_moves_decide_a_game_and_one_that_they_do_not_end_is_played_again() {
    for (fault, edit) in [
        ("none", "result"),
        ("resign", "result"),
        ("crash", "result"),
        ("none", "shorten"),
        ("none", "repeat"),
        ("none", "forfeit"),
    ] {
        let folder = Folder::new();
        let line = format!(
            "match --game trek --pairs 1 --out run --each depth=1 --engine --engine cmd={} arg={fault}",
            mock()
        );
        folder.line(&line).expect(0, "2 games");
        assert!(!folder.line("report run").expect(0, "2 games").stderr.contains("deny"));
        let mut game = games(&folder, "run").remove(1);
        let as_x = json!({"wins": u8::from(game["result"] == "p1win"), "draws": 0, "losses": u8::from(game["result"] == "p2win")});
        let (winner, other) = if game["result"] == "p1win" { ("x", "p2win") } else { ("o", "p1win") };
        match edit {
            "shorten" => game["moves"].as_array_mut().unwrap().truncate(2),
            "repeat" => game["moves"][2] = game["moves"][0].clone(),
            _ => game["result"] = Value::from(other),
        }
        if edit == "forfeit" {
            game["forfeit"] = json!({"engine": game[winner], "cause": "exited"});
            game["reason"] = "crash".into();
        }
        folder.write("run/games.jsonl", format!("{game}\n"));
        let report = folder.line("report run --json");
        if matches!(edit, "shorten" | "repeat") {
            assert_eq!(report.expect(0, "no result counts for 1 game, beginning with game 2").json(0)["games"], 0);
            assert!(!folder.line(&line).expect(0, "2 games of").stdout.contains("Only"));
            assert_eq!(folder.line("report run --json").json(0)["warnings"], json!([]));
        } else {
            assert_eq!(report.expect(0, "1 game scored anew, beginning with game 2").json(0)["as_x"], as_x);
        }
    }
}

#[test]
fn the_logs_of_replaced_games_are_kept_before_the_games_go() {
    let folder = Folder::new();
    let line = format!("match --pairs 1 --out run --each depth=1 --engine --engine name=c cmd={}", mock());
    folder.line(&format!("{line} arg=crash")).expect(0, "2 forfeits");
    // This stops the command at the logs, as a kill there would.
    folder.write("run/replaced-1", "in the way");
    folder.line(&format!("{line} --replace c")).expect(2, "cannot write");
    std::fs::remove_file(folder.path("run/replaced-1")).unwrap();
    folder.line(&format!("{line} --replace c")).expect(0, "Set 2 games aside");
    assert!(folder.read("run/replaced-1/forfeits/2.log").contains("out of cheese"));
    assert!(!folder.path("run/forfeits/2.log").exists());
}
