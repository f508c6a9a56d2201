//! A position as planes of zeros and ones. Policies are trained on these, so the layout must never change.

use tictac::game::{Game, Side, trek, two};

use crate::position::terrain_number;

const TWO_PLANES: usize = 3;
/// No tile lies more steps from `0,0` than this.
const REACH: usize = 25;
const FIRE_PLANE: usize = 2;
const TERRAIN_PLANES: usize = 3;
const HAND_PLANES: usize = TERRAIN_PLANES + trek::Terrain::ALL.len();
const TREK_PLANES: usize = HAND_PLANES + trek::Terrain::ALL.len();

/// Rows, columns and planes.
pub(crate) fn shape(game: &Game) -> (usize, usize, usize) {
    match game.two() {
        Some(position) => (position.size().into(), position.size().into(), TWO_PLANES),
        None => (2 * REACH + 1, 2 * REACH + 1, TREK_PLANES),
    }
}

/// Sets the ones, as `viewer` sees them, in zeros of that shape.
pub(crate) fn draw(game: &Game, viewer: Side, cells: &mut [u8]) {
    if let Some(position) = game.two() {
        draw_two(position, viewer, cells);
    } else if let Some(position) = game.trek() {
        draw_trek(position, viewer, cells);
    }
}

fn draw_two(position: &two::Position, viewer: Side, cells: &mut [u8]) {
    let centre = position.grid();
    for square in position.squares() {
        let cell = &mut cells[usize::from(square.rank() * position.size() + square.file()) * TWO_PLANES..];
        if let Some(side) = position.piece_at(square) {
            cell[usize::from(side != viewer)] = 1;
        }
        cell[2] = (square.file().abs_diff(centre.file()) <= 1 && square.rank().abs_diff(centre.rank()) <= 1).into();
    }
}

fn draw_trek(position: &trek::Position, viewer: Side, cells: &mut [u8]) {
    let index = |coordinate: i8| REACH.saturating_add_signed(coordinate.into());
    if let Some(plane) = position.hand().map(|hand| HAND_PLANES + terrain_number(hand)) {
        cells.chunks_exact_mut(TREK_PLANES).for_each(|cell| cell[plane] = 1);
    }
    for tile in position.tiles() {
        let cell = &mut cells[(index(tile.square().y()) * (2 * REACH + 1) + index(tile.square().x())) * TREK_PLANES..];
        cell[usize::from(tile.side() != viewer)] = 1;
        cell[FIRE_PLANE] = tile.has_fire().into();
        cell[TERRAIN_PLANES + terrain_number(tile.terrain())] = 1;
    }
}
