//! Each stated limit gives a clear refusal, within 1 GB of address space.

use std::process::Command;

use crate::common::*;
use crate::tournament::QUICK;

fn capped() -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -v 1000000; exec \"$0\" \"$@\"", TICTAC]);
    command
}

fn engine() -> Engine {
    let mut engine = Engine::of(capped());
    engine.send("setoption name Tables value off");
    engine
}

/// What the engine says to some commands, without the `readyok` that shows their end.
fn said(engine: &mut Engine, commands: &str) -> String {
    engine.send(&format!("{commands}\nisready"));
    engine.until("readyok").split_last().unwrap().1.join("\n")
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_hash_is_either_refused_or_leaves_room_to_search() {
    let mut engine = engine();
    engine.send("setoption name Threads value 256");
    let mut refusals = 0;
    for size in [600, 600, 4096, 65536].into_iter().chain((700..1000).step_by(20)) {
        let answer = said(&mut engine, &format!("setoption name Hash value {size}"));
        assert!(
            answer.is_empty() || size > 600 && answer.contains(&format!("Hash: {size} MiB of memory cannot be had"))
        );
        refusals += usize::from(!answer.is_empty());
        engine.search("go depth 3");
    }
    assert!(refusals > 2);
    engine.finish();
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn the_longest_game_can_be_described_and_goes_no_further() {
    let mut engine = engine();
    engine
        .send("setoption name Game value two-berkeley\nsetoption name MoveLimit value 0\nuginewgame\nplay c3 b2 c4 d4");
    for shuffles in [100_000; 9].into_iter().chain([99_998]) {
        engine.send(&format!("play{}", " @b3 @c3".repeat(shuffles)));
    }
    assert!(said(&mut engine, "query state").contains(r#""ply":2000000,"#));
    assert!(said(&mut engine, "play @b3").contains("a game holds 2000000 plies"));
    engine.finish();
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn what_is_too_large_is_refused_by_name() {
    let test = "test file";
    let (book, config) = (&format!("match --book file {QUICK}")[..], "match --config file");
    let cases = [
        (test, "> d\n".repeat(17 << 20), "file is larger than 64 MiB"),
        (test, ">\n".repeat(1_000_001), "file:1000001: a script may have 1000000 steps"),
        (test, "x\n".repeat(20 << 20), "only the first 20 errors"),
        (test, format!("~ {}", "a".repeat(40_000)), "file:1: the regex is longer than 32 KiB"),
        (test, "~ (a{1000}){1000}".into(), "exceeds size limit"),
        ("test file --jobs 1025", String::new(), "1..=1024"),
        (book, "#\n".repeat(33 << 20), "file is larger than 64 MiB"),
        (book, "a ".repeat(20 << 20), "file:1: a start may take 256 KiB"),
        (config, "#\n".repeat(1 << 20), "file is larger than 1 MiB"),
        (config, "[[engine]]\n".repeat(90_000), "2 to 500 engines"),
        (config, "\npairs = 1000000001".into(), "file:2: pairs must be from 1 to 1000000000"),
        (config, "\nconcurrency = 0".into(), "file:2: concurrency must be from 1 to 1024"),
        (config, "\nmove-limit = 100001".into(), "file:2: the move limit must be from 1 to 100000"),
        ("match --engine --engine --concurrency 1024 --each depth=1", String::new(), "lower --concurrency"),
        ("book --count 10000001", String::new(), "0..=10000000"),
    ];
    for (line, file, message) in cases {
        let folder = Folder::with(&[("file", &file)]);
        let output = capped().args(line.split(' ')).current_dir(folder.path("")).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && stderr.contains(message), "{message}: {output:?}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_low_limit_on_open_files_is_raised_for_many_engines() {
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -Sn 32; exec \"$0\" \"$@\"", TICTAC]);
    limited.args("match --gauntlet --pairs 1 --each option.Skill=0 depth=1".split(' ')).args(["--engine"; 20]);
    let output = limited.output().unwrap();
    assert!(output.status.success(), "{output:?}");
}
