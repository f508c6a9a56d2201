//! `tictac review`.

use std::collections::HashSet;

use serde_json::{Value, json};
use tictac::game::{Game, Move, Side};

use crate::common::*;

/// Spares a review of Tic Tac Two the solving of its board.
const BY_SEARCH: &str = "review run --option Tables=off";
const WIN_IN_ONE: &str = "c3 b2 c4 b3";
/// Six tiles are left after these plies.
const OPENING: usize = 18;

/// A run of one game between `a` and `b`, whose first plies are the book's.
fn run_of(rules: &str, book: usize, moves: &str) -> Folder {
    let folder = Folder::new();
    let engines = "--engine name=a --engine name=b --each depth=1 option.Skill=0";
    folder.line(&format!("match {rules} --seed 1 --pairs 1 --out run {engines}")).expect(0, "");
    let mut record = stored(&folder).remove(0);
    if !moves.is_empty() {
        record["fen"] = json!("5/5/5/5/5 c3 x 4 4 0");
        record["moves"] = moves.split(' ').collect();
    }
    record["times"] = (0..300).map(|ply| (ply >= book).then_some(1.0)).collect();
    folder.write("run/games.jsonl", format!("{record}\n"));
    folder
}

fn stored(folder: &Folder) -> Vec<Value> {
    let mut games: Vec<Value> = folder.read("run/games.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    games.sort_by_key(|game| game["id"].as_u64());
    games
}

fn mistakes(review: &Value) -> Vec<String> {
    let brief = |it: &Value| {
        let words = ["ply", "player", "move", "best", "loss", "proven"].map(|key| it[key].to_string());
        words.join(" ").replace('"', "")
    };
    review["mistakes"].as_array().unwrap().iter().map(brief).collect()
}

/// A run of Trek between random players, in which all but the last `plies` of a game are the book's.
fn endgames(plies: usize) -> Folder {
    let folder = Folder::new();
    let engines = "--engine name=a option.Skill=0 --engine name=b option.Skill=1 --each depth=1";
    folder.line(&format!("match --game trek --seed 3 --pairs 10 --out run {engines}")).expect(0, "");
    let mut games = stored(&folder);
    for game in &mut games {
        game["times"] = (0..24).map(|ply| (ply >= 24 - plies).then_some(1.0)).collect();
    }
    folder.write("run/games.jsonl", games.iter().map(|game| format!("{game}\n")).collect::<String>());
    folder
}

/// The mover's chance to win, by trying everything.
fn exact(game: &Game, mv: Move) -> f64 {
    let (mut next, bag) = (game.clone(), game.trek().unwrap().undrawn());
    next.play(mv).unwrap();
    if let Some(outcome) = next.outcome() {
        return f64::from(outcome.winner() == Some(game.turn()));
    }
    let after = |terrain: tictac::game::trek::Terrain| {
        next.play_all(&terrain.as_draw()).unwrap();
        f64::from(bag.count(terrain)) * (1.0 - exact_best(&next))
    };
    bag.terrains().map(after).sum::<f64>() / f64::from(bag.total())
}

fn exact_best(game: &Game) -> f64 {
    game.legal_moves().into_iter().map(|mv| exact(game, mv)).fold(0.0, f64::max)
}

fn near(found: &Value, wanted: f64) -> bool {
    (found.as_f64().unwrap() - wanted).abs() < 0.003
}

#[test]
fn in_trek_the_mistakes_the_luck_and_the_suite_are_those_of_a_full_search() {
    let folder = endgames(3);
    let review = folder.line("review run --json --suite out.epd").json(0);
    let (mut found, suite) = (review["mistakes"].as_array().unwrap().iter(), folder.read("out.epd"));
    let (mut luck_of_a, mut luckiest) = (0.0, 0.0_f64);
    for (record, reviewed) in stored(&folder).iter().zip(review["games"].as_array().unwrap()) {
        let (mut game, mut luck, mut expected) = (game("trek", record["fen"].as_str().unwrap()), 0.0, None);
        for word in record["moves"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()) {
            if let Some(played) = game.parse_move(word).ok().filter(|_| game.plies() >= 21) {
                let (best, value, is_x) = (exact_best(&game), exact(&game, played), game.turn() == Side::X);
                let for_x = |score: f64| if is_x { score } else { 1.0 - score };
                luck += expected.replace(for_x(value)).map_or(0.0, |expected| for_x(best) - expected);
                if value < best - 1e-9 {
                    let mistake = found.next().unwrap();
                    let keys = ["id", "ply", "player", "move", "proven"].map(|key| &mistake[key]);
                    let player = &record[if is_x { "x" } else { "o" }];
                    assert_eq!(json!(keys), json!([record["id"], game.plies() + 1, player, word, true]));
                    assert!(near(&mistake["loss"], best - value), "{mistake}");
                    let sound = game.legal_moves().into_iter().filter(|&mv| exact(&game, mv) > best - 1e-9);
                    let sound: Vec<String> = sound.map(|mv| mv.to_string()).collect();
                    assert!(sound.iter().any(|mv| mistake["best"] == *mv));
                    assert!(suite.contains(&format!("{} bm {};", game.fen(), sound.join(" "))));
                }
            }
            game.play_all(word).unwrap();
        }
        assert!(near(&reviewed["luck"], luck), "{reviewed} against {luck}");
        luck_of_a += if record["x"] == "a" { luck } else { -luck };
        luckiest = luckiest.max(luck.abs());
    }
    assert!(found.next().is_none() && !suite.is_empty() && luckiest > 0.1);
    assert!(near(&review["players"][0]["luck"], luck_of_a) && near(&review["players"][1]["luck"], -luck_of_a));
    folder.line("review run").expect(0, "Luck").expect(0, " was better.").expect(0, "Hand: ");
}

#[test]
fn the_last_six_plies_of_trek_are_proven() {
    let review = endgames(6).line("review run --json --threshold 0").json(0);
    assert!(review["mistakes"].as_array().unwrap().iter().any(|mistake| mistake["ply"] == OPENING + 1), "{review}");
    assert!(mistakes(&review).iter().all(|mistake| mistake.ends_with("true")), "{review}");
    assert_eq!(review["players"][0]["moves"], 60);
}

#[test]
fn the_jobs_change_nothing_and_a_player_or_ids_only_select() {
    let folder = endgames(24);
    let review = |flags: &str| folder.line(&format!("review run --depth 1 --json {flags}")).json(0);
    let all = review("--jobs 1");
    assert_eq!(all, review("--jobs 3 --suite out.epd"));
    let those = |keep: &dyn Fn(&Value) -> bool| -> Value {
        all["mistakes"].as_array().unwrap().iter().filter(|mistake| keep(mistake)).cloned().collect()
    };
    let of_b = review("--player b");
    assert_eq!(of_b["mistakes"], those(&|mistake| mistake["player"] == "b"));
    assert_eq!(of_b["players"], json!([all["players"][1]]));
    assert_eq!(review("7 2 7")["mistakes"], those(&|mistake| mistake["id"] == 2 || mistake["id"] == 7));
    let grave = those(&|mistake| mistake["proven"] == true || mistake["loss"].as_f64().unwrap() > 0.3);
    assert_eq!(review("--threshold 0.3")["mistakes"], grave);
    assert_ne!(grave, all["mistakes"]);
}

#[test]
fn a_win_thrown_away_is_a_mistake_unless_the_book_or_the_move_limit_excuses_it() {
    let thrown = format!("{WIN_IN_ONE} d2");
    let review = |rules, book| mistakes(&run_of(rules, book, &thrown).line(&format!("{BY_SEARCH} --json")).json(0));
    assert_eq!(review("--game two-hard", 4), ["5 a d2 c2 1.0 true"]);
    assert_eq!(review("--game two-hard", 5), [""; 0]);
    assert_eq!(review("--move-limit 5", 4), ["5 a d2 c2 0.5 true"]);
    // O must block, but only if X has a move left to win with.
    let unblocked =
        |rules| mistakes(&run_of(rules, 3, WIN_IN_ONE).line(&format!("{BY_SEARCH} --json --depth 2")).json(0)).len();
    assert_eq!(["--move-limit 5", "--move-limit 4"].map(unblocked), [1, 0]);
}

/// A run of one game on 4×4, which is solved in no time.
fn small_run(book: usize, fen: &str, moves: &str) -> Folder {
    let folder = run_of("--game two-hard", book, moves);
    folder.write("run/games.jsonl", folder.read("run/games.jsonl").replace("5/5/5/5/5 c3 x 4 4 0", fen));
    folder
}

/// The moves of a suite's first operation with this opcode.
fn operands<'a>(suite: &'a str, opcode: &str) -> Vec<&'a str> {
    let rest = suite.split(&format!(" {opcode} ")).nth(1);
    rest.map_or(Vec::new(), |rest| rest.split(';').next().unwrap().split(' ').collect())
}

