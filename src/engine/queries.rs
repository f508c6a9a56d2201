//! The answers to `query`.

use super::state;
use crate::game::{Game, Side};
use crate::pgn::Pgn;
use crate::protocol::{Error, Query};
use crate::text;

pub(crate) fn answer(game: &Game, query: Query) -> Result<String, Error> {
    let trek = || {
        game.trek().ok_or_else(|| {
            Error::bad_argument(format!("only Trek has a score and a bag, and the game is {}", game.rule_set()))
        })
    };
    Ok(match query {
        Query::P1Turn => (game.turn() == Side::X).to_string(),
        Query::GameOver => game.outcome().is_some().to_string(),
        Query::Result => game.result().into(),
        Query::Moves if game.outcome().is_some() => "none".into(),
        Query::Moves => text::join(game.legal_moves(), " "),
        Query::Fen => game.fen(),
        Query::History => game.history(),
        Query::Seed => game.seed().to_string(),
        Query::Score => format!("{} {}", trek()?.points(Side::X), trek()?.points(Side::O)),
        Query::Bag => trek()?.undrawn().to_string(),
        Query::State => state::describe(game),
        Query::Pgn => Pgn::of(game).one_line(),
    })
}
