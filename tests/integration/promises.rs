//! What released programs and stored files rely on. Things may be added here, and never taken away.
//! The options and replies are pinned by the scripts in `tests/protocol`, the tables in `tables.rs`,
//! and the public items in `library.rs`.

use serde_json::Value;
use tictac::game::RuleSet;

use crate::common::*;
use crate::tournament::QUICK;

const FLAGS: [(&str, &str); 14] = [
    ("", "--game --version --help"),
    (
        "test",
        "--engine --arg --option --update --jobs --timeout --junit --json --sandbox --no-sandbox --allow --memory",
    ),
    ("check", "--engine --arg --game --legal-moves --timeout --json --sandbox --no-sandbox --allow --memory"),
    (
        "match",
        "--game --engine --each --pairs --gauntlet --book --seed --sprt --concurrency --timeout --move-limit --shard --out --config --json --bots --replace --drop --keep-going --affinity --log --no-sandbox",
    ),
    ("report", "--counts --sprt --html --pgn --site --json --csv --anchor --feedback"),
    (
        "tune",
        "--game --engine --params --pairs --book --seed --concurrency --timeout --move-limit --out --log --json --pairs-per --alpha --gamma --a-ratio",
    ),
    ("book", "--game --count --seed --json"),
    ("replay", "--script --player --json --game"),
    (
        "review",
        "--player --suite --threshold --engine --arg --option --movetime --depth --nodes --timeout --jobs --json --pgn --game --sandbox --no-sandbox --allow --memory",
    ),
    (
        "suite",
        "--engine --arg --option --legal-moves --game --movetime --depth --nodes --timeout --jobs --min --baseline --junit --json --sandbox --no-sandbox --allow --memory",
    ),
    ("solve", "--game --size --tables --json"),
    ("bench", "--json"),
    ("gui", "--port --no-open --engine --arg --run --sandbox --no-sandbox --allow --memory"),
    ("completions", "<SHELL>"),
];

#[track_caller]
fn has_keys(object: &Value, keys: &str) {
    for key in keys.split(' ') {
        assert!(object.get(key).is_some(), "{key} is missing from {object}");
    }
}

#[test]
fn every_subcommand_has_its_flags_an_example_and_completions() {
    let completions = Folder::new().line("completions bash").stdout;
    for (subcommand, flags) in FLAGS {
        let help = Folder::new().line(format!("{subcommand} --help").trim());
        help.expect(0, "Example:\n  ");
        for flag in flags.split(' ') {
            assert!(help.stdout.split([' ', '\n', ',', '[']).any(|word| word == flag), "{subcommand} {flag}");
            assert!(completions.contains(flag) || !flag.starts_with("--"));
        }
    }
    assert!(RuleSet::all().all(|rule_set| completions.contains(rule_set.name())));
    assert!(!completions.contains("reap"));
    Folder::new().line("--version").expect(0, concat!("tictac ", env!("CARGO_PKG_VERSION")));
    Folder::new().line("mach").expect(2, "'match'");
    Folder::new().line("--game chess").expect(2, "is not a rule set");
    Folder::new().line("solve --game trek").expect(2, "only Tic Tac Two");
}

#[test]
fn json_has_its_keys() {
    let folder = Folder::with(&[("a.ugi", "> isready\n< no")]);
    let test = folder.line("test a.ugi --json").json(1);
    has_keys(&test, "passed failed xfailed updated seconds scripts");
    has_keys(&test["scripts"][0], "path status updated seconds xfail line message expected actual conversation stderr");

    let check = folder.run(&["check", "--json", "--game", "trek", "--engine", &mock(), "--arg", "illegal"]).json(1);
    has_keys(&check, "engine games fit_for_match fit_for_ugi checks");
    has_keys(&check["checks"][2], "name needed_for status advice conversation stderr");

    let summary = folder.line(&format!("match --pairs 1 --json --out run {QUICK}")).json(0);
    has_keys(&summary, "game seed engines games distinct_games standings crosstable as_x stats forfeits warnings");
    has_keys(&summary["standings"][0], "name wins draws losses games score elo elo_error forfeits");
    has_keys(&summary["stats"], "pentanomial elo elo_error nelo nelo_error los llr verdict sprt");
    has_keys(
        &folder.line("replay run 1 --json").json(0),
        "id pair game move_limit x o fen moves result reason times depths scores",
    );

    has_keys(&folder.line("book --count 2 --json").json(0), "game seed starts");
    let solved = folder.line("solve --size 4 --tables t --json").json(0);
    has_keys(&solved, "game size positions wins draws losses longest_win longest_loss starts path bytes seconds");
}

