//! A position of Trek: the moves from it, fires and the score.

use std::cmp::Ordering;

use super::board::{Board, FIRE, mark_of};
use super::{Bag, Ending, FIRES, Rules, Square, TILES, Terrain, Tile};
use crate::game::{FenError, FenErrorKind, IllegalMove, IllegalMoveKind, Outcome, Reason, Side};

/// A move of Trek. It parses from and displays as `0,1`, or `0,1:2,-1` if it moves a fire.
///
/// ```
/// # use tictac::game::*;
/// let mv: trek::Move = "0,1:2,-1".parse().unwrap();
/// assert_eq!(mv.fire_from().unwrap().to_string(), "2,-1");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(crate) square: Square,
    pub(crate) fire_from: Option<Square>,
}

impl Move {
    /// Where the tile is laid.
    pub fn square(self) -> Square {
        self.square
    }

    /// The tile whose fire is brought to the new one.
    pub fn fire_from(self) -> Option<Square> {
        self.fire_from
    }
}

/// The board, the side to move and the tile in hand. It knows no seed, and displays as a FEN.
///
/// Chance is a step of its own: after [`play`](Self::play) the hand is empty until [`draw`](Self::draw).
///
/// ```
/// # use tictac::game::*;
/// let game = Game::from_fen(Setup::new("trek".parse().unwrap()), "xl@0,0/om@1,0 x f").unwrap();
/// let mut position = *game.trek().unwrap();
/// position.play("0,1".parse().unwrap()).unwrap();
/// position.draw(trek::Terrain::Desert).unwrap();
/// assert_eq!(position.to_string(), "xl@0,0/om@1,0/xf@0,1 o d");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Position {
    board: Board,
    fires: [[Square; FIRES]; 2],
    lit: [u8; 2],
    points: [u8; 2],
    /// Every tile that is not on the board, the one in hand included.
    unlaid: Bag,
    hand: Option<Terrain>,
    turn: Side,
    rules: Rules,
}

impl Position {
    fn empty(rules: Rules, turn: Side) -> Self {
        let fires = [[Square::default(); FIRES]; 2];
        Self { board: Board::new(), fires, lit: [0; 2], points: [0; 2], unlaid: Bag::FULL, hand: None, turn, rules }
    }

    /// The two starting tiles that `seed` deals, with nothing in hand yet.
    pub(crate) fn start(rules: Rules, seed: u64) -> Self {
        let mut position = Self::empty(rules, Side::X);
        for (x, side) in [(0, Side::X), (1, Side::O)] {
            let slot = position.board.slot_of(Square::new(x, 0));
            let (slot, terrain) = slot.zip(position.unlaid.deal(seed)).expect("a new table and bag have room");
            position.put(slot, side, terrain);
        }
        position
    }

    /// Lays out tiles given in any order. The result does not depend on that order.
    pub(crate) fn from_tiles(rules: Rules, mut tiles: Vec<Tile>, turn: Side) -> Result<Self, FenError> {
        tiles.sort_by_key(|tile| tile.square.y_then_x());
        if let Some(pair) = tiles.windows(2).find(|pair| pair[0].square == pair[1].square) {
            return Err(FenError::new(
                FenErrorKind::OverlappingTiles,
                format!("two tiles lie on {}; a square holds one", pair[0].square),
            ));
        }
        if tiles.iter().all(|tile| tile.square != Square::default()) {
            return Err(FenError::new(FenErrorKind::NoOrigin, "no tile lies on 0,0; one must"));
        }
        let mut position = Self::empty(rules, turn);
        while !tiles.is_empty() {
            let joined = |(at, tile): (usize, &Tile)| Some((at, position.board.slot_of(tile.square)?));
            let Some((at, slot)) = tiles.iter().enumerate().find_map(joined) else {
                let stray = tiles[0].square;
                return Err(FenError::new(
                    FenErrorKind::DetachedTile,
                    format!("the tile on {stray} is not joined edge to edge with the rest"),
                ));
            };
            let Tile { square, side, terrain, fire } = tiles.remove(at);
            if position.unlaid.count(terrain) == 0 {
                let (name, most) = (terrain.name(), Bag::FULL.count(terrain));
                return Err(FenError::new(
                    FenErrorKind::TerrainCount,
                    format!("there are too many {name} tiles; the bag holds {most}"),
                ));
            }
            position.put(slot, side, terrain);
            if fire && position.all_fires_out(side) {
                return Err(FenError::new(
                    FenErrorKind::FireCount,
                    format!("{} has too many fires; a side has six", side.capital()),
                ));
            } else if fire {
                position.light(square, side);
            }
        }
        Ok(position)
    }

