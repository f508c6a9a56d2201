//! The tiles laid so far, and the empty squares beside them.
//!
//! The board never spans more than 28 squares, so a map of 32×32 cells that wraps around holds it.
//! Each empty square that shares an edge with a tile has one of 64 *slots*, so that a set of such
//! squares is a bitboard.

use super::{TILES, Terrain};
use crate::game::Side;
use crate::game::bit_set::BitSet;

/// A square of the board; y grows upwards. It displays as `x,y`.
///
/// ```
/// # use tictac::game::*;
/// let square = "-1,2".parse::<trek::Move>().unwrap().square();
/// assert_eq!((square.x(), square.y()), (-1, 2));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Square {
    x: i8,
    y: i8,
}

impl Square {
    pub(crate) const fn new(x: i8, y: i8) -> Self {
        Self { x, y }
    }

    /// The key by which squares are listed.
    pub(crate) fn y_then_x(&self) -> (i8, i8) {
        (self.y, self.x)
    }

    /// The column.
    pub fn x(self) -> i8 {
        self.x
    }

    /// The row.
    pub fn y(self) -> i8 {
        self.y
    }

    #[inline(always)]
    pub(crate) fn cell(self) -> Cell {
        i32::from(self.y) * ROW + i32::from(self.x)
    }
}

/// A tile on the board. It displays as in a FEN: `xg@-1,0*`.
///
/// ```
/// # use tictac::game::*;
/// let game = Game::from_fen(Setup::new("trek".parse().unwrap()), "xl@0,0/om@1,0 x f").unwrap();
/// let tile = game.trek().unwrap().tiles()[0];
/// assert_eq!((tile.side(), tile.terrain()), (Side::X, trek::Terrain::Lake));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub(super) square: Square,
    pub(super) side: Side,
    pub(super) terrain: Terrain,
    pub(super) fire: bool,
}

impl Tile {
    /// Where it lies.
    pub fn square(self) -> Square {
        self.square
    }

    /// Whose side is up.
    pub fn side(self) -> Side {
        self.side
    }

    /// What it shows.
    pub fn terrain(self) -> Terrain {
        self.terrain
    }

    /// Whether it bears a fire.
    pub fn has_fire(self) -> bool {
        self.fire
    }
}

/// The index of a square in the 32×32 map. It may run out of range as steps are added, since it wraps when it is read.
pub(crate) type Cell = i32;

pub(crate) const SLOTS: usize = 64;
pub(crate) type SlotSet = BitSet<usize>;

const ROW: Cell = 32;
const CELLS: usize = 1024;
/// One step along each of the four lines through a cell; the last two are diagonal.
pub(crate) const STEPS: [Cell; 4] = [1, ROW, ROW + 1, ROW - 1];

