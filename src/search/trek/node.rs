//! A position together with what the search keeps up to date about it.

use crate::game::Side;
use crate::game::random::mix;
use crate::game::trek::board::{Cell, FIRE, Mark, SLOTS, STEPS, SlotSet, mark_of};
use crate::game::trek::{Position, Square, Terrain};

/// Counts of what lies within two steps of an empty square, along its row, column and diagonals. Each takes four bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Surroundings(u32);

/// The bit at which each count begins. All but `EMPTIES` come as a count for X and then one for O.
const LINES: u32 = 0;
const FIRES: u32 = 8;
const PAIRS: u32 = 16;
const EMPTIES: u32 = 24;
const MOST_REMOTE_LINES: usize = 24;

impl Surroundings {
    #[inline(always)]
    fn count(self, field: u32, side: usize) -> i16 {
        // Each field lies in one half, so vector code narrows the word only twice.
        let half = (self.0 >> (field / 16 * 16)) as u16;
        (half >> (field % 16 + 4 * side as u32)) as i16 & 15
    }

    /// Whether a tile of `side` here would be one of three in a row.
    #[inline(always)]
    pub(crate) fn makes_line(self, side: Side) -> bool {
        self.count(LINES, side.index()) != 0
    }

    #[inline(always)]
    pub(crate) fn empties(self) -> i16 {
        self.count(EMPTIES, 0)
    }

    /// The lead that `side` gains by taking this square from the fires around it.
    #[inline(always)]
    pub(crate) fn blocking_gain(self, side: Side) -> i16 {
        self.count(FIRES, (!side).index()) - self.count(FIRES, side.index())
    }

    /// The rows of three that a tile of `side` here would leave one short.
    #[inline(always)]
    pub(crate) fn pairs(self, side: Side) -> i16 {
        self.count(PAIRS, side.index())
    }
}

/// The `Surroundings` along one line, for each way to mark its four cells, at three bits a cell.
const fn line_counts(fires_block: bool) -> [u32; 4096] {
    const fn own(mark: Mark, side: Side, fires_block: bool) -> bool {
        mark == mark_of(side) || (!fires_block && mark == mark_of(side) | FIRE)
    }

    let mut table = [0; 4096];
    let mut index = 0;
    while index < table.len() {
        let marks = [index as Mark & 7, (index >> 3) as Mark & 7, (index >> 6) as Mark & 7, (index >> 9) as Mark & 7];
        table[index] = ((marks[1] == 0) as u32 + (marks[2] == 0) as u32) << EMPTIES;
        let mut player = 0;
        while player < 2 {
            let (side, shift) = (Side::BOTH[player], 4 * player as u32);
            let fire = mark_of(side) | FIRE;
            table[index] += ((marks[1] == fire) as u32 + (marks[2] == fire) as u32) << (FIRES + shift);
            let mut row = 0;
            while row < 3 {
                let (first, second) = (own(marks[row], side, fires_block), own(marks[row + 1], side, fires_block));
                let pair = (first && marks[row + 1] == 0) || (second && marks[row] == 0);
                table[index] += (((first && second) as u32) << (LINES + shift)) + ((pair as u32) << (PAIRS + shift));
                row += 1;
            }
            player += 1;
        }
        index += 1;
    }
    table
}

static LINE_COUNTS: [[u32; 4096]; 2] = [line_counts(false), line_counts(true)];

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub position: Position,
    /// The surroundings of each slot.
    surroundings: [Surroundings; SLOTS],
    /// Squares that would complete a line, but shared no edge with a tile when they were found.
    remote_lines: [i16; MOST_REMOTE_LINES],
    remote_count: u8,
    /// A hash of the tiles without their terrains, of the fires, and of the side to move.
    layout_key: u64,
    /// For each terrain, a hash of where its tiles lie.
    terrain_keys: [u64; 5],
}

/// `what` is a side's mark, `FIRE`, or `FIRST_TERRAIN` plus a terrain.
#[inline(always)]
fn square_key(square: Square, what: u8) -> u64 {
    mix(((square.cell() << 5) + Cell::from(what)) as u64)
}

const FIRST_TERRAIN: u8 = 8;
const TURN_KEY: u64 = mix(31);

impl Node {
    pub(crate) fn new(position: &Position) -> Self {
        // Laid out afresh, so that the order of the moves does not depend on how the game came here.
        let tiles = position.tiles();
        let position = Position::from_tiles(position.rules(), tiles.clone(), position.turn()).unwrap_or(*position);
        let layout_key = if position.turn() == Side::X { 0 } else { TURN_KEY };
        let mut node = Self {
            position,
            surroundings: [Surroundings(0); SLOTS],
            remote_lines: [0; MOST_REMOTE_LINES],
            remote_count: 0,
            layout_key,
            terrain_keys: [0; 5],
        };
        for tile in tiles {
            node.add_tile(tile.square(), tile.side(), tile.terrain());
        }
        node
    }

