//! A game as a line of `games.jsonl`.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use crate::game::RuleSet;
use crate::protocol::InfoScore;
use crate::run::{Forfeit, ForfeitReason, GameRecord, GameResult, Ply, Termination, result_or_none};

#[derive(Serialize, Deserialize)]
struct StoredGame {
    id: u64,
    pair: u64,
    game: RuleSet,
    move_limit: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    x: String,
    o: String,
    fen: String,
    moves: Vec<String>,
    /// A game of a PGN file may be printed without one, but none is read so.
    #[serde(serialize_with = "result_or_none", deserialize_with = "some_result")]
    result: Option<GameResult>,
    reason: String,
    /// A ply with no time is the book's.
    times: Vec<Option<f64>>,
    depths: Vec<Option<u64>>,
    scores: Vec<Option<InfoScore>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    date: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    forfeit: Option<StoredForfeit>,
}

#[derive(Serialize, Deserialize)]
struct StoredForfeit {
    engine: String,
    cause: String,
    log: Option<String>,
}

fn some_result<'de, D: Deserializer<'de>>(input: D) -> Result<Option<GameResult>, D::Error> {
    GameResult::deserialize(input).map(Some)
}

impl fmt::Display for GameRecord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let stored = StoredGame {
            id: self.id,
            pair: self.pair(),
            game: self.game,
            move_limit: self.move_limit,
            seed: self.seed,
            x: self.x.clone(),
            o: self.o.clone(),
            fen: self.fen.clone(),
            moves: self.moves().map(str::to_owned).collect(),
            result: self.result,
            reason: self.termination.name().into(),
            times: self.plies.iter().map(|ply| ply.time).collect(),
            depths: self.plies.iter().map(|ply| ply.depth).collect(),
            scores: self.plies.iter().map(|ply| ply.score).collect(),
            date: self.date.clone(),
            forfeit: self.forfeit().cloned().map(|it| StoredForfeit { engine: it.engine, cause: it.cause, log: it.log }),
        };
        f.write_str(&serde_json::to_string(&stored).map_err(|_| fmt::Error)?)
    }
}

impl GameRecord {
    /// Reads what a game with a result displays as.
    pub(crate) fn from_line(line: &[u8]) -> serde_json::Result<Self> {
        let stored: StoredGame = serde_json::from_slice(line)?;
        let (mut plies, mut words) = (Vec::with_capacity(stored.times.len()), stored.moves.into_iter().peekable());
        while let Some(mv) = words.next() {
            let time = stored.times.get(plies.len()).copied();
            plies.push(Ply {
                mv,
                draw: words.next_if(|word| word.starts_with('+')),
                is_book: time == Some(None),
                time: time.flatten(),
                depth: stored.depths.get(plies.len()).copied().flatten(),
                score: stored.scores.get(plies.len()).copied().flatten(),
            });
        }
        let termination = match (ForfeitReason::named(&stored.reason), stored.forfeit) {
            (Some(reason), Some(StoredForfeit { engine, cause, log })) => {
                Termination::Forfeit(Forfeit { reason, engine, cause, log })
            }
            _ => Termination::named(&stored.reason),
        };
        let StoredGame { id, game, move_limit, seed, x, o, fen, result, date, .. } = stored;
        Ok(Self { id, game, move_limit, seed, x, o, fen, plies, result, termination, date })
    }
}
