//! A game drawn in ASCII, for a person at a terminal.

use std::fmt::{self, Write};

use super::{AnyGame, Game, Side, trek, two};

impl fmt::Display for Game {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.by_kind() {
            AnyGame::Two(game) => two_board(game.position(), out)?,
            AnyGame::Trek(game) => trek_board(game.position(), out)?,
        }
        match self.outcome() {
            Some(outcome) => writeln!(out, "Game: {}. {outcome}.", self.rule_set())?,
            None => writeln!(out, "Game: {}. {} to move.", self.rule_set(), self.turn().capital())?,
        }
        write!(out, "Fen: {}", self.fen())
    }
}

fn two_board(position: &two::Position, out: &mut impl Write) -> fmt::Result {
    let size = position.size();
    let (grid_file, grid_rank) = (position.grid().file(), position.grid().rank());
    let frame = format!("{}+-----------+", " ".repeat(4 * usize::from(grid_file) - 1));
    for rank in (0..size).rev() {
        if rank == grid_rank + 1 {
            writeln!(out, "{frame}")?;
        }
        let mut row = format!("{:>2} ", rank + 1);
        for file in 0..=size {
            let on_frame = rank.abs_diff(grid_rank) <= 1 && (file + 1 == grid_file || file == grid_file + 2);
            row.push(if on_frame { '|' } else { ' ' });
            if file < size {
                write!(row, " {} ", position.piece_at(two::Square::at(file, rank)).map_or('.', Side::capital))?;
            }
        }
        writeln!(out, "{}", row.trim_end())?;
        if rank + 1 == grid_rank {
            writeln!(out, "{frame}")?;
        }
    }
    let files: String = (b'a'..b'a' + size).map(|file| format!("   {}", char::from(file))).collect();
    writeln!(out, "  {files}")?;
    writeln!(out, "Reserve: X {}, O {}", position.reserve(Side::X), position.reserve(Side::O))
}

fn trek_board(position: &trek::Position, out: &mut impl Write) -> fmt::Result {
    let tiles = position.tiles();
    let open: Vec<trek::Square> = position.legal_moves().iter().map(|mv| mv.square()).collect();
    let span = |axis: fn(trek::Square) -> i8| {
        let along = || tiles.iter().map(|tile| axis(tile.square()));
        along().min().unwrap_or(0) - 1..=along().max().unwrap_or(0) + 1
    };
    let header: String = span(trek::Square::x).map(|x| format!("{x:>3} ")).collect();
    writeln!(out, "y\\x {}", header.trim_end())?;
    for y in span(trek::Square::y).rev() {
        let mut row = format!("{y:>3} ");
        for square in span(trek::Square::x).map(|x| trek::Square::new(x, y)) {
            match tiles.iter().find(|tile| tile.square() == square) {
                Some(tile) => {
                    let fire = if tile.has_fire() { '*' } else { ' ' };
                    write!(row, " {}{}{fire}", tile.side().capital(), tile.terrain())?;
                }
                None => row.push_str(if open.contains(&square) { "  + " } else { "  . " }),
            }
        }
        writeln!(out, "{}", row.trim_end())?;
    }
    writeln!(out, "Key: side and terrain; * a fire; + open to the tile in hand")?;
    writeln!(out, "Hand: {}. Bag: {}", position.hand().map_or("none", trek::Terrain::name), position.undrawn())?;
    let [x, o] = Side::BOTH
        .map(|side| format!("{} {} (fires: {})", side.capital(), position.points(side), position.fires(side).len()));
    writeln!(out, "Score: {x}, {o}")
}
