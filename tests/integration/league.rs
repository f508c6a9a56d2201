//! A run as a league: engines join, are replaced, are dropped and sit out.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::common::*;
use crate::tournament::games;

/// Plays our own engine under each of the names.
fn play(folder: &Folder, names: &str, flags: &str) -> Run {
    let engines: String = names.split(' ').map(|name| format!(" --engine name={}", name.replace(',', " "))).collect();
    folder.line(&format!("match --game trek --seed 3{engines} --each depth=1 option.Hash=1 {flags}"))
}

/// What was played in some runs, whatever its ids.
fn played(folder: &Folder, runs: &[&str]) -> Vec<String> {
    let games = runs.iter().flat_map(|run| games(folder, run));
    let mut all: Vec<String> =
        games.map(|game| format!("{} {} {} {}", game["x"], game["o"], game["fen"], game["moves"])).collect();
    all.sort();
    all
}

fn records(summary: &Value) -> BTreeSet<String> {
    let rows = summary["standings"].as_array().unwrap().iter();
    rows.map(|row| format!("{} {} {}", row["name"], row["wins"], row["losses"])).collect()
}

#[test]
fn a_late_engine_plays_what_it_lacks_wherever_it_is_listed() {
    for (kind, total) in [("", 60), (" --gauntlet", 24)] {
        let (folder, mut before) = (Folder::new(), String::new());
        for (names, pairs) in [("a d", 1), ("a c d", 2), ("a d c", 3), ("a b c e d", 3)] {
            play(&folder, names, &format!("--out run --pairs {pairs}{kind}")).expect(0, "games of trek");
            assert!(folder.read("run/games.jsonl").starts_with(&before));
            before = folder.read("run/games.jsonl");
        }
        assert!(games(&folder, "run").iter().map(|game| game["id"].as_u64().unwrap()).eq(1..=total));
        play(&folder, "a b c d e", &format!("--out whole --pairs 3{kind}")).expect(0, "games of trek");
        assert_eq!(played(&folder, &["run"]), played(&folder, &["whole"]));
    }
}

#[test]
fn a_large_field_plays_each_game_once() {
    let (folder, names) = (Folder::new(), (0..27).map(|number| format!("e{number}")).collect::<Vec<_>>().join(" "));
    play(&folder, &names, "option.Skill=0 --gauntlet --pairs 9 --concurrency 2 --out run").expect(0, "468 games of");
    let games = games(&folder, "run");
    assert!(games.iter().map(|game| game["id"].as_u64().unwrap()).eq(1..=468));
    assert!(games.chunks(52).all(|round| round.iter().all(|game| game["fen"] == round[0]["fen"])));
    let swapped = names.replacen("e0 e1", "e1 e0", 1);
    play(&folder, &swapped, "option.Skill=0 --gauntlet --pairs 9 --out run").expect(2, "first engine was 'e0'");
}

#[test]
fn shards_that_grew_differently_are_still_the_whole() {
    for pairs in [1, 4] {
        let folder = Folder::new();
        let histories = [&["b c d", "a b c d e"][..], &["b d e", "b c d e", "a b c d e"], &["a b c d e"]];
        for (shard, steps) in (1..).zip(histories) {
            for names in steps {
                play(&folder, names, &format!("--pairs {pairs} --shard {shard}/3 --out s{shard}")).expect(0, "of trek");
            }
            assert!(!games(&folder, &format!("s{shard}")).is_empty());
        }
        let whole = play(&folder, "a b c d e", &format!("--pairs {pairs} --out whole --json")).json(0);
        assert_eq!(played(&folder, &["s1", "s2", "s3"]), played(&folder, &["whole"]));
        assert_eq!(records(&folder.line("report s1 s2 s3 --json").json(0)), records(&whole));
    }
}

#[test]
fn a_changed_engine_is_replaced_only_on_request() {
    let (folder, flags) = (Folder::new(), "--pairs 1 --out run");
    play(&folder, "a b c", flags).expect(0, "6 games");
    let (journal, settings) = (folder.read("run/games.jsonl"), folder.read("run/match.json"));
    play(&folder, "a b c", &format!("{flags} --replace b")).expect(0, "Resuming after 6 games");
    play(&folder, "a b,depth=2 c", flags).expect(2, "--replace b");
    play(&folder, "a b c", &format!("{flags} --replace z")).expect(2, "there is no engine 'z'");
    assert_eq!(folder.read("run/games.jsonl"), journal);

    play(&folder, "a b,depth=2 c", &format!("{flags} --replace b")).expect(0, "Resuming after 2 games");
    let (theirs, others): (Vec<&str>, Vec<&str>) = journal.lines().partition(|line| line.contains("\"b\""));
    assert_eq!(folder.read("run/replaced-1.jsonl").lines().collect::<Vec<_>>(), theirs);
    play(&folder, "a b,depth=2 c", "--pairs 1 --out whole").expect(0, "6 games");
    // What a kill leaves after the first step of replacing, and after the second.
    for left in [journal.clone(), others.join("\n")] {
        assert_eq!(played(&folder, &["run"]), played(&folder, &["whole"]));
        folder.write("run/match.json", &settings);
        folder.write("run/games.jsonl", left);
        play(&folder, "a b,depth=2 c", &format!("{flags} --replace b")).expect(0, "Resuming after 2 games");
    }
    assert_eq!(folder.read("run/replaced-1.jsonl").lines().collect::<Vec<_>>(), theirs);
}