#[test]
fn a_slower_win_is_no_mistake_and_stands_in_bm() {
    // X wins at once with c2, and a move later with d3, which makes two more threats.
    let run = |mv| small_run(4, "4/4/4/4 c3 x 4 4 0", &format!("c3 b4 c4 d2 {mv}"));
    let review = run("d3").line("review run --json").json(0);
    assert_eq!((mistakes(&review).len(), &review["players"][0]["mean_loss"]), (0, &json!(0.0)));
    let folder = run("c3a1");
    folder.line("review run --suite out.epd").expect(0, "has 1 position");
    let suite = folder.read("out.epd");
    let best = operands(&suite, "bm");
    assert!(best.contains(&"c2") && best.contains(&"d3") && !best.contains(&"c3a1"), "{suite}");
}

#[test]
fn with_estimates_a_suite_only_names_moves_that_are_proven_to_lose() {
    let folder = Folder::new();
    folder.write("book", "4/4/4/4 b2 x 4 4");
    let engines = "--engine name=a option.Skill=5 --engine name=b option.Skill=3 --each depth=3";
    folder.line(&format!("match --seed 1 --pairs 4 --book book --out run {engines}")).expect(0, "");
    folder.line(&format!("{BY_SEARCH} --depth 3 --suite out.epd")).expect(0, "earlier mistakes may be unseen");
    let (suite, mut tables) = (folder.read("out.epd"), crate::tables::engine_with(&crate::tables::SOLVED.0));
    assert!(suite.contains(" am "), "{suite}");
    for line in suite.lines().filter(|line| line.contains(" am ")) {
        let (position, avoid) = (line.split(" am ").next().unwrap(), operands(line, "am").join(" "));
        let (best_of_them, _) = tables.search(&format!("position fen {position}\ngo searchmoves {avoid}"));
        assert!(best_of_them.wdl == Some([0, 0, 1000]) && !line.contains(" bm "), "{line}");
    }
}

