//! PGN goes both ways.

use serde_json::{Value, json};
use tictac::game::{Game, RuleSet, Setup};
use tictac::pgn::{self, Pgn};

use crate::common::*;

const TWO: Option<&str> = Some("two-hard");

fn histories(text: &str, rule_set: Option<&str>) -> Vec<String> {
    let games = pgn::read(text, rule_set.map(|name| name.parse().unwrap()));
    games.map(|game| game.map_or_else(|error| error.to_string(), |game| game.game().move_list().join(" "))).collect()
}

#[test]
fn every_game_survives_the_trip() {
    let mut random = fastrand::Rng::with_seed(1);
    for rule_set in RuleSet::all().flat_map(|rule_set| [rule_set; 20]) {
        let setup = Setup::new(rule_set).with_seed(random.u64(..)).with_move_limit([0, 5, 200, 201][random.usize(..4)]);
        let mut game = Game::start(setup);
        while let Some(mv) = random.choice(game.legal_moves()).filter(|_| random.u8(..40) > 0) {
            game.play(mv).unwrap();
        }
        let mut written = Pgn::of(&game);
        written.set_tag("White", "a \\\"] [b\\");
        for text in [written.to_string(), written.one_line()] {
            let read: Vec<Pgn> = pgn::read(&text.repeat(2), None).map(Result::unwrap).collect();
            assert_eq!((read.len(), read[1].to_string()), (2, written.to_string()));
            assert_eq!(tictac::engine::describe(&read[0].game()), tictac::engine::describe(&game));
        }
    }
}

#[test]
fn it_reads_what_people_make_of_it() {
    for text in [
        "1.c3 b2 2.c4",
        "1. c3 {[%clk 0:01]\n[%eval 1]\n\n1. b2 was my plan} b2 {as in\n[Event \"Final\"]\n[White \"A\"]\n} 2. c4",
        "[Event \"a [b\"]\n-----\n1. c3 {a {b}\n\n1. ... b2 (\n\n1. d4) 2. c4",
        "1 c3 1... b2 2 C4 *",
        "1. c3?! $1 {a (comment} 1… b2!! (1... d4 {)} (1... b4 2. d2) 1-0) +- 2. c4+ ; (rest\n1–0",
        "% skipped\n# so is this\n{first}\n[ Event  “Club night” ]\r[Black \"The \"Boss\"\"]\r\r1.\rc3\rb2\r2.\rc4\r½-½ {agreed}\x1a",
        "[Site \"C:\\games\\\"]\n[FEN \"5/5/5/5/5\nc3 x 4 4 0\"][Variant \"Two-Hard\"]1.c3{}b2(1...b3)2.c4#",
        "[FEN \"startpos moves c3\"] 1... b2\u{a0}2. c4",
    ] {
        assert_eq!(histories(text, TWO), ["c3 b2 c4"], "{text}");
    }
    let unfinished = "[White \"a\"]\n1. c3\n[White \"b\"]\n[White \"c\"]\n1. b2 * 1. d4";
    assert_eq!(histories(unfinished, TWO), ["c3", "", "b2", "d4"]);
    assert_eq!(histories("[FEN \"xl@0,0/om@1,0 x f\"] 1.0,1+g −1,0! +L 0-1", Some("trek")), ["0,1 +g -1,0 +l"]);
}

