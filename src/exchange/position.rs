//! A position that a person has pasted, or that a link gives.

use serde::{Deserialize, Serialize};

use super::entry::{Entry, words_of};
use crate::game::{Game, RuleSet, Setup, USUAL_MOVE_LIMIT, split_history};
use crate::text;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Request {
    /// What follows the command `position`.
    position: String,
    /// Without one, it is the first rule set that fits, beginning with `current`.
    game: Option<RuleSet>,
    current: RuleSet,
    move_limit: Option<u32>,
    /// It deals the tiles that are not named, unless the FEN has a seed.
    seed: String,
    result: String,
    reason: String,
}

#[derive(Serialize)]
pub(super) struct Fault {
    game: RuleSet,
    cause: String,
    /// Unless the FEN is at fault: the game so far, its number of plies, and the word that cannot follow.
    stop: Option<(String, usize, String)>,
}

pub(super) fn open(request: &Request) -> Result<Entry, Fault> {
    let (fen, moves) = split_history(&request.position);
    let is_trek = match (&fen, text::words(moves).next()) {
        (Some(fen), _) => fen.contains('@'),
        (None, Some(word)) => word.contains([',', '+']),
        (None, None) => request.current.is_trek(),
    };
    let all = [request.current, RuleSet::default()].into_iter().chain(RuleSet::all());
    let rule_sets = request.game.into_iter().chain(all.filter(|it| request.game.is_none() && it.is_trek() == is_trek));
    let attempts = rule_sets.map(|rule_set| open_under(rule_set, request, fen.as_deref(), moves));
    attempts.reduce(|first, next| first.or_else(|fault| next.or(Err(fault)))).expect("each game has a rule set")
}

fn open_under(rule_set: RuleSet, request: &Request, fen: Option<&str>, moves: &str) -> Result<Entry, Fault> {
    let fault = |cause, stop| Fault { game: rule_set, cause, stop };
    let setup = Setup::new(rule_set).with_move_limit(request.move_limit.unwrap_or(USUAL_MOVE_LIMIT));
    let setup = request.seed.parse().map_or(setup, |seed| setup.with_seed(seed));
    let mut game = Game::from_position(setup, fen, "").map_err(|why| fault(words_of(why), None))?;
    for word in text::words(moves) {
        game.play_word(word).map_err(|why| fault(words_of(why), Some((game.history(), game.plies(), word.into()))))?;
    }
    let stated = Entry { result: request.result.clone(), reason: request.reason.clone(), ..Entry::default() };
    let mut entry = Entry::of_pgn(1, &stated.describing(&game));

    let field = |index| text::words(fen?).nth(index).filter(|&field| rule_set.is_trek() && field != "-");
    let is_hand_named = text::words(moves).last().map_or(field(2).is_some(), |word| word.starts_with('+'));
    if let Some(last) = entry.steps.last_mut().filter(|_| !is_hand_named) {
        last.draw = None;
    }
    Ok(Entry { seed: field(3).map(str::to_owned), ..entry })
}
