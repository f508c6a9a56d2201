//! What the board shows of a position, as small facts. A move changes few of them, and the same ones recur in many games.

use serde_json::{Value, json};

use crate::game::two::geometry;
use crate::game::{Game, Move, Side, trek, two};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fact {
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
pub(super) fn of(game: &Game, last: Option<Move>) -> Vec<Fact> {
    let mut facts = vec![Fact::Turn(game.turn())];
    facts.extend(last.map(Fact::Last));
    if let Some(position) = game.two() {
        let grid = geometry::grid(position.grid());
        let cell = |square| Fact::Cell { square, piece: position.piece_at(square), in_grid: grid.contains(square) };
        facts.extend([Fact::Size(position.size()), Fact::Grid(position.grid())]);
        facts.extend(Side::BOTH.map(|side| Fact::Reserve(side, position.reserve(side))));
        facts.extend(geometry::board(position.size()).iter().map(cell));
        if let Some(winner) = game.outcome().and_then(|outcome| outcome.winner()) {
            let mut lines = geometry::lines(position.grid()).into_iter();
            let whole = lines.find(|line| (*line & !position.pieces_of(winner)).is_empty());
            facts.extend(whole.into_iter().flat_map(|line| line.iter()).map(Fact::InWinningLine));
        }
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

impl Fact {
    /// The fact as a part of `query state`. The page joins the parts' lists and merges their objects.
    pub(super) fn as_state(self) -> Value {
        let of_side = |key: &str, side: Side, value: usize| json!({ key: { side.to_string(): value } });
        match self {
            Fact::Turn(side) => json!({ "turn": side.to_string() }),
            Fact::Last(mv) => {
                let (kind, from, to) = mv.parts();
                json!({ "last": { "move": mv.to_string(), "type": kind, "from": from, "to": to } })
            }
            Fact::Size(size) => json!({ "size": size }),
            Fact::Cell { square, piece, in_grid } => json!({ "cells": [{
                "square": square.to_string(), "x": square.file(), "y": square.rank(),
                "piece": piece.map(|side| side.to_string()), "in_grid": in_grid,
            }] }),
            Fact::Grid(at) => json!({ "grid": { "square": at.to_string(), "x": at.file(), "y": at.rank() } }),
            Fact::Reserve(side, pieces) => of_side("reserves", side, pieces.into()),
            Fact::InWinningLine(square) => json!({ "line": [square.to_string()] }),
            Fact::Tile { square, side, terrain, fire_worth } => json!({ "cells": [{
                "square": square.to_string(), "x": square.x(), "y": square.y(), "side": side.to_string(),
                "terrain": terrain.name(), "fire": fire_worth.is_some(), "worth": fire_worth,
            }] }),
            Fact::Hand(terrain) => json!({ "hand": terrain.name() }),
            Fact::InBag(terrain, tiles) => json!({ "bag": { terrain.name(): tiles } }),
            Fact::Points(side, points) => of_side("score", side, points.into()),
            Fact::FiresLeft(side, fires) => of_side("fires_left", side, fires),
        }
    }
}
