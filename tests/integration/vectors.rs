//! The rules against values from independent implementations, through the real binary.

use crate::common::{Engine, game, rows};

#[test]
fn positions_answer_as_expected() {
    let mut engine = Engine::start();
    for [rule_set, position, fen, result, moves, score] in rows("positions.tsv") {
        engine.send(&format!("setoption name Game value {rule_set}\nposition {position}\nisready"));
        assert_eq!(engine.until("readyok"), ["readyok"], "{rule_set} {position}");
        for (query, expected) in [("fen", fen), ("result", result), ("moves", moves), ("score", score)] {
            if expected != "-" {
                engine.send(&format!("query {query}"));
                assert_eq!(engine.until("response"), [format!("response {expected}")], "{rule_set} {position}");
            }
        }
    }
}

#[test]
fn perft_counts_as_expected() {
    let mut engine = Engine::start();
    for [rule_set, fen, depth, nodes] in rows("perft.tsv") {
        engine.send(&format!("setoption name Game value {rule_set}\nposition fen {fen}\ngo perft {depth}"));
        let mut lines = engine.until("Nodes searched");
        assert_eq!(lines.pop().unwrap(), format!("Nodes searched: {nodes}"), "{rule_set} {fen} {depth}");
        let parts = lines.iter().map(|line| line.rsplit_once(": ").unwrap().1.parse::<u64>().unwrap());
        assert_eq!(parts.sum::<u64>().to_string(), nodes);
    }
}

#[test]
fn move_counts_agree_with_gamescrafters() {
    for [fen, _, legal] in rows("gamescrafters-4x4.tsv") {
        assert_eq!(game("two-berkeley", &fen).legal_moves().len().to_string(), legal, "{fen}");
    }
}