    /// Becomes the node after a move of `parent`.
    #[inline(always)]
    pub(crate) fn become_child(&mut self, parent: &Node, slot: usize, terrain: Terrain, fire_from: Option<Square>) {
        *self = *parent;
        let square = parent.position.board().square(slot);
        self.position.lay(slot, terrain, fire_from);
        self.layout_key ^= TURN_KEY;
        self.add_tile(square, parent.position.turn(), terrain);
        if let Some(from) = fire_from {
            self.layout_key ^= square_key(from, FIRE);
            self.update_around(from.cell());
        }
    }

    /// Updates the keys and surroundings for a tile that is already on the board.
    #[inline(always)]
    fn add_tile(&mut self, square: Square, side: Side, terrain: Terrain) {
        self.layout_key ^= square_key(square, mark_of(side));
        self.terrain_keys[terrain.index()] ^= square_key(square, FIRST_TERRAIN + terrain as u8);
        if self.position.board().mark(square.cell()) & FIRE != 0 {
            self.layout_key ^= square_key(square, FIRE);
        }
        self.update_around(square.cell());
    }

    /// The hash key. Where a terrain lies stops mattering once all its tiles are laid, unless it is a lake. Leaving it
    /// out lets many endgames share one entry.
    #[inline(always)]
    pub(crate) fn key(&self) -> u64 {
        let matters = |terrain: &Terrain| *terrain == Terrain::Lake || self.position.unlaid().count(*terrain) > 0;
        Terrain::ALL
            .into_iter()
            .filter(matters)
            .fold(self.layout_key, |key, terrain| key ^ self.terrain_keys[terrain.index()])
    }

    /// Recounts the surroundings that include a cell.
    #[inline(always)]
    fn update_around(&mut self, changed: Cell) {
        let mut slots = SlotSet::EMPTY;
        for step in STEPS {
            for distance in [-2, -1, 1, 2] {
                slots |= self.position.board().slot_bit(changed + distance * step);
            }
        }
        let own_pairs = 15 << (PAIRS + 4 * u32::from(self.position.board().mark(changed) & mark_of(Side::O) != 0));
        for step in [STEPS[2], STEPS[3]] {
            if self.counts_along(changed, step) & own_pairs != 0 {
                for distance in [-2, -1, 1, 2] {
                    self.note_remote_line(changed + distance * step, step);
                }
            }
        }
        for slot in slots.iter() {
            self.surroundings[slot] = self.surroundings_of(self.position.board().square(slot).cell());
        }
    }

    #[inline(always)]
    fn note_remote_line(&mut self, cell: Cell, step: Cell) {
        let count = usize::from(self.remote_count);
        let completes_line =
            self.position.board().is_remote(cell) && self.counts_along(cell, step) & (0xff << LINES) != 0;
        if completes_line && count < self.remote_lines.len() && !self.remote_lines[..count].contains(&(cell as i16)) {
            self.remote_lines[count] = cell as i16;
            self.remote_count += 1;
        }
    }

    #[inline(always)]
    fn counts_along(&self, cell: Cell, step: Cell) -> u32 {
        let mark = |distance: Cell| usize::from(self.position.board().mark(cell + distance * step));
        let marks = mark(-2) | (mark(-1) << 3) | (mark(1) << 6) | (mark(2) << 9);
        LINE_COUNTS[usize::from(self.position.rules().fires_block)][marks % 4096]
    }

    #[inline(always)]
    pub(crate) fn surroundings_of(&self, cell: Cell) -> Surroundings {
        let [first, second, third, fourth] = STEPS;
        Surroundings(
            self.counts_along(cell, first)
                + self.counts_along(cell, second)
                + self.counts_along(cell, third)
                + self.counts_along(cell, fourth),
        )
    }

    #[inline(always)]
    pub(crate) fn surroundings(&self) -> &[Surroundings; SLOTS] {
        &self.surroundings
    }

    /// Visits the surroundings of squares that may complete a line, but on which no tile can be laid yet.
    #[inline(always)]
    pub(crate) fn for_each_remote_square(&self, mut visit: impl FnMut(Surroundings)) {
        for &cell in &self.remote_lines[..self.remote_count.into()] {
            if self.position.board().is_remote(cell.into()) {
                visit(self.surroundings_of(cell.into()));
            }
        }
    }
}