    /// The side to move.
    #[inline(always)]
    pub fn turn(&self) -> Side {
        self.turn
    }

    /// The tile that the side to move has drawn.
    pub fn hand(&self) -> Option<Terrain> {
        self.hand
    }

    /// The tiles still to be drawn, so without the one in hand.
    pub fn undrawn(&self) -> Bag {
        self.hand.map_or(self.unlaid, |hand| self.unlaid.without(hand))
    }

    /// The tiles on the board, by y and then x.
    pub fn tiles(&self) -> Vec<Tile> {
        let mut tiles: Vec<Tile> = self.board.tiles().collect();
        tiles.sort_by_key(|tile| tile.square.y_then_x());
        tiles
    }

    /// The squares of a side's fires.
    #[inline(always)]
    pub fn fires(&self, side: Side) -> &[Square] {
        &self.fires[side.index()][..self.lit[side.index()].into()]
    }

    /// What a side's fires are worth now.
    #[inline(always)]
    pub fn points(&self, side: Side) -> u8 {
        self.points[side.index()]
    }

    /// How the game ended, if it has.
    #[inline(always)]
    pub fn outcome(&self) -> Option<Outcome> {
        if !self.is_over() {
            return None;
        }
        let leader = |counts: [u8; 2], reason| match counts[0].cmp(&counts[1]) {
            Ordering::Greater => Some(Outcome::win(Side::X, reason)),
            Ordering::Less => Some(Outcome::win(Side::O, reason)),
            Ordering::Equal => None,
        };
        leader(self.points, Reason::Points)
            .or(leader(self.lit, Reason::Fires))
            .or(Some(Outcome::win(self.turn, Reason::LastMove)))
    }

    /// The moves for the tile in hand; none if the hand is empty.
    pub fn legal_moves(&self) -> Vec<Move> {
        let Some(hand) = self.hand else { return Vec::new() };
        let mut moves = Vec::with_capacity(self.board.open_to(hand).count() as usize);
        self.for_each_move(hand, |_, mv| moves.push(mv));
        moves
    }

