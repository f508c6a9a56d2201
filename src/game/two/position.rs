//! A position of Tic Tac Two and the moves from it, leaving repetition and the move limit aside.

use super::{
    Bitboard,
    geometry::{self, Square, centres_showing_line, completions},
};
use super::{Rules, Zone};
use crate::game::{Outcome, Reason, Side};

pub(super) const MAX_PLY: u32 = 1_000_000_000;
pub(crate) const USUAL_PIECES: u8 = 4;

/// A move of Tic Tac Two. It parses from and displays as `c3`, `c3d4` or `@d3`.
///
/// ```
/// # use tictac::game::*;
/// assert!(matches!("@d3".parse(), Ok(two::Move::Grid(_))));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// Adds a piece from the reserve.
    Add(Square),
    /// Moves a piece from the first square to the second.
    Shift(Square, Square),
    /// Moves the grid's centre there.
    Grid(Square),
}

impl Move {
    #[inline(always)]
    pub(crate) fn moves_grid(self) -> bool {
        matches!(self, Move::Grid(_))
    }
}

/// What repetition compares: pieces, grid and side to move.
pub(crate) type Key = ([Bitboard; 2], Square, Side);

/// The pieces, the grid and the side to move. It displays as a FEN.
///
/// ```
/// # use tictac::game::*;
/// let game = Game::start(Setup::new(RuleSet::default()));
/// let position = game.two().unwrap();
/// assert_eq!((position.size(), position.reserve(Side::X)), (5, 4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    // Pieces and reserves are the mover's first, so that move generation needs no side.
    pub(super) pieces: [Bitboard; 2],
    pub(super) reserves: [u8; 2],
    pub(super) grid: Square,
    pub(super) size: u8,
    pub(super) turn: Side,
    pub(super) ply: u32,
    pub(super) rules: Rules,
}

/// The moves of a position, as sets of squares: where a piece can be added, lifted and put down, and where the grid's
/// centre can go. Any lift can be paired with any drop.
pub(crate) struct MoveSets {
    pub adds: Bitboard,
    pub lifts: Bitboard,
    pub drops: Bitboard,
    pub grids: Bitboard,
}

impl Position {
    pub(crate) fn start(rules: Rules) -> Self {
        Self::empty(rules, 5, Square::at(2, 2))
    }

    pub(crate) fn empty(rules: Rules, size: u8, grid: Square) -> Self {
        Self { pieces: [Bitboard::EMPTY; 2], reserves: [USUAL_PIECES; 2], grid, size, turn: Side::X, ply: 0, rules }
    }

    /// The same position, as the start of a game.
    pub fn at_ply_zero(self) -> Self {
        Self { ply: 0, ..self }
    }

    /// The board's width, 3 to 8.
    pub fn size(&self) -> u8 {
        self.size
    }

    /// The grid's centre.
    pub fn grid(&self) -> Square {
        self.grid
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        self.turn
    }

    /// The FEN's count of plies played.
    pub fn ply(&self) -> u32 {
        self.ply
    }

    /// The pieces that a side has yet to add.
    pub fn reserve(&self, side: Side) -> u8 {
        self.reserves[usize::from(side != self.turn)]
    }

