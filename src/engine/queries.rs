//! The answers to `query`.

use super::state;
use crate::game::{Game, Outcome, Side};
use crate::protocol::{Error, Query};
use crate::text;

pub fn answer(game: &Game, query: Query) -> Result<String, Error> {
    let trek = || {
        game.trek().ok_or_else(|| {
            Error::bad_argument(format!("only Trek has a score and a bag, and the game is {}", game.rule_set()))
        })
    };
    Ok(match query {
        Query::P1Turn => (game.turn() == Side::X).to_string(),
        Query::GameOver => game.outcome().is_some().to_string(),
        Query::Result => game.outcome().map_or("none", Outcome::result).into(),
        Query::Moves if game.outcome().is_some() => "none".into(),
        Query::Moves => text::join(game.legal_moves(), " "),
        Query::Fen => game.fen(),
        Query::History if game.plies() == 0 => format!("fen {}", game.first_fen()),
        Query::History => format!("fen {} moves {}", game.first_fen(), game.move_list().join(" ")),
        Query::Seed => game.seed().to_string(),
        Query::Score => format!("{} {}", trek()?.points(Side::X), trek()?.points(Side::O)),
        Query::Bag => trek()?.undrawn().to_string(),
        Query::State => state::describe(game).to_string(),
    })
}
