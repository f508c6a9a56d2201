//! Some games as one script: a table of facts, and for each ply the numbers of those that begin or cease to hold.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;

use super::page::embeddable;
use crate::game::Game;
use crate::game::facts::{self, Fact};
use crate::protocol::InfoScore;
use crate::run::{GameRecord, GameResult};

/// How each batch's script begins.
pub(super) const OPENING: &str = r#"document.currentScript.dispatchEvent(new CustomEvent("games",{detail:"#;

#[derive(Default, Serialize)]
pub(super) struct Batch {
    facts: Vec<Value>,
    games: Vec<Replay>,
    #[serde(skip)]
    numbers: HashMap<Fact, usize>,
}

#[derive(Serialize)]
struct Replay {
    id: u64,
    fen: String,
    limit: u32,
    verdict: String,
    /// Who forfeited, and how.
    forfeit: Option<String>,
    /// Why the plies end early, if the journal holds a game that the rules do not allow.
    flaw: Option<String>,
    start: Vec<usize>,
    plies: Vec<Ply>,
}

/// The move with its draw, the facts that it changes, and the mover's score, depth and milliseconds.
#[derive(Serialize)]
struct Ply(String, Vec<usize>, Option<InfoScore>, Option<u64>, Option<f64>);

/// The result as a sentence. `end` is the game's last position, if it could be reached.
fn verdict(record: &GameRecord, end: Option<&Game>) -> String {
    let winner = record.result.winner().map(|side| (side, record.player(side), record.player(!side)));
    let outcome = end.and_then(Game::outcome).filter(|outcome| GameResult::won_by(outcome.winner()) == record.result);
    let how = match (outcome, winner) {
        _ if record.forfeit.is_some() => "by forfeit".into(),
        (Some(outcome), _) => outcome.reason().in_words().into(),
        (None, Some((.., loser))) if record.reason == "resign" => format!("as {loser} resigned"),
        (None, _) => format!("({})", record.reason),
    };
    winner.map_or_else(|| format!("Drawn {how}."), |(side, name, _)| format!("{name} ({}) wins {how}.", side.capital()))
}

fn forfeit(record: &GameRecord) -> Option<String> {
    let why = match record.reason.as_str() {
        "illegal-move" => "an illegal move",
        "time" => "running out of time",
        "crash" => "a crash",
        "memory" => "using too much memory",
        other => other,
    };
    record.forfeit.as_ref().map(|forfeit| format!("{} forfeited for {why}. It {}.", forfeit.engine, forfeit.cause))
}

impl Batch {
    pub(super) fn add(&mut self, record: &GameRecord) {
        let (mut start, mut plies) = (Vec::new(), Vec::new());
        let end = self.replay(record, &mut start, &mut plies);
        self.games.push(Replay {
            id: record.id,
            fen: record.fen.clone(),
            limit: record.move_limit,
            verdict: verdict(record, end.as_ref().ok()),
            forfeit: forfeit(record),
            flaw: end.err().map(|why| format!("The rest of this game cannot be shown: {why}.")),
            start,
            plies,
        });
    }

    fn replay(&mut self, record: &GameRecord, start: &mut Vec<usize>, plies: &mut Vec<Ply>) -> anyhow::Result<Game> {
        let mut game = record.start()?;
        let (mut before, mut words_played) = (facts::of(&game, None), 0);
        *start = self.changes(&[], &before);
        for (ply, words) in record.plies().enumerate() {
            let (mv, words) = (game.parse_move(&words[0]).ok(), words.join(" "));
            words_played = game.play_on(&words, words_played)?;
            let after = facts::of(&game, mv);
            let (score, depth) = (record.scores.get(ply).copied().flatten(), record.depths.get(ply).copied().flatten());
            let time = record.times.get(ply).copied().flatten();
            plies.push(Ply(words, self.changes(&before, &after), score, depth, time));
            before = after;
        }
        Ok(game)
    }

    /// The numbers of the facts that are in just one of the two lists.
    fn changes(&mut self, before: &[Fact], after: &[Fact]) -> Vec<usize> {
        // Most facts keep their place in the list, which spares the search.
        let lacks = |list: &[Fact], place: usize, fact: &Fact| list.get(place) != Some(fact) && !list.contains(fact);
        let ceased = before.iter().enumerate().filter(|&(place, fact)| lacks(after, place, fact));
        let begun = after.iter().enumerate().filter(|&(place, fact)| lacks(before, place, fact));
        let number = |(_, &fact): (usize, &Fact)| {
            *self.numbers.entry(fact).or_insert_with(|| {
                self.facts.push(fact.as_state());
                self.facts.len() - 1
            })
        };
        ceased.chain(begun).map(number).collect()
    }

    pub(super) fn into_script(self) -> anyhow::Result<String> {
        Ok(format!("{OPENING}{}}}));\n", embeddable(&self)?))
    }
}
