//! How `tictac match` runs engines: their clocks, options, memory and signals, and fastchess's habits.

use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::common::*;
use crate::tournament::{QUICK, games};

/// One short pair of the mock, with these keys, against our engine. Flags may follow the keys.
fn mock_match(folder: &Folder, keys: &[&str]) -> Command {
    let mut command = folder.command(&["match", "--out", "run", "--log", "log", "--engine", "name=ours", "depth=1"]);
    command.args(["--engine", "name=mock", &format!("cmd={}", mock())]).args(keys);
    for (flag, value) in [("--pairs", "1"), ("--seed", "1"), ("--move-limit", "12")] {
        if !keys.contains(&flag) {
            command.args([flag, value]);
        }
    }
    command
}

fn finish(child: Child) -> Run {
    Run::ended(child.wait_with_output().unwrap())
}

fn begin(folder: &Folder, keys: &[&str]) -> Child {
    mock_match(folder, keys).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn play(keys: &str) -> (Folder, Run) {
    let folder = Folder::new();
    let run = finish(begin(&folder, &keys.split(' ').collect::<Vec<_>>()));
    (folder, run)
}

/// The lines sent to an engine that begin so.
fn sent(folder: &Folder, engine: &str, start: &str) -> Vec<String> {
    let log = folder.read("log");
    let own = log.lines().filter(|line| line.contains(&format!(" {engine}[")));
    own.filter_map(|line| Some(line.split_once("] > ")?.1.to_owned())).filter(|line| line.starts_with(start)).collect()
}

fn reasons(folder: &Folder) -> Vec<Value> {
    games(folder, "run").iter().map(|game| game["reason"].clone()).collect()
}

fn limit(go: &str, name: &str) -> i64 {
    go.split(' ').skip_while(|&word| word != name).nth(1).unwrap().parse().unwrap()
}

#[test]
fn every_form_of_time_control_is_kept_and_named_in_the_pgn() {
    let cases = [
        ("tc=40/60+0.1", "go p1time 60000 p2time 60000 p1inc 100 p2inc 100 movestogo 40", "40/60+0.1"),
        ("tc=0+0.1", "go p1time 100 p2time 100 p1inc 100 p2inc 100", "0+0.1"),
        ("tc=1:30+1", "go p1time 90000 p2time 90000 p1inc 1000 p2inc 1000", "90+1"),
        ("st=0.0001", "go movetime 1", "1/0.0001"),
        ("tc=inf depth=2", "go depth 2", "-"),
        ("tc=inf", "go", "-"),
    ];
    for (keys, go, tag) in cases {
        let (folder, _) = play(&format!("{keys} timemargin=60000"));
        assert_eq!(sent(&folder, "mock", "go")[0], go);
        assert!(folder.read("run/games.pgn").contains(&format!("TimeControl \"{tag}\"]")), "{keys}");
    }
    for keys in ["tc=0", "tc=0/60", "tc=40/", "tc=1+-1", "restart=maybe", "memory=0", "memory=1G"] {
        play(keys).1.expect(2, "must be");
    }
}

#[test]
fn a_clock_is_refilled_after_its_moves_and_is_never_sent_as_zero() {
    let (folder, _) = play("tc=2/1000");
    let asked = sent(&folder, "mock", "go");
    let clock = |go: &String| (limit(go, "movestogo"), (limit(go, "p1time") + 500_000) / 1_000_000);
    assert_eq!(asked[..3].iter().map(clock).collect::<Vec<_>>(), [(2, 1), (1, 1), (2, 2)]);

    let (folder, _) = play("arg=late arg=5 tc=0.002 timemargin=60000");
    assert_eq!(sent(&folder, "mock", "go").iter().map(|go| limit(go, "p1time")).min(), Some(1));
}

#[test]
fn options_go_in_the_order_given_and_a_value_ruled_out_is_refused() {
    let set = |folder: &Folder| sent(folder, "mock", "setoption")[1..].join(",").replace("setoption name ", "");
    let (folder, _) = play("option.Zeta=1 option.Level=9 option.Alpha=2 option.Book=true");
    assert_eq!(set(&folder), "Zeta value 1,Level value 9,Alpha value 2,Book value true");
    for (option, value) in [("Level", "11"), ("Book", "yes"), ("Style", "wild")] {
        play(&format!("option.{option}={value}"))
            .1
            .expect(2, &format!("'{value}' is ruled out, as it declares {option}"));
    }

    let engine = format!("[[engine]]\nname = 'mock'\ncmd = '{}'\n", mock());
    let options = "option.Style = 'very calm'\noption.Level = 10\noption.Book = true\n";
    let folder = Folder::with(&[("c.toml", &format!("log = 'log'\npairs = 1\n{engine}{options}"))]);
    folder.line("match --config c.toml --engine depth=1").expect(0, "2 games");
    assert_eq!(set(&folder), "Style value very calm,Level value 10,Book value true");
}

#[test]
fn a_bound_is_no_score_and_resigning_is_no_forfeit() {
    let (folder, _) = play("arg=bounds depth=1");
    let stored = folder.read("run/games.jsonl");
    assert!(stored.contains(r#"{"cp":12}"#) && !stored.contains("77777"), "{stored}");

    let (folder, run) = play("arg=resign depth=1 --json");
    assert_eq!((reasons(&folder), &run.json(0)["standings"][0]["wins"]), (vec!["resign".into(); 2], &2.into()));
    assert!(!folder.read("run/games.jsonl").contains("forfeit"));
    folder.line("report run").expect(0, "2 games");
    folder.line("replay run 1").expect(0, "resign");
}

#[test]
fn the_pgn_has_the_standards_values() {
    let date = regex::Regex::new(r#"\[Date "\d{4}\.\d\d\.\d\d"\]"#).unwrap();
    for (fault, termination) in [("none", "normal"), ("crash", "abandoned"), ("illegal", "rules infraction")] {
        let pgn = play(&format!("arg={fault} depth=1")).0.read("run/games.pgn");
        for tag in [&format!("[Termination \"{termination}\"]"), "[Round \"1\"]", "[TimeControl \"-\"]"] {
            assert_eq!(pgn.matches(tag).count(), 2, "{tag} {pgn}");
        }
        assert!(date.is_match(&pgn));
    }
}

#[test]
fn a_silent_engine_is_told_to_flush() {
    play("arg=silent --timeout 0.3").1.expect(2, "flushes its output");
    let (folder, run) = play("arg=hang st=0.01");
    assert!(!run.expect(0, "endless loop").stdout.contains("flush"));
    assert!(folder.read("run/games.pgn").contains("[Termination \"time forfeit\"]"));
    let check = folder.run(&["check", "--engine", &mock(), "--arg", "silent", "--timeout", "0.3"]);
    check.expect(1, "timed out after 0.3 s").expect(1, "flush");
}

#[test]
fn args_are_split_and_restart_gives_each_game_a_new_process() {
    let folder = Folder::new();
    finish(begin(&folder, &["args=save 'my work'", "restart=on", "depth=1"])).expect(0, "2 games");
    assert_eq!((sent(&folder, "mock", "quit").len(), sent(&folder, "ours", "quit").len()), (2, 1));
    assert_eq!(folder.read("my work"), "saved\nsaved\n");
    play("args='open").1.expect(2, "args: missing closing quote");
}

#[test]
fn an_engine_saves_its_work_when_the_run_ends_by_an_error_or_a_verdict() {
    let (folder, run) = play("arg=save arg=work --engine option.Skill=99");
    run.expect(2, "refused an option");
    assert_eq!(folder.read("work"), "saved\n");
    let (folder, run) =
        play("arg=save arg=work depth=1 --game trek --pairs 500 --concurrency 2 --sprt elo0=0 elo1=200");
    run.expect(0, "H1 accepted");
    assert_eq!(
        folder.read("work").lines().count(),
        sent(&folder, "mock", "ugi").iter().filter(|it| *it == "ugi").count()
    );
}

#[test]
fn an_engine_that_holds_too_much_memory_forfeits() {
    let mut faults = vec!["greedy", "greedy-at-start", "greedy-between-moves", "greedy-child"];
    faults.extend(cfg!(target_os = "linux").then_some("greedy-briefly"));
    for fault in faults {
        let (folder, run) = play(&format!("arg={fault} memory=100 depth=1 --game trek"));
        run.expect(0, "MiB of memory, of 100 allowed");
        assert_eq!(reasons(&folder), ["memory"; 2], "{fault}");
    }
    if cfg!(target_os = "linux") {
        let (folder, script) = (Folder::new(), format!("arg='{}' greedy-briefly; exit", mock()));
        finish(begin(&folder, &["cmd=sh", "arg=-c", &script, "memory=100", "depth=1"]));
        assert_eq!(reasons(&folder), ["memory"; 2], "behind a wrapper");
    }
    let (_, run) = play("arg=reserve memory=100 depth=1");
    assert!(!run.expect(0, "2 games").stdout.contains("forfeit"));
}

#[test]
fn fastchess_spellings_get_ours_as_a_hint() {
    let cases = [
        ("-each", "'--each'"),
        ("-engine", "'--engine'"),
        ("-rounds", "'--pairs'"),
        ("-openings", "'--book"),
        ("-use-affinity", "'--affinity'"),
    ];
    for (flag, hint) in cases {
        Folder::new().line(&format!("match {QUICK} {flag} a=b")).expect(2, hint).expect(2, &format!("'{flag}'"));
    }
    Folder::new().line("-engine cmd=a").expect(2, "run 'tictac match'");
}

#[test]
fn no_error_bar_is_zero() {
    let folder = Folder::new();
    for counts in ["0,0,3,0,0", "0,7,0,0,0", "0,1,900000,1,0"] {
        assert!(!folder.line(&format!("report --counts {counts}")).expect(0, "Elo").stdout.contains("+/- 0.0"));
    }
    assert!(folder.line("report --counts 0,0,3,0,0 --json").json(0)["stats"]["elo_error"].is_null());
    let all_drawn = folder.line(&format!("match --move-limit 1 --pairs 3 --json --engine name=c {QUICK}")).json(0);
    assert!(
        all_drawn["standings"].as_array().unwrap().iter().all(|row| row["elo"] == 0.0 && row["elo_error"].is_null())
    );
}

#[test]
fn solve_removes_abandoned_drafts_and_nothing_else() {
    let names = [".tictac-killed.draft", ".tictac-in-use.draft", ".tictac-config", "letter.draft"];
    let folder = Folder::with(&names.map(|name| (name, "half")));
    let in_use = std::fs::File::options().write(true).open(folder.path(names[1])).unwrap();
    in_use.lock().unwrap();
    folder.line("solve --size 4 --tables .").expect(0, "Solved");
    assert_eq!(names.map(|name| folder.path(name).exists()), [false, true, true, true]);
}

mod signals {
    use std::{fs, thread, time::Duration};

    use super::*;

    fn status(process: u32, key: &str) -> String {
        let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
        status.lines().find_map(|line| line.strip_prefix(key)).unwrap().trim().into()
    }

    /// Waits until so many of the mock's processes have been asked to move, and returns them.
    fn thinkers(folder: &Folder, count: usize) -> Vec<u32> {
        let (pattern, mut found) = (regex::Regex::new(r"mock\[(\d+)\] > go").unwrap(), Vec::new());
        eventually("the mock is asked to move", || {
            found = pattern.captures_iter(&folder.written_so_far("log")).map(|line| line[1].parse().unwrap()).collect();
            found.len() >= count
        });
        found
    }

    #[test]
    fn two_signals_at_once_leave_the_report_and_time_to_save() {
        for pair in [["TERM"; 2], ["HUP", "TERM"]] {
            let folder = Folder::new();
            let run = begin(&folder, &["arg=think-and-save", "arg=work", "st=100"]);
            thinkers(&folder, 1);
            // On Windows, the first returns only when the run is ending.
            for each in &pair[..if cfg!(windows) { 1 } else { 2 }] {
                signal(each, run.id());
            }
            finish(run).expect(130, "The report is");
            assert_eq!((folder.read("work"), sent(&folder, "ours", "quit").len()), ("saved\n".into(), 1));
        }
    }

    #[test]
    #[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
    fn a_suspended_game_is_played_again() {
        for stop in ["STOP", "TSTP"] {
            let folder = Folder::new();
            let run = begin(&folder, &["arg=late-once", "arg=marker", "st=1"]);
            let engine = thinkers(&folder, 1)[0];
            // Ctrl-Z reaches only the runner.
            let targets = if stop == "STOP" { vec![run.id(), engine] } else { vec![run.id()] };
            targets.iter().for_each(|&process| signal(stop, process));
            eventually("both stop", || [run.id(), engine].iter().all(|&it| status(it, "State:").starts_with('T')));
            thread::sleep(Duration::from_millis(1200));
            targets.iter().rev().for_each(|&process| signal("CONT", process));
            assert!(!finish(run).expect(0, "game 1, which is played again").stdout.contains("forfeit"));
            assert_eq!(games(&folder, "run").len(), 2);
        }
    }

    #[test]
    #[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
    fn affinity_gives_each_game_its_own_core_also_in_other_runs() {
        let has_one_core = status(std::process::id(), "Cpus_allowed_list:").parse::<u32>().is_ok();
        for runs in [&["--concurrency 2"][..], &["--seed 1 --shard 1/1"; 2]] {
            let (mut cores, mut begun) = (Vec::new(), Vec::new());
            for flags in runs {
                let flags = format!("arg=think-and-save arg=work st=100 --affinity {flags}");
                let folder = Folder::new();
                let run = begin(&folder, &flags.split(' ').collect::<Vec<_>>());
                let engines = thinkers(&folder, 2 / runs.len());
                cores.extend(engines.iter().map(|&it| status(it, "Cpus_allowed_list:").parse::<u32>().unwrap()));
                begun.push((run, folder));
            }
            for (run, _folder) in begun {
                signal("INT", run.id());
                finish(run).expect(130, "0 games");
            }
            assert!(cores[0] != cores[1] || has_one_core);
        }
    }

    #[test]
    #[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
    fn the_slurm_script_lets_the_users_concurrency_win() {
        let sbatch = "#!/usr/bin/env bash\nwhile [[ $1 != /dev/stdin ]]; do shift; done\nshift\nSLURM_ARRAY_TASK_ID=1 bash -s -- \"$@\" >&2\n";
        for (flags, wanted) in [("", 2), ("--concurrency 3", 3), ("--concurrency=1", 1), ("--config c.toml", 4)] {
            let folder = Folder::with(&[("c.toml", "concurrency = 4\n")]);
            folder.write_executable("sbatch", sbatch);
            let path = format!("{}:{}", folder.path("").display(), std::env::var("PATH").unwrap());
            let mut script = Command::new(project("scripts/match_slurm.sh"));
            script.args(format!("1 run --seed 1 --pairs 1 {QUICK} {flags}").split_whitespace());
            let output = script
                .envs([("PATH", &*path), ("TICTAC", TICTAC), ("CPUS", "2")])
                .current_dir(folder.path(""))
                .output();
            assert!(
                folder.read("run/shard-1/match.json").contains(&format!("\"concurrency\": {wanted},")),
                "{output:?}"
            );
        }
    }
}