#[test]
fn one_refusal_names_every_engine_that_is_missing_or_has_changed() {
    let (folder, flags) = (Folder::new(), "--pairs 1 --out run");
    play(&folder, "a b c d e", flags).expect(0, "20 games");
    let now = "a b,depth=2 c,depth=2";
    play(&folder, now, flags).expect(2, "--drop d e to").expect(2, "--replace b c to").expect(2, "engine 'c': depth");
    play(&folder, now, &format!("{flags} --drop d e --replace b c")).expect(0, "6 games");
}

#[test]
fn an_empty_args_overrides_the_arguments_of_each() {
    let config = "[each]\narg = '-u'\n[[engine]]\nname = 'a'\nargs = ''\n[[engine]]\nname = 'b'\nargs = ''";
    let (folder, flags) = (Folder::with(&[("class.toml", config)]), "--pairs 1 --config class.toml --out run");
    play(&folder, "c", flags).expect(2, "unexpected argument '-u'");
    play(&folder, "c,args=", flags).expect(0, "6 games");
    play(&folder, "c,args=", flags).expect(0, "Resuming after 6 games");
}

#[test]
fn a_dropped_engines_games_are_kept_but_do_not_count() {
    let folder = Folder::with(&[("drop.toml", "drop = ['gone']\nkeep-going = true")]);
    play(&folder, "a gone c", "--pairs 1 --out run").expect(0, "6 games");
    play(&folder, "a c", "--pairs 1 --out run").expect(2, "--drop gone");
    for (names, flags) in [("a gone,cmd=nowhere c", " --config drop.toml"), ("a c", ""), ("a c", " --drop gone")] {
        play(&folder, names, &format!("--pairs 2 --out run{flags}")).expect(0, "4 games of trek");
    }
    assert_eq!(games(&folder, "run").len(), 8);
    let report = folder.line("report run --json --sprt elo0=0 elo1=5");
    assert_eq!(report.json(3)["games"], 4);
    assert!(!(report.stdout + &folder.read("run/games.pgn") + &folder.read("run/report.html")).contains("gone"));
    folder.line("replay run 1").expect(2, "'gone' has been dropped");
    play(&folder, "a gone c", "--pairs 2 --out run").expect(0, "Resuming after 8 games").expect(0, "12 games of");
}

#[test]
fn an_sprts_engines_cannot_change() {
    let (folder, flags) = (Folder::new(), "--pairs 1 --out run --sprt elo0=0 elo1=5 --replace b");
    play(&folder, "a b", flags).expect(3, "2 games");
    for names in ["a b c", "b a", "c b", "a b,depth=2"] {
        play(&folder, names, flags).expect(2, "SPRT's engines cannot change");
    }
}

#[test]
fn stored_runs_open_whole_and_take_new_engines() {
    let folder = Folder::new();
    for file in ["match.json", "games.jsonl"] {
        folder.write(&format!("old/{file}"), std::fs::read(project("tests/data/run-v1").join(file)).unwrap());
    }
    let before = folder.read("old/games.jsonl");
    let engines = "--engine name=late --engine name=full --engine name=weak option.Skill=5 --each depth=2";
    let run = folder.line(&format!("match --game trek --pairs 1 --out old --drop crasher {engines}"));
    run.expect(0, "another release of tictac").expect(0, "Resuming after 2 games").expect(0, "6 games of trek, seed 1");
    assert!(
        folder.read("old/games.jsonl").starts_with(&before) && folder.read("old/match.json").contains("\"format\": 2")
    );

    let summary = folder.run(&["report", &project("tests/data/run-v2").display().to_string(), "--json"]).json(0);
    assert_eq!((&summary["games"], &summary["engines"]), (&12.into(), &serde_json::json!(["a", "c", "late"])));
}

mod bots {
    use super::*;

    fn write_bot(folder: &Folder, name: &str, fault: &str) {
        folder.write(&format!("bots/{name}/bot.sh"), format!("exec '{}' {fault}\n", mock()));
    }

