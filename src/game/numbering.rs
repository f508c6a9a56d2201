//! Gives each move a number, for programs that need a fixed set of actions. Users store these numbers and train
//! on them, so they must never change.

use super::trek::{FIRES, TILES};
use super::{AnyGame, Game, Move, trek, two};

impl Game {
    /// How many move numbers this rule set and board have. Every legal move's number is below this.
    ///
    /// Tic Tac Two has 634 on the 5×5 board. Trek has 1,300, or 9,100 in a rule set where fires move.
    pub fn move_numbers(&self) -> usize {
        match self.by_kind() {
            AnyGame::Two(game) => {
                let size = usize::from(game.position().size());
                size.pow(4) + (size - 2).pow(2)
            }
            AnyGame::Trek(game) => TREK_SQUARES * if game.position().rules().fires_move { 1 + FIRES } else { 1 },
        }
    }

    /// The number of a move, which is the same in every release. Every legal move has one; an illegal move may not.
    ///
    /// - **Tic Tac Two.** The `n` squares count from 0 in the order `a1`, `b1`, and so on. Moving a piece is
    ///   `from * n + to`, and adding one is `to * n + to`. Grid moves follow from `n * n`, in the order `@b2`, `@c2`,
    ///   and so on.
    /// - **Trek.** A tile can only lie on the 1,300 squares that are 1 to 25 steps along the axes from `0,0`. They
    ///   count from 0, by y and then x. A move that brings the mover's `k`th fire adds `1300 * k`, where fires count
    ///   from 1, also by y and then x. Only the numbers of these moves depend on the position.
    ///
    /// ```
    /// # use tictac::game::*;
    /// let game = Game::start(Setup::new(RuleSet::default()));
    /// let mv = game.parse_move("c3").unwrap();
    /// assert_eq!(game.move_number(mv), Some(312));
    /// assert_eq!(game.numbered_move(312), Some(mv));
    /// ```
    pub fn move_number(&self, mv: Move) -> Option<usize> {
        match (self.by_kind(), mv) {
            (AnyGame::Two(game), Move::Two(mv)) => two_number(game.position().size(), mv),
            (AnyGame::Trek(game), Move::Trek(mv)) => trek_number(game.position(), mv),
            _ => None,
        }
    }

    /// The move that has this [number](Self::move_number), if any. It need not be legal; [`play`](Self::play) checks.
    pub fn numbered_move(&self, number: usize) -> Option<Move> {
        match self.by_kind() {
            _ if number >= self.move_numbers() => None,
            AnyGame::Two(game) => Some(Move::Two(two_move(game.position().size(), number))),
            AnyGame::Trek(game) => trek_move(game.position(), number).map(Move::Trek),
        }
    }
}

fn two_number(size: u8, mv: two::Move) -> Option<usize> {
    let squares = usize::from(size * size);
    // The place of a square among those that are at least `margin` from the board's edge.
    let place = |square: two::Square, margin: u8| {
        let (file, rank) = (square.file().checked_sub(margin)?, square.rank().checked_sub(margin)?);
        let width = size - 2 * margin;
        (file < width && rank < width).then(|| usize::from(rank * width + file))
    };
    match mv {
        two::Move::Add(to) => Some(place(to, 0)? * (squares + 1)),
        two::Move::Shift(from, to) if from == to => None,
        two::Move::Shift(from, to) => Some(place(from, 0)? * squares + place(to, 0)?),
        two::Move::Grid(to) => Some(squares * squares + place(to, 1)?),
    }
}

fn two_move(size: u8, number: usize) -> two::Move {
    let squares = usize::from(size * size);
    let square = |place: usize, margin: u8| {
        let width = size - 2 * margin;
        two::Square::at(place as u8 % width + margin, place as u8 / width + margin)
    };
    match (number / squares, number % squares) {
        (from, centre) if from == squares => two::Move::Grid(square(centre, 1)),
        (from, to) if from == to => two::Move::Add(square(to, 0)),
        (from, to) => two::Move::Shift(square(from, 0), square(to, 0)),
    }
}

/// Trek's tiles are joined edge to edge and one lies on `0,0`, so none is more steps from there than this.
const REACH: i32 = TILES as i32 - 1;
/// The squares within reach form a diamond. This leaves out `0,0`, which is never empty.
const TREK_SQUARES: usize = (2 * REACH * (REACH + 1)) as usize;

/// The place of `0,y` in the diamond, if `0,0` is counted too.
fn middle_of_row(y: i32) -> i32 {
    let from_tip = (REACH - y.abs()) * (REACH - y.abs() + 1);
    if y <= 0 { from_tip } else { TREK_SQUARES as i32 - from_tip }
}

/// The fires that the mover could move, by y and then x.
fn movable_fires(position: &trek::Position) -> Vec<trek::Square> {
    let mut fires = if position.rules().fires_move { position.fires(position.turn()).to_vec() } else { Vec::new() };
    fires.sort_by_key(trek::Square::y_then_x);
    fires
}

fn trek_number(position: &trek::Position, mv: trek::Move) -> Option<usize> {
    let (x, y) = (i32::from(mv.square.x()), i32::from(mv.square.y()));
    if !(1..=REACH).contains(&(x.abs() + y.abs())) {
        return None;
    }
    let place = middle_of_row(y) + x - i32::from((y, x) > (0, 0));
    let fire = match mv.fire_from {
        Some(from) => 1 + movable_fires(position).iter().position(|&fire| fire == from)?,
        None => 0,
    };
    Some(fire * TREK_SQUARES + place as usize)
}

fn trek_move(position: &trek::Position, number: usize) -> Option<trek::Move> {
    let (fire, place) = (number / TREK_SQUARES, number % TREK_SQUARES);
    let place = place as i32 + i32::from(place >= TREK_SQUARES / 2);
    let (x, y) = (-REACH..=REACH).map(|y| (place - middle_of_row(y), y)).find(|(x, y)| x.abs() + y.abs() <= REACH)?;
    let fire_from = match fire {
        0 => None,
        _ => Some(*movable_fires(position).get(fire - 1)?),
    };
    Some(trek::Move { square: trek::Square::new(x as i8, y as i8), fire_from })
}
