//! What a board shows of a position, as small facts. `query state` is built from them. A move changes few, so the
//! viewer of a run stores only those.

use serde_json::{Value, json};

use super::two::geometry;
use super::{Game, Move, Side, trek, two};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    Turn(Side),
    Last(Move),
    Size(u8),
    Cell { square: two::Square, piece: Option<Side>, in_grid: bool },
    Grid(two::Square),
    Reserve(Side, u8),
    InWinningLine(two::Square),
    Tile { square: trek::Square, side: Side, terrain: trek::Terrain, fire_worth: Option<u8> },
    Hand(trek::Terrain),
    InBag(trek::Terrain, u8),
    Points(Side, u8),
    FiresLeft(Side, usize),
}

/// The facts of the game as it stands after the move `last`.
pub(crate) fn of(game: &Game, last: Option<Move>) -> Vec<Fact> {
    let mut facts = vec![Fact::Turn(game.turn())];
    facts.extend(last.map(Fact::Last));
    if let Some(position) = game.two() {
        let grid = geometry::grid(position.grid());
        let cell = |square| Fact::Cell { square, piece: position.piece_at(square), in_grid: grid.contains(square) };
        facts.extend([Fact::Size(position.size()), Fact::Grid(position.grid())]);
        facts.extend(Side::BOTH.map(|side| Fact::Reserve(side, position.reserve(side))));
        facts.extend(geometry::board(position.size()).iter().map(cell));
        let winner = game.outcome().and_then(|outcome| outcome.winner());
        let line = winner.and_then(|winner| lines(position, winner).next());
        facts.extend(line.into_iter().flatten().map(Fact::InWinningLine));
    }
    if let Some(position) = game.trek() {
        facts.extend(trek::Terrain::ALL.map(|terrain| Fact::InBag(terrain, position.undrawn().count(terrain))));
        facts.extend(Side::BOTH.map(|side| Fact::Points(side, position.points(side))));
        facts.extend(Side::BOTH.map(|side| Fact::FiresLeft(side, trek::FIRES - position.fires(side).len())));
        facts.extend(position.hand().map(Fact::Hand));
        facts.extend(position.tiles().into_iter().map(|tile| Fact::Tile {
            square: tile.square(),
            side: tile.side(),
            terrain: tile.terrain(),
            fire_worth: tile.has_fire().then(|| position.worth(tile.square())),
        }));
    }
    facts
}

/// The squares of each line that a side has in the grid.
pub(crate) fn lines(position: &two::Position, side: Side) -> impl Iterator<Item = Vec<two::Square>> {
    let whole = geometry::lines(position.grid()).into_iter();
    whole.filter(move |line| (*line & !position.pieces_of(side)).is_empty()).map(|line| line.iter().collect())
}

pub(crate) fn board_square(square: two::Square) -> Value {
    json!({ "square": square.to_string(), "x": square.file(), "y": square.rank() })
}

pub(crate) fn table_square(square: trek::Square) -> Value {
    json!({ "square": square.to_string(), "x": square.x(), "y": square.y() })
}

/// A move's notation taken apart: its kind, the square that it is from, and the one that it is to.
pub(crate) fn parts(mv: Move) -> Value {
    let (kind, from, to) = match mv {
        Move::Two(two::Move::Add(to)) => ("add", None, to.to_string()),
        Move::Two(two::Move::Shift(from, to)) => ("piece", Some(from.to_string()), to.to_string()),
        Move::Two(two::Move::Grid(to)) => ("grid", None, to.to_string()),
        Move::Trek(mv) => ("tile", mv.fire_from().map(|from| from.to_string()), mv.square().to_string()),
    };
    json!({ "move": mv.to_string(), "type": kind, "from": from, "to": to })
}

/// Joins two lists, and merges two objects key by key. Anything else is replaced.
pub(crate) fn merged(old: Value, new: Value) -> Value {
    match (old, new) {
        (Value::Array(mut old), Value::Array(new)) => {
            old.extend(new);
            old.into()
        }
        (Value::Object(mut old), Value::Object(new)) => {
            for (key, value) in new {
                let place = old.entry(key).or_insert(Value::Null);
                *place = merged(place.take(), value);
            }
            old.into()
        }
        (_, new) => new,
    }
}

impl Fact {
    /// The fact as a part of `query state`, to be [`merged`] with the others.
    pub(crate) fn as_state(self) -> Value {
        let of_side = |key: &str, side: Side, value: usize| json!({ key: { side.to_string(): value } });
        let cell = |square: Value, content: Value| json!({ "cells": [merged(square, content)] });
        match self {
            Fact::Turn(side) => json!({ "turn": side.to_string() }),
            Fact::Last(mv) => json!({ "last": parts(mv) }),
            Fact::Size(size) => json!({ "size": size }),
            Fact::Cell { square, piece, in_grid } => {
                cell(board_square(square), json!({ "piece": piece.map(|side| side.to_string()), "in_grid": in_grid }))
            }
            Fact::Grid(centre) => json!({ "grid": board_square(centre) }),
            Fact::Reserve(side, pieces) => of_side("reserves", side, pieces.into()),
            Fact::InWinningLine(square) => json!({ "line": [square.to_string()] }),
            Fact::Tile { square, side, terrain, fire_worth: worth } => cell(
                table_square(square),
                json!({ "side": side.to_string(), "terrain": terrain.name(), "fire": worth.is_some(), "worth": worth }),
            ),
            Fact::Hand(terrain) => json!({ "hand": terrain.name() }),
            Fact::InBag(terrain, tiles) => json!({ "bag": { terrain.name(): tiles } }),
            Fact::Points(side, points) => of_side("score", side, points.into()),
            Fact::FiresLeft(side, fires) => of_side("fires_left", side, fires),
        }
    }
}
