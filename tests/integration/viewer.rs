//! `report --site`, `gui --run`, and the chart of `report.html`.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::common::*;
use crate::gui::Server;

const RANDOM_MOVERS: &str = "--engine name=a --engine name=b --each option.Skill=0 depth=1";

fn played(flags: &str) -> Folder {
    let folder = Folder::new();
    folder.line(&format!("match --seed 1 --out run {flags} {RANDOM_MOVERS}")).expect(0, "games");
    folder
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn batch_in(script: &str) -> Value {
    serde_json::from_str(script.split_once("{detail:").unwrap().1.trim_end().strip_suffix("}));").unwrap()).unwrap()
}

/// Writes the site, and returns its index.
fn publish(folder: &Folder) -> Value {
    folder.line("report run --site site").expect(0, "index.html");
    let page = folder.read("site/index.html");
    serde_json::from_str(page.split_once(r#"id="index">"#).unwrap().1.split_once("</script>").unwrap().0).unwrap()
}

/// A row's game, and the facts of its batch.
fn open(folder: &Folder, row: &Value) -> (Value, Value) {
    let batch = batch_in(&folder.read(&format!("site/games/{}", row["file"].as_str().unwrap())));
    (list(&batch["games"]).iter().find(|game| game["id"] == row["id"]).unwrap().clone(), batch["facts"].clone())
}

/// A state as single statements, so that their order and grouping do not count.
fn statements(state: &Value) -> Vec<String> {
    let drawn = ["turn", "last", "size", "cells", "grid", "reserves", "line", "hand", "bag", "score", "fires_left"];
    let of_key = |key: &str| match &state[key] {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(|item| format!("{key} {item}")).collect(),
        Value::Object(fields) => fields.iter().map(|(name, value)| format!("{key} {name} {value}")).collect(),
        value => vec![format!("{key} {value}")],
    };
    drawn.into_iter().flat_map(of_key).collect()
}

#[test]
fn every_ply_of_a_site_is_what_query_state_says() {
    for rule_set in ["two-easy", "two-hard", "two-berkeley", "trek", "trek-boxed"] {
        let folder = played(&format!("--game {rule_set} --pairs {}", cases(3)));
        let index = publish(&folder);
        assert_eq!(list(&index["games"]).len(), 2 * cases(3));
        for row in list(&index["games"]) {
            let (stored, facts) = open(&folder, row);
            let (mut game, mut holding) = (game(rule_set, stored["fen"].as_str().unwrap()), BTreeSet::new());
            for ply in [json!(["", stored["start"]])].iter().chain(list(&stored["plies"])) {
                game.play_all(ply[0].as_str().unwrap()).unwrap();
                holding = &holding ^ &list(&ply[1]).iter().map(|fact| fact.as_u64().unwrap() as usize).collect();
                let shown: BTreeSet<_> = holding.iter().flat_map(|&fact| statements(&facts[fact])).collect();
                let state = serde_json::from_str(&tictac::engine::describe(&game)).unwrap();
                assert_eq!(shown, statements(&state).into_iter().collect(), "{rule_set}: {}", game.history());
            }
            let in_words = game.outcome().unwrap().to_string();
            assert!(stored["verdict"].as_str().unwrap().replace(['(', ')', '.'], "").ends_with(&in_words));
        }
    }
}

#[test]
fn a_site_of_many_batches_holds_every_game_and_is_small() {
    let folder = played("--pairs 1");
    let journal = folder.read("run/games.jsonl");
    let copy = |(id, line): (u64, &str)| {
        let mut game: Value = serde_json::from_str(line).unwrap();
        (game["id"], game["pair"]) = (id.into(), id.div_ceil(2).into());
        format!("{game}\n")
    };
    let journal: String = (1..=400).zip(journal.lines().cycle()).map(copy).collect();
    folder.write("run/games.jsonl", &journal);
    let index = publish(&folder);
    let files = fs::read_dir(folder.path("site/games")).unwrap();
    let sizes: Vec<u64> = files.map(|file| file.unwrap().metadata().unwrap().len()).collect();
    assert!(sizes.len() > 1 && sizes.iter().sum::<u64>() < 10 * journal.len() as u64, "{sizes:?}");
    let mut stored = BTreeSet::new();
    for file in list(&index["games"]).iter().map(|row| row["file"].as_str().unwrap()).collect::<BTreeSet<_>>() {
        let batch = batch_in(&folder.read(&format!("site/games/{file}")));
        stored.extend(list(&batch["games"]).iter().map(|game| (game["id"].as_u64().unwrap(), file)));
    }
    let listed = (1..=400).zip(list(&index["games"]).iter().map(|row| row["file"].as_str().unwrap()));
    assert_eq!(stored, listed.collect());
}

#[test]
fn a_forfeit_is_explained_in_text_and_charted() {
    let (folder, name, cmd) = (Folder::new(), "name=</script><!--<b>", format!("cmd={}", mock()));
    let bad = ["match", "--pairs", "2", "--out", "run", "--engine", name, &cmd, "arg=illegal"];
    let good = ["--engine", "name=good", "--each", "depth=1"];
    folder.run(&[&bad[..], &good].concat()).expect(0, "4 games");
    let row = &publish(&folder)["games"][0];
    let (game, _) = open(&folder, row);
    assert_eq!(game["verdict"], "good (O) wins by forfeit.");
    assert!(
        game["forfeit"]
            .as_str()
            .unwrap()
            .starts_with("</script><!--<b> forfeited for an illegal move. It played '<h9>'")
    );
    assert!(!folder.read("site/index.html").contains("<b>"));
    assert!(!folder.read(&format!("site/games/{}", row["file"].as_str().unwrap())).contains('<'));

    let report = folder.read("run/report.html");
    assert!(report.contains("--site") && report.contains("gui --run"));
    assert!(report.contains(r#"points="50,97 100,97""#) && report.contains("(lost every game)"), "{report}");

    // With three engines, the chart is of their ratings.
    let crash = ["--engine", "name=crash", &cmd, "arg=crash"];
    folder.run(&[&bad[..], &good, &crash].concat()).expect(0, "12 games");
    let report = folder.read("run/report.html");
    assert!(report.contains("100,3\"><title>good") && report.contains("(won every game)"), "{report}");
}

#[test]
fn a_game_that_the_rules_refuse_is_not_published() {
    let folder = played("--pairs 1");
    let mut game: Value = serde_json::from_str(folder.read("run/games.jsonl").lines().next().unwrap()).unwrap();
    game["moves"][3] = "z9".into();
    folder.write("run/games.jsonl", format!("{game}\n"));
    assert_eq!(publish(&folder)["games"], json!([]));
}

#[test]
fn writing_a_site_again_removes_its_old_games_and_nothing_else() {
    let folder = played("--pairs 2");
    let old = format!("site/games/{}", publish(&folder)["games"][0]["file"].as_str().unwrap());
    let own = ["site/CNAME", "site/games/notes.js", "site/games/0123456789abcdef.js", "other/index.html"];
    own.iter().for_each(|file| folder.write(file, "mine"));
    folder.write("site/games/backup.js", folder.read(&old));
    folder.write("run/games.jsonl", "");
    assert_eq!(publish(&folder)["games"], json!([]));
    assert!(!folder.path(&old).exists() && folder.path("site/games/backup.js").exists());

    folder.line("report run --site other").expect(2, "which is not the page of a site");
    folder.line("report run --site site/CNAME").expect(2, "is a file");
    own.iter().for_each(|file| assert_eq!(folder.read(file), "mine"));
}

#[test]
fn the_server_follows_a_run_that_begins_grows_is_torn_and_is_replaced() {
    let folder = played("--pairs 2");
    let journal = folder.read("run/games.jsonl");
    let lines: Vec<&str> = journal.split_inclusive('\n').collect();
    let server = Server::start(&folder, &["--run", "live"]);
    let ids =
        || list(&server.json("/run.json")["games"]).iter().map(|row| row["id"].as_u64().unwrap()).collect::<Vec<_>>();
    assert!(matches!(server.get("/run.json"), (503, why) if why.contains("no match.json")));
    assert!(!folder.path("live").exists());
    folder.write("live/match.json", folder.read("run/match.json"));
    assert_eq!(ids(), [0; 0]);

    let torn = [lines[0], &lines[1][..40]].concat();
    folder.write("live/games.jsonl", &torn);
    assert_eq!((ids(), folder.read("live/games.jsonl")), (vec![1], torn));
    folder.write("live/games.jsonl", &journal);
    assert_eq!(ids(), [1, 2, 3, 4]);
    let first = format!("/games/{}", server.json("/run.json")["games"][0]["file"].as_str().unwrap());
    assert_eq!(batch_in(&server.get(&first).1)["games"][0]["id"], 1);

    folder.write("live/games.jsonl", ["{}\n", lines[0]].concat());
    assert!(matches!(server.get("/run.json"), (503, why) if why.contains("games.jsonl:1")));
    folder.write("live/new", [lines[3], lines[2]].concat());
    fs::rename(folder.path("live/new"), folder.path("live/games.jsonl")).unwrap();
    assert_eq!((ids(), server.get(&first).0), (vec![3, 4], 404));

    folder.line("gui --run run/games.jsonl").expect(2, "give --run the run's folder");
}
