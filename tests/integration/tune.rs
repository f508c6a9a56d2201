//! `tictac tune`, on a mock that is strongest at `Aim` 70 and `Grip` 0.3.

use serde_json::{Value, json};

use crate::common::*;

const PARAMS: &str = "Aim, int, 20, 0, 100, 8, 0.02\nGrip, float, 0.8, 0, 1, 0.08, 0.02\n";

fn tune(flags: &str) -> String {
    format!("tune --game trek --engine cmd={} arg=planted depth=1 --params params.txt {flags}", mock())
}

fn numbers(log: &str, option: &str) -> Vec<f64> {
    let values = log.lines().filter_map(|line| line.split_once(&format!("setoption name {option} value ")));
    values.map(|(_, value)| value.parse().unwrap()).collect()
}

#[test]
fn it_finds_a_planted_optimum_and_its_command_confirms_it() {
    let folder = Folder::with(&[("params.txt", PARAMS)]);
    let tuned = folder.line(&tune("--pairs 2400 --seed 1 --concurrency 4 --out run --json")).json(0);
    let (aim, grip) = (tuned["params"]["Aim"].as_i64().unwrap(), tuned["params"]["Grip"].as_f64().unwrap());
    assert!((60..=80).contains(&aim) && (0.2..0.4).contains(&grip) && tuned["pairs"] == 2400, "{tuned}");
    let page = folder.read("run/tune.html");
    assert_eq!(page.matches("<polyline").count(), 2);
    assert!(page.contains(&format!("<td><b>{aim}</b></td><td>20</td><td>0 to 100</td>")), "{page}");
    assert!(page.contains(&format!("--engine name=tuned option.Aim={aim} ")), "{page}");
    let command = shell_words::split(tuned["command"].as_str().unwrap()).unwrap();
    folder.run(&Vec::from_iter(command[1..].iter().map(String::as_str))).expect(0, "H1");
}

#[test]
fn its_page_names_a_value_that_ended_at_a_bound() {
    let folder = Folder::with(&[("params.txt", "Aim, int, 20, 0, 30, 8, 0.05\nGrip, float, 0.3, 0, 1, 0.08, 0.002")]);
    folder.line(&tune("--pairs 800 --seed 1 --out run")).expect(0, "Aim, 30");
    let page = folder.read("run/tune.html");
    assert!(page.contains("at its max") && page.contains("At a bound: Aim."), "{page}");
}

#[test]
fn its_steps_follow_openbenchs_schedule_in_engines_that_stay_running() {
    let folder = Folder::with(&[("params.txt", "Grip, float, 0.6, 0, 1, 0.05, 0.002")]);
    let tuned = folder.line(&tune("--pairs 36 --seed 1 --out run --log log --json")).json(0);
    let (log, stored) = (folder.read("log"), serde_json::from_str::<Value>(&folder.read("run/tune.json")).unwrap());
    assert_eq!(log.matches("> ugi\n").count(), 3);
    let first: Vec<&str> = log.lines().filter(|line| line.contains(" plus[")).collect();
    // The first two are the ends of the range, which are tried before any game.
    let tried = &numbers(&first.join("\n"), "Grip")[2..];
    let (steps, mut value) = (5f64, 0.6);
    assert_eq!(tried.len(), 5);
    for ((k, tried), result) in (1..).map(f64::from).zip(tried).zip(stored["results"].as_array().unwrap()) {
        let c = 0.05 * steps.powf(0.101) / k.powf(0.101);
        let a = 0.002 * 0.05f64.powi(2) * (0.1 * steps + steps).powf(0.602);
        let r = a / (0.1 * steps + k).powf(0.602) / c.powi(2);
        assert!(((tried - value).abs() - c).abs() < 1e-12, "step {k}");
        value += r * c * result.as_f64().unwrap() * (tried - value).signum();
    }
    assert!(value != 0.6 && (tuned["params"]["Grip"].as_f64().unwrap() - value).abs() < 1e-6);
}