#[test]
fn without_tables_each_mark_is_true_and_each_game_that_was_thrown_away_has_one() {
    let folder = Folder::new();
    folder.write("book", if is_exhaustive() { "5/5/5/5/5 c3 x 4 4" } else { "4/4/4/4 b2 x 4 4" });
    let engines = "--engine name=a option.Skill=9 --engine name=b option.Skill=5 --each depth=4";
    folder.line(&format!("match --seed 1 --pairs 10 --book book --out run {engines}")).expect(0, "");
    let review = folder.line(&format!("{BY_SEARCH} --json")).json(0);
    let exact =
        folder.run(&["review", "run", "--json", "--option", &format!("Tables={}", crate::tables::SOLVED.0)]).json(0);
    assert!(!mistakes(&review).is_empty());
    let (marks, mut tables) =
        (review["mistakes"].as_array().unwrap(), crate::tables::engine_with(&crate::tables::SOLVED.0));
    for (game, reviewed) in stored(&folder).iter().zip(review["games"].as_array().unwrap()) {
        let own = Vec::from_iter(marks.iter().filter(|mark| mark["id"] == game["id"]));
        let loser = &game[if game["result"] == "p1win" { "o" } else { "x" }];
        let is_fatal = |it: &Value| it["id"] == game["id"] && it["player"] == *loser && it["loss"] == it["before"];
        let was_thrown = game["result"] != "draw" && exact["mistakes"].as_array().unwrap().iter().any(is_fatal);
        assert!(!was_thrown || own.iter().any(|mark| mark["player"] == *loser), "{game}");
        assert!(reviewed["incomplete"] == true || own.iter().all(|mark| mark["proven"] == true), "{reviewed}");
        for mark in own {
            let moves = game["moves"].as_array().unwrap()[..mark["ply"].as_u64().unwrap() as usize - 1].iter();
            let moves = Vec::from_iter(moves.flat_map(Value::as_str)).join(" ");
            let mut chance_after = |key: &str| {
                let (fen, mv) = (game["fen"].as_str().unwrap(), mark[key].as_str().unwrap());
                tables.search(&format!("position fen {fen} moves {moves}\ngo searchmoves {mv}")).0.wdl.unwrap()
            };
            assert_eq!(chance_after("move"), [0, 0, 1000], "{mark}");
            assert!(mark["proven"] == false || chance_after("best") == [1000, 0, 0], "{mark}");
        }
    }
}

