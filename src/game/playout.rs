//! What a Monte Carlo search needs of a game: a key for its position, and random games from there.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::random::{Random, mix};
use super::{AnyGame, Game, Outcome, trek, two};

/// With no move limit, a position in which nobody can make a line would be played for ever.
const LONGEST_PLAYOUT: usize = 100_000;

impl Game {
    /// A hash of the rule set and the position, with Trek's tile in hand. The moves that led here, their number and the
    /// seed are no part of it. It may differ between releases.
    ///
    /// ```
    /// # use tictac::game::*;
    /// let [one, other] = ["c3 b2 c4", "c4 b2 c3"].map(|moves| {
    ///     let mut game = Game::start(Setup::new(RuleSet::default()));
    ///     game.play_all(moves).unwrap();
    ///     game.key()
    /// });
    /// assert_eq!(one, other);
    /// ```
    pub fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.rule_set().name().hash(&mut hasher);
        match self.by_kind() {
            AnyGame::Two(game) => {
                let position = game.position();
                (position.key(), position.reserves(), position.size()).hash(&mut hasher);
            }
            AnyGame::Trek(game) => {
                let position = game.position();
                // A sum, as the board lists its tiles in the order that they were laid.
                let tiles = position.board().tiles().map(tile_key).fold(0, u64::wrapping_add);
                (tiles, position.hand(), position.turn()).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// How the game ends if both sides move at random from here, or `None` if it goes on for 100,000 plies.
    ///
    /// `seed` alone chooses the moves and draws the tiles, so the game's own deal stays unseen.
    ///
    /// ```
    /// # use tictac::game::*;
    /// let game = Game::start(Setup::new("trek".parse().unwrap()));
    /// assert_eq!(game.playout(7), game.clone().dealing_from(2).playout(7));
    /// ```
    pub fn playout(&self, seed: u64) -> Option<Outcome> {
        // Scrambled, so that a caller who passes the game's seed does not get its deal.
        let mut random = Random::new(mix(!seed));
        match self.by_kind() {
            AnyGame::Two(game) => play_two(game.clone(), &mut random),
            AnyGame::Trek(game) => play_trek(*game.position(), &mut random),
        }
    }
}

fn tile_key(tile: trek::Tile) -> u64 {
    let (x, y) = (tile.square().x() as u8, tile.square().y() as u8);
    mix(u64::from_le_bytes([x, y, tile.side() as u8, tile.terrain() as u8, tile.has_fire().into(), 1, 0, 0]))
}

fn play_two(mut game: two::TwoGame, random: &mut Random) -> Option<Outcome> {
    for _ in 0..LONGEST_PLAYOUT {
        let Some(mv) = random.pick(&game.legal_moves()) else { break };
        game.push(mv);
    }
    game.outcome()
}

fn play_trek(mut position: trek::Position, random: &mut Random) -> Option<Outcome> {
    let mut moves = Vec::new();
    while let Some(hand) = position.hand() {
        moves.clear();
        position.for_each_move(hand, |slot, mv| moves.push((slot, mv.fire_from())));
        let (slot, fire_from) = random.pick(&moves)?;
        position.lay(slot, hand, fire_from);
        position.deal(random.word());
    }
    position.outcome()
}
