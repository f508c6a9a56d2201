//! Squares, moves and FENs of Trek, read and written.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{anychar, char, digit1, u64 as number};
use nom::combinator::{opt, recognize};
use nom::sequence::{preceded, separated_pair};

use super::{Bag, Move, Position, Rules, Square, TILES, Terrain, Tile};
use crate::game::syntax::{Parsed, field, side, turn_field, whole};
use crate::game::{FenError, FenErrorKind, IllegalMove, IllegalMoveKind};
use crate::text;

fn terrain(input: &str) -> Parsed<'_, Terrain> {
    anychar.map_opt(|letter| Terrain::ALL.into_iter().find(|terrain| terrain.name().starts_with(letter))).parse(input)
}

fn square(input: &str) -> Parsed<'_, Square> {
    let coordinate = || recognize((opt(char('-')), digit1)).map_opt(|digits: &str| digits.parse().ok());
    separated_pair(coordinate(), char(','), coordinate()).map(|(x, y)| Square::new(x, y)).parse(input)
}

fn tile(input: &str) -> Parsed<'_, Tile> {
    (side, terrain, char('@'), square, opt(char('*')))
        .map(|(side, terrain, _, square, fire)| Tile { square, side, terrain, fire: fire.is_some() })
        .parse(input)
}

impl FromStr for Terrain {
    type Err = IllegalMove;

    fn from_str(word: &str) -> Result<Self, IllegalMove> {
        whole(terrain, &text::plain(word))
            .ok_or_else(|| IllegalMove::new(IllegalMoveKind::Notation, "a draw is +d, +f, +g, +l or +m"))
    }
}

impl FromStr for Move {
    type Err = IllegalMove;

    fn from_str(word: &str) -> Result<Self, IllegalMove> {
        let mv = (square, opt(preceded(char(':'), square))).map(|(square, fire_from)| Move { square, fire_from });
        whole(mv, &text::plain(word)).ok_or_else(|| {
            IllegalMove::new(
                IllegalMoveKind::Notation,
                "it is no move of Trek; name a square next to a tile as x,y, such as -1,2",
            )
        })
    }
}

/// The position, and the seed if the FEN has one.
pub(crate) fn parse_fen(rules: Rules, fen: &str) -> Result<(Position, Option<u64>), FenError> {
    let fields: Vec<&str> = text::words(fen).collect();
    let Some((&[tiles, turn, hand], seed @ ([] | [_]))) = fields.split_first_chunk() else {
        return Err(FenError::new(
            FenErrorKind::FieldCount,
            format!(
                "a FEN of Trek has 3 or 4 fields, not {}: TILES TURN HAND [SEED], as in xl@0,0/om@1,0 x f",
                fields.len()
            ),
        ));
    };
    let count = tiles.split('/').count();
    if !(2..=TILES).contains(&count) {
        return Err(FenError::new(
            FenErrorKind::TileCount,
            format!("a table has 2 to 26 tiles joined by '/', not {count}"),
        ));
    }
    let tiles = tiles
        .split('/')
        .map(|text| {
            field(tile, text, FenErrorKind::Tile, "a tile: side, terrain, @, square and * for a fire, as in xg@-1,0*")
        })
        .collect::<Result<_, _>>()?;
    let mut position = Position::from_tiles(rules, tiles, turn_field(turn)?)?;
    let hand = field(
        alt((terrain.map(Some), char('-').map(|_| None))),
        hand,
        FenErrorKind::Hand,
        "a hand: d, f, g, l, m or -",
    )?;
    if let Some(hand) = hand {
        if position.unlaid().count(hand) == 0 {
            let name = hand.name();
            return Err(FenError::new(
                FenErrorKind::Hand,
                format!("every {name} is on the table, so none is in hand; - deals a tile"),
            ));
        }
        // A finished game has no hand.
        position.draw(hand).ok();
    }
    let seed = seed
        .first()
        .map(|seed| field(number, seed, FenErrorKind::Seed, "a seed from 0 to 18446744073709551615"))
        .transpose()?;
    Ok((position, seed))
}

impl fmt::Display for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name()[..1])
    }
}

impl fmt::Display for Bag {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&text::join(Terrain::ALL.map(|terrain| format!("{terrain}{}", self.count(terrain))), " "))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", self.x(), self.y())
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}@{}{}", self.side, self.terrain, self.square, if self.fire { "*" } else { "" })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.square)?;
        self.fire_from.map_or(Ok(()), |from| write!(f, ":{from}"))
    }
}

/// A key that sorts coordinates as their text does. A minus sign sorts before the digits, as do a comma and the end
/// of the text; a colon sorts after them. The digits and what follows them take four bits each.
fn text_order(coordinate: i8, before_colon: bool) -> (bool, u16) {
    let (mut rest, mut symbols) = (u16::from(coordinate.unsigned_abs()), if before_colon { 0xf000 } else { 0 });
    loop {
        (rest, symbols) = (rest / 10, ((rest % 10 + 1) << 12) | (symbols >> 4));
        if rest == 0 {
            return (coordinate >= 0, symbols);
        }
    }
}

/// Moves are ordered as the bytes of their notation are.
impl Ord for Move {
    fn cmp(&self, other: &Self) -> Ordering {
        let x = |mv: &Move| text_order(mv.square.x(), false);
        let y = |mv: &Move| text_order(mv.square.y(), mv.fire_from.is_some());
        let fire = |mv: &Move| mv.fire_from.map(|from| (text_order(from.x(), false), text_order(from.y(), false)));
        x(self).cmp(&x(other)).then_with(|| y(self).cmp(&y(other))).then_with(|| fire(self).cmp(&fire(other)))
    }
}

impl PartialOrd for Move {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} ", text::join(self.tiles(), "/"), self.turn())?;
        match self.hand() {
            Some(hand) => hand.fmt(f),
            None => f.write_str("-"),
        }
    }
}
