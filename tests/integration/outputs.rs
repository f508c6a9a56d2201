//! No output replaces an input, an engine or a run's records.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::common::*;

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
fn the_drafts_of_a_killed_command_are_cleared_by_the_next() {
    let drafts = ["site/.tictac-a.draft", "site/games/.tictac-b.draft"];
    let folder = Folder::with(&[(drafts[0], "half"), (drafts[1], "")]);
    folder
        .run(&["report", &project("tests/data/run-v2").display().to_string(), "--site", "site"])
        .expect(0, "The site");
    assert_eq!(drafts.map(|draft| folder.path(draft).exists()), [false; 2]);
}