#[test]
fn a_fault_is_reported_with_its_file_line_and_game() {
    let good = "[Variant \"two-easy\"]\r\n\r\n1. c3 b2 *\r\n\r\n";
    for (bad, place) in [
        ("1. c3 b2\r\n2. c3", "a.pgn:6: game 2: 'c3': c3 is occupied"),
        ("7. c3 b2", "a.pgn:5: game 2: it begins at '7.'"),
        ("[Result \"1-0\"] 1. c3 0-1", "a.pgn:5: game 2: its Result tag says '1-0', but 0-1"),
        ("[Result \"1-0\"] [Reason \"line\"] 1. c3", "a.pgn:5: game 2: its Reason is line"),
        ("1. e4 e5", "a.pgn:5: game 2: 'e4'"),
        ("1. c3 {never\r\nclosed", "a.pgn:5: game 2: this comment has no closing }"),
        ("1. c3 (b2\r\n[Event \"next\"]", "a.pgn:5: game 2: this variation has no closing )"),
        ("1. c3 (b\x0f2)", "a.pgn:5: game 2: 'b?2' is not a move"),
        ("1. c3\r\n) b2", "a.pgn:6: game 2: this ) closes"),
        ("[White Ada]", "a.pgn:5: game 2: '[White Ada]' is not a tag"),
        ("[Event \"\"]\r\n[FEN \"8/8\"]", "a.pgn:6: game 2: FEN:"),
        ("[Variant \"chess\"]", "a.pgn:5: game 2: 'chess' is not a rule set"),
        ("[MoveLimit \"1\"] 1. c3 b2", "a.pgn:5: game 2: 'b2': the game is over"),
    ] {
        let folder = Folder::with(&[("a.pgn", &format!("{good}{bad}"))]);
        folder.line("review a.pgn --game two-hard --option Tables=off").expect(2, place);
        folder.line("replay a.pgn 2 --game two-hard").expect(2, place);
        folder.line("replay a.pgn 1").expect(0, "Ply 2");
    }
    Folder::with(&[("a.pgn", "")]).line("review a.pgn").expect(2, "a.pgn: it holds no game");
    Folder::with(&[("a.pgn", good)]).line("replay a.pgn 2").expect(2, "it holds 1 game");
    Folder::with(&[("a.pgn", good)]).line("review a.pgn --pgn ./a.pgn").expect(2, "would overwrite");
    assert!(histories(&format!("1. c3 {}", "(".repeat(1_000_000)), None)[0].contains("no closing"));
}

#[test]
fn a_runs_pgn_is_reviewed_and_replayed_as_its_folder_is() {
    let folder = Folder::with(&[("book", "xl@0,0/om@1,0 x f moves 0,1 +g")]);
    let engines = "--engine name=a option.Skill=3 --engine name=b --each depth=1";
    folder.line(&format!("match --game trek --seed 1 --pairs 2 --book book --out run {engines}")).expect(0, "4 games");
    let review = folder.line("review run --json --pgn marked.pgn").json(0);
    folder.write("utf16.pgn", utf16(&folder.read("run/games.pgn")));
    for file in ["run/games.pgn", "utf16.pgn", "marked.pgn"] {
        assert_eq!(folder.line(&format!("review {file} --json --pgn again.pgn")).json(0), review);
        assert_eq!(folder.read("again.pgn"), folder.read("marked.pgn"));
        assert_eq!(folder.line(&format!("replay {file} 3")).stdout, folder.line("replay run 3").stdout);
    }
    for flags in ["", " --player b"] {
        folder.write("a.ugi", folder.line(&format!("replay marked.pgn 2 --script{flags}")).stdout);
        folder.line("test a.ugi").expect(0, "1 passed");
    }

    let marked = folder.read("marked.pgn").replace('\n', " ");
    let mistakes = review["mistakes"].as_array().unwrap();
    assert!(!mistakes.is_empty());
    assert_eq!(marked.matches(" was better. ").count(), mistakes.len());
    for mistake in mistakes {
        let [played, best] = ["move", "best"].map(|key| mistake[key].as_str().unwrap());
        let ply = mistake["ply"].as_u64().unwrap();
        let number = format!("{}{}", ply.div_ceil(2), if ply % 2 == 1 { r"\." } else { r"\.\.\." });
        let pattern = format!(r"{played}\? (\+. )?\{{[^}}]*\}} \{{{best} was better[^}}]*\}} \({number} {best}\)");
        assert!(regex::Regex::new(&pattern).unwrap().is_match(&marked), "{pattern}");
    }
}

