//! `tictac match` with sound and faulty engines, and `book` and `replay`.

use std::collections::HashSet;

use serde_json::Value;

use crate::common::*;

/// Two random movers.
pub const QUICK: &str = "--engine name=a --engine name=b --each option.Skill=0 depth=1";

pub fn games(folder: &Folder, run: &str) -> Vec<Value> {
    let lines = folder.read(&format!("{run}/games.jsonl"));
    let mut games: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    games.sort_by_key(|game| game["id"].as_u64());
    games
}

fn words(list: &Value) -> String {
    list.as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// Two pairs of the mock, with these keys, against our engine.
fn against_mock(keys: &str) -> (Folder, Run) {
    let folder = Folder::new();
    let command = format!("cmd={}", mock());
    let rest = format!("name=mock {keys} --engine name=ours depth=1 --pairs 2 --timeout 20 --out run");
    let run = folder.run(&["match", "--engine", &command].into_iter().chain(rest.split(' ')).collect::<Vec<_>>());
    (folder, run)
}

#[test]
fn a_pair_is_one_start_and_one_deal_for_every_pairing() {
    let folder = Folder::new();
    let summary = folder
        .line(&format!("match --game trek --pairs 4 --concurrency 2 --out run --json --engine name=c {QUICK}"))
        .json(0);
    let games = games(&folder, "run");
    assert_eq!((games.len(), &summary["games"], summary.get("stats")), (24, &24.into(), None));
    let deal = |game: &Value| {
        let draws = words(&game["moves"]).split(' ').filter(|word| word.starts_with('+')).take(15).collect::<String>();
        format!("{} {draws}", game["fen"])
    };
    assert_eq!(games.iter().map(deal).collect::<HashSet<_>>().len(), 4);
    for round in games.chunks(6) {
        assert!(round.iter().all(|game| deal(game) == deal(&round[0])));
        assert_eq!(round.iter().map(|game| (&game["x"], &game["o"])).collect::<HashSet<_>>().len(), 6);
    }
    for stored in &games {
        let mut replayed = game("trek", stored["fen"].as_str().unwrap());
        replayed.play_all(&words(&stored["moves"])).unwrap();
        assert_eq!(
            (&stored["result"], stored["times"].as_array().unwrap().len()),
            (&replayed.result().into(), replayed.plies())
        );
    }
    for standing in summary["standings"].as_array().unwrap() {
        let won = |game: &&Value| game[if game["result"] == "p1win" { "x" } else { "o" }] == standing["name"];
        assert_eq!(standing["wins"], games.iter().filter(won).count());
    }
}

#[test]
fn a_gauntlet_plays_the_first_engine_against_each_other() {
    let folder = Folder::new();
    folder
        .line(&format!("match --gauntlet --pairs 2 --move-limit 3 --out run --engine name=hub {QUICK}"))
        .expect(0, "8 games");
    assert!(
        games(&folder, "run")
            .iter()
            .all(|game| [&game["x"], &game["o"]].contains(&&"hub".into())
                && game["moves"].as_array().unwrap().len() <= 3)
    );
}

#[test]
fn an_engine_is_reused_and_hears_its_limits_but_no_seed() {
    let folder = Folder::with(&[("book", "xl@0,0/om@1,0 x f 987654321\n")]);
    let engines = "--engine name=a option.logfile=a.log tc=60+2 nodes=9 --engine name=b tc=50 --each depth=1";
    folder
        .line(&format!("match --game trek --pairs 2 --book book --seed 123456789 --out run {engines}"))
        .expect(0, "4 games");
    let log = folder.read("a.log");
    assert_eq!((log.matches("> uginewgame").count(), log.matches("> quit").count()), (4, 1));
    assert!(log.contains("> go p1time 60000 p2time 50000 p1inc 2000 p2inc 0 depth 1 nodes 9\n"), "{log}");
    assert!(!log.contains("987654321") && !log.contains("123456789") && !log.contains("Seed"));

    // The book's seed deals the first time through, and then no more.
    let follows_book = |stored: &Value| {
        let mut dealt = game("trek", "xl@0,0/om@1,0 x f 987654321");
        let moves = words(&stored["moves"]);
        let undrawn: Vec<&str> = moves.split(' ').filter(|word| !word.starts_with('+')).collect();
        dealt.play_all(&undrawn.join(" ")).is_ok() && dealt.move_list().join(" ") == moves
    };
    assert_eq!(games(&folder, "run").iter().map(follows_book).collect::<Vec<_>>(), [true, true, false, false]);
}

#[test]
fn a_faulty_engine_forfeits_and_the_run_goes_on() {
    let cases = [
        ("arg=crash depth=1", "crash", "out of cheese"),
        ("arg=hang st=0.05", "time", "> go movetime 50"),
        ("arg=flood-stdout tc=0.05", "time", "< info nodes 1"),
        ("arg=illegal depth=1", "illegal-move", "< bestmove <h9>"),
    ];
    for (keys, reason, kept) in cases {
        let (folder, run) = against_mock(keys);
        run.expect(0, "4 forfeits");
        for game in games(&folder, "run") {
            assert_eq!(
                (&game["reason"], &game["result"]),
                (&reason.into(), &if game["x"] == "mock" { "p2win" } else { "p1win" }.into())
            );
            assert!(folder.read(&format!("run/{}", game["forfeit"]["log"].as_str().unwrap())).contains(kept), "{keys}");
        }
        assert!(!folder.read("run/report.html").contains("<h9>"));
    }
}

#[test]
fn a_late_move_loses_on_time_and_never_reaches_the_next_game() {
    let (folder, _) = against_mock("arg=late-once arg=marker st=1");
    let forfeits: Vec<_> =
        games(&folder, "run").iter().map(|game| game.get("forfeit").map(|_| game["reason"].clone())).collect();
    assert_eq!(forfeits, [Some("time".into()), None, None, None]);
}

#[test]
fn a_noisy_engine_does_not_lose_by_it() {
    for fault in ["flood-stderr", "untidy"] {
        let (_, run) = against_mock(&format!("arg={fault} depth=1"));
        assert!(!run.expect(0, "4 games").stdout.contains("forfeit"));
    }
}

#[test]
fn what_cannot_run_is_refused_before_any_game() {
    let (folder, run) = against_mock("arg=only arg=trek");
    run.expect(2, "engine 'mock' does not play two-hard");
    assert!(!folder.path("run/match.json").exists());
    folder
        .run(&[
            "match",
            "--timeout",
            "0.3",
            "--engine",
            &format!("cmd={}", mock()),
            "arg=silent",
            "name=mute",
            "--engine",
        ])
        .expect(2, "'mute' timed out after 0.3 s, and never said ugiok");
    let cases = [
        ("--engine name=gone cmd=./absent --engine", "engine 'gone' cannot start: the program ./absent was not found"),
        ("--engine name=a", "2 to 500 engines"),
        ("--engine name=a --engine name=a", "names must differ"),
        ("--engine tc=fast --engine", "tc must be BASE+INC"),
        ("--engine dept=3 --engine", "did you mean 'depth'"),
        ("--engine option.Skill=99 --engine", "refused an option"),
        ("--engine option.UCI_Variant=trek --engine", "use --game"),
        ("--engine --engine --shard 1/2", "--shard needs --seed"),
        ("--engine --engine --shard 3/2", "is not K/N"),
        ("--engine --engine --engine --sprt elo0=0 elo1=5", "compares two engines"),
        ("--engine --engine --sprt elo0=5 elo1=0", "elo0 below elo1"),
        ("--engine --engine --move-limit 0", "from 1 to 100000"),
    ];
    for (flags, message) in cases {
        folder.line(&format!("match {flags}")).expect(2, message);
    }
}

#[test]
fn awkward_names_and_paths_work_and_stay_text() {
    let (folder, program) = (Folder::new(), format!("my éngines/mock engine{}", std::env::consts::EXE_SUFFIX));
    folder.write("my éngines/.keep", "");
    std::fs::hard_link(mock(), folder.path(&program))
        .or_else(|_| std::fs::copy(mock(), folder.path(&program)).map(drop))
        .unwrap();
    let args = [
        "match",
        "--pairs",
        "1",
        "--out",
        "my run",
        "--engine",
        &format!("cmd={program}"),
        r#"name=<b>"x"\"#,
        "--engine",
        "depth=1",
    ];
    folder.run(&args).expect(0, "2 games");
    let page = folder.read("my run/report.html");
    assert!(page.contains("&lt;b&gt;&quot;x&quot;") && !page.contains("<b>") && page.contains("<svg"));
    assert!(folder.read("my run/games.pgn").contains(r#"[White "<b>\"x\"\\"]"#));
}

#[test]
fn books_and_configs_are_read_as_people_save_them() {
    let book = "5/5/5/5/5 b2 x 4 4\n5/5/5/5/5 c3 x 4 4 0 moves c3 b2\n";
    let config = "pairs = 3\nbook = 'book'\n[each]\ndepth = 2\n[[engine]]\nname = 'a'\noption.Hash = 1\n[[engine]]\nname = 'b'\n";
    let play = |save: &dyn Fn(&str) -> Vec<u8>| {
        let folder = Folder::new();
        folder.write("book", save(book));
        folder.write("c.toml", save(config));
        folder.line("match --config c.toml --seed 1 --out run").expect(0, "1 pair only repeated");
        games(&folder, "run").iter().map(|game| (game["fen"].clone(), game["moves"].clone())).collect::<Vec<_>>()
    };
    let clean = play(&|text| text.into());
    assert!(words(&clean[2].1).starts_with("c3 b2 "));
    let untidy = |text: &str| format!("# saved on Windows\r\n\r\n{}", text.trim_end().replace('\n', "  \r\n"));
    assert_eq!(play(&|text| format!("\u{feff}{}", untidy(text)).into()), clean);
    assert_eq!(play(&|text| utf16(&untidy(text))), clean);
    let as_commands = "fen 5/5/5/5/5 b2 x 4 4\nPosition startpos moves c3 b2";
    assert_eq!(play(&|text| if text == book { as_commands } else { text }.into()), clean);

    let folder = Folder::with(&[
        ("book", &format!("{book}\n5/5/5 c3 x 4 4")),
        ("over", "xxx/oo1/3 b2 o 1 2"),
        ("c.toml", "pairs = 3\n[each]\ndeep = 2"),
    ]);
    folder.line(&format!("match --book book {QUICK}")).expect(2, "book:4: row 3 is 5 wide");
    folder.line(&format!("match --book over {QUICK}")).expect(2, "over:1: the game is over");
    folder.line(&format!("match --config c.toml {QUICK}")).expect(2, "c.toml:3: 'deep' is not a key");
}

#[test]
fn an_sprt_sets_the_exit_status() {
    let (folder, test) =
        (Folder::new(), "match --game trek --each depth=1 --concurrency 2 --sprt elo0=0 elo1=50 --json");
    let command = format!("{test} --out run --engine name=good --engine name=bad option.Skill=0");
    let summary = folder.line(&command).json(0);
    assert!(summary["stats"]["verdict"] == "H1" && summary["stats"]["llr"].as_f64().unwrap() > 2.94);
    for again in [&command, &format!("{command} --replace good"), &format!("{command} --pairs 1000")] {
        assert_eq!(folder.line(again).expect(2, "tictac report run").stdout, "");
    }
    assert_eq!(folder.line("report run --json").json(0), summary);
    assert_eq!(folder.line(&format!("{test} --engine option.Skill=0 --engine")).json(1)["stats"]["verdict"], "H0");
    assert!(folder.line(&format!("{test} --pairs 1 --engine --engine")).json(3)["stats"]["verdict"].is_null());
    folder
        .line("match --move-limit 1 --each depth=1 --engine --engine --sprt elo0=-5 elo1=5")
        .expect(3, "unlikely ever to end");
}

#[test]
fn a_book_has_distinct_starts_that_neither_side_wins_in_two_moves() {
    let mut engine = Engine::start();
    for rule_set in tictac::game::RuleSet::all() {
        let book = Folder::new().line(&format!("book --game {rule_set} --count {} --seed 3", cases(50_000))).stdout;
        assert_eq!(book.lines().collect::<HashSet<_>>().len(), cases(50_000), "{rule_set}");
        assert!(book.starts_with(&Folder::new().line(&format!("book --game {rule_set} --count 9 --seed 3")).stdout));
        for fen in book.lines().step_by(250) {
            let (info, _) =
                engine.search(&format!("setoption name Game value {rule_set}\nposition fen {fen}\ngo depth 3"));
            assert!(!matches!(info.score, Some(tictac::protocol::InfoScore::Mate(-2..=2))), "{rule_set} {fen}");
            assert_eq!(fen.split(' ').count(), if rule_set.is_trek() { 4 } else { 6 });
        }
    }
}

#[test]
fn any_stored_game_replays_and_becomes_a_script() {
    for flags in ["--game trek-boxed", "--game two-easy", "--move-limit 2"] {
        let folder = Folder::new();
        folder.line(&format!("match {flags} --pairs 1 --out run {QUICK}")).expect(0, "2 games");
        folder.line("replay run 2").expect(0, "Ply 1: ").expect(0, "b (X) against a (O)");
        folder.write("game.ugi", folder.line("replay run 2 --script").stdout);
        folder.line("test game.ugi").expect(0, "1 passed");
        folder.line("replay run 3").expect(2, "no game with id 3");
    }
    let (folder, _) = against_mock("arg=illegal depth=1");
    folder.write("lost.ugi", folder.line("replay run 1 --script").stdout);
    folder.run(&["test", "lost.ugi", "--engine", &mock(), "--arg", "illegal"]).expect(1, "actual:   bestmove <h9>");
    assert!(folder.read("lost.ugi").contains("> go depth 1\n"));
    folder.run(&["test", "lost.ugi", "--engine", &mock()]).expect(0, "1 passed");
}

#[test]
fn the_python_bot_passes_the_check_and_plays() {
    if !has_python() {
        return;
    }
    let (folder, bot) = (Folder::new(), project("scripts/random_bot.py").display().to_string());
    folder
        .run(&["check", "--engine", &python(), "--arg", &bot, "--game", "trek", "--legal-moves"])
        .expect(0, "tictac match: yes");
    let args = [
        "match",
        "--game",
        "trek",
        "--out",
        "run",
        "--pairs",
        "3",
        "--json",
        "--each",
        "depth=1",
        "--engine",
        "--engine",
        "cmd=python3",
        "legalmoves=true",
        &format!("arg={bot}"),
    ];
    let summary = folder.run(&args).json(0);
    assert_eq!(
        (&summary["games"], &summary["engines"][1], &summary["forfeits"]),
        (&6.into(), &"random_bot".into(), &Value::Array(vec![]))
    );
    let is_lost = |game: &Value| (game["x"] == "random_bot") == (game["result"] == "p2win");
    let lost = games(&folder, "run").into_iter().find(is_lost).unwrap();
    folder.write("lost.ugi", folder.line(&format!("replay run {} --script", lost["id"])).stdout);
    let source = std::fs::read_to_string(&bot).unwrap();
    folder.write("chatty.py", source.replace(r#"print("bestmove""#, r#"print("info string hm\nbestmove""#));
    for bot in [&bot, "chatty.py"] {
        folder.run(&["test", "lost.ugi", "--engine", "python3", "--arg", bot]).expect(0, "1 passed");
    }

    folder.write("bare.py", source.replace("option name Game", "option name Other"));
    let bare = "match --pairs 1 --engine depth=1 --engine cmd=python3 arg=bare.py legalmoves=true";
    folder.line(bare).expect(0, "declares no option Game");
}
