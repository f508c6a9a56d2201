//! What Windows does differently. Most of it is tested everywhere.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use serde_json::json;

use crate::common::*;
use crate::tournament::QUICK;

#[test]
fn the_class_recipe_works_where_no_shell_expands_its_pattern() {
    let folder = Folder::with(&[("bots [1]/notes.txt", ""), ("bots [1]/.git/HEAD", ""), ("bots [1]/ben/bot", "")]);
    let own = if cfg!(windows) { "bots [1]/ben/bot.exe" } else { "bots [1]/ben/bot" };
    ["bots [1]/ada/bot.exe", own].iter().for_each(|name| folder.install(Path::new(&mock()), name));
    let play = |pattern| {
        let flags = "--game trek --each depth=1 --no-sandbox --pairs 1 --out run --json";
        folder.run(&Vec::from_iter(["match", "--engine", "--bots", pattern].into_iter().chain(flags.split(' '))))
    };
    play("bot/*/").expect(2, "nothing matches bot/*/");
    let summary = play("bots [1]/*/").json(0);
    assert_eq!((&summary["engines"], &summary["games"]), (&json!(["tictac", "ada", "ben"]), &json!(6)));
    if cfg!(windows) {
        play(r".\BOTS [1]\*\").expect(0, "Resuming after 6 games");
    }
}

#[test]
fn every_list_of_paths_takes_a_pattern() {
    let (script, suite) = ("> isready\n< readyok", "5/5/5/5/5 c3 x 4 4 am b2");
    let folder = Folder::with(&[("a.ugi", script), ("b.ugi", script), ("a.epd", suite), ("b.epd", suite)]);
    folder.line("test *.ugi").expect(0, "2 passed");
    assert_eq!(folder.line("suite ?.epd --depth 1 --json").json(0)["total"], 2);
    for shard in 1..=2 {
        folder
            .line(&format!("match --seed 1 --pairs 2 --shard {shard}/2 --out runs/{shard} {QUICK}"))
            .expect(0, "2 games");
    }
    folder.line("report runs/*").expect(0, "4 games");
    let run = crate::gui::Server::start(&folder, &["--run", "runs/*"]).json("/run.json");
    assert_eq!(run["games"].as_array().unwrap().len(), 4);
}

#[test]
fn a_file_that_is_open_for_a_moment_is_still_replaced() {
    let folder = Folder::with(&[("grades.csv", "")]);
    folder.line(&format!("match --pairs 1 --out run {QUICK}")).expect(0, "2 games");
    let reader = File::open(folder.path("grades.csv")).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| (std::thread::sleep(Duration::from_millis(500)), drop(reader)));
        folder.line("report run --csv grades.csv").expect(0, "2 games");
    });
    assert!(folder.read("grades.csv").contains("wins"));
}

#[cfg(windows)]
#[test]
fn a_file_that_a_spreadsheet_holds_is_kept_and_named() {
    use std::os::windows::fs::OpenOptionsExt;

    let folder = Folder::with(&[("grades.csv", "")]);
    folder.line(&format!("match --pairs 1 --out run {QUICK}")).expect(0, "2 games");
    let _held = File::options().read(true).share_mode(1).open(folder.path("grades.csv")).unwrap();
    folder.line("report run --csv grades.csv").expect(2, "cannot write grades.csv").expect(2, "close it there");
    assert_eq!((folder.read("grades.csv"), folder.path("").read_dir().unwrap().count()), (String::new(), 2));
}

#[test]
#[cfg(windows)]
fn python3_is_any_python_and_an_app_alias_comes_last() {
    for (programs, chosen) in [
        (&["WindowsApps/python.exe", "WindowsApps/python3.exe", "bin/py.exe"][..], "bin"),
        (&["WindowsApps/python3.exe", "bin/python.exe"], "bin"),
        (&["WindowsApps/python3.exe"], "WindowsApps"),
    ] {
        let folder = Folder::with(&[("a/bot.py", ""), ("b/bot.py", "")]);
        for program in programs {
            // Like an alias with no Python behind it, tictac itself takes no script.
            folder.install(Path::new(&if program.starts_with(chosen) { mock() } else { TICTAC.into() }), program);
        }
        let path = std::env::join_paths(["WindowsApps", "bin"].map(|name| folder.path(name))).unwrap();
        let mut command =
            folder.command(&["match", "--pairs", "1", "--out", "run", "--no-sandbox", "--bots", "a", "b"]);
        Run::of(command.env("PATH", path)).expect(0, "2 games");
        // An alias cannot be read, so its contents must play no part.
        programs.iter().filter(|name| name.starts_with("Windows")).for_each(|name| {
            folder.write(name, [std::fs::read(folder.path(name)).unwrap(), vec![0]].concat());
        });
        assert!(!Run::of(&mut command).expect(0, "Resuming").stderr.contains("another copy"));
    }
}

#[test]
#[cfg(windows)]
fn a_script_gets_a_hint_and_arguments_keep_their_backslashes() {
    let folder = Folder::with(&[("bot.py", "")]);
    for line in ["match --engine cmd=bot.py --engine", "check --engine .\\bot.py"] {
        folder.line(line).expect(2, "cmd=python3 arg=bot.py");
    }
    let (cmd, args) = (format!("cmd={}", mock()), r#"args=a\b '\\host\my net' "C:\x y\""#);
    folder
        .run(&["match", "--pairs", "1", "--out", "run", "--engine", "depth=1", "--engine", &cmd, args])
        .expect(0, "2 games");
    let settings: serde_json::Value = serde_json::from_str(&folder.read("run/match.json")).unwrap();
    assert_eq!(settings["engines"][1]["args"], json!([r"a\b", r"\\host\my net", r"C:\x y\"]));
}
