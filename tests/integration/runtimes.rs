//! A sound bot plays in the sandbox, however its language is installed.
#![cfg(target_os = "linux")]

use std::process::Command;

use serde_json::json;

use crate::common::*;

/// It holds 20 MB, and makes a gigabyte of garbage for each move.
const JAVA: &str = r#"
public class Bot {
    static byte[][] held = new byte[200][];
    public static void main(String[] arguments) {
        var input = new java.util.Scanner(System.in);
        while (input.hasNextLine()) {
            var words = input.nextLine().split(" ");
            if (words[0].equals("ugi")) System.out.println("ugiok");
            if (words[0].equals("isready")) System.out.println("readyok");
            if (words[0].equals("go")) {
                for (int i = 0; i < 10000; i++) held[i % 200] = new byte[100000];
                System.out.println("bestmove " + words[words.length - 1]);
            }
        }
    }
}"#;

/// Plays `bot` against tictac, with the folder `bin` first on the path.
fn assert_plays(folder: &Folder, flags: &str) {
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    let line = format!("match --game trek --pairs 1 --json --engine --bots bot --each depth=1{flags}");
    let summary = Run::of(folder.command(&Vec::from_iter(line.split(' '))).env("PATH", path)).json(0);
    assert_eq!((&summary["games"], &summary["forfeits"]), (&json!(2), &json!([])));
}

#[test]
fn java_is_told_its_memory_and_may_be_behind_a_shim() {
    if !has_sandbox() || !has_program("javac", &["-version"]) {
        return;
    }
    let folder = Folder::with(&[("Bot.java", JAVA), ("bot/README", ""), ("version", "17")]);
    for line in ["javac Bot.java", "jar cfe bot/bot.jar Bot Bot.class"] {
        let words = Vec::from_iter(line.split(' '));
        assert!(Command::new(words[0]).args(&words[1..]).current_dir(folder.path("")).status().unwrap().success());
    }
    assert_plays(&folder, " memory=160 sandbox=off");
    let real = which::which("java").unwrap();
    folder.write_program(
        "bin/java",
        &format!("test -f '{}' && exec '{}' \"$@\"", folder.path("version").display(), real.display()),
    );
    assert_plays(&folder, " memory=160");
}

#[test]
fn a_jdk_8_outside_usr_is_found_also_by_a_bots_own_script() {
    if !has_sandbox() {
        return;
    }
    for (file, text) in [("bot/bot.jar", ""), ("bot/bot", "#!/bin/sh\nexec java -cp . Main")] {
        let folder = Folder::with(&[("jdk/jre/lib/rt.jar", &shell_bot(ANSWER)), ("bin/other", "")]);
        folder.write_executable(file, text);
        folder.write_program("jdk/bin/java", &format!(". '{}'", folder.path("jdk/jre/lib/rt.jar").display()));
        folder.link("bin/java", "../jdk/bin/java");
        assert_plays(&folder, "");
    }
}

#[test]
fn an_editable_package_is_there_without_the_rest_of_its_project() {
    if !has_sandbox() || !has_python() {
        return;
    }
    let bot = std::fs::read_to_string(project("scripts/random_bot.py")).unwrap();
    let folder = Folder::with(&[("course/kit/__init__.py", &bot), ("course/solution.py", "")]);
    assert!(
        Command::new(python()).args(["-m", "venv", "--without-pip"]).arg(folder.path("")).status().unwrap().success()
    );
    let version = std::fs::read_dir(folder.path("lib")).unwrap().next().unwrap().unwrap().file_name();
    let hook = format!(
        "import importlib.util, sys
MAPPING = {{'kit': {:?}}}
class Finder:
    def find_spec(name, *_):
        return importlib.util.spec_from_file_location(name, MAPPING[name] + '/__init__.py') if name in MAPPING else None
sys.meta_path.append(Finder)",
        folder.path("course/kit")
    );
    folder.write(&format!("lib/{}/site-packages/__editable___kit_finder.py", version.display()), hook);
    folder.write(&format!("lib/{}/site-packages/kit.pth", version.display()), "import __editable___kit_finder");
    folder.write(
        "bot/bot.py",
        format!("import os\nassert not os.path.exists({:?})\nimport kit", folder.path("course/solution.py")),
    );
    // Python is asked outside the sandbox, and must import nothing from where the command is given.
    folder.write("pathlib.py", "open('escaped', 'w')");
    assert_plays(&folder, "");
    assert!(!folder.path("escaped").exists());
}
