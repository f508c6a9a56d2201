//! What the network is told about a position, from the side of the player who is about to draw.
//!
//! Each feature is one row of weights. Changing anything here calls for training again.

use arrayvec::ArrayVec;

use super::node::{Node, Surroundings};
use crate::game::Side;
use crate::game::trek::board::{SLOTS, SlotSet};
use crate::game::trek::{Position, Terrain};

// The first row of each family of features. A family has a row for each combination of the values that it describes.
// SQUARE, for each slot: who would light a fire (4), empty neighbours (8), gain by blocking (5), chance to fit (5).
// SETUP, for each slot: our pairs (5), their pairs (5), room (3), chance to fit (5).
// REMOTE, for a square that no tile can reach yet: who would light a fire (4), empty neighbours (9).
// BEST_GAIN, for each draw: our best gain (13), theirs (13), whether both want one square (2).
// CHOICE, for each draw: number of squares (8), our lines (3), theirs (3), whether it is the last of its terrain (2).
// LEAD: the lead in points (49), stage (4). FIRES_LIT: ours (7), theirs (7), stage (4). BAG: tiles (25), lakes (3).
const SQUARE: usize = 0;
const SETUP: usize = SQUARE + 4 * 8 * 5 * 5;
const REMOTE: usize = SETUP + 5 * 5 * 3 * 5;
const BEST_GAIN: usize = REMOTE + 4 * 9;
const CHOICE: usize = BEST_GAIN + 13 * 13 * 2;
const LEAD: usize = CHOICE + 8 * 3 * 3 * 2;
const FIRES_LIT: usize = LEAD + 49 * 4;
const BAG: usize = FIRES_LIT + 7 * 7 * 4;
pub(crate) const FEATURES: usize = BAG + 25 * 3;

/// The network has a head for each stage of the game, and for who will lay the last tile.
pub(crate) const HEADS: usize = 8;

/// The chance of a draw that is certain.
pub(crate) const WHOLE_CHANCE: u32 = 1 << 14;
/// A new stage of the game begins when this many tiles are left.
const STAGES: [usize; 3] = [4, 9, 15];

#[derive(Clone, Default)]
pub(crate) struct Features {
    pub plain: ArrayVec<u16, 136>,
    /// Features of the next draw, each with its chance out of `WHOLE_CHANCE`.
    pub weighted: ArrayVec<(u16, i16), 10>,
    pub head: usize,
}

/// Whether one side can still light a fire by making a line, and what that would cost.
#[derive(Clone, Copy)]
struct FireSupply {
    side: Side,
    can_light: bool,
    /// The worth of the fire that it would have to give up.
    cost: i16,
}

impl FireSupply {
    #[inline(always)]
    fn new(position: &Position, side: Side) -> Self {
        let all_out = position.all_fires_out(side);
        let moves_fire = all_out && position.rules().fires_move;
        let cheapest = || position.fires(side).iter().map(|&fire| position.worth(fire)).min();
        let cost = if moves_fire { cheapest().unwrap_or(0).into() } else { 0 };
        Self { side, can_light: !all_out || moves_fire, cost }
    }

    #[inline(always)]
    fn lights(self, around: Surroundings) -> i16 {
        i16::from(self.can_light & around.makes_line(self.side))
    }

    /// The points that a tile on this square adds to the lead, plus 2, and clamped to `0..13` to serve as an index.
    #[inline(always)]
    fn gain(self, around: Surroundings) -> i16 {
        (self.lights(around) * (around.empties() - self.cost) + around.blocking_gain(self.side) + 2).clamp(0, 12)
    }

    /// The number of pairs, in five classes: 0, 1, 2, 3 to 4, and more.
    #[inline(always)]
    fn pairs(self, around: Surroundings) -> i16 {
        let pairs = around.pairs(self.side);
        i16::from(self.can_light) * (pairs.min(3) + i16::from(pairs > 4))
    }
}

/// Slots are described this many at a time, used or not, by code that the compiler can vectorise.
const LANES: usize = if cfg!(target_feature = "simd128") { 8 } else { 16 };

/// What is known of each slot.
struct SlotFeatures {
    square: [i16; SLOTS],
    setup: [i16; SLOTS],
    /// Ours, then theirs.
    gains: [[i16; SLOTS]; 2],
    /// Whether we would light a fire, and 256 if they would.
    lights: [i16; SLOTS],
}

