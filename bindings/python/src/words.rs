//! Moves as Python strings. Each is made once, as making them would take most of a search's time.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;
use tictac::game::{Move, two};

/// Neither game has a coordinate that needs more than this many values.
const SPAN: usize = 64;
const PAIRS: usize = SPAN * SPAN;
const PLACES: usize = 2 * PAIRS + SPAN;

static WORDS: [PyOnceLock<Py<PyString>>; PLACES] = [const { PyOnceLock::new() }; PLACES];

fn place(mv: Move) -> Option<usize> {
    let square = |square: two::Square| usize::from(square.file() * 8 + square.rank());
    let coordinate = |value: i8| usize::from(value as u8) % SPAN;
    match mv {
        Move::Two(two::Move::Add(to)) => Some(square(to) * SPAN + square(to)),
        Move::Two(two::Move::Shift(from, to)) => Some(square(from) * SPAN + square(to)),
        Move::Two(two::Move::Grid(to)) => Some(2 * PAIRS + square(to)),
        Move::Trek(mv) if mv.fire_from().is_none() => {
            Some(PAIRS + coordinate(mv.square().x()) * SPAN + coordinate(mv.square().y()))
        }
        _ => None,
    }
}

/// The notation of a legal move.
pub(crate) fn word(py: Python<'_>, mv: Move) -> Bound<'_, PyString> {
    let make = || PyString::new(py, &mv.to_string());
    place(mv).map_or_else(make, |place| WORDS[place].get_or_init(py, || make().unbind()).bind(py).clone())
}