#[test]
fn a_killed_tuning_ends_as_if_it_had_run_through_and_another_is_refused() {
    let folder = Folder::with(&[("params.txt", PARAMS)]);
    let line = tune("--pairs 403 --out run --json --concurrency 2");
    let errors = std::fs::File::create(folder.path("stderr")).unwrap();
    let mut child = folder.command(&Vec::from_iter(line.split(' '))).stderr(errors).spawn().unwrap();
    eventually("it has stored its start", || folder.path("run/tune.json").exists());
    child.kill().and_then(|()| child.wait()).unwrap();
    let resumed = folder.line(&line).json(0);
    let whole = folder.line(&tune(&format!("--pairs 403 --json --seed {}", resumed["seed"]))).json(0);
    assert_eq!((&resumed["params"], &resumed["pairs"]), (&whole["params"], &json!(403)));

    let mut stored: Value = serde_json::from_str(&folder.read("run/tune.json")).unwrap();
    stored["results"].as_array_mut().unwrap().truncate(20);
    folder.write("run/tune.json", stored.to_string());
    assert_eq!(folder.line(&line).expect(0, "Resuming after 160 pairs").json(0), resumed);

    folder.line(&line.replace("403", "404")).expect(2, "pairs was 403");
    folder.line(&line.replace("depth=1", "depth=2")).expect(2, "depth was 1");
    folder.write("params.txt", PARAMS.replace("20", "21"));
    folder.line(&line).expect(2, "its parameters were: Aim, int, 20, 0, 100, 8, 0.02; Grip");
}

#[test]
fn a_tuning_of_each_format_resumes() {
    for sample in ["tune-v1.json", "tune-v2.json"] {
        let sample = std::fs::read_to_string(project("tests/data").join(sample)).unwrap();
        let mut stored: Value = serde_json::from_str(&sample).unwrap();
        stored["settings"]["engines"][0]["release"] = "another".into();
        let folder =
            Folder::with(&[("params.txt", "Skill, int, 5, 0, 20, 3, 0.05"), ("run/tune.json", &stored.to_string())]);
        let line = "tune --game trek --engine depth=1 --params params.txt --pairs 40 --out run --json";
        assert_eq!(folder.line(line).expect(0, "Resuming after 40 pairs").json(0)["params"], json!({ "Skill": 17 }));
    }
}

#[test]
fn a_folder_holds_a_tuning_or_a_match() {
    let (folder, play) =
        (Folder::with(&[("params.txt", PARAMS)]), "match --pairs 1 --engine --engine --each depth=1 --out");
    folder.line(&tune("--pairs 1 --out t")).expect(0, "The values");
    folder.line(&format!("{play} t")).expect(2, "t holds a tuning");
    folder.line(&tune("--pairs 1 --out t")).expect(0, "Resuming after 1 pair");
    folder.line(&format!("{play} m")).expect(0, "2 games");
    folder.line(&tune("--pairs 1 --out m")).expect(2, "m holds a match");
}

#[test]
fn what_cannot_be_tuned_is_refused_before_any_game() {
    for (line, cause) in [
        ("Aim, 20, 0, 100, 8, 0.002", "params.txt:2: a line needs 7 fields"),
        ("Aim, whole, 20, 0, 100, 8, 0.002", "int or float"),
        ("Aim, int, 20, 0, nan, 8, 0.002", "max must be a number"),
        ("Aim, int, 101, 0, 100, 8, 0.002", "start must be from min to max"),
        ("Aim, int, 20, 0, 100, 0, 0.002", "above 0"),
        ("Aim, int, 20, 0, 100, 8, 0.002\naim, int, 20, 0, 100, 8, 0.002", "params.txt:3: 'aim' is listed twice"),
        ("MoveLimit, int, 20, 1, 100, 8, 0.002", "the rules cannot be tuned"),
        ("Aims, int, 20, 0, 100, 8, 0.002", "declares no option 'Aims'; did you mean 'Aim'?"),
        ("Aim, int, 20, 0, 101, 8, 0.002", "cannot be an int from 0 to 101"),
        ("Aim, float, 20, 0, 100, 8, 0.002", "cannot be a float"),
        ("Book, int, 0, 0, 1, 1, 0.002", "check default false"),
        ("Grip, float, 0.5, 0, 2, 0.1, 0.002", "too tight"),
        ("", "lists no option"),
    ] {
        let folder = Folder::with(&[("params.txt", &format!("# mine\r\n{line}"))]);
        folder.line(&tune("--out run --log log")).expect(2, cause);
        assert!(!folder.path("run").exists() && !folder.written_so_far("log").contains("> go"), "{line}");
    }
    let sound = Folder::with(&[("params.txt", PARAMS)]);
    sound.line(&tune("--pairs 1 --log log")).expect(0, "Aim");
    assert!(sound.read("log").contains("> go"));
    sound.line(&tune("--log params.txt")).expect(2, "would overwrite");
}

#[test]
fn an_engine_that_only_crashes_ends_the_tuning() {
    let folder = Folder::with(&[("params.txt", "Level, int, 5, 0, 10, 1, 0.002")]);
    let line = tune("--concurrency 8 --pairs-per 2").replace("planted", "crash");
    folder.line(&line).expect(2, "all 4 games of a step were forfeited").expect(2, "out of cheese");
}
