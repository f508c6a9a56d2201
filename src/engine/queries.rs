//! The answers to `query`.

use super::state;
use crate::game::{Game, Side};
use crate::pgn::Pgn;
use crate::protocol::{Error, Query};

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
        Query::Moves => game.legal_moves_text(),
        Query::Fen => game.fen(),
        Query::History => game.history(),
        Query::Seed => game.seed().to_string(),
        Query::Score => trek()?.score_text(),
        Query::Bag => trek()?.undrawn().to_string(),
        Query::State => state::describe(game),
        Query::Pgn => Pgn::of(game).one_line(),
    })
}

pub(super) fn legality(game: &Game, word: &str) -> String {
    game.check_word(word).map_or_else(|why| format!("false {}", why.kind()), |()| "true".into())
}
