//! A run's folder loses nothing: resuming, shards, and `tictac report`.

use std::process::{Child, Stdio};

use serde_json::Value;

use crate::common::*;
use crate::tournament::{QUICK, games};

const FIXED: &str = "--game trek --engine name=a depth=1 --engine name=b depth=2";

fn ids(folder: &Folder) -> Vec<u64> {
    games(folder, "run").iter().map(|game| game["id"].as_u64().unwrap()).collect()
}

fn untimed(mut games: Vec<Value>) -> Vec<Value> {
    for game in &mut games {
        game["times"].take();
        game["date"].take();
    }
    games.sort_by_key(|game| game["id"].as_u64());
    games
}

fn spawn(folder: &Folder, args: &[&str]) -> Child {
    let mut command = folder.command(args);
    // Under `nohup cargo test`, the run would inherit the order to ignore HUP.
    // SAFETY: `signal` may be called between fork and exec.
    #[cfg(unix)]
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, || {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
    command.stdout(Stdio::null()).stderr(std::fs::File::create(folder.path("stderr")).unwrap()).spawn().unwrap()
}

#[test]
fn killing_a_run_at_any_moment_loses_no_game_and_repeats_none() {
    let (folder, command) =
        (Folder::new(), format!("match --game trek --pairs {} --concurrency 2 --out run {QUICK}", cases(1600)));
    for _ in 0..4 {
        let before = folder.written_so_far("run/games.jsonl");
        let mut run = spawn(&folder, &command.split(' ').collect::<Vec<_>>());
        eventually("a game is stored", || {
            folder.written_so_far("run/games.jsonl").len() > before.len() || run.try_wait().unwrap().is_some()
        });
        run.kill().and_then(|()| run.wait()).unwrap();
        assert!(folder.read("run/games.jsonl").starts_with(&before[..before.rfind('\n').unwrap_or(0)]));
    }
    folder.line(&command).expect(0, &format!("{} games of trek", cases(3200)));
    assert_eq!(ids(&folder), (1..=cases(3200) as u64).collect::<Vec<_>>());
}

#[test]
fn a_torn_line_is_reported_and_played_again() {
    let (folder, command) = (Folder::new(), format!("match {FIXED} --out run --pairs"));
    folder.line(&format!("{command} 2")).expect(0, "4 games");
    let (whole, before) = (folder.read("run/games.jsonl"), untimed(games(&folder, "run")));
    folder.write("run/games.jsonl", &whole[..whole.len() - 30]);
    folder.line("report run").expect(0, "games.jsonl:4: the last line is torn").expect(0, "3 games");
    folder.line(&format!("{command} 2")).expect(0, "torn");
    assert_eq!(untimed(games(&folder, "run")), before);

    folder.write("run/games.jsonl", whole.trim_end());
    folder.line(&format!("{command} 3 --concurrency 2 --timeout 99")).expect(0, "Resuming after 4 games");
    assert_eq!(ids(&folder), [1, 2, 3, 4, 5, 6]);

    folder.write("run/games.jsonl", format!("{{\"id\": 1\n{whole}"));
    folder.line(&format!("{command} 3")).expect(2, "games.jsonl:1: this is not a game");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn a_full_disk_stops_the_run_and_costs_no_stored_game() {
    let (folder, command) = (Folder::new(), format!("match --game trek --pairs 100 --concurrency 2 --out run {QUICK}"));
    // A limit on file size fails a write half way, as a full disk does.
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 40; exec \"$@\"", "sh", TICTAC]).args(command.split(' '));
    let output = limited.current_dir(folder.path("")).output().unwrap();
    assert!(
        output.status.code() == Some(2)
            && String::from_utf8_lossy(&output.stderr).contains("cannot write run/games.jsonl"),
        "{output:?}"
    );
    folder.line(&command).expect(0, "Resuming after");
    assert_eq!(ids(&folder), (1..=200).collect::<Vec<_>>());
}

