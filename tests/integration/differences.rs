//! How many of the mistakes that an author could make are found, by `check` and by the rule scripts.

use crate::common::*;
use crate::reference::mistakes::MISTAKES;

fn run(folder: &Folder, command: &[&str], engine: [&str; 3]) -> Run {
    let program = example("reference-engine");
    folder.run(&[command, &["--engine", &program], &engine.map(|arg| ["--arg", arg]).concat()].concat())
}

#[test]
fn check_finds_every_mistake_and_its_script_fails_until_that_is_mended() {
    for (at, (mistake, rule_set)) in sample(MISTAKES.to_vec()).enumerate() {
        // Only `query fen` and `query score` show a fire that does not decide a game.
        let (folder, way) = (Folder::new(), if at % 2 == 1 && rule_set.starts_with("two") { "perft" } else { "moves" });
        let checked = run(&folder, &["check", "--script", "a.ugi"], [rule_set, mistake, way]);
        assert_eq!(checked.status, Some(1), "{mistake}: {checked:?}");
        assert!(checked.expect(1, "Rule: ").stdout.lines().count() < 45, "{checked:?}");
        run(&folder, &["test", "a.ugi"], [rule_set, mistake, way]).expect(1, "1 failed");
        run(&folder, &["test", "a.ugi"], [rule_set, "none", way]).expect(0, "1 passed");
    }
}

#[test]
fn the_rule_scripts_find_every_mistake_and_pass_an_engine_of_one_rule_set() {
    let (folder, scripts) = (Folder::new(), project("tests/rules").display().to_string());
    let passes = |rule_set, mistake| run(&folder, &["test", &scripts], [rule_set, mistake, "moves"]).status == Some(0);
    let missed = Vec::from_iter(MISTAKES.iter().filter(|(mistake, rule_set)| passes(rule_set, mistake)));
    assert!(missed.is_empty(), "{missed:?}");
    for rule_set in tictac::game::RuleSet::all() {
        run(&folder, &["test", &scripts], [rule_set.name(), "none", "moves"]).expect(0, " skipped in ");
    }
}

#[test]
fn right_rules_pass_however_they_are_shown() {
    let all = tictac::game::RuleSet::all().flat_map(|it| ["moves", "perft", "choices"].map(|way| (it.name(), way)));
    for (rule_set, way) in sample(all.collect()) {
        run(&Folder::new(), &["check"], [rule_set, "none", way]).expect(0, "Fit for tictac match: yes");
    }
}

#[test]
fn a_difference_has_its_board_its_shortest_game_and_its_rule() {
    let folder = Folder::new();
    for (mistake, way, plies, said) in [
        ("both-lines-draw", "moves", 1, "whoever moved the grid wins"),
        ("lift-anywhere", "perft", 0, "must be lifted from inside"),
        ("no-repetition", "choices", 12, "repetition bars it"),
        ("threat-forgotten", "choices", 12, "under threat"),
        ("choice-forgotten", "moves", 18, "no real choice"),
    ] {
        let checked = run(&folder, &["check", "--script", "a.ugi"], ["two-hard", mistake, way]);
        let position = checked
            .expect(1, said)
            .expect(1, "+-----------+")
            .stdout
            .lines()
            .find(|line| line.contains("position fen"));
        let moves = position.unwrap().split_once(" moves ").map_or(0, |(_, moves)| moves.split(' ').count());
        assert!(moves <= plies, "{checked:?}");
        run(&folder, &["test", "a.ugi"], ["two-hard", mistake, way]).expect(1, "1 failed");
        run(&folder, &["test", "a.ugi"], ["two-hard", "none", way]).expect(0, "1 passed");
    }
    folder.write("a.ugi", folder.read("a.ugi") + "# my note");
    folder.line("check --script a.ugi").expect(2, "would overwrite");
}

#[test]
fn a_difference_that_needs_earlier_positions_has_them_in_its_script() {
    let (folder, stale) = (Folder::new(), ["two-hard", "none", "stale"]);
    run(&folder, &["check", "--script", "a.ugi"], stale).expect(1, "'position' replaces the whole game");
    run(&folder, &["test", "a.ugi"], stale).expect(1, "1 failed");
    run(&folder, &["test", "a.ugi"], ["two-hard", "none", "moves"]).expect(0, "1 passed");
}

#[test]
fn a_rule_set_that_the_engine_does_not_list_is_named_as_the_cause() {
    run(&Folder::new(), &["check", "--game", "trek"], ["two-hard", "none", "moves"])
        .expect(1, "Game does not list trek");
}
