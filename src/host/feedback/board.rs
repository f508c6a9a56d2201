//! The position of a mistake, laid out for the page's template. A square is one unit wide, and `y` runs upwards.

use serde::Serialize;

use crate::game::{Game, Move, trek, two};
use crate::host::review::Mistake;

type Point = [i16; 2];

#[derive(Default, Serialize)]
struct Cell {
    at: Point,
    side: Option<char>,
    terrain: Option<&'static str>,
    has_fire: bool,
}

#[derive(Serialize)]
struct Mark {
    /// Where the piece or the fire comes from.
    from: Option<Point>,
    to: Point,
    is_grid: bool,
}

#[derive(Serialize)]
pub(super) struct Board {
    cells: Vec<Cell>,
    /// The move that was played, and the better one.
    marks: [Mark; 2],
    /// The lowest and the highest corner.
    corners: [Point; 2],
    grid: Option<Point>,
    turn: char,
    hand: Option<&'static str>,
}

fn of_two(square: two::Square) -> Point {
    [square.file(), square.rank()].map(i16::from)
}

fn of_trek(square: trek::Square) -> Point {
    [square.x(), square.y()].map(i16::from)
}

fn mark(mv: Move) -> Mark {
    let (from, to) = match mv {
        Move::Two(two::Move::Add(to) | two::Move::Grid(to)) => (None, of_two(to)),
        Move::Two(two::Move::Shift(from, to)) => (Some(of_two(from)), of_two(to)),
        Move::Trek(mv) => (mv.fire_from().map(of_trek), of_trek(mv.square())),
    };
    Mark { from, to, is_grid: matches!(mv, Move::Two(two::Move::Grid(_))) }
}

impl Board {
    pub(super) fn of(mistake: &Mistake) -> anyhow::Result<Self> {
        let game = Game::from_fen(mistake.rules, &mistake.fen)?;
        let marks = [mark(game.parse_move(&mistake.played)?), mark(game.parse_move(&mistake.best)?)];
        let mut cells = Vec::new();
        if let Some(position) = game.two() {
            for square in position.squares() {
                let side = position.piece_at(square).map(|side| side.capital());
                cells.push(Cell { at: of_two(square), side, ..Cell::default() });
            }
        }
        for tile in game.trek().iter().flat_map(|position| position.tiles()) {
            let (side, terrain) = (Some(tile.side().capital()), Some(tile.terrain().name()));
            cells.push(Cell { at: of_trek(tile.square()), side, terrain, has_fire: tile.has_fire() });
        }
        let points = || cells.iter().map(|cell| cell.at).chain(marks.iter().map(|mark| mark.to));
        let corners =
            [i16::min, i16::max].map(|end| [0, 1].map(|axis| points().map(|at| at[axis]).reduce(end).unwrap_or(0)));
        let (grid, turn) = (game.two().map(|position| of_two(position.grid())), game.turn().capital());
        let hand = game.trek().and_then(|position| position.hand()).map(trek::Terrain::name);
        Ok(Self { cells, marks, corners, grid, turn, hand })
    }
}
