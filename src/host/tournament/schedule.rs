//! Who plays whom in each game: a pure function of the game's number.
//!
//! A *round* gives every pairing one pair from the same start, so adding pairs renumbers nothing.

use super::settings::Settings;

#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub pairings: Vec<[usize; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    /// From 1.
    pub id: u64,
    /// From 0, like `round`.
    pub pair: u64,
    pub round: u64,
    /// Whether the pairing's second engine plays X.
    pub swapped: bool,
    /// The engines that play X and O.
    pub players: [usize; 2],
}

impl Schedule {
    pub(crate) fn new(settings: &Settings) -> Self {
        let engines = settings.engines.len();
        let firsts = 0..if settings.gauntlet { 1 } else { engines };
        Self { pairings: firsts.flat_map(|first| (first + 1..engines).map(move |second| [first, second])).collect() }
    }

    pub(crate) fn pairing_of(&self, pair: u64) -> usize {
        (pair % self.pairings.len() as u64) as usize
    }

    pub(crate) fn fixture(&self, pair: u64, swapped: bool) -> Fixture {
        let [first, second] = self.pairings[self.pairing_of(pair)];
        let players = if swapped { [second, first] } else { [first, second] };
        Fixture {
            id: 2 * pair + u64::from(swapped) + 1,
            pair,
            round: pair / self.pairings.len() as u64,
            swapped,
            players,
        }
    }

    pub(crate) fn fixture_of(&self, id: u64) -> Option<Fixture> {
        id.checked_sub(1).map(|index| self.fixture(index / 2, index % 2 == 1))
    }

    /// The number of pairs in all shards together, if the run has a set end.
    pub(crate) fn total_pairs(&self, settings: &Settings) -> Option<u64> {
        settings.pairs.map(|rounds| rounds * self.pairings.len() as u64)
    }
}
