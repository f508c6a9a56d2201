//! Moves and squares as Python strings. Each is made once, as making them would take most of a search's time.

use std::fmt::Display;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;
use tictac::game::{Move, trek, two};

/// Neither game has a coordinate that needs more than this many values.
const SPAN: usize = 64;
pub(crate) const TABLE_SQUARES: usize = SPAN * SPAN;
/// Tic Tac Two's pairs of squares come first, then Trek's squares, and then the grid's places.
const PLACES: usize = 2 * TABLE_SQUARES + SPAN;

fn cached(py: Python<'_>, place: usize, word: impl Display) -> Bound<'_, PyString> {
    static WORDS: [PyOnceLock<Py<PyString>>; PLACES] = [const { PyOnceLock::new() }; PLACES];
    WORDS[place].get_or_init(py, || PyString::intern(py, &word.to_string()).unbind()).bind(py).clone()
}

fn board_place(square: two::Square) -> usize {
    usize::from(square.rank() * 8 + square.file())
}

pub(crate) fn table_place(square: trek::Square) -> usize {
    let coordinate = |value: i8| usize::from(value as u8) % SPAN;
    coordinate(square.x()) * SPAN + coordinate(square.y())
}

pub(crate) fn board_square(py: Python<'_>, square: two::Square) -> Bound<'_, PyString> {
    cached(py, board_place(square) * (SPAN + 1), square)
}

pub(crate) fn table_square(py: Python<'_>, square: trek::Square) -> Bound<'_, PyString> {
    cached(py, TABLE_SQUARES + table_place(square), square)
}

/// The notation of a legal move.
#[inline]
pub(crate) fn word(py: Python<'_>, mv: Move) -> Bound<'_, PyString> {
    match mv {
        Move::Two(two::Move::Add(to)) => board_square(py, to),
        Move::Two(two::Move::Shift(from, to)) => cached(py, board_place(from) * SPAN + board_place(to), mv),
        Move::Two(two::Move::Grid(to)) => cached(py, 2 * TABLE_SQUARES + board_place(to), mv),
        Move::Trek(mv) if mv.fire_from().is_none() => table_square(py, mv.square()),
        _ => PyString::new(py, &mv.to_string()),
    }
}
