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
        folder.line(&format!(
            "match --game trek --out run --each cmd=sh depth=1 sandbox=off restart=off --bots{paths} {flags}"
        ))
    }

    #[test]
    #[cfg_attr(not(unix), ignore = "it needs Unix")]
    fn a_bot_whose_script_has_gone_sits_out_and_keeps_its_games() {
        let (folder, flags) = (Folder::new(), "--pairs 1 --keep-going");
        ["a", "b", "c"].iter().for_each(|name| write_bot(&folder, name, ""));
        class(&folder, "a b c", flags).expect(0, "6 games");
        std::fs::remove_file(folder.path("bots/c/bot.sh")).unwrap();
        class(&folder, "a b c", flags)
            .expect(0, "'c' sat out: it cannot start: the file bots/c/bot.sh was not found")
            .expect(0, "6 games of");
        class(&folder, "a b", &format!("{flags} --engine name=c arg=bots/c/bot.sh legalmoves=on memory=1024"))
            .expect(2, "engine 'c': bots/c/bot.sh was not found");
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
        class(&folder, all, "--pairs 6 --keep-going=off").expect(2, "engine 'typo'");
        let run = class(&folder, all, "--pairs 6 --keep-going");
        run.expect(0, "'typo' sat out: it cannot start");
        // Nobody is taken out for forfeiting. Each wins the games in which the other crashes first.
        let forfeits = games(&folder, "run").iter().filter(|game| game["forfeit"]["engine"] == "crash1").count();
        assert_eq!(forfeits, 12 + 12 + 6);

        ["typo", "crash1"].iter().for_each(|name| write_bot(&folder, name, "none"));
        let summary = class(&folder, all, "--pairs 6 --replace crash1 --drop crash2 --json").json(0);
        assert_eq!((&summary["games"], &summary["forfeits"]), (&72.into(), &Value::Array(Vec::new())));
        assert!(folder.read("run/replaced-1/forfeits/3.log").contains("out of cheese"));
    }

    #[test]
    #[cfg_attr(not(unix), ignore = "it needs Unix")]
    fn a_bot_that_changes_during_a_run_plays_no_more() {
        for (flags, status) in [("--pairs 2 --keep-going=off", 2), ("--pairs 2", 0)] {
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
fn a_bots_name_follows_from_its_own_path_and_a_clash_is_refused() {
    let play = |paths: &str| {
        Folder::new().line(&format!(
            "match --pairs 1 --no-sandbox --json --each depth=1 --engine name=- --engine --bots {paths}"
        ))
    };
    let named = [
        ("bots/ann/bot.py", "ann"),
        ("bots/late/j.doe/Main.js", "j.doe"),
        ("bots/bot1.py", "bot1"),
        ("a/src/x.py", "x"),
        ("/bots/only.py", "only"),
    ];
    let together = play(&named.map(|(path, _)| path).join(" ")).json(0);
    for (at, (path, name)) in (2..).zip(named) {
        assert_eq!(play(path).json(0)["engines"][2], name);
        assert_eq!(together["engines"][at], name);
    }
    for paths in ["bots/a.py bots/a.js", "x/a/bot.py y/a/bot.py", "bots/a.py --engine name=a"] {
        play(paths).expect(2, "would be named 'a', as another engine is");
    }
}

#[test]
fn shards_leave_no_gaps_however_each_began() {
    let folder = Folder::new();
    for (shard, (names, pairs)) in (1..).zip([("a b", 1), ("a b c", 1), ("a b c", 5), ("b c", 4)]) {
        play(&folder, names, &format!("--pairs {pairs} --shard {shard}/4 --out s{shard}")).expect(0, "of trek");
        play(&folder, "a b c", &format!("--pairs 5 --shard {shard}/4 --out s{shard}")).expect(0, "of trek");
    }
    play(&folder, "a b c", "--pairs 5 --out whole").expect(0, "30 games");
    assert_eq!(played(&folder, &["s1", "s2", "s3", "s4"]), played(&folder, &["whole"]));
}

#[test]
fn every_switch_takes_the_same_words() {
    for (word, is_on) in [("on", true), ("true", true), ("off", false), ("FALSE", false)] {
        let config = format!("gauntlet = '{word}'\n[each]\nlegalmoves = '{word}'\nrestart = '{word}'");
        let folder = Folder::with(&[("c.toml", &config)]);
        let flags = format!("--gauntlet={word} --each legalmoves={word} restart={word}");
        for (log, flags) in [("a.log", "--config c.toml"), ("b.log", &flags)] {
            play(&folder, "a b c", &format!("--pairs 1 --log {log} {flags}"))
                .expect(0, if is_on { "4 games" } else { "6 games" });
            assert_eq!(folder.read(log).contains("searchmoves"), is_on);
            assert_eq!(folder.read(log).matches("> ugi\n").count() > 3, is_on);
        }
    }
    play(&Folder::new(), "a b", "legalmoves=yes").expect(2, "legalmoves: a switch must be on, off, true or false");
}

#[test]
fn a_flag_overrides_the_config_or_adds_to_its_lists() {
    let config = "game = 'trek'\npairs = 9\ngauntlet = true\nseed = 18446744073709551615\ndrop = 'a'\n\
                  [sprt]\nelo0 = 0\nelo1 = 5\nalpha = 0.1\n[each]\nst = 9\n[[engine]]\nname = 'a'\n[[engine]]\nname = 'b'";
    let folder =
        Folder::with(&[("c.toml", config), ("bad.toml", "\npairs = 0"), ("typo.toml", "\n\nkeep_goin = true")]);
    let flags =
        "--pairs 1 --gauntlet=off --engine name=c --engine name=d --drop d --sprt elo0=1 elo1=2 --each tc=inf depth=1";
    let summary = folder.line(&format!("match --config c.toml --json --log log {flags}")).json(3);
    assert_eq!(summary["engines"], serde_json::json!(["b", "c"]));
    assert_eq!(summary["games"], 2);
    assert_eq!(summary["seed"], u64::MAX);
    assert_eq!(summary["stats"]["sprt"]["alpha"], 0.05);
    assert!(folder.read("log").contains("> go depth 1\n"));
    folder.line("match --config bad.toml").expect(2, "bad.toml:2: pairs must be from 1");
    folder
        .line("match --config typo.toml")
        .expect(2, "typo.toml:3: 'keep-goin' is not a key of a match; did you mean 'keep-going'");
}
