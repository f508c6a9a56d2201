//! `tictac test`, and the project's own scripts.

use std::fs;

use crate::common::*;

const PASSES: &str = "> play c3\n> query p1turn\n< response false\n";

/// Runs one script against the mock engine with this fault.
fn against(fault: &str, script: &str) -> Run {
    // A short wait only where one is expected to run out, so that a busy machine changes no result.
    let hangs = ["silent", "hang", "flood-stdout", "endless-line", "ignore-quit", "deaf"].contains(&fault);
    let (folder, timeout) = (Folder::with(&[("a.ugi", script)]), if hangs { "1" } else { "60" });
    folder.run(&["test", "a.ugi", "--timeout", timeout, "--engine", &mock(), "--arg", fault])
}

fn updated(script: &str) -> String {
    let folder = Folder::with(&[("a.ugi", script)]);
    folder.run(&["test", "--update", "a.ugi"]).expect(0, "1 passed");
    let first = folder.read("a.ugi");
    folder.run(&["test", "--update", "a.ugi"]).expect(0, "1 passed, 0 failed in");
    assert_eq!(folder.read("a.ugi"), first);
    first
}

#[test]
fn the_projects_scripts_pass() {
    let [rules, protocol] = ["tests/rules", "tests/protocol"].map(|path| project(path).display().to_string());
    Folder::new().run(&["test", &rules, &protocol, "--timeout", "60"]).expect(0, " passed, 0 failed");
}

#[test]
fn the_conversations_in_the_docs_pass() {
    let folder = Folder::new();
    for page in ["README.md", "protocol.md", "docs/frontends.md", "docs/testing.md", "docs/two.md"] {
        let text = fs::read_to_string(project(page)).unwrap();
        for (index, block) in text.split("```ugi").skip(1).enumerate() {
            folder.write(&format!("{page}-{index}.ugi"), block.split_once("```").unwrap().0);
        }
    }
    assert!(folder.run(&["test", ".", "--json"]).json(0)["passed"].as_u64().unwrap() >= 5);
}

#[test]
fn a_script_is_skipped_if_the_engine_does_not_play_its_game() {
    let trek = "> position startpos moves 0,1\n> query p1turn\n< response false\n@GAME Trek";
    let folder = Folder::with(&[("trek.ugi", trek), ("two.ugi", "@game two-easy\n> query result\n")]);
    let only = format!("--engine {} --arg only --arg", mock());
    let results = folder.line(&format!("test . --update --json --junit a.xml {only} trek")).json(0);
    assert_eq!([&results["passed"], &results["skipped"], &results["updated"]], [1, 1, 0]);
    assert_eq!(results["scripts"][1]["status"], "skipped");
    assert!(folder.read("a.xml").contains("<skipped message=\"the engine does not play two-easy\"/>"));
    folder.line(&format!("test trek.ugi {only} two-hard")).expect(2, "1 skipped").expect(2, "nothing was tested");
    folder.line("test . --update --option Game=two-hard").expect(0, "2 passed, 0 failed, 1 updated");
    assert_eq!(folder.read("two.ugi"), "@game two-easy\n> query result\n< response none\n");
    for (directives, cause) in [("@game chess", "not a rule set"), ("@game trek\n@game two-hard", "about trek already")]
    {
        folder.write("bad.ugi", format!("{directives}\n> isready\n< readyok"));
        folder.line("test bad.ugi").expect(2, cause);
    }
}

