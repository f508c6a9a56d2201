//! A bot is a folder.

use serde_json::json;

use crate::common::*;

pub fn write_bot(folder: &Folder, name: &str, first: &str) {
    folder.write_program(&format!("{name}/bot"), &format!("{first}\nexec '{}'", mock()));
}

fn play(folder: &Folder, bots: &str, flags: &str) -> Run {
    folder
        .line(format!("match --game trek --pairs 1 --out run --each depth=1 sandbox=off --bots {bots} {flags}").trim())
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn a_bot_is_named_after_its_folder_and_runs_in_it() {
    let folder = Folder::with(&[("a/j.doe/weights.txt", "1")]);
    write_bot(&folder, "a/j.doe", "test -f weights.txt || exit 1");
    ["b/late/cy", "x/one/src", "x/two/src"].iter().for_each(|name| write_bot(&folder, name, ""));
    folder.link("linked", "b/late/cy");
    let summary =
        play(&folder, "a/j.doe/ ./b/late/cy linked/ x/one/src --engine name=two cmd=x/two/src/", "--json").json(0);
    assert_eq!(summary["engines"], json!(["two", "j.doe", "cy", "linked", "src"]));
    assert_eq!(summary["forfeits"], json!([]));
    play(&Folder::with(&[("x/src/bot", ""), ("y/src/bot", "")]), "x/src y/src", "")
        .expect(2, "y/src would be named 'src'");
    folder.line("check --engine a/j.doe --game trek --no-sandbox").expect(0, "Fit for tictac match: yes");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn a_folder_needs_exactly_one_bot() {
    let folder = Folder::with(&[("none/notes.txt", ""), ("two/bot.py", ""), ("two/bot.js", ""), ("plain/bot", "")]);
    ["a", "b"].iter().for_each(|name| write_bot(&folder, name, ""));
    for (name, cause) in
        [("none", "holds no bot: found notes.txt"), ("two", "holds bot.js and bot.py"), ("plain", "not executable")]
    {
        play(&folder, &format!("a b {name}"), "--keep-going=off").expect(2, cause);
    }
    play(&folder, "a b none", "").expect(0, "'none' sat out: it cannot start: the folder none holds no");
    write_bot(&folder, "none", "");
    play(&folder, "a b none", "").expect(0, "6 games of");
    folder.line("match --engine cmd=./two --engine --no-sandbox").expect(2, "holds bot.js and bot.py");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn any_change_in_the_folder_is_a_change_to_the_bot() {
    let folder = Folder::with(&[("bots/a/module.py", "1"), ("nets/deep/net", "1")]);
    ["bots/a", "bots/b"].iter().for_each(|name| write_bot(&folder, name, ""));
    for (link, target) in [("lib", "../../nets"), ("circle", "."), ("broken", "nowhere")] {
        folder.link(&format!("bots/a/{link}"), target);
    }
    play(&folder, "bots/a bots/b", "").expect(0, "2 games");
    folder.write("bots/a/__pycache__/module.pyc", "1");
    play(&folder, "bots/a bots/b", "--replace a").expect(0, "--replace finds no change in engine 'a'");
    for file in ["bots/a/module.py", "nets/deep/net"] {
        folder.write(file, "2");
        play(&folder, "bots/a bots/b", "").expect(2, "--replace a");
        assert!(
            !play(&folder, "bots/a bots/b", "--replace a").expect(0, "Set 2 games aside").stderr.contains("no change")
        );
    }
    std::fs::rename(folder.path("bots"), folder.path("moved")).unwrap();
    play(&folder, "moved/a moved/b", "").expect(0, "Resuming after 2 games");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn a_run_that_did_not_look_behind_links_or_at_arguments_still_resumes() {
    let folder = Folder::with(&[("lib/own", "1"), ("nets/net", "1"), ("bot.jl", "1")]);
    let command =
        format!("match --pairs 1 --out run --engine cmd={} arg=bot.jl watch=lib --engine --each depth=1", mock());
    folder.line(&command).expect(0, "2 games");
    let mut settings: serde_json::Value = serde_json::from_str(&folder.read("run/match.json")).unwrap();
    for key in ["linked_sha256", "argument_files"] {
        settings["engines"][0].as_object_mut().unwrap().remove(key).unwrap();
    }
    folder.write("run/match.json", settings.to_string());
    folder.link("lib/linked", "../nets");
    assert!(!folder.line(&command).expect(0, "Resuming after 2 games").stderr.contains("changed"));
    folder.write("nets/net", "2");
    folder.line(&command).expect(2, "a folder that lib links to has changed");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn another_interpreter_is_only_a_warning() {
    let folder = Folder::with(&[("a/bot.py", ""), ("b/bot.py", "")]);
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    for (version, said) in [(1, "2 games"), (2, "engine 'a': it now runs on another copy of python3")] {
        folder.write_program("bin/python3", &format!("exec '{}' {version}", mock()));
        let words = ["match", "--pairs", "1", "--out", "run", "--no-sandbox", "--bots", "a", "b"];
        Run::of(folder.command(&words).env("PATH", &path)).expect(0, said);
    }
}