#[test]
fn a_journal_that_was_edited_loses_no_game() {
    let (folder, command) = (Folder::new(), format!("match {FIXED} --out run --pairs"));
    folder.line(&format!("{command} 2")).expect(0, "4 games");
    let whole = folder.read("run/games.jsonl");
    for line_end in ["\r", "\r\n"] {
        folder.write("run/games.jsonl", whole.replace('\n', line_end));
        folder.line(&format!("{command} 3")).expect(0, "Resuming after 4 games");
        folder.line("report run").expect(0, "6 games");
    }
    for separator in ["", " ", ",", "\0"] {
        let joined = whole.replace('\n', separator);
        folder.write("run/games.jsonl", &joined);
        folder.line(&format!("{command} 3")).expect(2, "give each game a line of its own");
        assert_eq!(folder.read("run/games.jsonl"), joined);
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn a_journal_that_is_replaced_during_a_run_gets_every_game() {
    for (edit, status) in [("head -n 1 $J > copy; mv copy $J", 0), ("rm $J", 0), (": > $J", 2)] {
        // The bot is started for each game, and edits the journal once it has three.
        let edit = format!("J=run/games.jsonl; if [ $(wc -l < $J) = 3 ] && mkdir once; then {edit}; fi");
        let folder = Folder::with(&[("bot.sh", &format!("{edit}\nexec '{}' crash\n", mock()))]);
        let command = "match --out run --pairs 4 --engine cmd=sh arg=bot.sh --engine --each depth=1";
        folder.line(command).expect(status, if status == 0 { "was replaced" } else { "another program has written" });
        if status != 0 {
            folder.line(command).expect(0, "8 games");
        }
        assert_eq!(ids(&folder), (1..=8).collect::<Vec<_>>());
    }
}

#[test]
fn games_that_differ_or_come_from_another_run_are_pointed_out() {
    let folder = Folder::new();
    for (out, seed, pairs) in [("run", 1, 1), ("copy", 1, 1), ("other", 2, 3)] {
        folder.line(&format!("match {FIXED} --out {out} --seed {seed} --pairs {pairs}")).expect(0, "of trek");
    }
    assert!(!folder.line("report run copy").expect(0, "2 games").stderr.contains("differ from"));
    let mut game = games(&folder, "copy").remove(0);
    game["moves"].as_array_mut().unwrap().truncate(2);
    game["reason"] = "resign".into();
    folder.write("copy/games.jsonl", game.to_string());
    folder.line("report run copy").expect(0, "differ from games with the same ids").expect(0, "2 games of");

    let mixed = folder.read("run/games.jsonl") + &folder.read("other/games.jsonl");
    // Format 1 stored no seed with a game.
    for journal in [mixed.clone(), mixed.replace("\"seed\":1,", "").replace("\"seed\":2,", "")] {
        folder.write("run/games.jsonl", journal);
        folder.line("report run").expect(0, "6 games left out").expect(0, "2 games of");
        folder.line(&format!("match {FIXED} --out run --pairs 2")).expect(0, "Resuming after 2 games");
    }
}

#[test]
fn an_engine_is_known_by_its_files_and_not_by_their_places() {
    let folder = Folder::with(&[("bot.py", "1"), ("moved/bot.py", "1"), ("net.bin", "1"), ("lib/deep/a", "1")]);
    let (cmd, long) = (format!("cmd={}", mock()), "x".repeat(200));
    let play = |keys: &str| {
        let rest = format!("watch=lib option.Net=net.bin arg=none {keys} --engine --each depth=1 --pairs 1 --out run");
        folder.run(&["match", "--engine", &cmd].into_iter().chain(rest.split(' ')).collect::<Vec<_>>())
    };
    let moved = format!("arg=moved/bot.py arg={long}old");
    play(&format!("arg=bot.py arg={long}old")).expect(0, "2 games");
    folder.write("lib/__pycache__/a.pyc", "1");
    play(&moved).expect(0, "Resuming after 2 games");
    play(&format!("arg=bot.py arg={long}new")).expect(2, "xxold").expect(2, "xxnew");
    folder.write("net.bin", "2");
    play(&moved).expect(2, "net.bin has changed");
    play(&format!("{moved} --replace bot")).expect(0, "Set 2 games aside");
    folder.write("lib/deep/a", "2");
    play(&moved).expect(2, "lib has changed");
}

#[test]
fn more_threads_than_cores_get_a_warning() {
    let line = "match --pairs 1 --engine arg=none option.Threads=100000 --engine --each depth=1";
    let cmd = format!("cmd={}", mock());
    let run = Folder::new().run(&line.split(' ').chain([&cmd[..]]).collect::<Vec<_>>());
    run.expect(0, "concurrency 1 times 100000 threads exceeds");
}

#[test]
fn other_settings_are_refused() {
    let folder = Folder::with(&[("book", "xl@0,0/om@1,0 x f"), ("bot.py", "1")]);
    let command = |flags: &str| {
        let rest = format!("arg=none arg=bot.py --engine depth=1 --book book --out run --game trek {flags}");
        folder.run(
            &["match", "--engine", &format!("cmd={}", mock())].into_iter().chain(rest.split(' ')).collect::<Vec<_>>(),
        )
    };
    command("--pairs 2 --seed 5").expect(0, "4 games");
    command("--pairs 2 --seed 6").expect(2, "seed was 5, and is now 6");
    command("--pairs 2 --each nodes=5").expect(2, "engine 'bot'").expect(2, "nodes was not set, and is now 5");
    command("--pairs 2 --each tc=40/10+0.1").expect(2, "tc was not set, and is now \"40/10+0.1\"");
    command("--pairs 1").expect(2, "pairs can only be added");
    folder.write("book", "# same\r\nxl@0,0/om@1,0 x f\r\n");
    command("--pairs 3").expect(0, "6 games of trek, seed 5");
    folder.write("bot.py", "2");
    command("--pairs 3").expect(2, "bot.py has changed");
    folder.write("bot.py", "1");
    folder.write("book", "xl@0,0/om@1,0 x g");
    command("--pairs 3").expect(2, "the book has changed");
    folder.write("run/match.json", folder.read("run/match.json").replace("\"format\": 2", "\"format\": 4"));
    folder.line("report run").expect(2, "its format is version 4");
}

#[test]
fn however_a_run_ends_no_engine_outlives_it_and_no_cut_game_is_scored() {
    for name in ["INT", "HUP", "KILL"] {
        let (folder, command) = (Folder::new(), format!("cmd={}", mock()));
        let args = [
            "match",
            "--out",
            "run",
            "--timeout",
            "900",
            "--each",
            "depth=1",
            "--engine",
            &command,
            "arg=parent",
            "arg=pids",
            "--engine",
        ];
        let mut run = spawn(&folder, &args);
        eventually("the run begins", || folder.path("run/games.jsonl").exists());
        folder.run(&args).expect(2, "another run is using run");
        signal(name, run.id());
        assert_eq!(run.wait().unwrap().code() == Some(130), name != "KILL");
        folder.await_deaths("pids");
        assert_eq!(ids(&folder), [0; 0]);
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn under_nohup_a_run_outlives_its_terminal() {
    let folder = Folder::new();
    let mut nohup = std::process::Command::new("nohup");
    nohup.arg(TICTAC).args(format!("match --game trek --pairs 300 --out run {QUICK}").split(' '));
    let mut run = nohup.current_dir(folder.path("")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the run begins", || folder.path("run/games.jsonl").exists());
    signal("HUP", run.id());
    assert_eq!((run.wait().unwrap().code(), ids(&folder).len()), (Some(0), 600));
}

#[test]
fn folders_may_follow_the_sprt() {
    let folder = Folder::new();
    folder.line(&format!("match {FIXED} --out run --pairs 1")).expect(0, "2 games");
    folder.line("report --sprt elo0=0 elo1=5 run").expect(3, "no verdict between 0 and 5");
    folder.line("report --sprt elo0=0 elo1=5").expect(2, "name a run's folder");
}

#[test]
fn shards_together_are_the_whole_run() {
    let (folder, command) = (Folder::new(), format!("match {FIXED} --pairs 7 --seed 4 --json"));
    let whole = folder.line(&format!("{command} --out whole")).json(0);
    for shard in 1..=3 {
        folder.line(&format!("{command} --shard {shard}/3 --out s{shard} --sprt elo0=0 elo1=5")).json(0);
    }
    assert_eq!(
        untimed(["s1", "s2", "s3"].iter().flat_map(|run| games(&folder, run)).collect()),
        untimed(games(&folder, "whole"))
    );
    let merged = folder.line("report s3 s1 s2 s1 --json --pgn all.pgn").json(3);
    assert_eq!(
        (&merged["standings"], &merged["stats"]["pentanomial"]),
        (&whole["standings"], &whole["stats"]["pentanomial"])
    );
    assert_eq!(folder.read("all.pgn").matches("[Event ").count(), 14);
    folder.line(&format!("match {FIXED} --pairs 1 --seed 5 --out other")).expect(0, "2 games");
    folder.line("report s1 s3").expect(3, "only 10 of the 14 games are here");
    folder.line("report whole other").expect(2, "different settings: seed");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn the_script_for_gnu_parallel_plays_and_merges_shards() {
    if !has_program("parallel", &["--version"]) {
        return;
    }
    let folder = Folder::new();
    let mut script = std::process::Command::new(project("scripts/match_parallel.sh"));
    script.args(["3", "my run", "--seed", "1", "--pairs", "10", "--engine", "name={} $(x) 'é'"]).args(QUICK.split(' '));
    let output = script.env("TICTAC", TICTAC).current_dir(folder.path("")).output().unwrap();
    let summary = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && summary.starts_with("60 games") && summary.contains("{} $(x) 'é'"),
        "{output:?}"
    );
    assert!(folder.read("my run/report.html").contains("60 games"));
}

#[test]
fn statistics_agree_with_fastchess() {
    for [counts, elo0, elo1, elo, elo_error, nelo, nelo_error, los, normalized, logistic] in rows("statistics.tsv") {
        for (model, llr) in [("normalized", &normalized), ("logistic", &logistic)] {
            let run = Folder::new()
                .line(&format!("report --counts {counts} --json --sprt elo0={elo0} elo1={elo1} model={model}"));
            let status =
                [1, 3, 0][[-2.944, 2.944].iter().filter(|&&bound| llr.parse::<f64>().unwrap() > bound).count()];
            let stats = &run.json(status)["stats"];
            for (key, expected) in [
                ("elo", &elo),
                ("elo_error", &elo_error),
                ("nelo", &nelo),
                ("nelo_error", &nelo_error),
                ("los", &los),
                ("llr", llr),
            ] {
                let agrees = match (expected.parse::<f64>(), stats[key].as_f64()) {
                    // Where fastchess claims certainty, we give no error at all.
                    (Ok(0.0), found) if key == "elo_error" => found.is_none(),
                    (Ok(expected), Some(found)) => (found - expected).abs() <= 0.01 * expected.abs() + 0.02,
                    (expected, found) => expected.is_err() && found.is_none(),
                };
                assert!(agrees, "{counts} {model} {key}: {} is not {expected}", stats[key]);
            }
        }
    }
}

#[test]
fn what_cannot_be_computed_is_said_in_words() {
    for counts in ["0,0,0,0,0", "0,0,0,0,1", "0,0,1,0,0", "9,0,0,0,0", "0,0,0,1,9"] {
        let run = Folder::new().line(&format!("report --counts {counts} --sprt elo0=0 elo1=5"));
        assert!(!run.expect(3, "LLR ").stdout.contains("NaN") && !run.stdout.contains("inf"), "{run:?}");
    }
}
