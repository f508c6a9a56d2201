//! An output replaces only what the same kind of output wrote before.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::common::*;
use crate::tournament::QUICK;

const TUNE: &str = "tune --game trek --pairs 8 --out t --engine depth=1 --params params";
const PARAMS: &str = "Skill, int, 5, 0, 20, 2, 0.02";

fn contents(folder: &Folder) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = walkdir::WalkDir::new(folder.path("")).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter_map(|path| Some((path.clone(), std::fs::read(path).ok()?))).collect()
}

#[test]
fn an_output_that_would_replace_something_is_refused() {
    let folder = Folder::with(&[
        ("bot.py", "1"),
        ("net.bin", "1"),
        ("lib/module", "1"),
        ("book", "xl@0,0/om@1,0 x f"),
        ("c.toml", "pairs = 1"),
        ("s.epd", "5/1x3/4o/ox3/5 b2 x 2 2 0 bm b3;"),
        ("scripts/z.ugi", "> isready\n< readyok"),
    ]);
    let engines = format!("--engine cmd={} arg=crash arg=bot.py option.Net=net.bin watch=lib --engine", mock());
    let play = format!("match --game trek --config c.toml --book book {engines} --each depth=1 --out");
    for out in ["r", "other"] {
        folder.line(&format!("{play} {out}")).expect(0, "2 forfeits");
    }
    folder.write("r/replaced-1.jsonl", "");
    std::fs::hard_link(folder.path("r/games.jsonl"), folder.path("hard")).unwrap();
    let whole = folder.path("r/games.jsonl").display().to_string();
    let mut records = vec!["r/games.jsonl", "./r/../r/match.json", "r/new/../games.jsonl", &whole, "other/games.jsonl"];
    records.extend(["r/forfeits/1.log", "r/replaced-1.jsonl", "r/replaced-2.jsonl"]);
    #[cfg(unix)]
    {
        folder.link("soft", "r/games.jsonl");
        folder.link("alias", "r");
        records.extend(["soft", "alias/games.jsonl"]);
    }
    let of_run = ["hard", "bot.py", "net.bin", "lib/module", "book"];
    let engine = format!("--engine {} --arg none --arg bot.py --option Net=net.bin", mock());
    let before = contents(&folder);
    for (command, inputs) in [
        ("review r --suite", &of_run[..]),
        ("review r --pgn", &of_run),
        ("report r --pgn", &of_run),
        ("report r --html", &of_run),
        ("report r --csv", &of_run),
        (&format!("{play} r --log"), &[&of_run[..], &["c.toml", "r/report.html"]].concat()),
        (&format!("suite s.epd {engine} --junit"), &["s.epd", "bot.py", "net.bin"]),
        (&format!("test scripts {engine} --junit"), &["scripts/z.ugi", "bot.py", "net.bin"]),
    ] {
        for output in records.iter().chain(inputs) {
            let words: Vec<&str> = command.split(' ').chain([*output]).collect();
            folder.run(&words).expect(2, " would ");
        }
    }
    folder.line(&format!("{play} new --log new/games.jsonl")).expect(2, "a record of a run");
    folder.line("report r --site r/forfeits").expect(2, "a record of a run");
    folder.line("report r --pgn same --csv ./same").expect(2, "--pgn and --csv would both write");
    assert!(contents(&folder) == before);
    folder.line("report r --pgn r/games.pgn --html r/report.html --csv r/grades.csv").expect(0, "2 games");
}

