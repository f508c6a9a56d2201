//! Every host sets an engine up in the same way.

use crate::common::*;

const START: &str = "5/5/5/5/5 c3 x 4 4 0";

/// Runs each host that takes options, with two jobs.
fn each_host(engine: &[&str], option: &str) -> [Run; 4] {
    let (script, line) = ("> isready\n< readyok", format!("{START} am c3\n"));
    let folder = Folder::with(&[("a.ugi", script), ("b.ugi", script), ("a.epd", &line.repeat(3))]);
    // A review would solve 5x5 first.
    folder.write("book", "4/4/4/4 b2 x 4 4");
    folder.line("match --pairs 1 --move-limit 3 --book book --out run --engine --engine --each depth=1").expect(0, "");
    let flags = [&["--jobs", "2", "--option", option, "--engine", engine[0]], &engine[1..]].concat();
    let host = |line: &str| folder.run(&[line.split(' ').collect(), flags.clone()].concat());
    let mut keys = vec![format!("cmd={}", engine[0]), format!("option.{option}")];
    keys.extend(engine.get(2).map(|arg| format!("arg={arg}")));
    let mut played = vec!["match", "--pairs", "1", "--concurrency", "2", "--each", "depth=1", "--engine", "--engine"];
    played.extend(keys.iter().map(String::as_str));
    [host("test ."), host("suite a.epd --depth 1"), host("review run --depth 1"), folder.run(&played)]
}

#[test]
fn a_value_that_is_ruled_out_and_a_misspelt_name_are_refused() {
    for run in each_host(&[&mock(), "--arg", "bounds"], "Level=11") {
        run.expect(2, "'11' is ruled out, as it declares Level as 'spin default 1 min 0 max 10'");
    }
    for run in each_host(&[&mock(), "--arg", "bounds"], "Levl=1") {
        run.expect(2, "Level");
    }
    for run in each_host(&[&mock(), "--arg", "bounds"], "Nonesuch=1") {
        run.expect(0, "declares no option Nonesuch; it is set anyway");
    }
}

#[test]
fn a_host_stops_if_the_engine_refuses_an_option() {
    for run in each_host(&[TICTAC], "Nonesuch=0") {
        run.expect(2, "refused an option: unknown-option");
    }
}

#[test]
fn the_jobs_of_a_suite_change_nothing_but_the_time() {
    let suites = ["two-hard", "trek"].map(|name| project(&format!("examples/suites/{name}.epd")).display().to_string());
    let [one, three] = ["1", "3"].map(|jobs| {
        let score =
            Folder::new().run(&["suite", &suites[1], &suites[0], "--depth", "1", "--json", "--jobs", jobs]).json(0);
        let answers = score["positions"].as_array().unwrap().iter();
        answers.map(|it| format!("{}:{} {}", it["path"], it["line"], it["move"])).collect::<Vec<_>>()
    });
    assert!(one[0].contains("trek.epd") && one.len() > 100);
    assert_eq!(one, three);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn an_interrupted_suite_kills_a_busy_engine_and_does_not_let_it_finish() {
    let folder = Folder::with(&[("a.epd", &format!("{START} am c3"))]);
    let script = "echo ugiok; while read -r line; do case $line in
        isready) echo readyok ;; go*) touch busy ;; quit) touch told; exit ;; esac; done";
    let mut host =
        folder.command(&["suite", "a.epd", "--depth", "1", "--engine", "sh", "--arg", "-c", "--arg", script]);
    let mut host = host.spawn().unwrap();
    eventually("the engine is asked", || folder.path("busy").exists());
    signal("INT", host.id());
    assert_eq!((host.wait().unwrap().code(), folder.path("told").exists()), (Some(130), false));
}
