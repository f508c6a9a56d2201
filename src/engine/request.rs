//! Letting the caller choose the moves, while the engine speaks the protocol.

use std::time::Duration;

use super::output::Sink;
use super::search::Work;
use super::{Engine, OwnOption, Stage};
use crate::game::{Game, Move};
use crate::lock;
use crate::protocol::Error;

/// What a `go` asks of whoever chooses the move.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Request {
    /// The game. Its seed is the host's, so a fair player is given it [dealing from](Game::dealing_from) another.
    pub game: Game,
    /// The legal moves that `searchmoves` allows, sorted. A finished game has none.
    pub moves: Vec<Move>,
    /// How long to think, if `go` gave a time or a clock.
    pub time: Option<Duration>,
    /// How many plies to look ahead, if `go` said.
    pub depth: Option<u32>,
    /// How many positions to visit, if `go` said.
    pub nodes: Option<u64>,
    /// The caller's own options, in the order that they were [declared](Engine::declare).
    pub options: Vec<OwnOption>,
}

impl<S: Sink> Engine<S> {
    /// The same engine without the options of its own search, for a caller that answers each [`Request`] itself.
    #[doc(hidden)]
    pub fn without_search_options(mut self) -> Self {
        self.session.settings.has_search_options = false;
        self
    }

    /// Adds an option, whose value then comes with each [`Request`]. Fails if its name is taken, or it is unsound.
    #[doc(hidden)]
    pub fn declare(&mut self, option: OwnOption) -> Result<(), Error> {
        self.session.settings.declare(option)
    }

    /// Hands over the search that is waiting, if it is for a move.
    pub(super) fn request(&mut self) -> Option<Request> {
        let (search, _) = self.search.as_ref().filter(|_| self.has_search_waiting())?;
        let Work::Move(limits) = &search.work else { return None };
        let (moves, time) = lock(&search.searcher).allowance(&search.game, limits);
        let (depth, nodes, options) = (limits.depth, limits.nodes, self.session.settings.own.clone());
        let game = Game::clone(&self.lend(Stage::HandedOver(None))?.game);
        Some(Request { game, moves, time, depth, nodes, options })
    }
}
