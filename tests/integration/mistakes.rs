//! The mistakes that newcomers make are answered with what to do instead.

use crate::common::*;
use crate::tournament::QUICK;

#[test]
fn a_command_line() {
    let folder = Folder::with(&[("runs/a/match.json", "")]);
    for (line, advice) in [
        ("play", "tictac gui"),
        ("trek", "named with '--game'"),
        ("--game trek match", "put the subcommand first"),
        ("match --games 4", "a pair is two games"),
        ("match class.toml", "named with '--config'"),
        ("match --engine ./bot", "did you mean 'cmd=./bot'"),
        ("match --engine cmd=python3 bot.py", "did you mean 'arg=bot.py'"),
        ("match --each Skill=3", "'option.Skill'"),
        ("match --legal-moves", "legalmoves=true"),
        ("check --engine python3 bot.py", "'--arg' before each argument"),
        ("test lost", "cannot read lost"),
        ("report runs", "name the folders within it"),
    ] {
        folder.line(line).expect(2, advice);
    }
    folder.run(&["report", "--counts", "[1, 2, 3, 4, 5]"]).expect(0, "30 games");
}

#[test]
fn a_config() {
    for (config, advice) in [
        ("game = trek", "text needs quotes"),
        (r#"out = "runs\new""#, "within single quotes"),
        (r#"each.arg = ["bots\first.py"]"#, "within single quotes"),
        (r#"book = "books\small""#, "within single quotes"),
    ] {
        Folder::with(&[("c", config)]).line("match --config c").expect(2, "c:1: ").expect(2, advice);
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn a_tilde_in_a_config_is_the_home_folder() {
    let folder = Folder::with(&[("c", "out = '~/run'\npairs = 1\njson = true")]);
    let mut command = folder.command(&format!("match --config c {QUICK}").split(' ').collect::<Vec<_>>());
    assert!(command.env("HOME", folder.path("home")).output().unwrap().stdout.starts_with(b"{"));
    assert!(folder.path("home/run/games.jsonl").exists());
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn a_bot_saved_on_windows() {
    for script in ["#!/bin/sh\r\n", "\u{feff}#!/bin/sh\n"] {
        let folder = Folder::new();
        folder.write_executable("bot", script);
        folder.line("check --engine ./bot").expect(2, "LF line ends and no byte-order mark");
    }
}

#[test]
fn an_update_that_pins_less_than_it_seems_to() {
    let folder = Folder::with(&[("a.ugi", "> qeury fen\n> go movetime 1\n< bestmove a1\n")]);
    folder.line("test a.ugi --update").expect(0, "is not pinned").expect(0, "now expects an error");
}

#[test]
fn an_engine_that_forfeits_every_game() {
    let broken = format!("cmd={}", mock());
    let run = Folder::new().run(&["match", "--pairs", "1", "--engine", "depth=1", "--engine", &broken, "arg=illegal"]);
    run.expect(0, "'mock-engine' forfeited every game").expect(0, "legalmoves=true");
}