    /// Every square of the board.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        geometry::board(self.size).iter()
    }

    /// Whose piece stands on a square.
    pub fn piece_at(&self, square: Square) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.pieces_of(side).contains(square))
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn pieces_of(&self, side: Side) -> Bitboard {
        self.pieces[usize::from(side != self.turn)]
    }

    /// The mover's pieces, then the opponent's.
    #[inline(always)]
    pub(crate) fn pieces(&self) -> [Bitboard; 2] {
        self.pieces
    }

    /// The mover's reserve, then the opponent's.
    #[inline(always)]
    pub(crate) fn reserves(&self) -> [u8; 2] {
        self.reserves
    }

    pub(crate) fn key(&self) -> Key {
        (self.pieces, self.grid, self.turn)
    }

    #[inline(always)]
    pub(crate) fn in_opening(&self) -> bool {
        let [mine, theirs] = self.pieces;
        !mine.has_several() || !theirs.has_several()
    }

    #[inline(always)]
    pub(crate) fn zone(&self, zone: Zone) -> Bitboard {
        match zone {
            Zone::Grid => geometry::grid(self.grid),
            Zone::Board => geometry::board(self.size),
        }
    }

    /// What the mover may do, if no line has ended the game.
    #[inline(always)]
    pub(crate) fn move_sets(&self) -> MoveSets {
        let empty = !(self.pieces[0] | self.pieces[1]);
        let addable = if self.reserves[0] > 0 { empty } else { Bitboard::EMPTY };
        if self.in_opening() {
            let none = Bitboard::EMPTY;
            return MoveSets { adds: addable & self.zone(Zone::Grid), lifts: none, drops: none, grids: none };
        }
        MoveSets {
            adds: addable & self.zone(self.rules.add),
            lifts: self.pieces[0] & self.zone(self.rules.lift),
            drops: empty & self.zone(self.rules.drop),
            grids: geometry::grid_targets(self.size, self.grid, self.rules.grid_step),
        }
    }

    #[inline(always)]
    pub(crate) fn move_count(&self) -> u32 {
        let MoveSets { adds, lifts, drops, grids } = self.move_sets();
        adds.count() + lifts.count() * drops.count() + grids.count()
    }

    #[inline(always)]
    pub(crate) fn is_stuck(&self) -> bool {
        // After the opening, the grid can always move on a board with room for it.
        (self.size == 3 || self.in_opening()) && self.move_count() == 0
    }

    /// Whether there are pieces enough to leave a player without a move.
    pub(crate) fn may_fill_the_board(&self) -> bool {
        let reserves = u32::from(self.reserves[0]) + u32::from(self.reserves[1]);
        self.size == 3 && (self.pieces[0] | self.pieces[1]).count() + reserves >= 9
    }

    #[inline(always)]
    pub(crate) fn has_move(&self, mv: Move) -> bool {
        let MoveSets { adds, lifts, drops, grids } = self.move_sets();
        match mv {
            Move::Add(to) => adds.contains(to),
            Move::Shift(from, to) => lifts.contains(from) && drops.contains(to),
            Move::Grid(to) => grids.contains(to),
        }
    }

    /// Visits the moves until `test` holds for one.
    #[inline(always)]
    pub(crate) fn any_move(&self, mut test: impl FnMut(Move) -> bool) -> bool {
        let MoveSets { adds, lifts, drops, grids } = self.move_sets();
        for to in adds.iter() {
            if test(Move::Add(to)) {
                return true;
            }
        }
        for to in grids.iter() {
            if test(Move::Grid(to)) {
                return true;
            }
        }
        for from in lifts.iter() {
            for to in drops.iter() {
                if test(Move::Shift(from, to)) {
                    return true;
                }
            }
        }
        false
    }

    #[inline(always)]
    pub(crate) fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        self.any_move(
            #[inline(always)]
            |mv| {
                visit(mv);
                false
            },
        );
    }

    /// The moves, if no line has ended the game.
    pub(crate) fn moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(self.move_count() as usize);
        self.for_each_move(|mv| moves.push(mv));
        moves
    }

    /// The moves in the order of their notation. Making them in that order is several times as fast as sorting.
    pub(crate) fn sorted_moves(&self) -> Vec<Move> {
        let MoveSets { adds, lifts, drops, grids } = self.move_sets();
        let by_file = |set: Bitboard| geometry::transposed(set).iter().map(|it| Square::at(it.rank(), it.file()));
        let drops = by_file(drops);
        let mut moves = Vec::with_capacity(self.move_count() as usize);
        moves.extend(by_file(grids).map(Move::Grid));
        for square in by_file(adds | lifts) {
            if adds.contains(square) {
                moves.push(Move::Add(square));
            } else {
                moves.extend(drops.clone().map(|to| Move::Shift(square, to)));
            }
        }
        moves
    }

    /// The same position with the other side to move.
    #[inline(always)]
    pub(crate) fn passed(&self) -> Self {
        let ([mine, theirs], [my_reserve, their_reserve]) = (self.pieces, self.reserves);
        Self { pieces: [theirs, mine], reserves: [their_reserve, my_reserve], turn: !self.turn, ..*self }
    }

    /// The position after a move, which must be one of its moves.
    #[inline(always)]
    pub(crate) fn after(&self, mv: Move) -> Self {
        let mut next = self.passed();
        // The count stops where the FEN's range does, so that every FEN printed can be read back.
        next.ply = (self.ply + 1).min(MAX_PLY);
        match mv {
            Move::Add(to) => {
                next.pieces[1] |= to.bit();
                next.reserves[1] -= 1;
            }
            Move::Shift(from, to) => next.pieces[1] ^= from.bit() | to.bit(),
            Move::Grid(to) => next.grid = to,
        }
        next
    }

    /// The result by the lines that the grid shows.
    #[inline(always)]
    pub(crate) fn line_outcome(&self) -> Option<Outcome> {
        let shows = |pieces: Bitboard| centres_showing_line(pieces).contains(self.grid);
        match (shows(self.pieces[0]), shows(self.pieces[1])) {
            (false, false) => None,
            (true, false) => Some(Outcome::win(self.turn, Reason::Line)),
            (false, true) => Some(Outcome::win(!self.turn, Reason::Line)),
            (true, true) if self.rules.both_lines_draw => Some(Outcome::draw(Reason::BothLines)),
            (true, true) => Some(Outcome::win(!self.turn, Reason::BothLines)),
        }
    }

    /// Whether the mover has a move that wins by a line, if none has ended the game.
    #[inline(always)]
    pub(crate) fn can_win_at_once(&self) -> bool {
        let [mine, theirs] = self.pieces;
        let MoveSets { adds, lifts, drops, grids } = self.move_sets();
        let mut winning_grids = grids & centres_showing_line(mine);
        if !winning_grids.is_empty() && self.rules.both_lines_draw {
            winning_grids &= !centres_showing_line(theirs);
        }
        let targets = completions(mine, self.grid);
        if !(winning_grids | (targets & adds)).is_empty() {
            return true;
        }
        targets.intersects(drops)
            && lifts.iter().any(|from| completions(mine ^ from.bit(), self.grid).intersects(drops))
    }

    /// Whether the opponent could win by a line at once, were it their turn.
    #[inline(always)]
    pub(crate) fn is_under_threat(&self) -> bool {
        self.passed().can_win_at_once()
    }

    /// Whether a move shows only the opponent's line, or lets the opponent win by one.
    #[inline(always)]
    pub(crate) fn loses_at_once(&self, mv: Move) -> bool {
        let next = self.after(mv);
        match next.line_outcome() {
            Some(outcome) => outcome.winner() == Some(next.turn),
            None => next.can_win_at_once(),
        }
    }
}