impl SlotFeatures {
    #[inline(always)]
    fn describe(&mut self, first: usize, node: &Node, open: &[SlotSet; 5], [us, them]: [FireSupply; 2]) {
        let (bag, left) = (node.position.unlaid(), node.position.tiles_left() as i16);
        let mut fitting = [0i16; LANES];
        for terrain in Terrain::ALL {
            let (slots, count) = ((open[terrain.index()].bits() >> first) as u16, i16::from(bag.count(terrain)));
            for (lane, fitting) in fitting.iter_mut().enumerate() {
                *fitting += if slots & (1 << lane) != 0 { count } else { 0 };
            }
        }
        // The compiler must see that no slot is out of bounds, or it leaves the last lanes to scalar code.
        let first = first & (SLOTS - LANES);
        for (lane, &fitting) in fitting.iter().enumerate() {
            let slot = first + lane;
            let around = node.surroundings()[slot];
            // How likely the next tile is to fit here.
            let at_least = |percent: i16| i16::from(100 * fitting >= percent * left);
            let reach = at_least(1) + at_least(25) + at_least(43) + at_least(75);
            let lights = us.lights(around) + 2 * them.lights(around);
            let blocking_gain = around.blocking_gain(us.side).clamp(-2, 2) + 2;
            let room = (around.empties() - 2).max(0) >> 1;
            self.square[slot] = SQUARE as i16 + ((lights * 8 + around.empties()) * 5 + blocking_gain) * 5 + reach;
            self.setup[slot] = SETUP as i16 + ((us.pairs(around) * 5 + them.pairs(around)) * 3 + room) * 5 + reach;
            // Gains carry their slot in the low byte, to tell whether both sides want one square.
            self.gains[0][slot] = (us.gain(around) << 8) | slot as i16;
            self.gains[1][slot] = (them.gain(around) << 8) | slot as i16;
            self.lights[slot] = us.lights(around) + (them.lights(around) << 8);
        }
    }
}

impl Features {
    /// Describes a game that is not over.
    #[inline(always)]
    pub(crate) fn fill(&mut self, node: &Node) {
        let position = &node.position;
        let (board, bag, left) = (position.board(), position.unlaid(), position.tiles_left());
        let (us, them) = (FireSupply::new(position, position.turn()), FireSupply::new(position, !position.turn()));
        self.plain.clear();
        self.weighted.clear();

        let mut open = [SlotSet::EMPTY; 5];
        for terrain in Terrain::ALL {
            open[terrain.index()] = board.open_to(terrain);
        }
        let mut slots =
            SlotFeatures { square: [0; SLOTS], setup: [0; SLOTS], gains: [[0; SLOTS]; 2], lights: [0; SLOTS] };
        for first in (0..SLOTS).step_by(LANES).take_while(|&first| board.frontier().bits() >> first != 0) {
            slots.describe(first, node, &open, [us, them]);
        }
        for slot in board.frontier().iter() {
            self.plain.extend([slots.square[slot] as u16, slots.setup[slot] as u16]);
        }
        node.for_each_remote_square(
            #[inline(always)]
            |around| {
                let lights = us.lights(around) + 2 * them.lights(around);
                if lights != 0 {
                    self.push(REMOTE + (lights * 9 + around.empties()) as usize);
                }
            },
        );

        let one_tile = (WHOLE_CHANCE / left.max(1) as u32) as i16;
        for terrain in bag.terrains() {
            let chance = one_tile * i16::from(bag.count(terrain));
            self.describe_draw(&slots, open[terrain.index()], chance, bag.count(terrain) == 1);
        }

        let stage = STAGES.iter().filter(|&&most| left > most).count();
        let lead = i32::from(position.points(us.side)) - i32::from(position.points(them.side));
        self.push(LEAD + (lead.clamp(-24, 24) + 24) as usize * 4 + stage);
        self.push(FIRES_LIT + (position.fires(us.side).len() * 7 + position.fires(them.side).len()) * 4 + stage);
        self.push(BAG + left * 3 + usize::from(bag.count(Terrain::Lake)));
        self.head = stage * 2 + left % 2;
    }

    /// What either side could do with a tile that fits on the `open` slots.
    #[inline(always)]
    fn describe_draw(&mut self, slots: &SlotFeatures, open: SlotSet, chance: i16, last_of_its_kind: bool) {
        let (mut ours, mut theirs, mut lines) = (0, 0, 0);
        for slot in open.iter() {
            ours = slots.gains[0][slot].max(ours);
            theirs = slots.gains[1][slot].max(theirs);
            lines += slots.lights[slot];
        }
        let (our_lines, their_lines) = (lines & 255, lines >> 8);
        let contested = slots.gains[1][ours as usize % SLOTS] >> 8 == theirs >> 8 && theirs >> 8 > 2;
        let best_gain = ((ours >> 8) * 13 + (theirs >> 8)) * 2 + i16::from(contested);
        self.weighted.push((BEST_GAIN as u16 + best_gain as u16, chance));

        const FREEDOM: [i16; 14] = [0, 0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 6, 7];
        let freedom = FREEDOM[open.count().min(13) as usize];
        let choice = (freedom * 9 + our_lines.min(2) * 3 + their_lines.min(2)) * 2 + i16::from(last_of_its_kind);
        self.weighted.push((CHOICE as u16 + choice as u16, chance));
    }

    #[inline(always)]
    fn push(&mut self, feature: usize) {
        self.plain.push(feature as u16);
    }
}
