//! What the searches promise: exact results, legal lines, and the same answer every time.

use std::collections::HashSet;

use tictac::protocol::{Info, InfoScore};

use crate::common::*;

/// The score that the protocol gives for `win 7` or `loss 4`, and the plies.
pub fn mate_score(value: &str) -> Option<(InfoScore, i64)> {
    let (result, plies) = value.split_once(' ')?;
    let plies: i64 = plies.parse().unwrap();
    Some((InfoScore::Mate(if result == "win" { 1 } else { -1 } * ((plies + 1) / 2)), plies))
}

fn timeless(lines: &[String]) -> Vec<Info> {
    let mut infos = infos(lines);
    infos.iter_mut().for_each(|info| (info.time, info.nps) = (None, None));
    infos
}

#[test]
fn two_proves_short_results_exactly_and_never_claims_a_false_one() {
    let mut engine = Engine::start();
    for [rule_set, fen, value, best] in sample(rows("two-values.tsv")) {
        let (info, mv) =
            engine.search(&format!("setoption name Game value {rule_set}\nposition fen {fen}\ngo depth 6"));
        let case = format!("{rule_set} {fen} {value}: {info}");
        game(&rule_set, &fen).play_all(&info.pv.join(" ")).expect(&case);
        match (mate_score(&value), info.score.unwrap()) {
            (Some((score, plies)), found) if plies <= 7 || info.proven => {
                assert!(found == score && info.proven && best.split(' ').any(|best| best == mv), "{case}");
            }
            (Some((InfoScore::Mate(truth), _)), InfoScore::Mate(found)) => assert!(found / truth >= 1, "{case}"),
            (_, found) => assert!(matches!(found, InfoScore::Centipawns(_)) && !info.proven, "{case}"),
        }
    }
}

#[test]
fn trek_endgames_are_exact() {
    for threads in [1, 2] {
        let mut engine = Engine::start();
        engine.send(&format!("setoption name Threads value {threads}"));
        for [rule_set, fen, left, chance, best] in sample(rows("trek-endgames.tsv")) {
            let (info, mv) =
                engine.search(&format!("setoption name Game value {rule_set}\nposition fen {fen}\ngo depth {left}"));
            let thousandths = (chance.parse::<f64>().unwrap() * 1000.0).round() as u64;
            assert_eq!((info.wdl, info.proven), (Some([thousandths, 0, 1000 - thousandths]), true), "{fen}");
            assert!(best.split(' ').any(|best| best == mv), "{fen}: {mv}");
            game(&rule_set, &fen).play_all(&info.pv.join(" ")).unwrap();
        }
    }
}

#[test]
fn a_new_game_repeats_a_search_exactly() {
    for (rule_set, go) in
        [("two-hard", "depth 6"), ("two-easy", "nodes 20000"), ("trek", "depth 4"), ("trek-boxed", "nodes 9000")]
    {
        let search = format!("uginewgame\ngo {go}\n");
        let once = timeless(&answers(format!("setoption name Game value {rule_set}\n{search}")));
        let twice = timeless(&answers(format!("setoption name Game value {rule_set}\n{search}{search}")));
        assert_eq!(twice, [&once[..], &once[..]].concat());
    }
}

#[test]
fn the_trek_search_cannot_see_the_seed() {
    let search = |seed: u64| {
        let position = format!("position fen xl@0,0/om@1,0 x f {seed} moves 0,1 +g -1,0 +d");
        timeless(&answers(format!(
            "setoption name Game value trek\nsetoption name Seed value {seed}\n{position}\ngo depth 4"
        )))
    };
    let first = search(1);
    assert_eq!(first.len(), 4);
    (2..6).for_each(|seed| assert_eq!(search(seed), first));
}

#[test]
fn each_of_several_lines_has_the_value_of_its_move_searched_alone() {
    let [_, endgame, ..] = rows::<5>("trek-endgames.tsv").swap_remove(10);
    for position in [
        "position startpos moves c3 b2 c4 b3".to_owned(),
        format!("setoption name Game value trek\nposition fen {endgame}"),
    ] {
        let lines = infos(&answers(format!("{position}\nsetoption name MultiPV value 4\ngo depth 6")));
        let last = &lines[lines.len() - 4..];
        assert_eq!(last.iter().map(|info| info.multipv.unwrap()).collect::<Vec<_>>(), [1, 2, 3, 4]);
        assert_eq!(last.iter().map(|info| &info.pv[0]).collect::<HashSet<_>>().len(), 4);
        assert!(last.is_sorted_by_key(|info| std::cmp::Reverse(info.wdl.unwrap()[0])));
        for info in last.iter().filter(|info| info.proven) {
            let (alone, mv) = Engine::start().search(&format!("{position}\ngo depth 6 searchmoves {}", info.pv[0]));
            assert_eq!((alone.score, alone.wdl, &mv), (info.score, info.wdl, &info.pv[0]));
        }
    }
}

#[test]
fn skill_zero_plays_every_move_and_every_other_skill_takes_a_win_in_one() {
    let random = answers(format!("setoption name Skill value 0\n{}", "go\n".repeat(200)));
    assert_eq!(random.iter().collect::<HashSet<_>>().len(), 9);
    for skill in 1..=20 {
        let lines = answers(format!("setoption name Skill value {skill}\nplay c3 b2 c4 b3\n{}", "go\n".repeat(10)));
        assert_eq!(best_moves(&lines), ["c2"; 10], "Skill {skill}");
    }
}

#[test]
fn whole_games_are_legal_on_every_rule_set_and_board() {
    let boards = ["3/3/3 b2 x 3 3", "3/3/3 b2 o 16 16", "6/6/6/6/6/6 b2 x 5 3", "8/8/8/8/8/8/8/8 g7 x 16 16"];
    let mut engine = Engine::start();
    engine.send("setoption name Threads value 2");
    for rule_set in tictac::game::RuleSet::all() {
        let starts: &[&str] = if rule_set.is_trek() { &["xl@0,0/om@1,0 x f"] } else { &boards };
        for fen in starts {
            let mut game = game(rule_set.name(), fen);
            engine.send(&format!("setoption name Game value {rule_set}\nposition fen {fen}"));
            while game.outcome().is_none() {
                let (info, mv) = engine.search("go nodes 2000");
                game.clone().play_all(&info.pv.join(" ")).unwrap();
                assert_eq!(info.pv[0], mv);
                game.play_all(&mv).unwrap();
                engine.send(&format!("play {mv}"));
            }
        }
    }
}
