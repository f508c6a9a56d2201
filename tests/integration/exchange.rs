//! Games keep their notes and variations on the way to a board's tree and back.

use serde_json::{Value, json};
use tictac::exchange::answer;

fn read(pgn: &str) -> Value {
    serde_json::from_str::<Value>(&answer(&format!("pgn two-hard\n{pgn}")).unwrap()).unwrap()["games"][0].take()
}

fn moves_written(game: &Value) -> String {
    let pgn = answer(&format!("write\n{game}")).unwrap();
    Vec::from_iter(pgn.split_once("\n\n").unwrap().1.split_whitespace()).join(" ")
}

#[test]
fn notes_and_variations_come_back_as_they_were() {
    let trek = r#"[Variant "trek"] [FEN "xl@0,0/om@1,0 x f"]"#;
    let games = [
        ("", "{a} 1. c3!? $14 {b} ({c} 1. b2 d4 (1... c3? {d} 2. d2) (1... d2) 2. c3) (1. d4) 1... b2 *"),
        (r#"[FEN "5/5/2x2/5/5 c3 o 3 4 1"]"#, "1... b2 (1... d4 2. b2) 2. d4 *"),
        (trek, "1. 0,1 +g (1. 0,1 +m 1,1 (+g 1... -1,0)) *"),
        (trek, "1. 0,1 +g (1. -1,0 +m 1,1) 1... -1,0 +l (+m 1... 1,1) *"),
    ];
    for (tags, moves) in games {
        assert_eq!(moves_written(&read(&format!("{tags} {moves}"))), moves);
    }
}

#[test]
fn a_variation_that_cannot_be_played_is_kept_as_a_comment() {
    let game = read("1. c3 (1. b2 d4 (1... b2)) (1. d4) b2 () *");
    assert_eq!(moves_written(&game), "1. c3 {(1. b2 d4 (1... b2))} (1. d4) 1... b2 {()} *");
    let without_draws = read(r#"[Variant "trek"] [FEN "xl@0,0/om@1,0 x f"] 1. 0,1 (1. -1,0 0,1) *"#);
    assert_eq!(moves_written(&without_draws), "1. 0,1 {(1. -1,0 0,1)} *");
}

#[test]
fn deep_variations_need_no_deep_stack() {
    let pgn = format!("1. c3 {}{} *", "(1. b2 ".repeat(50_000), ")".repeat(50_000));
    assert_eq!(moves_written(&read(&pgn)).matches("b2").count(), 50_000);
}

#[test]
fn what_is_written_of_a_tree_stays_text() {
    let mut game = read("1. c3 *");
    game["steps"][1]["comments"] = json!(["} 1-0\n[White \"x\"]"]);
    game["steps"][1]["marks"] = json!(["b2 1-0 $3"]);
    assert_eq!(moves_written(&game), "1. c3 $3 {) 1-0 [White \"x\"]} *");
    for step in [json!({"parent": 2, "move": "b2"}), json!({"parent": 0, "move": "b2) 1-0"})] {
        game["steps"] = json!([{}, {"parent": 0, "move": "c3"}, step]);
        assert!(answer(&format!("write\n{game}")).unwrap_err().contains("step 2"));
    }
}
