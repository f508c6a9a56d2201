//! Squares, moves and FENs of Tic Tac Two, read and written.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of, u8 as count, u32 as number};
use nom::combinator::verify;
use nom::multi::many1;
use nom::sequence::preceded;

use super::{Bitboard, position::MAX_PLY};
use super::{Move, Position, Rules, Square, geometry};
use crate::game::syntax::{Parsed, field, side, turn_field, whole};
use crate::game::{FenError, FenErrorKind, IllegalMove, IllegalMoveKind, Side};
use crate::text;

const SIZES: std::ops::RangeInclusive<usize> = 3..=8;
const PIECES: std::ops::RangeInclusive<u32> = 3..=16;

fn square(input: &str) -> Parsed<'_, Square> {
    (one_of("abcdefgh"), one_of("12345678"))
        .map(|(file, rank)| Square::at(file as u8 - b'a', rank as u8 - b'1'))
        .parse(input)
}

impl FromStr for Move {
    type Err = IllegalMove;

    fn from_str(word: &str) -> Result<Self, IllegalMove> {
        let grid = preceded(char('@'), square).map(Move::Grid);
        let shift = (square, square).map(|(from, to)| Move::Shift(from, to));
        whole(alt((grid, shift, square.map(Move::Add))), &text::plain(word)).ok_or_else(|| {
            IllegalMove::new(
                IllegalMoveKind::Notation,
                "it is no move of Tic Tac Two; c3 adds a piece, c3d4 moves one, @d3 moves the grid",
            )
        })
    }
}

/// A row as runs: a piece, or some empty squares.
fn row(input: &str) -> Parsed<'_, Vec<(Option<Side>, usize)>> {
    let gap = one_of("12345678").map(|digit| (None, digit as usize - '0' as usize));
    many1(alt((side.map(|side| (Some(side), 1)), gap))).parse(input)
}

/// The board's size, and the pieces of X and O.
fn parse_board(rows: &str) -> Result<(u8, [Bitboard; 2]), FenError> {
    let size = rows.split('/').count();
    if !SIZES.contains(&size) {
        return Err(FenError::new(
            FenErrorKind::BoardSize,
            format!("a board has 3 to 8 rows joined by '/', not {size}"),
        ));
    }
    let mut pieces = [Bitboard::EMPTY; 2];
    for (text, rank) in rows.split('/').zip((0..size as u8).rev()) {
        let runs = field(row, text, FenErrorKind::Row, "a row: write x, o, and digits 1 to 8 for empty squares")?;
        let width: usize = runs.iter().map(|&(_, length)| length).sum();
        if width != size {
            return Err(FenError::new(
                FenErrorKind::Row,
                format!("row {} is {width} wide, but the board is square and has {size} rows", rank + 1),
            ));
        }
        let mut file = 0;
        for (piece, length) in runs {
            if let Some(side) = piece {
                pieces[side.index()] |= Square::at(file, rank).bit();
            }
            file += length as u8;
        }
    }
    Ok((size as u8, pieces))
}

pub(crate) fn parse_fen(rules: Rules, fen: &str) -> Result<Position, FenError> {
    let fields: Vec<&str> = text::words(fen).collect();
    let ([rows, grid, turn, x_reserve, o_reserve], ply) = match fields.split_first_chunk() {
        Some((&required, [])) => (required, "0"),
        Some((&required, &[ply])) => (required, ply),
        _ => {
            return Err(FenError::new(
                FenErrorKind::FieldCount,
                format!(
                    "a FEN of Tic Tac Two has 5 or 6 fields, not {}: ROWS GRID TURN XRESERVE ORESERVE [PLY], \
                 as in 5/5/5/5/5 c3 x 4 4 0",
                    fields.len()
                ),
            ));
        }
    };
    let (size, pieces) = parse_board(rows)?;
    let grid = field(square, grid, FenErrorKind::Grid, "the grid's centre: a square such as c3")?;
    if !geometry::centres(size).contains(grid) {
        return Err(FenError::new(
            FenErrorKind::Grid,
            format!("a grid centred on {grid} overhangs the board; move it off the rim"),
        ));
    }
    let turn = turn_field(turn)?;
    let reserve = |text| field(count, text, FenErrorKind::Reserve, "a reserve: a number from 0 to 16");
    let reserves = [reserve(x_reserve)?, reserve(o_reserve)?];
    for side in Side::BOTH {
        let owned = pieces[side.index()].count() + u32::from(reserves[side.index()]);
        if !PIECES.contains(&owned) {
            return Err(FenError::new(
                FenErrorKind::PieceCount,
                format!("{} owns {owned} pieces; board and reserve together must hold 3 to 16", side.capital()),
            ));
        }
    }
    let ply = field(verify(number, |&ply| ply <= MAX_PLY), ply, FenErrorKind::Ply, "a ply count from 0 to 1000000000")?;
    let position = Position { pieces, reserves, grid, size, turn: Side::X, ply, rules };
    Ok(if turn == Side::X { position } else { position.passed() })
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file()), char::from(b'1' + self.rank()))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Move::Add(to) => write!(f, "{to}"),
            Move::Shift(from, to) => write!(f, "{from}{to}"),
            Move::Grid(to) => write!(f, "@{to}"),
        }
    }
}

/// Moves are ordered as the bytes of their notation are.
impl Ord for Move {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |mv: Move| {
            let text_order = |square: Square| 1 + u32::from(square.file() * 8 + square.rank());
            match mv {
                Move::Grid(to) => text_order(to),
                Move::Add(to) => text_order(to) << 8,
                Move::Shift(from, to) => (text_order(from) << 8) | text_order(to),
            }
        };
        key(*self).cmp(&key(*other))
    }
}

impl PartialOrd for Move {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for rank in (0..self.size).rev() {
            let mut gap = 0;
            for file in 0..self.size {
                let piece = self.piece_at(Square::at(file, rank));
                gap += u8::from(piece.is_none());
                if gap > 0 && (piece.is_some() || file + 1 == self.size) {
                    write!(f, "{}", std::mem::take(&mut gap))?;
                }
                if let Some(side) = piece {
                    write!(f, "{side}")?;
                }
            }
            f.write_str(if rank == 0 { " " } else { "/" })?;
        }
        write!(f, "{} {} {} {} {}", self.grid, self.turn, self.reserve(Side::X), self.reserve(Side::O), self.ply)
    }
}
