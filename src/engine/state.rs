//! `query state`: the game as JSON, for a frontend that knows no rules.

use serde::Serialize;
use serde_json::{Value, json};

use crate::game::two::geometry;
use crate::game::{AnyGame, Game, Move, Outcome, Side, trek, two};

fn texts<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

fn by_side<T: Into<Value>>(value: impl Fn(Side) -> T) -> Value {
    json!({ "x": value(Side::X).into(), "o": value(Side::O).into() })
}

fn merge(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}

#[derive(Serialize)]
struct State {
    #[serde(flatten)]
    common: Value,
    /// Not a `Value`, which would take hundreds of bytes for each ply of a long game.
    played: Vec<Ply>,
    #[serde(flatten)]
    own: Value,
    rules: Vec<String>,
}

#[derive(Serialize)]
struct Ply {
    r#move: String,
    draw: Option<String>,
}

/// The JSON that `query state` answers with.
///
/// ```
/// use tictac::game::{Game, Setup};
///
/// let game = Game::start(Setup::new("trek".parse()?));
/// assert!(tictac::engine::describe(&game).starts_with(r#"{"game":"trek","#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn describe(game: &Game) -> String {
    let (outcome, played) = (game.outcome(), game.played());
    let common = json!({
        "game": game.rule_set().name(),
        "kind": if game.rule_set().is_trek() { "trek" } else { "two" },
        "fen": game.fen(),
        "turn": game.turn().to_string(),
        "result": game.result(),
        "reason": outcome.map(|outcome| outcome.reason().name()),
        "verdict": outcome.map(|outcome| outcome.to_string()),
        "moves": game.legal_moves().into_iter().map(|mv| describe_move(game, mv)).collect::<Value>(),
        "last": played.last().map(|&(mv, _)| shape(mv)),
        "start": game.first_fen(),
    });
    let own = match game.by_kind() {
        AnyGame::Two(record) => board(record),
        AnyGame::Trek(record) => table(record.position()),
    };
    let played =
        played.iter().map(|(mv, drawn)| Ply { r#move: mv.to_string(), draw: drawn.map(trek::Terrain::as_draw) });
    serde_json::to_string(&State { common, played: played.collect(), own, rules: rules(game) }).unwrap_or_default()
}

/// The rule set's summary, and this game's move limit.
fn rules(game: &Game) -> Vec<String> {
    let mut sentences = game.rule_set().summary();
    if let AnyGame::Two(record) = game.by_kind() {
        sentences.push(match record.move_limit() {
            0 => "This game has no move limit.".into(),
            limit => format!("The game is drawn at the move limit of {limit}, counting both sides' moves."),
        });
    }
    sentences
}

/// A move's notation taken apart.
fn shape(mv: Move) -> Value {
    let (kind, from, to) = mv.parts();
    json!({ "move": mv.to_string(), "type": kind, "from": from, "to": to })
}

fn describe_move(game: &Game, mv: Move) -> Value {
    let result = |outcome: Option<Outcome>| outcome.map_or("none", Outcome::result);
    let effect = match (game.by_kind(), mv) {
        (AnyGame::Two(record), Move::Two(mv)) => json!({ "result": result(record.outcome_after(mv)) }),
        (AnyGame::Trek(record), Move::Trek(mv)) => {
            let mut next = *record.position();
            let lights = next.play(mv).is_ok() && next.fires(game.turn()).contains(&mv.square());
            json!({ "result": result(next.outcome()), "fire": lights, "score": by_side(|side| next.points(side)) })
        }
        _ => Value::Null,
    };
    merge(shape(mv), effect)
}

fn board(record: &two::TwoGame) -> Value {
    let position = record.position();
    let (size, centre) = (position.size(), position.grid());
    let place = |square: two::Square| json!({ "square": square.to_string(), "x": square.file(), "y": square.rank() });
    let cell = |square: two::Square| {
        let piece = position.piece_at(square).map(|side| side.to_string());
        merge(place(square), json!({ "piece": piece, "in_grid": geometry::grid(centre).contains(square) }))
    };
    let lines = Side::BOTH.into_iter().flat_map(|side| {
        let whole =
            geometry::lines(centre).into_iter().filter(move |line| (*line & !position.pieces_of(side)).is_empty());
        whole.map(move |line| (side, texts(line.iter())))
    });
    let winner = record.outcome().and_then(Outcome::winner);
    let legal = record.legal_moves();
    let barred: Vec<_> = position.moves().into_iter().filter(|mv| !legal.is_empty() && !legal.contains(mv)).collect();
    let start = |centre| {
        merge(place(centre), json!({ "fen": two::Position::empty(position.rules(), size, centre).to_string() }))
    };
    json!({
        "size": size,
        "cells": geometry::board(size).iter().map(cell).collect::<Value>(),
        "grid": place(centre),
        "reserves": by_side(|side| position.reserve(side)),
        "line": lines.clone().find(|&(side, _)| Some(side) == winner).map(|(_, line)| line),
        "lines": lines.map(|(side, line)| json!({ "side": side.to_string(), "squares": line })).collect::<Value>(),
        "barred": texts(&barred),
        "barred_moves": barred.iter().map(|&mv| shape(Move::Two(mv))).collect::<Value>(),
        "ply": position.ply(),
        "move_limit": record.move_limit(),
        "starts": geometry::centres(size).iter().map(start).collect::<Value>(),
    })
}

fn table(position: &trek::Position) -> Value {
    let place = |square: trek::Square| json!({ "square": square.to_string(), "x": square.x(), "y": square.y() });
    let cell = |tile: trek::Tile| {
        let more = json!({
            "side": tile.side().to_string(),
            "terrain": tile.terrain().name(),
            "fire": tile.has_fire(),
            "worth": tile.has_fire().then(|| position.worth(tile.square())),
        });
        merge(place(tile.square()), more)
    };
    let mut open: Vec<trek::Square> = position.legal_moves().iter().map(|mv| mv.square()).collect();
    open.sort_by_key(|square| (square.y(), square.x()));
    open.dedup();
    let bag = trek::Terrain::ALL.into_iter().map(|terrain| (terrain.name(), position.undrawn().count(terrain)));
    let draws = position.unlaid().terrains().filter(|_| position.hand().is_some());
    let start = |[x, o]: [trek::Terrain; 2]| json!({ "terrains": [x.name(), o.name()], "fen": format!("x{x}@0,0/o{o}@1,0 x -") });
    let starts = trek::Terrain::ALL.into_iter().flat_map(|x| trek::Terrain::ALL.map(|o| start([x, o])));
    json!({
        "cells": position.tiles().into_iter().map(cell).collect::<Value>(),
        "open": open.into_iter().map(place).collect::<Value>(),
        "hand": position.hand().map(trek::Terrain::name),
        "bag": bag.collect::<Value>(),
        "draws": draws.map(|terrain| json!({ "terrain": terrain.name(), "draw": terrain.as_draw() })).collect::<Value>(),
        "score": by_side(|side| position.points(side)),
        "fires_left": by_side(|side| trek::FIRES - position.fires(side).len()),
        "starts": starts.collect::<Value>(),
    })
}