#[test]
fn a_frontends_games_are_reviewed_whatever_their_rules_and_keep_their_notes() {
    let two = "[Variant \"two-easy\"] [MoveLimit \"9\"] [Annotator \"Zoë\"] 1. c3 {mine} (1. b2) b2 2. c4 b3 3. d2";
    let trek = answers("setoption name Game value trek\nplay 0,1\nquery pgn").remove(0).replace("response ", "");
    let folder = Folder::with(&[("a.pgn", &format!("{two}\n{trek}"))]);
    let review = folder.line("review a.pgn --json --option Tables=off --pgn b.pgn").json(0);
    assert_eq!((&review["game"], &review["games"][0]["result"]), (&json!("two-easy, trek"), &json!("none")));
    assert_eq!((&review["players"][0]["name"], &review["players"][0]["points"]), (&json!("X"), &json!(0.0)));
    for kept in ["[Annotator \"Zoë\"]", "[MoveLimit \"9\"]", "{mine} (1. b2)", "3. d2?"] {
        assert!(folder.read("b.pgn").contains(kept), "{kept}");
    }
    assert_eq!(folder.line("replay a.pgn 2 --json").json(0)["result"], "none");
    folder.line("replay a.pgn 1").expect(0, "Ply 5: X plays d2\n").expect(0, "Result: *, unfinished");
}

#[test]
fn cutegames_has_a_seed_in_place_of_the_draws_and_no_variant() {
    let mut game = Game::start(Setup::new("trek-race".parse().unwrap()).with_seed(77));
    let mut text = format!("[white \"A\"]\n[black \"B\"]\n[Result \"0-1\"]\n[FEN \"{} 77\"]\n\n", game.fen());
    for _ in 0..10 {
        text += &format!("{} ", game.legal_moves()[0]);
        game.play(game.legal_moves()[0]).unwrap();
    }
    let folder = Folder::with(&[("a.pgn", &format!("{text} 0-1"))]);
    folder.line("replay a.pgn 1").expect(2, "--game gives the rule set");
    let stored = folder.line("replay a.pgn 1 --json --game trek-race").json(0);
    assert_eq!(
        (&stored["x"], &stored["result"], &stored["moves"]),
        (&json!("A"), &json!("p2win"), &json!(game.move_list()))
    );
}

#[test]
fn no_rule_set_and_no_tile_is_guessed() {
    assert!(pgn::read("1. c3 *", None).next().unwrap().unwrap_err().lacks_rule_set());
    let folder = Folder::with(&[("a.pgn", "1. c3 b2 *")]);
    folder.line("review a.pgn --pgn b.pgn").expect(2, "a.pgn:1: game 1: it has no Variant").expect(2, "--game");
    assert!(!folder.path("b.pgn").exists());

    for (text, read) in [
        ("1. 0,1 +g -1,0 *", "neither its first tiles nor a seed"),
        ("[FEN \"xl@0,0/om@1,0 x -\"] *", "neither its first tiles nor a seed"),
        ("[FEN \"xl@0,0/om@1,0 x -\"] 1. 0,1 *", "no draw names the tile for '0,1'"),
        ("[FEN \"xl@0,0/om@1,0 x f\"] 1. 0,1 -1,0 *", "no draw names the tile for '-1,0'"),
        ("[FEN \"xl@0,0/om@1,0 x f moves 0,1\"] -1,0 *", "no draw names the tile for '-1,0'"),
        ("[FEN \"xl@0,0/om@1,0 x -\"] +f 1. 0,1 +g -1,0 +l *", "0,1 +g -1,0 +l"),
    ] {
        assert!(histories(text, Some("trek"))[0].contains(read), "{text}");
    }
    folder.write("a.pgn", "[Variant \"trek\"] [FEN \"xl@0,0/om@1,0 x f\"] 1. 0,1 *");
    assert_eq!(folder.line("replay a.pgn 1 --json").json(0)["moves"], json!(["0,1"]));
    folder.line("replay a.pgn 1").expect(0, "plays 0,1\nThe next tile has not been drawn");
    folder.write("a.ugi", folder.line("replay a.pgn 1 --script").stdout);
    folder.line("test a.ugi").expect(0, "1 passed");
}