/// The steps to the squares that share an edge.
pub(crate) const EDGES: [(i8, i8); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

/// What a cell holds: 0 if no tile, else its side's mark, with `FIRE` if it bears one.
pub(crate) type Mark = u8;
pub(crate) const FIRE: Mark = 4;
/// Set in a cell that holds a slot's number instead of a mark.
const SLOT: u8 = 0x80;
const SLOT_NUMBER: u8 = SLOTS as u8 - 1;

#[inline(always)]
pub(crate) const fn mark_of(side: Side) -> Mark {
    1 << side as u8
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Board {
    cells: [u8; CELLS],
    slots: [Square; SLOTS],
    frontier: SlotSet,
    /// For each terrain, the slots that share an edge with a tile of it.
    beside: [SlotSet; 5],
    laid: [(Square, Terrain); TILES],
    count: u8,
}

impl Board {
    /// An empty board on which only `0,0` is open, as slot 0.
    pub(crate) fn new() -> Self {
        let mut cells = [0; CELLS];
        cells[0] = SLOT;
        let laid = [(Square::default(), Terrain::Lake); TILES];
        Self {
            cells,
            slots: [Square::default(); SLOTS],
            frontier: SlotSet::single(0),
            beside: [SlotSet::EMPTY; 5],
            laid,
            count: 0,
        }
    }

    #[inline(always)]
    fn raw(&self, cell: Cell) -> u8 {
        self.cells[cell as usize % CELLS]
    }

    #[inline(always)]
    pub(crate) fn mark(&self, cell: Cell) -> Mark {
        (self.raw(cell) as i8).max(0) as Mark
    }

    #[inline(always)]
    fn slot_at(&self, cell: Cell) -> Option<usize> {
        let raw = self.raw(cell);
        (raw & SLOT != 0).then_some(usize::from(raw & SLOT_NUMBER))
    }

    /// The cell's slot as a set, which is empty if it has none.
    #[inline(always)]
    pub(crate) fn slot_bit(&self, cell: Cell) -> SlotSet {
        SlotSet::new(u64::from(self.raw(cell) / SLOT) << (self.raw(cell) & SLOT_NUMBER))
    }

    /// Whether a cell is empty and shares no edge with a tile.
    #[inline(always)]
    pub(crate) fn is_remote(&self, cell: Cell) -> bool {
        self.raw(cell) == 0
    }

    /// As `slot_at`, for a square that may be so far off that it wraps onto another.
    pub(crate) fn slot_of(&self, square: Square) -> Option<usize> {
        self.slot_at(square.cell()).filter(|&slot| self.slots[slot] == square)
    }

    #[inline(always)]
    pub(crate) fn square(&self, slot: usize) -> Square {
        self.slots[slot % SLOTS]
    }

    /// The slots of all the empty squares that share an edge with a tile.
    #[inline(always)]
    pub(crate) fn frontier(&self) -> SlotSet {
        self.frontier
    }

    /// The slots next to a tile of this terrain, or to a lake.
    #[inline(always)]
    pub(crate) fn matching(&self, terrain: Terrain) -> SlotSet {
        self.beside[terrain.index()] | self.beside[Terrain::Lake.index()]
    }

    /// The slots on which a tile of this terrain may be laid.
    #[inline(always)]
    pub(crate) fn open_to(&self, terrain: Terrain) -> SlotSet {
        let matching = self.matching(terrain);
        if terrain == Terrain::Lake || matching.is_empty() { self.frontier } else { matching }
    }

    #[inline(always)]
    pub(crate) fn tile_count(&self) -> usize {
        self.count.into()
    }

    /// The tiles, in the order laid.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.laid[..self.tile_count()].iter().map(|&(square, terrain)| {
            let mark = self.mark(square.cell());
            let side = if mark & mark_of(Side::X) != 0 { Side::X } else { Side::O };
            Tile { square, side, terrain, fire: mark & FIRE != 0 }
        })
    }

    #[inline(always)]
    pub(crate) fn lay(&mut self, slot: usize, side: Side, terrain: Terrain) {
        let square = self.square(slot);
        self.cells[square.cell() as usize % CELLS] = mark_of(side);
        self.laid[self.tile_count()] = (square, terrain);
        self.count += 1;
        self.frontier &= !SlotSet::single(slot);
        for beside in &mut self.beside {
            *beside &= self.frontier;
        }
        for (dx, dy) in EDGES {
            let next = Square::new(square.x + dx, square.y + dy);
            if self.raw(next.cell()) == 0 {
                // 26 joined tiles have at most 54 such squares, so a slot is always free.
                let free = self.frontier.bits().trailing_ones() as u8 & SLOT_NUMBER;
                self.frontier |= SlotSet::single(free.into());
                self.slots[usize::from(free)] = next;
                self.cells[next.cell() as usize % CELLS] = SLOT | free;
            }
            if let Some(slot) = self.slot_at(next.cell()) {
                self.beside[terrain.index()] |= SlotSet::single(slot);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn toggle_fire(&mut self, cell: Cell) {
        self.cells[cell as usize % CELLS] ^= FIRE;
    }

    /// How many of the eight cells around hold this mark.
    #[inline(always)]
    pub(crate) fn count_around(&self, cell: Cell, mark: Mark) -> u8 {
        let mut count = 0;
        for step in STEPS {
            count += u8::from(self.mark(cell + step) == mark) + u8::from(self.mark(cell - step) == mark);
        }
        count
    }

    /// Whether a tile of `side` on this cell would be one of three in a row.
    #[inline(always)]
    pub(crate) fn makes_line(&self, cell: Cell, side: Side, fires_block: bool) -> bool {
        let relevant = if fires_block { u8::MAX } else { !FIRE };
        let own = |offset: Cell| self.raw(cell + offset) & relevant == mark_of(side);
        let mut line = false;
        for step in STEPS {
            let (behind, ahead) = (own(-step), own(step));
            line |= (behind & (ahead | own(-2 * step))) | (ahead & own(2 * step));
        }
        line
    }
}
