//! Terrains, the bag, and dealing from a seed.

use super::TILES;
use crate::game::random;

/// What a tile shows. It parses from and displays as its letter.
///
/// ```
/// # use tictac::game::trek::Terrain;
/// assert_eq!("l".parse(), Ok(Terrain::Lake));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Terrain {
    /// `d`
    Desert,
    /// `f`
    Forest,
    /// `g`
    Grassland,
    /// `l`, which matches every terrain.
    Lake,
    /// `m`
    Mountain,
}

impl Terrain {
    /// Every terrain, in alphabetical order.
    pub const ALL: [Terrain; 5] =
        [Terrain::Desert, Terrain::Forest, Terrain::Grassland, Terrain::Lake, Terrain::Mountain];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["desert", "forest", "grassland", "lake", "mountain"][self.index()]
    }

    /// The word that says in a move list that it was drawn, such as `+m`.
    pub fn as_draw(self) -> String {
        format!("+{self}")
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self as usize
    }
}

/// Some tiles, counted by terrain. It displays as `d6 f5 g6 l1 m5`.
///
/// ```
/// # use tictac::game::*;
/// let game = Game::from_fen(Setup::new("trek".parse().unwrap()), "xl@0,0/om@1,0 x f").unwrap();
/// assert_eq!(game.trek().unwrap().undrawn().count(trek::Terrain::Lake), 1);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bag([u8; 5]);

impl Bag {
    pub(crate) const FULL: Bag = Bag([6, 6, 6, 2, 6]);

    /// How many tiles of a terrain it holds.
    #[inline(always)]
    pub fn count(self, terrain: Terrain) -> u8 {
        self.0[terrain.index()]
    }

    /// How many tiles it holds in all.
    #[inline(always)]
    pub fn total(self) -> u8 {
        self.0.iter().sum()
    }

    /// The terrains of which it holds any.
    #[inline(always)]
    pub fn terrains(self) -> impl Iterator<Item = Terrain> {
        Terrain::ALL.into_iter().filter(move |&terrain| self.count(terrain) > 0)
    }

    /// The tile that a random number draws, or `None` from an empty bag.
    pub fn pick(self, random: u64) -> Option<Terrain> {
        let mut place = random.checked_rem(self.total().into())? as u8;
        Terrain::ALL.into_iter().find(|&terrain| {
            let found = place < self.count(terrain);
            place = place.wrapping_sub(self.count(terrain));
            found
        })
    }

    /// The tile that `seed` deals next. The bag must hold every tile that is not on the board.
    pub(crate) fn deal(self, seed: u64) -> Option<Terrain> {
        self.pick(random::output(seed, TILES as u64 - u64::from(self.total())))
    }

    #[inline(always)]
    pub(crate) fn without(mut self, terrain: Terrain) -> Self {
        self.0[terrain.index()] -= 1;
        self
    }
}