#[test]
fn an_estimate_blames_no_move_in_tic_tac_two() {
    let review =
        run_of("--game two-hard", 0, "b3 c3 d4 b4 c4 d2").line(&format!("{BY_SEARCH} --json --threshold 0")).json(0);
    assert!(mistakes(&review).iter().all(|mark| !mark.starts_with("3 ")), "{review}");
}

#[test]
fn a_position_that_comes_again_is_one_line_of_the_suite() {
    let folder = small_run(4, "4/4/4/4 c3 x 4 4 0", &format!("{WIN_IN_ONE} @c2 @c3 @c2 @c3"));
    let review = folder.line("review run --player a --json --suite out.epd").json(0);
    let suite = folder.read("out.epd");
    assert_eq!((mistakes(&review).len(), suite.lines().count()), (2, 1), "{suite}");
    let mut game = game("two-hard", "4/4/4/4 c3 x 4 4");
    game.play_all(WIN_IN_ONE).unwrap();
    assert!(suite.starts_with(&format!("{} bm ", game.fen())), "{suite}");
}

#[test]
fn a_move_that_is_wrong_only_when_repeated_keeps_its_history_in_the_suite() {
    // X has moved the grid first, so O can move it back for as long as it takes. In a new game, b2b1 would do as well.
    let fen = "1x1o/4/1oxx/x1oo b2 x 0 0 0";
    let folder = small_run(1, fen, "@b3 b2b1");
    folder.line("review run --suite out.epd").expect(0, "(by a table's draw)");
    assert!(folder.read("out.epd").starts_with(&format!("{fen} moves @b3 bm @b2;")), "{}", folder.read("out.epd"));
    folder.line("suite out.epd --depth 1").expect(0, "");
}

#[test]
fn the_engine_solves_the_suites_that_it_writes() {
    for folder in [endgames(3), run_of("--move-limit 5", 4, &format!("{WIN_IN_ONE} d2"))] {
        folder.line(&format!("{BY_SEARCH} --suite out.epd")).expect(0, "");
        let score = folder.line("suite out.epd --depth 3 --min 100 --json").json(0);
        assert_eq!(score["total"], folder.read("out.epd").lines().count());
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn the_board_is_solved_first_unless_the_cache_has_a_table_of_this_format() {
    let folder = small_run(0, "4/4/4/4 b2 x 4 4 0", "a2 a1 b1 c3");
    std::fs::create_dir(folder.path("temporary")).unwrap();
    for (format, solves) in [(None, true), (Some(2), true), (Some(3), false)] {
        if let Some(format) = format {
            let table = std::fs::read(project(&format!("tests/data/tables-v{format}/two-hard-4x4.table"))).unwrap();
            folder.write("cache/tictac/two-hard-4x4.table", table);
        }
        let mut command = folder.command(&["review", "run", "--depth", "1", "--threshold", "0"]);
        let output = command
            .env("XDG_CACHE_HOME", folder.path("cache"))
            .env("TMPDIR", folder.path("temporary"))
            .output()
            .unwrap();
        let [text, notes] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(text.contains("(by a table's draw)") && !text.contains("(estimated)"), "{text}");
        assert_eq!(notes.contains("tictac solve --game two-hard --size 4"), solves, "{notes}");
        assert_eq!(folder.path("cache").exists(), format.is_some());
        assert_eq!(std::fs::read_dir(folder.path("temporary")).unwrap().count(), 0);
    }
    let mut damaged = std::fs::read(folder.path("cache/tictac/two-hard-4x4.table")).unwrap();
    damaged[500_000] ^= 1;
    folder.write("cache/tictac/two-hard-4x4.table", damaged);
    let sound = folder.line("review run --depth 1 --json").json(0);
    for tables in ["cache/tictac", "nowhere"] {
        let review = folder.line(&format!("review run --depth 1 --json --option Tables={tables}"));
        assert_eq!(review.expect(0, "no current table of two-hard 4x4").json(0), sound);
    }
    // A copy that is named by its path is any other engine, so nothing is solved for it.
    std::fs::copy(TICTAC, folder.path("copy")).unwrap();
    folder.line("review run --engine ./copy --option Tables=cache/tictac").expect(2, "make it again with");
}

#[test]
fn a_mistake_that_rests_on_a_tables_draw_is_called_so() {
    let folder = small_run(1, crate::tables::DRAWN, "@b3 b2b1");
    // Like a proven one, it needs no threshold.
    let review = folder.line("review run --json --threshold 1 --pgn out.pgn").json(0);
    let keys = ["loss", "proven", "table"].map(|key| &review["mistakes"][0][key]);
    assert_eq!(json!(keys), json!([0.5, false, true]));
    let pgn = folder.read("out.pgn").replace('\n', " ");
    assert!(pgn.contains("(by a table's draw)"), "{pgn}");
    let text = folder.line("review run").stdout;
    assert!(!text.contains("proven") && !text.contains("only an estimate"), "{text}");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs Unix")]
fn an_engine_with_only_a_score_finds_the_same_mistakes_and_may_crash_once() {
    let folder = endgames(3);
    let plain = "[ -e crashed ] || { touch crashed; read a; echo ugiok; read a; echo readyok; exit 3; }
        \"$1\" | while read -r line; do case $line in
            *MultiPV*) ;;
            'info depth'*) echo \"${line%% wdl*}\" ;;
            *) echo \"$line\" ;;
        esac; done";
    folder.write("plain.sh", plain);
    let flags = ["review", "run", "--json", "--jobs", "1", "--threshold", "0.05"];
    let foreign = folder.run(&[&flags[..], &["--engine", "sh", "--arg", "plain.sh", "--arg", TICTAC]].concat());
    let places = |review: Value| -> HashSet<String> {
        review["mistakes"].as_array().unwrap().iter().map(|it| format!("{} {}", it["id"], it["ply"])).collect()
    };
    assert_eq!(places(foreign.expect(0, "started again").json(0)), places(folder.run(&flags).json(0)));
}