#[test]
fn each_output_replaces_its_own_kind_and_an_empty_file_and_no_other() {
    let folder = Folder::with(&[("a.ugi", "> isready\n< readyok"), ("b.ugi", "> isready\n< readyok"), ("empty", "")]);
    let play = format!("match --game trek --pairs 1 --out r {QUICK}");
    folder.line(&play).expect(0, "2 games");
    folder.write("params", PARAMS);
    folder.line(TUNE).expect(0, "Skill");
    let outputs = [
        ("test a.ugi --junit", "junit"),
        ("report r --pgn", "pgn"),
        ("report r --html", "html"),
        ("report r --csv", "csv"),
        ("review r --depth 1 --pgn", "reviewed"),
        (&format!("match --pairs 1 {QUICK} --log"), "log"),
    ];
    for (command, own) in outputs {
        for output in [own, own, "empty"] {
            folder.line(&format!("{command} {output}")).expect(0, "");
        }
        folder.write("empty", "");
    }
    folder.write("one/games.pgn", folder.read("pgn"));
    folder.write("two/games.pgn", folder.read("pgn").repeat(2));
    folder.write("annotated-pgn", folder.read("pgn").replacen("2. ", "{a trap} 2. ", 1));
    folder.write("annotated-reviewed", folder.read("reviewed").replacen("2. ", "{1} 2. ", 1));
    folder.write("longer-csv", folder.read("csv") + "carl,absent\r\n");
    folder.write("joined", folder.read("pgn") + "[Event \"Club\"]\n[White \"A\"]\n\n1. c3 *\n");
    let before = contents(&folder);
    for (command, own) in outputs {
        let others = outputs.iter().map(|&(_, other)| other).filter(|&other| other != own);
        for output in others.chain([
            "t/tune.json",
            "t/tune.html",
            "b.ugi",
            "joined",
            "annotated-pgn",
            "annotated-reviewed",
            "longer-csv",
        ]) {
            assert_eq!(folder.line(&format!("{command} {output}")).expect(2, "this would overwrite").stdout, "");
        }
    }
    folder.line("report r --pgn two/games.pgn").expect(2, "this would overwrite");
    folder.line(&play.replace("--out r", "--out one")).expect(2, "the games of another run");
    folder.line("test --junit a.ugi b.ugi").expect(2, "a.ugi, which is not a JUnit report");
    assert!(contents(&folder) == before);
}

#[test]
fn a_run_and_a_tuning_take_no_folder_in_which_they_would_replace_something() {
    let files = ["a/games.pgn", "b/report.html", "c/games.jsonl", "d/forfeits/1.log", "e/tune.html", "f/notes.txt"];
    let folder = Folder::with(&files.map(|file| (file, "mine\n")));
    folder.write("params", PARAMS);
    folder.line(TUNE).expect(0, "Skill");
    let before = contents(&folder);
    for out in ["a", "b", "c", "d", "t"] {
        assert_eq!(folder.line(&format!("match --pairs 1 --out {out} {QUICK}")).expect(2, "").stdout, "");
    }
    folder.line(&TUNE.replace("--out t", "--out e")).expect(2, "tune.html");
    assert!(contents(&folder) == before);
    folder.line(TUNE).expect(0, "Skill");
    folder.line(&format!("match --pairs 1 --out f {QUICK}")).expect(0, "2 games");
    folder.line(&TUNE.replace("--out t", "--out f")).expect(2, "f holds a match");
}

#[test]
fn a_review_adds_to_a_suite_and_keeps_every_line() {
    let folder = Folder::new();
    folder.line(&format!("match --game trek --seed 1 --pairs 3 --out r {QUICK}")).expect(0, "6 games");
    let review = |games: &str| folder.line(&format!("review r {games} --depth 3 --suite s.epd"));
    review("1 2 3 4 5 6").expect(0, "new");
    let all = folder.read("s.epd");
    let own = format!("\u{feff}# mine\r\n5/1x3/4o/ox3/5 b2 x 2 2 0 bm b3;\r\n{}", all.lines().next().unwrap());
    folder.write("s.epd", &own);
    for _ in 0..2 {
        review("1 2 3 4 5 6").expect(0, &format!("has {} positions", all.lines().count() + 1));
        assert_eq!(folder.read("s.epd"), own.clone() + &all[all.find('\n').unwrap()..].replace('\n', "\r\n"));
    }
    folder.write("s.epd", utf16(&own));
    review("1 2 3 4 5 6").expect(0, "new");
    assert_eq!(folder.line("suite s.epd --depth 1 --json").json(0)["total"], all.lines().count() + 1);
}

#[test]
fn the_drafts_of_a_killed_command_are_cleared_by_the_next() {
    let drafts = ["site/.tictac-a.draft", "site/games/.tictac-b.draft"];
    let folder = Folder::with(&[(drafts[0], "half"), (drafts[1], "")]);
    folder
        .run(&["report", &project("tests/data/run-v2").display().to_string(), "--site", "site"])
        .expect(0, "The site");
    assert_eq!(drafts.map(|draft| folder.path(draft).exists()), [false; 2]);
}