    /// Lays the tile in hand, and leaves the hand empty.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        let (slot, terrain) = self.check(mv)?;
        self.lay(slot, terrain, mv.fire_from);
        Ok(())
    }

    /// Puts a tile in the hand, in place of any that is there.
    pub fn draw(&mut self, terrain: Terrain) -> Result<(), IllegalMove> {
        if self.is_over() {
            return Err(IllegalMove::game_over());
        }
        if self.unlaid.count(terrain) == 0 {
            return Err(IllegalMove::new(
                IllegalMoveKind::NotInBag,
                format!("the bag has no {} left; it holds {}", terrain.name(), self.unlaid),
            ));
        }
        self.hand = Some(terrain);
        Ok(())
    }

    /// Fills an empty hand from the seed.
    pub(crate) fn deal(&mut self, seed: u64) {
        if self.hand.is_none() && !self.is_over() {
            self.hand = self.unlaid.deal(seed);
        }
    }

    #[inline(always)]
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    #[inline(always)]
    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    /// Every tile that is not on the board, the one in hand included.
    #[inline(always)]
    pub fn unlaid(&self) -> Bag {
        self.unlaid
    }

    #[inline(always)]
    pub(crate) fn tiles_left(&self) -> usize {
        TILES - self.board.tile_count()
    }

    /// What a fire on this square is, or would be, worth.
    #[inline(always)]
    pub(crate) fn worth(&self, square: Square) -> u8 {
        self.board.count_around(square.cell(), 0)
    }

    #[inline(always)]
    pub(crate) fn all_fires_out(&self, side: Side) -> bool {
        usize::from(self.lit[side.index()]) == FIRES
    }

    #[inline(always)]
    pub(crate) fn is_over(&self) -> bool {
        self.tiles_left() == 0
            || match self.rules.ending {
                Ending::AllFires => self.all_fires_out(Side::X) && self.all_fires_out(Side::O),
                Ending::FirstToSix => self.all_fires_out(Side::X) || self.all_fires_out(Side::O),
                Ending::LastTile => false,
            }
    }

    #[inline(always)]
    fn makes_line(&self, square: Square) -> bool {
        self.board.makes_line(square.cell(), self.turn, self.rules.fires_block)
    }

    /// Whether a line would make the mover move a fire.
    #[inline(always)]
    pub(crate) fn must_move_fires(&self) -> bool {
        self.rules.fires_move && self.all_fires_out(self.turn)
    }

    /// Visits each move for a tile of this terrain, with its slot.
    #[inline(always)]
    pub(crate) fn for_each_move(&self, terrain: Terrain, mut visit: impl FnMut(usize, Move)) {
        for slot in self.board.open_to(terrain).iter() {
            let square = self.board.square(slot);
            let moves_fire = self.must_move_fires() && self.makes_line(square);
            for choice in 0..if moves_fire { FIRES } else { 1 } {
                visit(slot, Move { square, fire_from: moves_fire.then(|| self.fires[self.turn.index()][choice]) });
            }
        }
    }

    /// The slot and terrain of a legal move, or the rule that it breaks.
    pub(crate) fn check(&self, mv: Move) -> Result<(usize, Terrain), IllegalMove> {
        let refuse = |kind: IllegalMoveKind, why: String| Err(IllegalMove::new(kind, why));
        let (square, side) = (mv.square, self.turn.capital());
        let Some(hand) = self.hand else {
            return Err(if self.is_over() {
                IllegalMove::game_over()
            } else {
                IllegalMove::new(IllegalMoveKind::EmptyHand, "no tile is in hand")
            });
        };
        let Some(slot) = self.board.slot_of(square) else {
            if self.board.tiles().any(|tile| tile.square == square) {
                return refuse(
                    IllegalMoveKind::Occupied,
                    format!("{square} is occupied; a tile needs an empty square"),
                );
            }
            return refuse(
                IllegalMoveKind::NotAdjacent,
                "the square is not next to any tile; a new one must share an edge".into(),
            );
        };
        if !self.board.open_to(hand).contains(slot) {
            return refuse(
                IllegalMoveKind::TerrainMismatch,
                format!("the {0} in hand must be laid next to a {0} or a lake", hand.name()),
            );
        }
        match (self.must_move_fires() && self.makes_line(square), mv.fire_from) {
            (false, None) => Ok((slot, hand)),
            (true, Some(from)) if self.fires(self.turn).contains(&from) => Ok((slot, hand)),
            (true, Some(_)) => {
                refuse(IllegalMoveKind::NotOwnFire, format!("{side} has no fire there; only an own fire can be moved"))
            }
            (true, None) => refuse(
                IllegalMoveKind::FireMustMove,
                format!(
                    "it makes a line with all six fires out, so one must be moved, as in {square}:{}",
                    self.fires(self.turn)[0]
                ),
            ),
            (false, Some(_)) if self.rules.fires_move => refuse(
                IllegalMoveKind::FireCannotMove,
                format!("a fire moves only when a line is made with all six out; play {square}"),
            ),
            (false, Some(_)) => {
                refuse(IllegalMoveKind::FireCannotMove, format!("fires never move in this rule set; play {square}"))
            }
        }
    }

    /// Makes a move that is legal for a tile of this terrain.
    #[inline(always)]
    pub(crate) fn lay(&mut self, slot: usize, terrain: Terrain, fire_from: Option<Square>) {
        let (square, side) = (self.board.square(slot), self.turn);
        let line = self.makes_line(square);
        self.put(slot, side, terrain);
        if let Some(from) = fire_from {
            self.put_out(from, side);
        }
        if line && !self.all_fires_out(side) {
            self.light(square, side);
        }
        self.turn = !side;
        self.hand = None;
    }

    #[inline(always)]
    fn put(&mut self, slot: usize, side: Side, terrain: Terrain) {
        if self.points != [0; 2] {
            let cell = self.board.square(slot).cell();
            for owner in Side::BOTH {
                self.points[owner.index()] -= self.board.count_around(cell, mark_of(owner) | FIRE);
            }
        }
        self.board.lay(slot, side, terrain);
        self.unlaid = self.unlaid.without(terrain);
    }

    #[inline(always)]
    fn light(&mut self, square: Square, side: Side) {
        self.board.toggle_fire(square.cell());
        self.fires[side.index()][usize::from(self.lit[side.index()])] = square;
        self.lit[side.index()] += 1;
        self.points[side.index()] += self.worth(square);
    }

    fn put_out(&mut self, square: Square, side: Side) {
        let Some(at) = self.fires(side).iter().position(|&fire| fire == square) else { return };
        self.board.toggle_fire(square.cell());
        self.fires[side.index()][at..].rotate_left(1);
        self.lit[side.index()] -= 1;
        self.points[side.index()] -= self.worth(square);
    }
}