/// Only a change to how a search works may change the count.
#[test]
fn the_bench_visits_the_same_nodes() {
    let counted = Folder::new().line("bench --json").json(0);
    has_keys(&counted, "searches nodes nps");
    assert_eq!(counted["nodes"], 2_529_838);
    let text = Folder::new().line("bench").stdout;
    assert!(regex::Regex::new(&format!(r"\n{} nodes \d+ nps\n$", counted["nodes"])).unwrap().is_match(&text), "{text}");
}

#[test]
fn a_run_folder_of_the_first_format_opens_whole() {
    let (folder, run) = (Folder::new(), project("tests/data/run-v1").display().to_string());
    let summary = folder.run(&["report", &run, "--json", "--html", "r.html", "--pgn", "r.pgn"]).json(0);
    let last = &summary["standings"][2];
    assert_eq!((&summary["games"], &last["name"], &last["forfeits"]), (&6.into(), &"crasher".into(), &4.into()));
    assert_eq!(
        (&summary["forfeits"][0]["log"], folder.read("r.pgn").matches("[Event").count()),
        (&"forfeits/3.log".into(), 6)
    );
    for id in 1..=6 {
        folder.write(&format!("{id}.ugi"), folder.run(&["replay", &run, &id.to_string(), "--script"]).stdout);
    }
    folder.line("test .").expect(0, "6 passed");
}

#[test]
fn a_run_of_the_first_format_goes_on() {
    let (folder, crasher) = (Folder::new(), format!("cmd={}", mock()));
    let play = |out: &str, pairs: &str| {
        let line = format!(
            "match --game trek --out {out} --pairs {pairs} --each depth=2 --engine name=full \
             --engine name=weak option.Skill=5 --engine name=crasher arg=crash"
        );
        folder.run(&[line.split(' ').collect(), vec![&crasher[..]]].concat())
    };
    // The sample's engines were other builds, so it takes the fingerprints of these.
    play("new", "1").expect(0, "6 games");
    let sample = |name| std::fs::read_to_string(project("tests/data/run-v1").join(name)).unwrap();
    let [mut stored, new] =
        [sample("match.json"), folder.read("new/match.json")].map(|text| serde_json::from_str::<Value>(&text).unwrap());
    (0..3).for_each(|at| stored["engines"][at]["sha256"] = new["engines"][at]["sha256"].clone());
    folder.write("old/match.json", stored.to_string());
    folder.write("old/games.jsonl", sample("games.jsonl"));

    play("old", "2").expect(0, "Resuming after 6 games").expect(0, "12 games of trek, seed 1");
    assert!(folder.read("old/games.jsonl").starts_with(&sample("games.jsonl")));
}

#[test]
fn a_script_a_book_and_a_config_of_the_first_release_still_work() {
    let folder = Folder::new();
    for name in ["script.ugi", "book.txt", "config.toml"] {
        folder.write(name, std::fs::read(project("tests/data/written-v1").join(name)).unwrap());
    }
    folder.line("test script.ugi").expect(0, "1 passed");
    folder.line("match --config config.toml").expect(0, "4 games of trek, seed 1").expect(0, "weak");
    let journal = folder.read("run/games.jsonl");
    assert_eq!(journal.matches(r#""fen":"xl@0,0/om@1,0 x f""#).count(), 2);
    assert_eq!(journal.matches(r#""fen":"xf@0,0/om@1,0 x d","moves":["0,-1","+f","#).count(), 2);
}

#[test]
fn the_pgn_of_release_1_2_opens_whole() {
    let text = std::fs::read_to_string(project("tests/data/pgn-v2/reviewed.pgn")).unwrap();
    let games = tictac::pgn::read(&text, None).map(|game| game.unwrap().to_string());
    assert!(games.collect::<String>().split_whitespace().eq(text.split_whitespace()));
}

/// A stored run makes its later starts from its seed, so they must come out as they did.
#[test]
fn a_seed_gives_the_starts_of_the_first_format() {
    for line in std::fs::read_to_string(project("tests/data/starts-v1.tsv")).unwrap().lines().skip(1) {
        let (rule_set, start) = line.split_once('\t').unwrap();
        assert_eq!(
            Folder::new().line(&format!("book --game {rule_set} --seed 1 --count 5000")).stdout.lines().last(),
            Some(start)
        );
    }
}

#[test]
fn the_example_engine_is_fit_for_any_host_and_weaker_than_ours() {
    let folder = Folder::new();
    folder.run(&["check", "--game", "trek-boxed", "--engine", &example("uct")]).expect(0, "Fit for any UGI host: yes");
    let command = format!("cmd={}", example("uct"));
    for rule_set in sample(vec!["trek", "trek-race", "trek-boxed"]) {
        let args = [
            "match",
            "--game",
            rule_set,
            "--engine",
            "depth=2",
            "--engine",
            &command,
            "nodes=200",
            "--sprt",
            "elo0=100",
            "elo1=200",
            "alpha=0.001",
            "beta=0.00001",
        ];
        folder.run(&args).expect(0, "H1 accepted");
    }
}
