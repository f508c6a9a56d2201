//! Names the rule that a move breaks.

use super::{Move, Position, Square, Zone, geometry};
use crate::game::IllegalMove;

impl Position {
    /// Checks a move against the board alone, in a game that is not over.
    pub(super) fn check(&self, mv: Move) -> Result<(), IllegalMove> {
        match mv {
            Move::Add(to) => self.check_add(to),
            _ if self.in_opening() => {
                Err("until both sides have two pieces on the board, the only move is to add one in the grid".into())
            }
            Move::Shift(from, to) => self.check_shift(from, to),
            Move::Grid(to) => self.check_grid(to),
        }
        .map_err(IllegalMove::new)
    }

    fn check_add(&self, to: Square) -> Result<(), String> {
        self.check_empty(to)?;
        if self.reserves[0] == 0 {
            return Err(format!("{} has no piece left in reserve; move a piece or the grid", self.turn.capital()));
        }
        if self.in_opening() {
            return self.check_zone(to, Zone::Grid, "in the opening a piece must be added");
        }
        self.check_zone(to, self.rules.add, "a piece must be added")
    }

    fn check_shift(&self, from: Square, to: Square) -> Result<(), String> {
        self.check_on_board(from)?;
        if self.pieces[0] & from.bit() == 0 {
            return Err(format!("{} has no piece on {from}; only an own piece can be moved", self.turn.capital()));
        }
        self.check_zone(from, self.rules.lift, "a piece must be lifted from")?;
        self.check_empty(to)?;
        self.check_zone(to, self.rules.drop, "a piece must be put down")
    }

    fn check_grid(&self, to: Square) -> Result<(), String> {
        if geometry::centres(self.size) & to.bit() == 0 {
            Err(format!("a grid centred on {to} would overhang the board"))
        } else if to == self.grid {
            Err(format!("the grid is on {to} already, and there is no pass"))
        } else if self.options().grids & to.bit() == 0 {
            Err(format!("the grid is on {}, and moves {}", self.grid, self.rules.grid_step.in_words()))
        } else {
            Ok(())
        }
    }

    fn check_on_board(&self, square: Square) -> Result<(), String> {
        if self.zone(Zone::Board) & square.bit() == 0 {
            return Err(format!("{square} is off the {0}x{0} board", self.size));
        }
        Ok(())
    }

    fn check_empty(&self, square: Square) -> Result<(), String> {
        self.check_on_board(square)?;
        match self.piece_at(square) {
            Some(side) => Err(format!("{square} is occupied by {}; a piece needs an empty square", side.capital())),
            None => Ok(()),
        }
    }

    fn check_zone(&self, square: Square, zone: Zone, rule: &str) -> Result<(), String> {
        if self.zone(zone) & square.bit() == 0 {
            return Err(format!("{square} is outside the grid, and {rule} inside it"));
        }
        Ok(())
    }
}
