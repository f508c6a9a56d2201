//! A game of Trek with its history: the deal and undo.

use super::{Move, Position, Terrain};
use crate::game::IllegalMove;

#[derive(Clone, Debug)]
pub(crate) struct TrekGame {
    position: Position,
    /// Each move with the position that it was made from.
    history: Vec<(Position, Move)>,
}

impl TrekGame {
    pub(crate) fn new(mut position: Position, seed: u64) -> Self {
        position.deal(seed);
        Self { position, history: Vec::new() }
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    /// The position after `plies` moves.
    fn at(&self, plies: usize) -> &Position {
        self.history.get(plies).map_or(&self.position, |(position, _)| position)
    }

    pub(crate) fn first(&self) -> &Position {
        self.at(0)
    }

    /// Each move with the tile that was drawn after it.
    pub(crate) fn played(&self) -> impl ExactSizeIterator<Item = (Move, Option<Terrain>)> {
        self.history.iter().enumerate().map(|(ply, &(_, mv))| (mv, self.at(ply + 1).hand()))
    }

    pub(crate) fn play(&mut self, mv: Move, seed: u64) -> Result<(), IllegalMove> {
        let before = self.position;
        self.position.play(mv)?;
        self.position.deal(seed);
        self.history.push((before, mv));
        Ok(())
    }

    pub(crate) fn draw(&mut self, terrain: Terrain) -> Result<(), IllegalMove> {
        self.position.draw(terrain)
    }

    pub(crate) fn undo(&mut self) {
        if let Some((position, _)) = self.history.pop() {
            self.position = position;
        }
    }
}
