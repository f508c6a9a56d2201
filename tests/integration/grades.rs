//! `report --csv` and `report --anchor`.

use serde_json::Value;

use crate::common::*;

fn play(folder: &Folder, names: &[&str]) {
    let engines: Vec<String> = names.iter().map(|name| format!("name={name}")).collect();
    let mut words: Vec<&str> =
        "match --game trek --seed 1 --pairs 8 --out run --each depth=1 option.Skill=17".split(' ').collect();
    words.extend(engines.iter().flat_map(|name| ["--engine", name]));
    folder.run(&[&words[..], &["--engine", "name=best", "option.Skill=20"]].concat()).expect(0, "games of");
}

#[test]
fn the_csv_has_the_standings_and_no_formula() {
    let folder = Folder::new();
    play(&folder, &["José, \"Pepe\"", "=1+1", " @SUM(1)", "-2", "a;=1"]);
    let summary = folder.line("report run --json --csv grades.csv").json(0);
    let text = folder.read("grades.csv");
    assert!(text.starts_with('\u{feff}'));
    assert!(text.contains("\r\n\"a;=1\","));
    let mut table = csv::Reader::from_reader(text.as_bytes());
    let (columns, rows) = (table.headers().unwrap().clone(), summary["standings"].as_array().unwrap());
    assert!(columns.iter().eq(rows[0].as_object().unwrap().keys()));
    let records: Vec<_> = table.records().map(Result::unwrap).collect();
    assert_eq!(records.len(), 6);
    for (record, row) in records.iter().zip(rows) {
        let name = row["name"].as_str().unwrap();
        assert_eq!(record[0], if name.starts_with(char::is_alphabetic) { name.into() } else { format!("'{name}") });
        for (column, cell) in columns.iter().zip(record).skip(1) {
            assert_eq!(cell.parse().ok(), row[column].as_f64().map(|figure| (figure * 100.0).round() / 100.0));
        }
    }
}

#[test]
fn an_anchor_moves_all_ratings_together() {
    for names in [&["a=b", "c", "d"][..], &["a=b"]] {
        let folder = Folder::new();
        play(&folder, names);
        let plain = folder.line("report run --json").json(0);
        let anchored = folder.line("report run --json --anchor a=b=1500 --html page.html").json(0);
        let rows = |summary: &Value| summary["standings"].as_array().unwrap().clone();
        let elo = |row: &Value| row["elo"].as_f64().unwrap();
        let base = elo(rows(&plain).iter().find(|row| row["name"] == "a=b").unwrap());
        for (before, after) in rows(&plain).iter().zip(rows(&anchored)) {
            assert!((elo(&after) - 1500.0 - (elo(before) - base)).abs() < 1e-9);
        }
        assert!(folder.read("page.html").contains("1500.0"));
        folder.line("report run --anchor best=-20").expect(0, "-20.0");
        folder.line("report run --anchor bset=0 --csv none.csv").expect(2, "did you mean 'best'");
        folder.line("report run --anchor best=nan").expect(2, "such as reference=1500");
        assert!(!folder.path("none.csv").exists());
    }
    let sample = project("tests/data/run-v1").display().to_string();
    Folder::new().run(&["report", &sample, "--anchor", "crasher=0"]).expect(2, "has no rating (lost all)");
}
