//! A game as Python holds it: with the chance that it looks ahead by, and the moves that a host allows.

use pyo3::prelude::*;
use tictac::game::{Game, Move};

use crate::{fresh_seed, refusal};

/// Where Trek's tiles come from.
#[derive(Clone)]
pub(crate) enum Chance {
    /// The game's own seed deals them.
    Dealt,
    /// Each is drawn when it is needed, so that no seed tells the future.
    Shuffled,
    /// The same, but repeatable.
    Seeded(fastrand::Rng),
}

/// A host's `searchmoves`, with the number of plies and the FEN of the position that they are for.
pub(crate) type Allowed = (usize, String, Vec<String>);

#[derive(Clone)]
pub(crate) struct Table {
    pub game: Game,
    pub chance: Chance,
    pub allowed: Option<Allowed>,
}

impl Table {
    pub(crate) fn dealt(game: Game) -> Self {
        Self { game, chance: Chance::Dealt, allowed: None }
    }

    /// The game that a bot may see, in which it must play one of `moves`.
    pub(crate) fn for_bot(game: Game, moves: &[Move]) -> Self {
        let words = || moves.iter().map(ToString::to_string).collect();
        let allowed = (moves != game.legal_moves()).then(|| (game.plies(), game.fen(), words()));
        Self { allowed, ..Self::dealt(game) }.shuffled(None)
    }

    /// The same game without its deal. A seeded one stays repeatable.
    pub(crate) fn shuffled(self, seed: Option<u64>) -> Self {
        let chance = match (seed, self.chance) {
            (Some(seed), _) => Chance::Seeded(fastrand::Rng::with_seed(seed)),
            (None, Chance::Dealt) => Chance::Shuffled,
            (None, chance) => chance,
        };
        Self { game: self.game.dealing_from(0), chance, allowed: self.allowed }
    }

    /// A seeded game gives each copy other luck.
    pub(crate) fn copy(&mut self) -> Self {
        let mut copy = self.clone();
        if let Chance::Seeded(random) = &mut self.chance {
            copy.chance = Chance::Seeded(random.fork());
        }
        copy
    }

    pub(crate) fn next_seed(&mut self) -> PyResult<u64> {
        if let Chance::Seeded(random) = &mut self.chance { Ok(random.u64(..)) } else { fresh_seed() }
    }

    pub(crate) fn moves(&self) -> Vec<Move> {
        let mut moves = self.game.legal_moves();
        if let Some((plies, fen, words)) = &self.allowed
            && *plies == self.game.plies()
            && *fen == self.game.fen()
        {
            moves.retain(|mv| words.contains(&mv.to_string()));
        }
        moves
    }

    /// The game, ready for a move.
    pub(crate) fn for_move(&mut self) -> PyResult<&mut Game> {
        if !matches!(self.chance, Chance::Dealt) && self.game.trek().is_some() {
            let seed = self.next_seed()?;
            self.game.deal_from(seed);
        }
        Ok(&mut self.game)
    }

    pub(crate) fn numbered(&self, action: u64) -> PyResult<Move> {
        let mv = self.game.numbered_move(action as usize);
        mv.ok_or_else(|| refusal(format!("action {action} moves a fire that the mover does not have")))
    }
}
