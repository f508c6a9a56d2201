//! A position as Python's dicts. Their keys and values are made once, so that reading one is cheap.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString};
use tictac::game::trek::{self, Terrain};
use tictac::game::{Side, two};

use crate::words::{TABLE_SQUARES, board_square, table_place, table_square};

/// A terrain, a side, and a fire or none.
const KINDS_OF_TILE: usize = Terrain::ALL.len() * 4;

type TilesOnASquare = Box<[PyOnceLock<Py<PyAny>>; KINDS_OF_TILE]>;

pub(crate) fn terrain_number(terrain: Terrain) -> usize {
    Terrain::ALL.iter().position(|&other| other == terrain).unwrap_or(0)
}

pub(crate) fn side_name(py: Python<'_>, side: Side) -> &Bound<'_, PyString> {
    if side == Side::X { intern!(py, "x") } else { intern!(py, "o") }
}

pub(crate) fn terrain_name(py: Python<'_>, terrain: Terrain) -> &Bound<'_, PyString> {
    static NAMES: [PyOnceLock<Py<PyString>>; Terrain::ALL.len()] = [const { PyOnceLock::new() }; Terrain::ALL.len()];
    NAMES[terrain_number(terrain)].get_or_init(py, || PyString::intern(py, terrain.name()).unbind()).bind(py)
}

fn tile(py: Python<'_>, tile: trek::Tile) -> PyResult<&Py<PyAny>> {
    static TILES: [PyOnceLock<TilesOnASquare>; TABLE_SQUARES] = [const { PyOnceLock::new() }; TABLE_SQUARES];
    let (square, side, terrain, fire) = (tile.square(), tile.side(), tile.terrain(), tile.has_fire());
    let kinds = TILES[table_place(square)].get_or_init(py, || Box::new([const { PyOnceLock::new() }; KINDS_OF_TILE]));
    kinds[4 * terrain_number(terrain) + 2 * usize::from(side == Side::X) + usize::from(fire)].get_or_try_init(
        py,
        || {
            let fields = (side_name(py, side), terrain_name(py, terrain), fire, square.x(), square.y());
            py.import("tictac._tile")?.call_method1("Tile", fields).map(Bound::unbind)
        },
    )
}

fn dict<'py>(
    py: Python<'py>,
    entries: impl IntoIterator<Item = (impl IntoPyObject<'py>, impl IntoPyObject<'py>)>,
) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    entries.into_iter().try_for_each(|(key, value)| dict.set_item(key, value)).map(|()| dict)
}

pub(crate) fn pieces(py: Python<'_>, position: two::Position) -> PyResult<Bound<'_, PyDict>> {
    dict(
        py,
        position
            .squares()
            .filter_map(|at| position.piece_at(at).map(|side| (board_square(py, at), side_name(py, side)))),
    )
}

pub(crate) fn tiles(py: Python<'_>, tiles: Vec<trek::Tile>) -> PyResult<Bound<'_, PyDict>> {
    let board = PyDict::new(py);
    tiles
        .into_iter()
        .try_for_each(|each| board.set_item(table_square(py, each.square()), tile(py, each)?))
        .map(|()| board)
}

pub(crate) fn by_side(py: Python<'_>, [x, o]: [u8; 2]) -> PyResult<Bound<'_, PyDict>> {
    dict(py, [(side_name(py, Side::X), x), (side_name(py, Side::O), o)])
}

pub(crate) fn bag(py: Python<'_>, bag: trek::Bag) -> PyResult<Bound<'_, PyDict>> {
    dict(py, Terrain::ALL.map(|terrain| (terrain_name(py, terrain), bag.count(terrain))))
}
