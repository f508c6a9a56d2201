//! PGN to and from JSON, for a frontend in another language. A game has the keys of a line of `games.jsonl`: `id`,
//! `game`, `move_limit`, `x`, `o`, `fen`, `moves`, `result` and `reason`. It also has `seed`, as text, if the PGN had one, and
//! `real_bag` for the tag `[Bag "real"]`.
//!
//! ```
//! let read = tictac::pgn::json::read(b"[Variant \"two-hard\"] 1. c3 b2", None);
//! let game = &serde_json::from_str::<serde_json::Value>(&read)?["games"][0];
//! assert!(tictac::pgn::json::write(&game.to_string())?.ends_with("1. c3 b2 *\n\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use serde::{Deserialize, Serialize};

use super::{Pgn, drafts, writer};
use crate::game::{Game, RuleSet, Setup, Side, USUAL_MOVE_LIMIT};
use crate::text::file::TextFile;

const RESULTS: [(&str, &str); 4] = [("p1win", "1-0"), ("p2win", "0-1"), ("draw", "1/2-1/2"), ("none", "*")];
const MOST_GAMES: usize = 5000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Entry {
    id: usize,
    game: RuleSet,
    move_limit: Option<u32>,
    x: String,
    o: String,
    fen: String,
    moves: Vec<String>,
    result: String,
    reason: String,
    seed: Option<String>,
    real_bag: bool,
}

#[derive(Default, Serialize)]
struct Found {
    games: Vec<Entry>,
    errors: Vec<String>,
    lacks_rule_set: bool,
    has_more: bool,
}

/// The first 5000 of the `games` in some PGN, with the `errors` of those that cannot be read, `lacks_rule_set` if
/// that is the cause of one, and `has_more`. `rule_set` is as for [`read`](super::read).
pub fn read(bytes: &[u8], rule_set: Option<RuleSet>) -> String {
    let (file, mut found) = (TextFile::decode(bytes), Found::default());
    for (id, draft) in (1..).zip(drafts(&file.text, file.is_damaged)) {
        found.has_more = id > MOST_GAMES;
        match draft.play(rule_set) {
            _ if found.has_more => break,
            Err(error) => {
                found.lacks_rule_set |= error.lacks_rule_set();
                found.errors.push(format!("line {error}"));
            }
            Ok((pgn, _)) => {
                let [x, o] = Side::BOTH.map(|side| pgn.player(side).unwrap_or_default().to_owned());
                let result =
                    RESULTS.iter().find(|(_, written)| *written == pgn.result).map_or("none", |(name, _)| name);
                found.games.push(Entry {
                    id,
                    game: pgn.setup.rule_set,
                    move_limit: Some(pgn.setup.move_limit),
                    x,
                    o,
                    moves: pgn.plies.iter().flat_map(super::Ply::words).cloned().collect(),
                    result: result.into(),
                    reason: pgn.tag("Reason").unwrap_or_default().into(),
                    real_bag: pgn.tag("Bag") == Some("real"),
                    seed: pgn.seed().map(|seed| seed.to_string()),
                    fen: pgn.fen,
                });
            }
        }
    }
    serde_json::to_string(&found).unwrap_or_default()
}

/// One game as PGN, or why it cannot be. Its `result` counts only if the moves do not end the game.
pub fn write(game: &str) -> Result<String, String> {
    let entry: Entry = serde_json::from_str(game).map_err(|why| why.to_string())?;
    let setup = Setup::new(entry.game).with_move_limit(entry.move_limit.unwrap_or(USUAL_MOVE_LIMIT));
    let game = Game::from_position(setup, Some(&entry.fen), &entry.moves.join(" ")).map_err(|why| why.to_string())?;
    let mut pgn = Pgn::of(&game);
    if let Some(last) = pgn.plies.last_mut().filter(|_| entry.moves.last().is_some_and(|word| !word.starts_with('+'))) {
        last.draw = None;
    }
    if let Some((_, result)) = RESULTS.iter().find(|(name, _)| *name == entry.result && game.outcome().is_none()) {
        pgn.result = result;
    }
    let extras = [("Reason", &*entry.reason), ("Bag", if entry.real_bag { "real" } else { "" })];
    for (tag, value) in writer::PLAYERS.into_iter().zip([&*entry.x, &entry.o]).chain(extras) {
        if !value.is_empty() {
            pgn.set_tag(tag, value);
        }
    }
    Ok(pgn.to_string())
}
