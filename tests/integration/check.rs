//! `tictac check`, against our engine and the mock.

use serde_json::Value;

use crate::common::*;

fn with_status(report: &Value, status: &str) -> Vec<String> {
    let checks = report["checks"].as_array().unwrap().iter();
    checks.filter(|check| check["status"] == status).map(|check| check["name"].as_str().unwrap().to_owned()).collect()
}

/// The checks that a fault must fail, and the two verdicts that follow.
fn expect_failures(fault: &[&str], game: &str, failed: &[&str], fit_for_match: bool) {
    let mock = mock();
    let mut args = vec!["check", "--json", "--game", game, "--engine", &mock];
    args.extend(fault.iter().flat_map(|&arg| ["--arg", arg]));
    let report = Folder::new().run(&args).json((!fit_for_match || fault[0].starts_with("wrong")).into());
    let found = with_status(&report, "failed");
    assert!(failed.iter().all(|name| found.iter().any(|found| found.ends_with(name))), "{fault:?}: {found:?}");
    assert_eq!((&report["fit_for_match"], &report["fit_for_ugi"]), (&fit_for_match.into(), &failed.is_empty().into()));
    for check in report["checks"].as_array().unwrap().iter().filter(|check| check["status"] == "failed") {
        assert!(check["advice"].as_str().unwrap().len() > 20 && !check["conversation"].as_array().unwrap().is_empty());
    }
}

#[test]
fn our_engine_passes_everything_in_every_rule_set() {
    let report = Folder::new().run(&["check", "--json"]).json(0);
    assert_eq!((&report["fit_for_ugi"], report["games"].as_array().unwrap().len()), (&true.into(), 8));
    assert_eq!([with_status(&report, "failed"), with_status(&report, "absent")].concat(), [""; 0]);
    assert!(with_status(&report, "passed").contains(&"trek-boxed: legal moves".to_owned()));
}

#[test]
fn a_plain_engine_is_fit_without_the_additions() {
    expect_failures(&["untidy"], "trek-boxed", &[], true);
    Folder::new()
        .run(&["check", "--game", "two-hard", "--verbose", "--engine", &mock()])
        .expect(0, "absent  query state");
}

#[test]
fn by_default_only_what_decides_the_verdict_is_shown() {
    let check = |fault: &str| Folder::new().line(&format!("check --game trek --engine {} --arg {fault}", mock()));
    assert_eq!(check("ignore-quit").expect(0, "2 matter only to other hosts").stdout.lines().count(), 5);
    assert!(check("crash").expect(1, "out of cheese").stdout.lines().count() < 30);
}

#[test]
fn a_bad_answer_is_unfit_for_a_match() {
    expect_failures(&["illegal"], "trek", &["legal moves"], false);
    expect_failures(&["twice"], "two-hard", &["one bestmove for each go"], false);
    expect_failures(&["crash"], "two-hard", &["keeping to the clock", "legal moves"], false);
    expect_failures(&["forgetful"], "two-hard", &["legal moves"], false);
    expect_failures(&["only", "trek"], "two-hard", &["the option Game"], false);
}

#[test]
fn a_late_or_silent_engine_is_unfit_for_a_match() {
    expect_failures(&["slow-clock"], "two-berkeley", &["keeping to the clock"], false);
    expect_failures(&["silent"], "two-hard", &["handshake"], false);
}

#[test]
fn other_faults_spoil_only_the_second_verdict() {
    expect_failures(&["ignore-quit"], "two-hard", &["quit", "the end of input"], true);
    expect_failures(&["wrong-result"], "trek", &["gameover and result"], true);
    expect_failures(&["ready-stops"], "two-hard", &["isready during a search"], true);
}

#[test]
fn a_wrong_perft_is_status_1() {
    let line = format!("check --json --game two-hard --engine {} --arg wrong-perft", mock());
    let report = Folder::new().line(&line).json(1);
    assert_eq!((with_status(&report, "failed"), &report["fit_for_ugi"]), (vec!["go perft".into()], &true.into()));
}

#[test]
fn an_infinite_search_that_ends_by_itself_gets_only_a_warning() {
    let args = ["check", "--json", "--game", "two-hard", "--engine", &mock(), "--arg", "finite"];
    let report = Folder::new().run(&args).json(0);
    assert_eq!(with_status(&report, "warning"), ["go infinite and stop", "isready during a search"]);
    assert_eq!(report["fit_for_ugi"], true);
}