#[test]
fn what_cannot_be_reviewed_is_named_and_leaves_the_suite_alone() {
    let folder = run_of("--game two-hard", 4, &format!("{WIN_IN_ONE} d2"));
    folder.write("kept.epd", "# kept");
    for (flags, message) in [
        ("9", "there is no game 9"),
        ("--player c", "there is no player 'c'"),
        ("--option Nonesuch=1", "refused an option: unknown-option"),
        ("--option Hash=0", "'0' is ruled out"),
        ("--option game=trek", "sets the option 'game' itself"),
        ("--threshold 10", "from 0 to 1"),
        (&format!("--engine {}", mock()), "gave no score"),
        (&format!("--engine {} --arg crash", mock()), "game 1: ply 5: the engine exited with status 3"),
        (&format!("--engine {} --arg deaf --timeout 0.05", mock()), "timed out"),
        (&format!("--engine {} --arg only --arg trek", mock()), "does not play two-hard"),
    ] {
        let review = if flags.contains("--engine") { "review run" } else { BY_SEARCH };
        folder.line(&format!("{review} --suite kept.epd {flags}")).expect(2, message);
    }
    folder.line("review nowhere").expect(2, "not a run's folder");
    folder.write("run/games.jsonl", folder.read("run/games.jsonl").replace("\"d2\"", "\"c3\""));
    folder.line(BY_SEARCH).expect(2, "game 1 is not legal");
    assert_eq!(folder.read("kept.epd"), "# kept");
}

#[test]
fn a_name_stays_text_on_the_terminal_and_in_the_suite() {
    let folder = run_of("--game two-hard", 4, &format!("{WIN_IN_ONE} d2"));
    for file in ["run/match.json", "run/games.jsonl"] {
        folder.write(file, folder.read(file).replace("\"a\"", r#""a\u001b[2J\"; bm d2""#));
    }
    let review = folder.line(&format!("{BY_SEARCH} --suite out.epd"));
    review.expect(0, "a?[2J\"; bm d2 played d2, and c2 was better");
    assert!(!review.stdout.contains('\x1b'));
    assert!(folder.read("out.epd").ends_with("id \"game 1 ply 5: a?[2J\\\"; bm d2 played d2\"; game two-hard;\n"));
}

#[test]
fn the_runs_of_earlier_releases_are_reviewed() {
    for run in ["run-v1", "run-v2"] {
        let path = project("tests/data").join(run);
        let review = Folder::new()
            .run(&["review", path.to_str().unwrap(), "1", "--depth=1", "--json", "--option=Tables=off"])
            .json(0);
        assert!(review["players"][0]["moves"].as_u64().unwrap() > 0);
    }
}