#[test]
fn the_moves_decide_a_game_that_they_end() {
    let (won, late) = ("1. c3 b2 2. c4 b3 3. c2", "[FEN \"5/5/2xo1/1o1x1/5 c3 x 2 2 199\"] 1. @b3");
    for (text, result, reason) in [
        (format!("{won} 0-1"), "p1win", "line"),
        (format!("[Result \"1/2-1/2\"] {won} 0-1"), "p1win", "line"),
        (format!("[Reason \"time\"] {won} 0-1"), "p1win", "line"),
        (format!("[Reason \"crash\"] {won} 1-0"), "p1win", "line"),
        (format!("[Reason \"memory\"] {won} *"), "p1win", "line"),
        (format!("[Reason \"memory\"] {won} 0-1"), "p2win", "memory"),
        (format!("{late} 1-0"), "p1win", "unknown"),
        (format!("{late} *"), "none", "unfinished"),
        (format!("{late} 1/2-1/2"), "draw", "move-limit"),
        (format!("[MoveLimit \"200\"] {late} 1-0"), "draw", "move-limit"),
    ] {
        let read = pgn::read(&text, "two-hard".parse().ok()).next().unwrap().unwrap();
        let folder = Folder::with(&[("a.pgn", &format!("{text}\n\n{read}"))]);
        for id in [1, 2] {
            let game = folder.line(&format!("replay a.pgn {id} --json --game two-hard")).json(0);
            assert_eq!((&game["result"], &game["reason"]), (&json!(result), &json!(reason)), "{text}");
        }
    }
}

fn named_game(name: &str) -> String {
    format!("[Event \"e\"]\n[White \"{name}\"]\n[Variant \"two-easy\"]\n\n1. c3 {{fine}} b2 (1... b3)\n2. c4 0-1\n\n")
}

/// The player of X in each game, or `!` for one that is skipped.
fn players(text: &str) -> String {
    let games = pgn::read(text, None);
    games.map(|game| game.map_or("!".into(), |game| game.tag("White").unwrap_or("?").to_owned())).collect()
}

#[test]
fn damage_costs_only_its_own_game() {
    let [a, b, c] = ["a", "b", "c"].map(named_game);
    for junk in ["{", "(", ")", "]", "[", "[Kind: \"bot\"]", "[White \"Ada]", "\0", "some junk", "$", "see * below"] {
        let lines = b.match_indices('\n').map(|(at, _)| at + 1).take(5);
        for at in lines.chain(b.find("b2")).filter(|&at| junk != "see * below" || at > b.find("1. c3").unwrap()) {
            let text = format!("{a}{}{junk}\n{}{c}", &b[..at], &b[at..]);
            // A second `{` is text within a comment.
            let is_comment = junk == "{" && players(&text) == "abc";
            assert!(is_comment || players(&text) == "a!c", "{}: {text}", players(&text));
        }
    }
    for cut in "[Event ".len()..b.len() {
        for gap in ["", "\n", "\n\n"] {
            let text = format!("{a}{}{gap}{c}{a}", &b[..cut]);
            let read: Vec<_> = pgn::read(&text, None).collect();
            assert_eq!(read.len(), 4, "{text}");
            let whole = pgn::read(&c, None).next().unwrap().unwrap().to_string();
            assert_eq!(read[2].as_ref().map(Pgn::to_string), Ok(whole), "{text}");
        }
    }
    assert_eq!(players(&format!("{a}{}{c}", &b[1..])), "a!c");
    assert_eq!(players(&format!("[White \"a\"] 1. c3 {{cut\n{}", named_game("}"))), "!}");
    for bare in ["1. c3 {cut\n1. b2 {x} *", "1. c3 (b2 *\n1. b2 *", "1. zz *\n1. b2 *", "1. c3 c3\n\n1. b2"] {
        assert_eq!(histories(bare, TWO)[1..], ["b2"], "{bare}");
    }
}

#[test]
fn what_stands_between_games_is_no_game() {
    let [a, b] = ["a", "b"].map(named_game);
    for line in
        ["-----", "--", "* * *", "***", "=== Round 2 ===", "_____", "1. Ada - Ben 1-0", "Ada won with c3!", "\0"]
    {
        assert_eq!(players(&format!("{line}\n{a}{line}\n{b}")), "ab", "{line}");
    }
    assert_eq!(histories("1. c3\n---\n1. b2 *\n---\n", TWO), ["c3", "b2"]);
}

