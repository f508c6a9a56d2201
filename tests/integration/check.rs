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
    let report = Folder::new().run(&args).json((!fit_for_match).into());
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
    assert!(with_status(&report, "passed").contains(&"trek-boxed: legal moves with a forced fire move".to_owned()));
}

#[test]
fn a_plain_engine_is_fit_without_the_additions() {
    expect_failures(&["untidy"], "trek-boxed", &[], true);
    Folder::new().run(&["check", "--game", "two-hard", "--engine", &mock()]).expect(0, "absent  query state");
}

#[test]
fn a_bad_answer_is_unfit_for_a_match() {
    expect_failures(&["illegal"], "trek", &["random play", "an enclosed terrain", "draws written out"], false);
    expect_failures(&["twice"], "two-hard", &["one bestmove for each go"], false);
    expect_failures(&["crash"], "two-hard", &["keeping to the clock", "both lines at once"], false);
    expect_failures(&["forgetful"], "two-hard", &["a barred repetition"], false);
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
fn an_infinite_search_that_ends_by_itself_gets_only_a_warning() {
    let args = ["check", "--json", "--game", "two-hard", "--engine", &mock(), "--arg", "finite"];
    let report = Folder::new().run(&args).json(0);
    assert_eq!(with_status(&report, "warning"), ["go infinite and stop", "isready during a search"]);
    assert_eq!(report["fit_for_ugi"], true);
}
