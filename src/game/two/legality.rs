//! Names the rule that a move breaks.

use super::{Move, Position, Square, Zone, geometry};
use crate::game::{IllegalMove, IllegalMoveKind as Kind};

fn refuse(kind: Kind, message: impl Into<String>) -> Result<(), IllegalMove> {
    Err(IllegalMove::new(kind, message))
}

impl Position {
    /// Checks a move against the board alone, in a game that is not over.
    pub(super) fn check(&self, mv: Move) -> Result<(), IllegalMove> {
        match mv {
            Move::Add(to) => self.check_add(to),
            _ if self.in_opening() => refuse(
                Kind::Opening,
                "until both sides have two pieces on the board, the only move is to add one in the grid",
            ),
            Move::Shift(from, to) => self.check_shift(from, to),
            Move::Grid(to) => self.check_grid(to),
        }
    }

    fn check_add(&self, to: Square) -> Result<(), IllegalMove> {
        self.check_empty(to)?;
        if self.reserves[0] == 0 {
            return refuse(
                Kind::EmptyReserve,
                format!("{} has no piece left in reserve; move a piece or the grid", self.turn.capital()),
            );
        }
        if self.in_opening() {
            return self.check_zone(to, Zone::Grid, Kind::Opening, "in the opening a piece must be added");
        }
        self.check_zone(to, self.rules.add, Kind::AddOutsideGrid, "a piece must be added")
    }

    fn check_shift(&self, from: Square, to: Square) -> Result<(), IllegalMove> {
        self.check_on_board(from)?;
        if !self.pieces[0].contains(from) {
            return refuse(
                Kind::NotOwnPiece,
                format!("{} has no piece on {from}; only an own piece can be moved", self.turn.capital()),
            );
        }
        self.check_zone(from, self.rules.lift, Kind::LiftOutsideGrid, "a piece must be lifted from")?;
        self.check_empty(to)?;
        self.check_zone(to, self.rules.drop, Kind::DropOutsideGrid, "a piece must be put down")
    }

    fn check_grid(&self, to: Square) -> Result<(), IllegalMove> {
        if !geometry::centres(self.size).contains(to) {
            refuse(Kind::GridOffBoard, format!("a grid centred on {to} would overhang the board"))
        } else if to == self.grid {
            refuse(Kind::GridUnmoved, format!("the grid is on {to} already, and there is no pass"))
        } else if !self.move_sets().grids.contains(to) {
            refuse(
                Kind::GridOutOfReach,
                format!("the grid is on {}, and moves {}", self.grid, self.rules.grid_step.in_words()),
            )
        } else {
            Ok(())
        }
    }

    fn check_on_board(&self, square: Square) -> Result<(), IllegalMove> {
        if !self.zone(Zone::Board).contains(square) {
            return refuse(Kind::OffBoard, format!("{square} is off the {0}x{0} board", self.size));
        }
        Ok(())
    }

    fn check_empty(&self, square: Square) -> Result<(), IllegalMove> {
        self.check_on_board(square)?;
        match self.piece_at(square) {
            Some(side) => refuse(
                Kind::Occupied,
                format!("{square} is occupied by {}; a piece needs an empty square", side.capital()),
            ),
            None => Ok(()),
        }
    }

    fn check_zone(&self, square: Square, zone: Zone, kind: Kind, rule: &str) -> Result<(), IllegalMove> {
        if !self.zone(zone).contains(square) {
            return refuse(kind, format!("{square} is outside the grid, and {rule} inside it"));
        }
        Ok(())
    }
}