#[test]
fn the_protocol_page_explains_each_key_of_the_state() {
    let page = fs::read_to_string(project("protocol.md")).unwrap();
    let keys = regex::Regex::new(r#""(\w+)":"#).unwrap();
    for commands in ["play c3", "setoption name Game value trek\nplay 0,1"] {
        let answer = &answers(format!("{commands}\nquery state"))[0];
        for key in keys.captures_iter(answer) {
            assert!(page.contains(&format!("`{}`", &key[1])), "{} is not explained", &key[1]);
        }
    }
}

#[test]
fn a_failure_shows_where_what_and_the_conversation() {
    let run = Folder::with(&[("a.ugi", "# note\n> query result\n< response draw\n")]).run(&["test", "."]);
    for part in
        ["a.ugi:3:", "expected: response draw", "actual:   response none", "> query result", "0 passed, 1 failed"]
    {
        run.expect(1, part);
    }
    against("crash", "> go\n~ bestmove .*").expect(1, "exited with status 3").expect(1, "mock: out of cheese");
}

#[test]
fn no_faulty_engine_passes() {
    let script = "> go depth 1\n< bestmove b2\n";
    against("none", script).expect(0, "1 passed");
    against("flood-stderr", script).expect(0, "1 passed");
    against("untidy", "> go depth 1\n* bestmove b2").expect(0, "1 passed");
    let faults = [
        ("silent", "timed out"),
        ("hang", "timed out"),
        ("flood-stdout", "timed out"),
        ("endless-line", "timed out"),
        ("exit-1", "exited with status 1"),
        ("twice", "said more than the script expects"),
        ("ignore-quit", "an exit with status 0"),
    ];
    for (fault, cause) in faults {
        against(fault, script).expect(1, cause);
    }
    against("deaf", &format!("> {}\n< x", "x".repeat(1_000_000))).expect(1, "to read its input");
}

#[test]
fn a_pattern_must_match_the_whole_line() {
    against("none", "> isready\n~ \\w{1,64}").expect(0, "1 passed");
    for pattern in ["~ ready", "~ x|ready", "* eadyok"] {
        against("none", &format!("> isready\n> quit\n{pattern}")).expect(1, "a.ugi:3");
    }
}

#[test]
fn a_bad_script_is_named_before_anything_runs() {
    let cases = [
        ("> d\nquery fen", "b.ugi:2: 'query fen' must begin with >"),
        ("\n\n~ a)|(b", "b.ugi:3: 'a)|(b' is not a valid regex: unopened group"),
        ("@timeout soon\n< x", "b.ugi:1: 'soon' is not a number of seconds"),
        ("@timeuot 1", "did you mean '@timeout'"),
        ("@xfail later\n> d", "b.ugi:1: the script expects nothing"),
        ("# nothing", "b.ugi:1: the script is empty"),
        ("< a\n\0\0", "b.ugi:2: this line has a byte"),
    ];
    for (script, message) in cases {
        let folder = Folder::with(&[("a.ugi", "> isready\n"), ("b.ugi", script)]);
        folder.run(&["test", ".", "--update"]).expect(2, message);
        assert_eq!(folder.read("a.ugi"), "> isready\n");
    }
    Folder::with(&[("a.ugi", "> isready")]).run(&["test", "."]).expect(2, "expects nothing");
    Folder::new().run(&["test", "."]).expect(2, "no .ugi scripts");
    Folder::with(&[("a.ugi", PASSES)]).run(&["test", ".", "--engine", "./absent"]).expect(2, "absent was not found");
}

#[test]
fn a_known_failure_must_fail() {
    let folder = Folder::with(&[
        ("known.ugi", "@xfail not yet\n> isready\n< yes"),
        ("mended.ugi", &format!("@xfail old\n{PASSES}")),
    ]);
    folder.run(&["test", "known.ugi", "--update"]).expect(0, "1 known to fail");
    assert!(folder.read("known.ugi").ends_with("< yes"));
    folder.run(&["test", "mended.ugi"]).expect(1, "it passes, though marked @xfail");
}

#[test]
fn update_records_answers_and_keeps_all_else() {
    let cases = [
        ("# why\n> isready\n\n> query result", "# why\n> isready\n< readyok\n\n> query result\n< response none\n"),
        ("> query result\n< response draw\n< stale\n# end\n", "> query result\n< response none\n# end\n"),
        (
            "> query result\n> isready\n< old\n<   readyok\n",
            "> query result\n> isready\n< response none\n<   readyok\n",
        ),
        ("> ugi\n* ugiok\n> isready\n", "> ugi\n* ugiok\n> isready\n< readyok\n"),
        ("> query bag\n~ info .*\n", "> query bag\n~ info .*\n< response error\n"),
        (
            "> query bag\n~ response .*\n",
            "> query bag\n< info string error bad-argument: only Trek has a score and a bag, and the game is two-hard\n~ response .*\n",
        ),
        (
            "> go depth 6 searchmoves c3\n> query p1turn\n> quit\n",
            "> go depth 6 searchmoves c3\n< bestmove c3\n> query p1turn\n< response true\n> quit\n",
        ),
        (
            "> go infinite\n* info depth 3 .*\n> isready\n> stop\n",
            "> go infinite\n* info depth 3 .*\n> isready\n< readyok\n> stop\n~ bestmove \\S+\n",
        ),
        (
            "> go depth 50\n> stop\n> go movetime 5\n",
            "> go depth 50\n> stop\n~ bestmove \\S+\n> go movetime 5\n~ bestmove \\S+\n",
        ),
        (
            "> setoption name Threads value 2\n> go depth 2\n",
            "> setoption name Threads value 2\n> go depth 2\n~ bestmove \\S+\n",
        ),
        ("> play c3 b2 c4 b3\n> go movetime 50\n", "> play c3 b2 c4 b3\n> go movetime 50\n< bestmove c2\n"),
        (
            "> position fen 4/xoo1/2x1/2x1 b3 o 1 2\n> go movetime 200\n",
            "> position fen 4/xoo1/2x1/2x1 b3 o 1 2\n> go movetime 200\n~ bestmove \\S+\n",
        ),
    ];
    for (before, after) in cases {
        assert_eq!(updated(before), after);
    }
    let lines: String = (1..=70).map(|rank| format!("* info depth 1 multipv {rank} .*\n")).collect();
    let many = format!(
        "> setoption name MultiPV value 99\n> position fen 8/8/8/3xo3/3ox3/8/8/8 d4 x 4 4\n> go depth 1\n{lines}"
    );
    assert!(updated(&many).starts_with(&format!("{many}< bestmove ")));
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn update_records_a_nul_as_text_that_can_be_read_again() {
    let folder = Folder::with(&[
        ("a.ugi", "> isready\n"),
        ("engine", r"printf 'banner\0\n'; while read _; do echo readyok; done"),
    ]);
    for flags in [" --update", ""] {
        folder.line(&format!("test a.ugi --engine sh --arg engine{flags}")).expect(0, "1 passed");
    }
}

#[test]
fn update_writes_nothing_after_a_crash_or_a_time_out() {
    let folder = Folder::with(&[("a.ugi", "> go infinite\n")]);
    folder.line("test . --update --timeout 1").expect(1, "timed out");
    assert_eq!(folder.read("a.ugi"), "> go infinite\n");
    for fault in ["crash", "hang", "exit-1", "silent"] {
        let folder = Folder::with(&[("a.ugi", "> isready\n> go\n")]);
        folder
            .run(&["test", ".", "--update", "--timeout", "0.5", "--engine", &mock(), "--arg", fault])
            .expect(1, "FAIL");
        assert_eq!(folder.read("a.ugi"), "> isready\n> go\n");
    }
}

#[test]
fn a_script_saved_on_windows_runs_and_keeps_its_form() {
    let (before, after) = ("# café\r\n> isready \r\n", "# café\r\n> isready \r\n< readyok\r\n");
    let forms: [fn(&str) -> Vec<u8>; 3] = [|text| text.into(), |text| format!("\u{feff}{text}").into(), utf16];
    for form in forms {
        let folder = Folder::new();
        folder.write("é.UGI", form(before));
        folder.run(&["test", ".", "--update"]).expect(0, "1 updated");
        assert_eq!(fs::read(folder.path("é.UGI")).unwrap(), form(after));
    }
}

#[test]
fn junit_and_json_hold_any_text_as_text() {
    let nasty = "]]></failure> & \"<b>\" \u{1}\u{ffff}";
    let folder = Folder::with(&[("a&b.ugi", &format!("> isready\n< {nasty}")), ("b.ugi", "> isready\n* readyok")]);
    let json =
        folder.run(&["test", ".", "--json", "--junit", "out/r.xml", "--engine", &mock(), "--arg", "untidy"]).json(1);
    assert_eq!((&json["passed"], &json["failed"], &json["scripts"][0]["line"]), (&1.into(), &1.into(), &2.into()));
    let xml = folder.read("out/r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let failures: Vec<_> = document.descendants().filter(|node| node.has_tag_name("failure")).collect();
    let text = failures[0].text().unwrap();
    assert!(failures.len() == 1 && text.contains("]]></failure> & \"<b>\"") && text.contains("<engine> &"), "{text}");
}

#[test]
fn neither_an_engine_nor_its_child_outlives_the_run() {
    let folder = Folder::with(&[("a.ugi", "> isready\n< readyok\n> go\n< bestmove b2")]);
    folder
        .run(&["test", ".", "--timeout", "1", "--engine", &mock(), "--arg", "parent", "--arg", "pids"])
        .expect(1, "timed out");
    folder.await_deaths("pids");
}

#[test]
fn options_are_set_before_a_script_begins() {
    let folder = Folder::with(&[("a.ugi", "> query score\n< response 0 0")]);
    folder.line("test a.ugi").expect(1, "only Trek has a score");
    folder.line("test a.ugi --option Seed=3 --option game=trek").expect(0, "1 passed");
    folder.line("test a.ugi --option Gaem=trek").expect(2, "refused an option");
    folder.line("test a.ugi --option trek").expect(2, "write NAME=VALUE");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn an_edit_during_an_update_is_kept() {
    for (edit, left) in [("echo '# mine' > a.ugi", Some("# mine\n")), ("rm -f a.ugi", None)] {
        let engine = format!("{edit}; while read _; do echo readyok; done");
        let folder = Folder::with(&[("a.ugi", "> isready\n"), ("engine", &engine)]);
        folder.line("test a.ugi --update --engine sh --arg engine").expect(1, "changed during the run");
        assert_eq!(folder.path("a.ugi").exists().then(|| folder.read("a.ugi")).as_deref(), left);
    }
}

#[test]
fn update_fits_answers_to_many_patterns_that_follow_all_the_sends() {
    let (sends, patterns) = ("> isready\n".repeat(200), "~ ready.*\n".repeat(200));
    let script = format!("{sends}> query result\n{patterns}");
    assert_eq!(updated(&script), format!("{script}< response none\n"));
}

#[test]
fn a_script_pins_one_players_moves() {
    for game in ["two-hard", "trek"] {
        let folder = Folder::new();
        let engines = "--engine name=a depth=2 --engine name=b depth=1 legalmoves=true";
        folder
            .line(&format!("match --game {game} --pairs 1 --seed 1 --move-limit 30 --out run {engines}"))
            .expect(0, "2 games");
        for (player, go) in [("a", "> go depth 2\n"), ("b", "> go depth 1 searchmoves ")] {
            folder.write("game.ugi", folder.line(&format!("replay run 1 --script --player {player}")).stdout);
            assert!(folder.read("game.ugi").contains(go));
            folder.line("test game.ugi").expect(0, "1 passed");
            folder.line("test game.ugi --option Skill=0").expect(1, "actual:   bestmove ");
        }
        folder.line("replay run 1 --script --player c").expect(2, "'c' did not play game 1");
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn no_name_reaches_the_terminal_raw() {
    let name = "a\u{1b}[2J\u{9b}\u{7}";
    let folder =
        Folder::with(&[(&format!("{name}.ugi"), "> isready\n< no"), (&format!("{name}.epd"), "startpos am b2 c3")]);
    folder.link(name, &mock());
    let lines = [
        "test .",
        "test . --json",
        "test . --update",
        "test NAME.absent",
        "test . --NAME",
        "suite NAME.epd --engine ./NAME",
        "suite NAME.ugi",
        "check --engine NAME",
        "match --pairs 1 --each depth=1 --engine --engine --out NAME.run",
        "replay NAME.run 9",
        "report NAME.absent",
        "match --config NAME.ugi",
    ];
    for line in lines {
        let run = folder.line(&line.replace("NAME", name));
        let said = run.stdout + &run.stderr;
        assert!(!said.is_empty() && !said.contains(|c: char| c.is_control() && c != '\n'), "{line}: {said:?}");
    }
    assert_eq!(folder.line("test . --json").json(0)["scripts"][0]["path"], format!("./{name}.ugi"));
}
