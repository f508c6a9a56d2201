//! `tictac suite`, and the suites that the project ships.

use std::fs;

use serde_json::{Value, json};
use tictac::game::Game;

use crate::common::*;

/// The mock plays the first legal move, which is b2 here.
const START: &str = "5/5/5/5/5 c3 x 4 4 0";

fn sample(name: &str) -> String {
    fs::read_to_string(project("tests/data/suite-v1").join(name)).unwrap()
}

fn score(folder: &Folder, flags: &str) -> Run {
    let mock = mock();
    folder.run(&["suite", "--engine", &mock, "--depth", "1"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn a_suite_is_read_however_it_is_saved() {
    let text = sample("sample.epd");
    let windows = text.replace('\n', "\r\n");
    for bytes in [text.into_bytes(), format!("\u{feff}{windows}").into(), utf16(&windows)] {
        let folder = Folder::with(&[("old.json", &sample("baseline.json"))]);
        folder.write("a.epd", bytes);
        let json = score(&folder, "a.epd --json --baseline old.json").json(0);
        let positions = &json["positions"];
        assert_eq!(column(positions, "line"), json!([2, 3, 4, 6, 7, 8]));
        assert_eq!(column(positions, "solved"), json!([false, true, false, false, true, true]));
        assert_eq!(positions[1]["id"], "say \"hi\"; twice");
        assert_eq!((&positions[1]["bm"], &positions[3]["move_limit"]), (&json!(["b2", "c3"]), &json!(30)));
        assert_eq!(
            [&json["solved"], &json["total"], &json["compared"], &json["gained"]],
            [&json!(3), &json!(6), &json!(6), &json!([])]
        );
    }
}

#[test]
fn every_bad_line_is_named_before_the_engine_starts() {
    let cases = [
        ("bm a1;", "bm 'a1': "),
        ("moves c3 z9 bm b2;", "'z9' (move 2 in the list)"),
        ("moves c3 b2 c4 b3 c2 bm d2;", "the game is over"),
        ("id \"x\";", "the line needs bm"),
        ("bm;", "bm has nothing after it"),
        ("bm b2; bm c3;", "bm is given twice"),
        ("bm b2; am b2;", "b2 is in both"),
        ("bm b2; id \"x;", "a quote is not closed"),
        ("bm b2; id \"x\" game two-easy", "a ; is missing before 'game'"),
        ("am b2; c0 \"a note\" bm c3;", "a ; is missing before 'bm'"),
        ("bm b2; game chess;", "'chess' is not a rule set"),
        ("bm b2; game trek;", "a FEN of Trek"),
    ];
    let lines: String = cases.iter().map(|(operations, _)| format!("{START} {operations}\n")).collect();
    let folder = Folder::with(&[("a.epd", &lines), ("empty.epd", "# nothing")]);
    let run = folder.line("suite a.epd --engine ./absent");
    (1..).zip(cases).for_each(|(line, (_, cause))| _ = run.expect(2, &format!("a.epd:{line}: {cause}")));
    folder.line("suite empty.epd").expect(2, "no positions in empty.epd");
}

#[test]
fn a_miss_shows_its_board_and_min_decides_the_status() {
    let folder = Folder::with(&[("a.epd", &format!("{START} bm b2\n{START} bm c3; id \"centre\""))]);
    let run = score(&folder, "a.epd --min 50");
    run.expect(0, "a.epd:2 \"centre\": the engine played b2; best: c3").expect(0, "Solved 1 of 2 (50%)");
    run.expect(0, &game("two-hard", START).to_string());
    score(&folder, "a.epd --min 50.1").expect(1, "under the 50.1%");
    score(&folder, "a.epd --min 101").expect(2, "from 0 to 100");
    score(&folder, "a.epd --junit a.epd").expect(2, "would overwrite");
    score(&folder, "a.epd --arg only --arg trek").expect(2, "does not play two-hard");
    folder.line("suite a.epd --option Skill=99").expect(2, "refused an option");
    folder.line("suite a.epd --option Game=trek").expect(2, "use --game");
}

#[test]
fn a_fault_is_a_miss_and_the_run_goes_on() {
    let folder = Folder::with(&[("a.epd", &format!("{START} am c3\n{START} am c4"))]);
    for (fault, cause) in [("crash", "status 3"), ("illegal", "played '<h9>'"), ("resign", "resigned")] {
        let json = score(&folder, &format!("a.epd --json --arg {fault}")).json(0);
        assert!(json["solved"] == 0 && json["positions"][1]["error"].as_str().unwrap().contains(cause), "{json}");
    }
    let json = score(&folder, "a.epd --json --movetime 1 --arg late-once --arg marker").json(0);
    assert_eq!(column(&json["positions"], "solved"), json!([false, true]));
}

#[test]
fn a_baseline_knows_a_position_wherever_it_stands() {
    let (won, other) = (format!("{START} moves c3 b2 c4 b3 bm c2"), format!("{START} moves c3 b2 d3 c2 bm b3"));
    let folder =
        Folder::with(&[("a.epd", &won), ("b.epd", &format!("# moved\n{START} am b2\n{}; id x", won.to_uppercase()))]);
    folder.write("strong.json", utf16(&folder.line("suite a.epd --depth 2 --json").stdout));
    folder.write("weak.json", score(&folder, "a.epd --json").stdout);
    score(&folder, "b.epd --baseline strong.json").expect(1, "LOST b.epd:3").expect(1, "0 gained and 1 lost");
    let json = folder.line("suite b.epd --depth 2 --baseline weak.json --json").json(0);
    assert_eq!((column(&json["gained"], "line"), &json["lost"]), (json!([3]), &json!([])));

    // The engine plays as before, and only the suite has changed its mind.
    folder.write("c.epd", won.replace("bm", "am"));
    folder.line("suite c.epd --depth 2 --baseline strong.json").expect(0, "0 gained and 0 lost, of 1 position");
    folder.write("d.epd", other);
    score(&folder, "d.epd --baseline weak.json").expect(2, "has a move for none of these positions");
    folder.write("crashed.json", folder.line(&format!("suite a.epd --json --engine {} --arg crash", mock())).stdout);
    score(&folder, "a.epd --baseline crashed.json").expect(2, "has a move for none of these positions");
    score(&folder, "a.epd --baseline a.epd").expect(2, "a.epd is not what tictac suite --json prints");
}

#[test]
fn junit_has_the_attributes_of_jenkins_schema() {
    let epd = format!("{START} bm b2\n{START} bm c3; id \"<&\u{1b}\"");
    let folder = Folder::with(&[("a.epd", &epd), ("a.ugi", "@xfail no\n> isready\n< x"), ("b.ugi", "> isready\n< x")]);
    score(&folder, "a.epd --junit suite.xml").expect(0, "Solved 1");
    folder.line("test . --junit test.xml").expect(1, "1 failed");
    for (file, skipped) in [("suite.xml", "0"), ("test.xml", "1")] {
        let xml = folder.read(file);
        let document = roxmltree::Document::parse(&xml).unwrap();
        let (root, suite) = (document.root_element(), document.root_element().first_element_child().unwrap());
        assert!(root.attributes().map(|it| it.name()).eq(["name", "tests", "failures", "errors", "time"]));
        assert!(suite.has_attribute("time"));
        assert_eq!(["tests", "failures", "skipped"].map(|it| suite.attribute(it).unwrap()), ["2", "1", skipped]);
    }
}

#[test]
fn the_shipped_suites_are_sound_and_guessing_scores_low() {
    for name in ["two-hard", "trek"] {
        let folder =
            Folder::with(&[("a.epd", &fs::read_to_string(project(&format!("examples/suites/{name}.epd"))).unwrap())]);
        let json = score(&folder, "a.epd --json").json(0);
        let positions = json["positions"].as_array().unwrap();
        let share = |it: &Value| {
            let moves = game(name, it["position"].as_str().unwrap()).legal_moves();
            it["bm"].as_array().unwrap().len() as f64 / moves.len() as f64
        };
        assert!(positions.len() >= 60 && positions.iter().all(|it| it["game"] == name));
        assert!(positions.iter().map(share).sum::<f64>() < 0.25 * positions.len() as f64);
    }
}

/// The expected score of the player who makes this move, by plain expectimax.
fn exact_value(game: &Game, word: &str) -> f64 {
    let mut next = game.clone();
    next.play_all(word).unwrap();
    if let Some(outcome) = next.outcome() {
        return outcome.winner().map_or(0.5, |winner| f64::from(winner == game.turn()));
    }
    let laid = next.fen();
    let unlaid = [('d', 6), ('f', 6), ('g', 6), ('l', 2), ('m', 6)]
        .map(|(terrain, all)| (terrain, (all - laid.matches(&format!("{terrain}@")).count()) as f64));
    let after_draw = |&(terrain, count): &(char, f64)| {
        let mut next = next.clone();
        next.play_all(&format!("+{terrain}")).unwrap();
        count * next.legal_moves().iter().map(|mv| exact_value(&next, &mv.to_string())).fold(0.0, f64::max)
    };
    let sum: f64 = unlaid.iter().filter(|it| it.1 > 0.0).map(after_draw).sum();
    1.0 - sum / unlaid.iter().map(|it| it.1).sum::<f64>()
}

#[test]
fn the_trek_suite_lists_exactly_the_best_moves() {
    let text = fs::read_to_string(project("examples/suites/trek.epd")).unwrap();
    let short = text.lines().filter(|line| line.matches('@').count() >= 23);
    assert!(short.clone().count() >= 30);
    for line in short {
        let (fen, rest) = line.split_once(" bm ").unwrap();
        let game = game("trek", fen);
        let values: Vec<_> =
            game.legal_moves().iter().map(|mv| (mv.to_string(), exact_value(&game, &mv.to_string()))).collect();
        let most = values.iter().map(|it| it.1).fold(0.0, f64::max);
        let best = values.iter().filter(|it| it.1 > most - 1e-9).map(|it| it.0.as_str());
        assert!(best.eq(rest.split_once(';').unwrap().0.split(' ')), "{line}");
    }
}

#[test]
#[ignore = "it needs the tables of 5x5"]
fn the_graded_suite_of_two_hard_has_every_move_that_keeps_the_value() {
    let mut tables = crate::tables::engine_with(&crate::tables::SOLVED.0);
    tables.send("setoption name MultiPV value 1000");
    let text = fs::read_to_string(project("examples/suites/two-hard.epd")).unwrap();
    for (fen, rest) in text.lines().filter_map(|line| line.split_once(" bm ")).filter(|(fen, _)| !fen.starts_with('#'))
    {
        tables.send(&format!("position fen {fen}\ngo"));
        let lines = infos(&tables.until("bestmove"));
        let mut best: Vec<_> = lines.iter().filter(|line| line.wdl == lines[0].wdl).map(|line| &*line.pv[0]).collect();
        best.sort_unstable();
        assert!(
            lines.iter().all(|line| line.proven || line.table) && rest.starts_with(&format!("{};", best.join(" "))),
            "{fen}"
        );
    }
}
