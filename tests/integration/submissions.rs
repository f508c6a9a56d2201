//! A download from a learning platform is taken as it comes.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::common::*;

fn play(folder: &Folder, flags: &str) -> Run {
    folder.line(&format!("match --game trek --pairs 1 --no-sandbox --out run --json --bots in/*/{flags}"))
}

fn sound(folder: &Folder, path: &str) {
    folder.write_program(&format!("in/{path}"), &shell_bot(ANSWER));
}

fn stored(folder: &Folder, name: &str) -> Value {
    let settings: Value = serde_json::from_str(&folder.read("run/match.json")).unwrap();
    settings["engines"].as_array().unwrap().iter().find(|engine| engine["name"] == name).unwrap().clone()
}

#[test]
fn the_file_to_run_is_found() {
    let cases = [
        ("nested", "hw/src/bot.py", "__MACOSX/hw/._bot.py hw/.git/HEAD hw.zip notes.txt"),
        ("main", "Main.py", "util.py"),
        ("shouted", "BOT.JS", "main.py"),
        ("only", "my agent.py", "README.md run.sh fast.c lib/bot.py"),
        ("packaged", "src/bot.py", "setup.py"),
        ("dashed", "-i.py", ""),
        ("jar", "Player.jar", "Main.java build.py"),
        ("built", "build/bot", "bot.cpp"),
    ];
    let folder = Folder::with(&[("in/__MACOSX/main/._Main.py", "")]);
    ["a/bot", "b/bot"].iter().for_each(|path| sound(&folder, path));
    for (name, entry, others) in cases {
        others.split_whitespace().chain([entry]).for_each(|file| folder.write(&format!("in/{name}/{file}"), ""));
    }
    assert_eq!(play(&folder, "").json(0)["engines"].as_array().unwrap().len(), 2 + cases.len());
    for (name, entry, _) in cases {
        let engine = stored(&folder, name);
        let run = engine["args"].as_array().unwrap().last().map(|file| file.as_str().unwrap().trim_start_matches("./"));
        let path = run.map(|file| format!("{}/{file}", engine["dir"].as_str().unwrap()));
        assert_eq!(path.as_deref().or(engine["cmd"].as_str()).unwrap(), format!("in/{name}/{entry}"));
    }
}

#[test]
fn a_nested_bot_runs_where_it_lies_and_all_of_its_folder_counts() {
    let folder = Folder::with(&[("in/a/hw/weights", "1"), ("in/a/notes.txt", "1")]);
    folder.write("in/a/hw/play.sh", format!("test -f weights || exit 1\n{}", shell_bot(ANSWER)));
    folder.write("flat.sh", shell_bot(ANSWER));
    assert_eq!(play(&folder, " flat.sh").json(0)["games"], 2);
    play(&folder, " flat.sh").expect(0, "Resuming after 2 games");
    folder.write("in/a/notes.txt", "2");
    play(&folder, " flat.sh").expect(2, "--replace a");
}

#[test]
fn all_that_cannot_play_are_listed_before_any_game_with_what_to_do() {
    let cases = [
        ("bot.cpp gen.py", "found bot.cpp; compile it to a program named bot"),
        ("hw.zip", "found hw.zip; unpack it"),
        ("hw.zip hw/Bot.java", "found Bot.java; compile it to a runnable jar"),
        ("a.py b.py", "found a.py and b.py; name the one to run bot.py"),
        ("x/bot.py y/bot.py", "found x and y; it needs bot.py"),
        ("work.ipynb", "export it as a script"),
        ("bot.exe", "it is for Windows"),
        (".DS_Store", "found nothing"),
    ];
    let folder = Folder::new();
    ["a/bot", "b/bot"].iter().for_each(|path| sound(&folder, path));
    folder.write_program("in/typo/bot", "echo 'SyntaxError: so sorry' >&2; exit 1");
    for (at, (files, _)) in cases.iter().enumerate() {
        files.split(' ').for_each(|file| folder.write(&format!("in/{at}/{file}"), ""));
    }
    for (flags, status) in [(" --keep-going=off", 2), ("", 0)] {
        let run = play(&folder, flags);
        let before = run.expect(status, "SyntaxError: so sorry").stderr.split("Playing").next().unwrap();
        cases.iter().for_each(|(_, advice)| assert!(before.contains(advice), "{advice}: {before}"));
        assert_eq!(folder.path("run").exists(), status == 0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_stops_nobody() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let folder = Folder::new();
    for (name, file) in [(&b"Jos\xe9"[..], &b"h\xe9.sh"[..]), (b"Jos\xe8", b"bot.sh"), (b"\xff", b"\xfe.zip")] {
        let place = folder.path("in").join(OsStr::from_bytes(name));
        std::fs::create_dir_all(&place).unwrap();
        std::fs::write(place.join(OsStr::from_bytes(file)), shell_bot(ANSWER)).unwrap();
    }
    let summary = play(&folder, "").json(0);
    assert_eq!((&summary["engines"], &summary["games"]), (&json!(["Jos%E8", "Jos%E9", "%FF"]), &json!(2)));
    play(&folder, " --drop %FF").expect(0, "Resuming after 2 games");
    folder.line("report run --csv grades.csv --feedback pages").expect(0, "2 games");
    assert!(folder.read("pages/Jos%E9.html").contains("Rank"));
}

#[test]
fn a_name_matches_whether_its_accents_are_composed_or_not() {
    let (folder, composed, apart) = (Folder::new(), "Jos\u{e9}", "Jose\u{301}");
    [apart, "ann"].iter().for_each(|name| sound(&folder, &format!("{name}/bot")));
    assert_eq!(play(&folder, "").json(0)["engines"], json!([composed, "ann"]));
    // Earlier releases stored a name as the folder spelled it.
    for file in ["run/match.json", "run/games.jsonl"] {
        folder.write(file, folder.read(file).replace(composed, apart));
    }
    std::fs::rename(folder.path(&format!("in/{apart}")), folder.path(&format!("in/{composed}"))).unwrap();
    play(&folder, "").expect(0, "Resuming after 2 games");
    for name in [composed, apart] {
        folder.write(&format!("in/{composed}/notes"), name);
        play(&folder, &format!(" --replace {name}")).expect(0, "Set 2 games aside");
        folder.line(&format!("review run --player {name}")).expect(0, "2 games");
        folder.line(&format!("replay run 1 --script --player {name}")).expect(0, "bestmove");
        assert!(!folder.line(&format!("report run --anchor {name}=1")).stderr.contains("there is no engine"));
        folder.line(&format!("match --game trek --pairs 1 --no-sandbox --bots in/{name} in/ann")).expect(0, "2 games");
    }
}