#[test]
fn a_review_skips_the_damaged_games_and_says_so() {
    let text = ["a", "b¤", "c", "d"].map(named_game).concat().replacen("\"d\"]", "\"d\"] {¤}", 1);
    let folder = Folder::new();
    folder.write("a.pgn", text.split('¤').map(str::as_bytes).collect::<Vec<_>>().join(&0xe9));
    let review = folder.line("review a.pgn --option Tables=off --depth 1 --json --pgn b.pgn");
    review.expect(2, "a.pgn:9: game 2: ").expect(2, "a.pgn:23: game 4: ").expect(2, "leaves out 2 games");
    assert_eq!(review.json(2)["games"][1]["id"], 3);
    assert_eq!(players(&folder.read("b.pgn")), "ac");
    folder.line("review a.pgn 1 3 4 --option Tables=off --depth 1").expect(0, "3 games");
}

#[test]
fn a_flood_is_read_to_its_end_or_refused() {
    for piece in ["+", "()", "{", "{[a \"b\"]", "[a \"", "[a “", "\"", "* ", "1. zz * ", "{} ", "\n"] {
        let flood = piece.repeat(200_000 / piece.len());
        for before in ["", "1. c3 ", "1. c3 * "] {
            let text = format!("{before}{flood}c3\n\n{}", named_game("z"));
            assert!(pgn::read(&text, None).last().is_some(), "{piece}");
        }
    }
    assert!(histories(&format!("1. c3 {}", "()".repeat(100_005)), TWO)[0].contains("may have 100000 comments"));
    let long = format!("[Variant \"two-berkeley\"] c3 b2 d2 b4 {}", "@c4 @c3 ".repeat(5000));
    Folder::with(&[("a.pgn", &long)]).line("review a.pgn").expect(2, "10004 plies, and a review takes up to 10000");
}

#[test]
#[cfg(unix)]
fn every_option_of_an_engine_counts_or_it_is_refused() {
    let folder = Folder::with(&[("a.pgn", &named_game("a"))]);
    for (options, status, said) in [(2000, 0, "1 game"), (10_001, 2, "more than the 10000 options")] {
        let declare = format!("seq -f 'option name N%g type check default true' {options}");
        folder.write_program("many", &format!("{declare}\nexec '{}'", env!("CARGO_BIN_EXE_tictac")));
        let run = folder.line("review a.pgn --engine ./many --option Tables=off --depth 1");
        assert!(!run.expect(status, said).stderr.contains("declares no option"));
    }
}

#[test]
fn what_release_1_1_wrote_opens_whole() {
    let replay = |path: &str, id: u64| -> Value {
        let run = Folder::new().run(&[
            "replay",
            &project("tests/data").join(path).display().to_string(),
            &id.to_string(),
            "--json",
        ]);
        assert_eq!(run.stderr, "");
        run.json(0)
    };
    for id in 1..=6 {
        let (read, stored) = (replay("pgn-v1/run-v1.pgn", id), replay("run-v1", id));
        for key in ["x", "o", "fen", "moves", "result", "reason", "scores"] {
            assert_eq!(read[key], stored[key], "{key} of game {id}");
        }
    }
    assert_eq!(replay("pgn-v1/move-limit.pgn", 2)["move_limit"], 6);

    assert_eq!(histories("[FEN \"5/5/2xo1/1o1x1/5 c3 x 2 2 199\"] 1. @b3 @c3 *", TWO), ["@b3 @c3"]);
}

#[test]
fn a_review_keeps_a_persons_notes_in_their_place() {
    let game = "[Variant \"two-hard\"] 1. c3 b2 2. c4 b3 $1 (2... c2 {mine}) 3. c2 1-0 {ouch}\n";
    let folder =
        Folder::with(&[("a.pgn", &format!("{game}\n{{next}} [Variant \"two-hard\"] {} {{last}}", "1. c3 0-1"))]);
    folder.line("review a.pgn --depth 2 --option Tables=off --pgn b.pgn").expect(0, "2 games");
    let marked = folder.read("b.pgn").replace('\n', " ");
    assert!(
        marked.contains("b3? (2... c2 {mine}) {c2 was better") && marked.matches("(2... c2").count() == 1,
        "{marked}"
    );
    assert!(marked.contains("c2 {ouch} 1-0") && marked.contains("{next} 1. c3 {last} 0-1"), "{marked}");
}