    fn class(folder: &Folder, names: &str, flags: &str) -> Run {
        let paths: String = names.split(' ').map(|name| format!(" bots/{name}/bot.sh")).collect();
        folder.line(&format!("match --game trek --out run --each cmd=sh depth=1 --bots{paths} {flags}"))
    }

    #[test]
    #[cfg_attr(not(unix), ignore = "it needs Unix")]
    fn a_bot_whose_script_has_gone_sits_out_and_keeps_its_games() {
        let (folder, flags) = (Folder::new(), "--pairs 1 --keep-going");
        ["a", "b", "c"].iter().for_each(|name| write_bot(&folder, name, ""));
        class(&folder, "a b c", flags).expect(0, "6 games");
        std::fs::remove_file(folder.path("bots/c/bot.sh")).unwrap();
        class(&folder, "a b c", flags).expect(0, "'c' sat out: it cannot start: cannot read").expect(0, "6 games of");
        class(&folder, "a b", &format!("{flags} --engine name=c arg=bots/c/bot.sh"))
            .expect(2, "its script bots/c/bot.sh was not found");
        write_bot(&folder, "c", "");
        class(&folder, "a b c", flags).expect(0, "Resuming after 6 games");
    }

    #[test]
    #[cfg_attr(not(unix), ignore = "it needs Unix")]
    fn a_class_goes_on_without_its_broken_bots_until_they_are_mended() {
        let (folder, all) = (Folder::new(), "ann bob crash1 crash2 typo");
        for (name, fault) in all.split(' ').zip(["none", "none", "crash", "crash", "'"]) {
            write_bot(&folder, name, fault);
        }
        class(&folder, all, "--pairs 6").expect(2, "engine 'typo'");
        let run = class(&folder, all, "--pairs 6 --keep-going");
        run.expect(0, "'typo' sat out: it cannot start");
        // Each wins a game against the other without moving, which must not break its row.
        run.expect(0, "'crash1' sat out: it forfeited 10 games").expect(0, "'crash2' sat out: it forfeited 10 games");
        let forfeits = games(&folder, "run").iter().filter(|game| game["forfeit"]["engine"] == "crash1").count();
        assert_eq!(forfeits, 10);

        ["typo", "crash1"].iter().for_each(|name| write_bot(&folder, name, "none"));
        let summary = class(&folder, all, "--pairs 6 --replace crash1 --drop crash2 --json").json(0);
        assert_eq!((&summary["games"], &summary["forfeits"]), (&72.into(), &Value::Array(Vec::new())));
        assert!(folder.read("run/replaced-1/forfeits/3.log").contains("out of cheese"));
    }

    #[test]
    #[cfg_attr(not(unix), ignore = "it needs Unix")]
    fn a_stored_path_keeps_its_name() {
        let folder = Folder::new();
        ["a/ann", "a/bob", "b/cy"].iter().for_each(|name| write_bot(&folder, name, "none"));
        class(&folder, "a/ann a/bob", "--pairs 1").expect(0, "2 games");
        let summary = class(&folder, "b/cy a/ann a/bob", "--pairs 1 --json").json(0);
        assert_eq!(summary["engines"], serde_json::json!(["ann", "bob", "b/cy"]));
    }

    #[test]
    #[cfg_attr(not(unix), ignore = "it needs Unix")]
    fn a_bot_that_changes_during_a_run_plays_no_more() {
        for (flags, status) in [("--pairs 2", 2), ("--pairs 2 --keep-going", 0)] {
            let folder = Folder::new();
            ["a", "b"].iter().for_each(|name| write_bot(&folder, name, "none"));
            folder.write("bots/c/bot.sh", format!("'{}' crash\necho '# rebuilt' >> \"$0\"; exit 1\n", mock()));
            class(&folder, "a b c", flags).expect(status, "bots/c/bot.sh has changed during the run");
            assert_eq!(games(&folder, "run").len(), if status == 0 { 5 } else { 3 });
        }
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn a_bots_name_is_what_sets_its_path_apart() {
    for (paths, expected) in [
        ("bots/ann/bot.py bots/anna/bot.js bots/j.doe/bot.py", "ann anna j.doe"),
        ("bots/bot1.py bots/bot2.py", "bot1 bot2"),
        ("a/src/x.py b/src/y.py", "a/x b/y"),
        ("bots/a/bot.py bots/late/b/bot.py", "a late/b"),
        ("bots/a.py bots/a.js bots/b.py", "a.py a.js b"),
        ("/bots/only.py", "only"),
    ] {
        let summary = Folder::new().line(&format!("match --keep-going --json --engine name=- --bots {paths}")).json(0);
        assert_eq!(summary["engines"], ["-"].into_iter().chain(expected.split(' ')).collect::<serde_json::Value>());
    }
}
