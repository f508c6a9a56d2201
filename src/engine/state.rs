//! `query state`: the game as JSON, for a frontend that knows no rules.

use serde::Serialize;
use serde_json::{Value, json};

use crate::game::facts::{self, Fact, board_square, merged, parts, table_square};
use crate::game::two::geometry;
use crate::game::{AnyGame, Game, Move, Outcome, Side, trek, two};

fn texts<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

#[derive(Serialize)]
struct State {
    #[serde(flatten)]
    position: Value,
    /// This is not a `Value`, which would take hundreds of bytes for each ply of a long game.
    played: Vec<Ply>,
}

#[derive(Serialize)]
struct Ply {
    r#move: String,
    draw: Option<String>,
}

/// The JSON that `query state` answers with.
#[doc(hidden)]
pub fn describe(game: &Game) -> String {
    let (outcome, played) = (game.outcome(), game.played());
    let common = json!({
        "game": game.rule_set().name(),
        "kind": if game.rule_set().is_trek() { "trek" } else { "two" },
        "fen": game.fen(),
        "result": game.result(),
        "reason": outcome.map(|outcome| outcome.reason().name()),
        "verdict": outcome.map(|outcome| outcome.to_string()),
        "moves": game.legal_moves().into_iter().map(|mv| describe_move(game, mv)).collect::<Value>(),
        "last": played.last().map(|&(mv, _)| parts(mv)),
        "start": game.first_fen(),
        "rules": rules(game),
    });
    let own = match game.by_kind() {
        AnyGame::Two(record) => board(record, game.move_limit(), outcome.is_some()),
        AnyGame::Trek(record) => table(record.position(), outcome.is_some()),
    };
    let facts = facts::of(game, None).into_iter().map(Fact::as_state);
    let position = facts.fold(merged(common, own), merged);
    let played =
        played.iter().map(|(mv, drawn)| Ply { r#move: mv.to_string(), draw: drawn.map(trek::Terrain::as_draw) });
    serde_json::to_string(&State { position, played: played.collect() }).unwrap_or_default()
}

/// The rule set's summary, and this game's move limit.
fn rules(game: &Game) -> Vec<String> {
    let mut sentences = game.rule_set().summary();
    if !game.rule_set().is_trek() {
        sentences.push(match game.move_limit() {
            0 => "This game has no move limit.".into(),
            limit => format!("The game is drawn at the move limit of {limit}, counting both sides' moves."),
        });
    }
    sentences
}

fn describe_move(game: &Game, mv: Move) -> Value {
    let result = |outcome: Option<Outcome>| outcome.map_or("none", Outcome::result);
    let effect = match (game.by_kind(), mv) {
        (AnyGame::Two(record), Move::Two(mv)) => json!({ "result": result(record.outcome_after(mv)) }),
        (AnyGame::Trek(record), Move::Trek(mv)) => {
            let mut next = *record.position();
            let lights = next.play(mv).is_ok() && next.fires(game.turn()).contains(&mv.square());
            let score = json!({ "x": next.points(Side::X), "o": next.points(Side::O) });
            json!({ "result": result(next.outcome()), "fire": lights, "score": score })
        }
        _ => Value::Null,
    };
    merged(parts(mv), effect)
}

fn board(record: &two::TwoGame, move_limit: u32, is_over: bool) -> Value {
    let (position, legal) = (record.position(), record.legal_moves());
    let lines = Side::BOTH.into_iter().flat_map(|side| {
        facts::lines(position, side).map(move |line| json!({ "side": side.to_string(), "squares": texts(line) }))
    });
    let barred: Vec<_> = position.moves().into_iter().filter(|mv| !is_over && !legal.contains(mv)).collect();
    let start = |centre| {
        let fen = two::Position::empty(position.rules(), position.size(), centre).to_string();
        merged(board_square(centre), json!({ "fen": fen }))
    };
    json!({
        // `Fact::InWinningLine` fills this in when a line has won.
        "line": null,
        "lines": lines.collect::<Value>(),
        "barred": texts(&barred),
        "barred_moves": barred.iter().map(|&mv| parts(Move::Two(mv))).collect::<Value>(),
        "ply": position.ply(),
        "move_limit": move_limit,
        "starts": geometry::centres(position.size()).iter().map(start).collect::<Value>(),
    })
}

fn table(position: &trek::Position, is_over: bool) -> Value {
    let mut open: Vec<trek::Square> =
        position.legal_moves().iter().filter(|_| !is_over).map(|mv| mv.square()).collect();
    open.sort_by_key(trek::Square::y_then_x);
    open.dedup();
    let draws = position.unlaid().terrains().filter(|_| !is_over);
    let start = |[x, o]: [trek::Terrain; 2]| json!({ "terrains": [x.name(), o.name()], "fen": format!("x{x}@0,0/o{o}@1,0 x -") });
    let starts = trek::Terrain::ALL.into_iter().flat_map(|x| trek::Terrain::ALL.map(|o| start([x, o])));
    json!({
        "open": open.into_iter().map(table_square).collect::<Value>(),
        // `Fact::Hand` fills this in unless the game is over.
        "hand": null,
        "draws": draws.map(|terrain| json!({ "terrain": terrain.name(), "draw": terrain.as_draw() })).collect::<Value>(),
        "starts": starts.collect::<Value>(),
    })
}
