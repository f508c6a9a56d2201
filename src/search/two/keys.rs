//! Positions and moves as the transposition table holds them.

use crate::game::Side;
use crate::game::random::mix;
use crate::game::two::{Bitboard, geometry::Symmetry};
use crate::game::two::{Move, Position, Square};
use crate::solve::repetition::History;

/// With more pieces down, a search seldom meets a position's mirror image, and looking costs time.
const MOST_PIECES_FOLDED: u32 = 4;

/// Makes the keys of one search.
#[derive(Clone, Copy)]
pub(super) struct Keys {
    /// Makes the keys differ between rule sets, board sizes and histories. It is the same on every machine.
    salt: u64,
    /// Whether a position shares its key with its mirror images, and with the colours swapped. This is off once the
    /// history has made an exception to repetition, since that holds for only one of those positions.
    folds: bool,
}

impl Keys {
    pub(super) fn new(position: &Position, history: &History, salt: u64) -> Self {
        let rules = position.rules();
        let zones = [rules.add as u64, rules.lift as u64, rules.drop as u64];
        let rest = [rules.grid_step as u64, rules.both_lines_draw.into(), position.size().into()];
        let salt = salt ^ zones.into_iter().chain(rest).fold(1, |salt, part| mix(salt + part));
        history.exceptions().fold(Self { salt, folds: true }, |keys, (position, exceptions)| {
            let (key, _) = Self { folds: false, ..keys }.of(position);
            let with_moves =
                |salt, moves: &Vec<Move>| moves.iter().fold(mix(salt), |salt, &mv| mix(salt ^ u64::from(code(mv))));
            Self { salt: [&exceptions.firm, &exceptions.used_up].into_iter().fold(key, with_moves), folds: false }
        })
    }

    /// The position's key, and the symmetry under which its moves are stored.
    #[inline(always)]
    pub(super) fn of(self, position: &Position) -> (u64, Symmetry) {
        let salt = if self.folds || position.turn() == Side::X { self.salt } else { !self.salt };
        let hash = |[mine, theirs]: [Bitboard; 2], grid: Square| {
            let reserves = u64::from(u16::from_le_bytes(position.reserves()));
            mix(mix(mine.bits() ^ salt).wrapping_add((reserves << 6) | grid.index() as u64) ^ mix(!theirs.bits()))
        };
        let ([mine, theirs], size) = (position.pieces(), position.size());
        if !self.folds || (mine | theirs).count() > MOST_PIECES_FOLDED {
            return (hash([mine, theirs], position.grid()), Symmetry::IDENTITY);
        }
        let image = |symmetry: Symmetry| {
            (symmetry.of_square(size, position.grid()), [mine, theirs].map(|pieces| symmetry.of_set(size, pieces)))
        };
        let least = Symmetry::all().min_by_key(|&symmetry| image(symmetry)).unwrap_or(Symmetry::IDENTITY);
        let (grid, pieces) = image(least);
        (hash(pieces, grid), least)
    }
}

/// The codes of moves lie below this. An add is coded as a move from and to one square.
pub(super) const CODES: usize = 4096 + 64;

#[inline(always)]
pub(super) fn code(mv: Move) -> u16 {
    (match mv {
        Move::Add(to) => to.index() * 65,
        Move::Shift(from, to) => from.index() * 64 + to.index(),
        Move::Grid(to) => 4096 + to.index(),
    }) as u16
}

#[inline(always)]
pub(super) fn decode(code: u16) -> Move {
    let (from, to) = (Square::from_index(usize::from(code / 64)), Square::from_index(code.into()));
    match code {
        4096.. => Move::Grid(to),
        _ if from == to => Move::Add(to),
        _ => Move::Shift(from, to),
    }
}

#[inline(always)]
pub(super) fn turned(mv: Move, symmetry: Symmetry, size: u8) -> Move {
    let turn = |square| symmetry.of_square(size, square);
    match mv {
        _ if symmetry == Symmetry::IDENTITY => mv,
        Move::Add(to) => Move::Add(turn(to)),
        Move::Shift(from, to) => Move::Shift(turn(from), turn(to)),
        Move::Grid(to) => Move::Grid(turn(to)),
    }
}

/// The move that a table entry names, if it is one of the position's.
#[inline(always)]
pub(super) fn stored_move(position: &Position, code: u16, symmetry: Symmetry) -> Option<Move> {
    let mv = decode(code);
    let on_board = |square: Square| square.file() < position.size() && square.rank() < position.size();
    let (Move::Add(last) | Move::Shift(_, last) | Move::Grid(last)) = mv;
    let whole = on_board(last) && !matches!(mv, Move::Shift(from, _) if !on_board(from));
    whole.then(|| turned(mv, symmetry.inverse(), position.size())).filter(|&mv| position.has_move(mv))
}
