//! `sandbox=on`. Each guard is tried by a bot that gets through without it.

use std::net::TcpListener;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::bot_folders::write_bot;
use crate::common::*;
use crate::tournament::games;

const SEED: &str = "8765432109876543";

/// A class of two, in which `eve` runs these commands before each game. `None` where there is no sandbox to test.
fn class(commands: &str) -> Option<Folder> {
    let folder = Folder::with(&[("private.txt", "the teacher's"), ("bots/eve/weights.txt", "1")]);
    write_bot(&folder, "bots/ann", "");
    write_bot(&folder, "bots/eve", commands);
    has_sandbox().then_some(folder)
}

fn command(folder: &Folder, keys: &str) -> Command {
    let line = format!(
        "match --game trek --pairs 1 --seed {SEED} --out run --log log --bots bots/ann bots/eve --each depth=1"
    );
    let line = format!("{line} allow={} {keys}", mock());
    let mut command = folder.command(&line.split(' ').collect::<Vec<_>>());
    command.env("TOKEN", "secret");
    command
}

fn play(folder: &Folder, keys: &str) -> Run {
    Run::of(&mut command(folder, keys))
}

/// Whether the attempt ever works without the sandbox, and with it.
pub fn attempt(attempt: &str) -> Option<[bool; 2]> {
    let works = |sandbox| {
        let folder = class(&format!("if ({attempt}) >/dev/null 2>&1; then echo WORKED >&2; else echo FAILED >&2; fi"))?;
        folder.link("bots/eve/link", "../../private.txt");
        // A bot that changes itself or its rival stops the run.
        let run = play(&folder, &format!("restart=on sandbox={sandbox}"));
        let log = folder.read("log");
        assert!(
            log.contains("! WORKED") || run.expect(0, "2 games of").status.is_some() && log.contains("! FAILED"),
            "{log}"
        );
        Some(log.contains("! WORKED"))
    };
    Some([works("off")?, works("on")?])
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_bot_reads_and_writes_only_what_is_its_own() {
    let outside = tempfile::tempdir().unwrap();
    let elsewhere = format!("touch {}/note", outside.path().display());
    for forbidden in [
        "cat ../ann/bot",
        "echo >> ../ann/bot",
        "cat ../../run/match.json",
        "cat ../../log",
        "cat ../../private.txt",
        "cat link",
        "touch .note",
        "touch ../note",
        &elsewhere,
        "test \"$TOKEN\" || grep -a TOKEN /proc/[0-9]*/environ",
        "grep -a '876543210987654[3]' /proc/[0-9]*/cmdline",
        &format!("kill -0 {}", std::process::id()),
    ] {
        assert!(attempt(forbidden).is_none_or(|works| works == [true, false]), "{forbidden}");
    }
    for allowed in ["cat weights.txt", "rm $(mktemp)", "ls /usr/bin", "cat /sys/devices/system/cpu/possible"] {
        assert!(attempt(allowed).is_none_or(|works| works == [true, true]), "{allowed}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_bot_has_no_network_and_no_keyring() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!("bash -c ': </dev/tcp/127.0.0.1/{}'", server.local_addr().unwrap().port());
    assert!(attempt(&connect).is_none_or(|works| works == [true, false]));

    // This only asks for a keyring of the process's own.
    let ask =
        format!("perl -e 'exit(syscall({}, 0, -2, 1) < 0)'", if cfg!(target_arch = "x86_64") { 250 } else { 219 });
    match has_program("perl", &["-v"]).then(|| attempt(&ask)).flatten() {
        // A container's own filter may refuse the call, and then the sandbox has nothing to show.
        Some([false, false]) => say_left_out("a system that gives a keyring outside the sandbox"),
        Some(works) => assert_eq!(works, [true, false]),
        None => {}
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn each_game_begins_with_nothing_from_the_last() {
    let notes = "$TMPDIR/note $HOME/note /tmp/note /dev/shm/note /var/tmp/note /dev/note /note note";
    let script = format!(
        "echo FOUND $(ls -A $TMPDIR) $(cat {notes} 2>/dev/null). >&2; for note in {notes}; do echo deal > $note; done 2>/dev/null"
    );
    let Some(folder) = class(&script) else { return };
    play(&folder, "sandbox=on").expect(0, "2 games of");
    // It is also started once before the games.
    assert_eq!(folder.read("log").matches("! FOUND .\n").count(), 3);
}

pub fn processes_with(mark: &str) -> Vec<String> {
    let processes = std::fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    let is_marked = |it: &std::path::PathBuf| {
        std::fs::read_to_string(it.join("cmdline")).is_ok_and(|it| it.ends_with(&format!("\0{mark}\0")))
    };
    processes.filter(is_marked).flat_map(|it| std::fs::read_to_string(it.join("stat"))).collect()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn ctrl_z_stops_a_bot_and_nothing_of_it_outlives_the_run() {
    let [bot, daemon] = ["bot", "daemon"].map(|name| format!("{name}-{}", std::process::id()));
    let Some(folder) = class(&format!("setsid '{0}' deaf {daemon} &\nexec '{0}' hang {bot}", mock())) else { return };
    let mut run =
        command(&folder, "sandbox=on --timeout 900").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("it thinks", || {
        folder.written_so_far("log").lines().any(|line| line.contains(" eve[") && line.contains("> go"))
    });
    eventually("its daemon runs", || !processes_with(&daemon).is_empty());
    for (name, is_stopped) in [("TSTP", true), ("CONT", false)] {
        signal(name, run.id());
        eventually("it follows", || processes_with(&bot).iter().any(|stat| stat.contains(") T ")) == is_stopped);
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    eventually("both are gone", || processes_with(&bot).is_empty() && processes_with(&daemon).is_empty());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn forfeits_are_told_as_without_a_sandbox() {
    for (fault, reason, logged) in [("crash", "crash", "out of cheese"), ("greedy-child", "memory", "of 40 allowed")] {
        let Some(folder) = class(&format!("exec '{}' {fault}", mock())) else { return };
        play(&folder, "sandbox=on memory=40").expect(0, "2 forfeits");
        assert_eq!(games(&folder, "run")[0]["reason"], reason);
        assert!(folder.read("run/forfeits/1.log").contains(logged));
    }
    let Some(folder) = class("kill -9 $$") else { return };
    play(&folder, "sandbox=on").expect(2, "was killed by signal: 9");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_sandbox_that_would_expose_a_rival_or_the_run_is_refused() {
    let Some(folder) = class("") else { return };
    folder.link("alias", "bots");
    folder.link("bots/copy", "ann");
    for (keys, what) in [
        ("allow=bots", "its rival 'eve'"),
        ("allow=alias/../bots/ann/bot", "its rival 'ann'"),
        ("allow=.", "the run's folder"),
        ("--bots bots/copy", "its rival 'copy'"),
        ("--engine watch=bots/eve --keep-going", "its rival 'eve'"),
        ("--engine watch=bots/eve --drop eve", "its rival 'eve'"),
    ] {
        play(&folder, &format!("sandbox=on {keys}")).expect(2, &format!("its sandbox would expose {what}"));
        assert!(!folder.path("run").exists());
    }
    folder
        .line("match --bots bots/ann bots/eve --each sandbox=on --out bots/ann/run")
        .expect(2, "expose the run's folder");
    play(&folder, "sandbox=on allow=nowhere").expect(2, "the allowed path nowhere was not found");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_bot_whose_folder_has_gone_sits_out_or_is_dropped() {
    let Some(folder) = class("") else { return };
    write_bot(&folder, "gone", "");
    play(&folder, "sandbox=on --bots gone").expect(0, "6 games of");
    std::fs::remove_dir_all(folder.path("gone")).unwrap();
    play(&folder, "sandbox=on --bots gone --keep-going").expect(0, "'gone' sat out").expect(0, "6 games of");
    play(&folder, "sandbox=on --drop gone").expect(0, "2 games of");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_bots_links_and_names_get_it_nothing_from_outside() {
    let Some(folder) = class("") else { return };
    write_bot(&folder, "solution", "");
    std::fs::remove_file(folder.path("bots/eve/bot")).unwrap();
    folder.link("bots/eve/bot", "../../solution/bot");
    let line = format!("match --pairs 1 --each depth=1 allow={} sandbox=on --engine --bots", mock());
    for (here, bot) in [("", "bots/eve"), ("bots/ann", "../eve")] {
        let words: Vec<&str> = line.split(' ').chain([bot]).collect();
        Run::of(folder.command(&words).current_dir(folder.path(here))).expect(2, "No such file");
    }
    folder.write_program("bots/python3", "touch escaped");
    folder.line(&format!("{line} bots/python3 bots/ann --each arg=--game arg=trek")).expect(0, "Read-only");
    assert!(!folder.path("escaped").exists());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn an_engine_that_is_no_folder_has_its_script_and_what_it_watches() {
    let Some(folder) = class("") else { return };
    let script = format!("cat lib/net >/dev/null && ! cat private.txt 2>/dev/null && exec '{}'", mock());
    ["a.sh", "b.unusual", "lib/net"].iter().for_each(|name| folder.write(name, &script));
    let engines = "--engine cmd=sh arg=a.sh --engine cmd=sh arg=a.sh --engine cmd=sh arg=b.unusual --engine";
    let line = format!("match --pairs 1 --json {engines} --each sandbox=on depth=1 watch=lib allow={}", mock());
    assert_eq!(folder.line(&line).json(0)["forfeits"], json!([]));
    folder.line(&format!("{line} option.Net=private.txt")).expect(2, "private.txt cannot be read in its sandbox");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn python_from_a_virtual_environment_and_node_need_no_key() {
    let Some(folder) = class("").filter(|_| has_python() && has_program("node", &["-v"])) else { return };
    // The environment is made in the class's own folder, which must not be exposed with it.
    assert!(
        Command::new(python()).args(["-m", "venv", "--without-pip"]).arg(folder.path("")).status().unwrap().success()
    );
    let version = std::fs::read_dir(folder.path("lib")).unwrap().next().unwrap().unwrap().file_name();
    let bot = std::fs::read_to_string(project("scripts/random_bot.py")).unwrap();
    folder.write(&format!("lib/{}/site-packages/installed.py", version.display()), bot);
    folder.write("py/bot.py", "import installed");
    folder.write("script/bot.txt", "#!/usr/bin/env python3\nimport installed");
    assert!(
        Command::new("install")
            .args([folder.path("script/bot.txt"), folder.path("script/bot")])
            .status()
            .unwrap()
            .success()
    );
    folder.write("js/bot.js", "require('installed')");
    folder.write(
        "node_modules/installed.js",
        "require('readline').createInterface({ input: process.stdin }).on('line', (line) => console.log(
            { ugi: 'ugiok', isready: 'readyok', go: 'bestmove ' + line.split(' ').at(-1) }[line.split(' ')[0]] ?? ''))",
    );
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    let run = |line: &str| Run::of(folder.command(&line.split(' ').collect::<Vec<_>>()).env("PATH", &path));
    let summary = run(
        "match --game trek --pairs 1 --json --out run --bots py script js --each sandbox=on depth=1 legalmoves=true",
    )
    .json(0);
    assert_eq!((&summary["games"], &summary["forfeits"]), (&json!(6), &json!([])));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn check_gives_the_same_conditions() {
    let Some(folder) = class("cat ../../private.txt >/dev/null || exit 1") else { return };
    let line = format!("check --engine bots/eve --game trek --sandbox --allow {}", mock());
    folder.line(&line).expect(1, "private.txt");
    folder.line(&format!("{} --arg greedy --memory 40", line.replace("bots/eve", &mock()))).expect(1, "of 40 allowed");
    folder.line(&format!("{line} --allow private.txt")).expect(0, "Fit for tictac match: yes");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_forfeit_is_reproduced_under_the_conditions_that_it_happened_in() {
    let reads_outside = format!("cat ../../private.txt >/dev/null || exec '{}' crash", mock());
    for (bot, key, flag, cause) in [
        (reads_outside, "sandbox=on", format!("--sandbox --allow {}", mock()), "exited with status 3"),
        (
            format!("exec '{}' greedy", mock()),
            "memory=40 sandbox=off",
            "--memory 40 --no-sandbox".into(),
            "of 40 allowed",
        ),
    ] {
        let Some(folder) = class(&bot) else { return };
        play(&folder, key).expect(0, "2 forfeits");
        folder.write("lost.ugi", folder.line("replay run 2 --script").stdout);
        assert!(folder.read("lost.ugi").contains(flag.split(" --").next().unwrap()));
        folder.write("a.epd", "xl@0,0/om@1,0 x f am 0,1; game trek;");
        folder.line("test lost.ugi --option GAME=trek --engine bots/eve --no-sandbox").expect(0, "1 passed");
        folder.line(&format!("test lost.ugi --option GAME=trek --engine bots/eve {flag}")).expect(1, cause);
        assert!(!folder.line("suite a.epd --engine bots/eve --no-sandbox").expect(0, "Solved").stdout.contains(cause));
        folder.line(&format!("suite a.epd --engine bots/eve {flag}")).expect(0, cause);
        folder.line(&format!("review run 1 --engine bots/eve {flag}")).expect(2, cause);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_review_in_a_sandbox_has_its_tables() {
    let Some(folder) = class("") else { return };
    folder.write("a.pgn", "[Variant \"two-hard\"] [FEN \"4/4/4/4 b2 x 4 4\"] 1. a1 b2 2. c1 a3 3. a2 c3");
    let review = folder.line("review a.pgn --json").json(0);
    assert_ne!(review, folder.line("review a.pgn --json --option Tables=off --depth 1").json(0));
    assert_eq!(review, folder.line("review a.pgn --json --sandbox --depth 1").json(0));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn without_a_working_sandbox_nothing_is_played() {
    let folder = Folder::new();
    folder.write_program("broken/bwrap", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1");
    folder.write_program("old/bwrap", "echo 'bwrap: Unknown option --disable-userns' >&2; exit 1");
    ["a.ugi", "a/bot.py", "b/bot.py"].iter().for_each(|name| folder.write(name, "> isready\n< readyok"));
    folder.write("a.epd", "5/5/5/5/5 c3 x 4 4 am b2");
    folder.write("a.pgn", "[Variant \"two-hard\"] [FEN \"6/6/6/6/6/6 b2 x 4 4\"] 1. a1");
    for (path, cause) in [("empty", "needs the program bwrap"), ("broken", "{ userns, }"), ("old", "too old")] {
        for line in [
            "match --engine --engine --each sandbox=on --keep-going --out run",
            "match --bots a b --out run",
            "match --engine cmd=a --engine",
            "check --sandbox",
            "check --engine a",
            "test a.ugi --engine a",
            "suite a.epd --engine a",
            "review a.pgn --engine a",
            "gui --no-open --port 0 --engine a",
        ] {
            let run = Run::of(folder.command(&line.split(' ').collect::<Vec<_>>()).env("PATH", folder.path(path)));
            run.expect(2, cause).expect(2, "install bubblewrap").expect(2, "--no-sandbox or the key sandbox=off");
        }
    }
    assert!(!folder.path("run").exists());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_seed_is_too_long_to_search_for_or_gets_a_warning() {
    let Some(folder) = class("") else { return };
    let line = "match --pairs 1 --json --engine --engine --each depth=1";
    let run = folder.line(&format!("{line} sandbox=on"));
    assert!((1 << 40..1 << 53).contains(&run.json(0)["seed"].as_u64().unwrap()));
    for (keys, is_warned) in [("sandbox=on --seed 4000000000", true), ("--seed 1", false), ("sandbox=on", false)] {
        assert_eq!(folder.line(&format!("{line} {keys}")).expect(0, "{").stderr.contains("so short"), is_warned);
    }
}
