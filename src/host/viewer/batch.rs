//! Some games as one script: a table of facts, and for each ply the numbers of those that begin or cease to hold.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;

use super::page::embeddable;
use crate::game::facts::{self, Fact};
use crate::protocol::InfoScore;
use crate::run::{Forfeit, ForfeitReason, GameRecord, Termination};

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
    start: Vec<usize>,
    plies: Vec<Ply>,
}

/// The move with its draw, the facts that it changes, and the mover's score, depth and milliseconds.
#[derive(Serialize)]
struct Ply(String, Vec<usize>, Option<InfoScore>, Option<u64>, Option<f64>);

/// The result as a sentence.
fn verdict(record: &GameRecord) -> String {
    let winner = record.winner().map(|side| (side, record.player(side), record.player(!side)));
    let how = match (&record.termination, winner) {
        (Termination::Forfeit(_), _) => "by forfeit".into(),
        (Termination::Rules(reason), _) => reason.in_words().into(),
        (Termination::Resignation, Some((.., loser))) => format!("as {loser} resigned"),
        (other, _) => format!("({})", other.name()),
    };
    winner.map_or_else(|| format!("Drawn {how}."), |(side, name, _)| format!("{name} ({}) wins {how}.", side.capital()))
}

fn in_words(forfeit: &Forfeit) -> String {
    let why = match forfeit.reason {
        ForfeitReason::IllegalMove => "an illegal move",
        ForfeitReason::Time => "running out of time",
        ForfeitReason::Crash => "a crash",
        ForfeitReason::Memory => "using too much memory",
    };
    format!("{} forfeited for {why}. It {}.", forfeit.engine, forfeit.cause)
}

impl Batch {
    pub(super) fn add(&mut self, record: &GameRecord) -> anyhow::Result<()> {
        // What changes at the start, and then with each ply.
        let (mut changes, mut before, mut last_move) = (Vec::new(), Vec::new(), None);
        record.walk(|game, ply| {
            let after = facts::of(game, last_move);
            changes.push(self.changes(&before, &after));
            (before, last_move) = (after, ply.and_then(|ply| game.parse_move(&ply.mv).ok()));
            Ok(())
        })?;
        let mut changes = changes.into_iter();
        let start = changes.next().unwrap_or_default();
        let plies = record.plies.iter().zip(changes);
        self.games.push(Replay {
            id: record.id,
            fen: record.fen.clone(),
            limit: record.move_limit,
            verdict: verdict(record),
            forfeit: record.forfeit().map(in_words),
            start,
            plies: plies.map(|(ply, changes)| Ply(ply.to_string(), changes, ply.score, ply.depth, ply.time)).collect(),
        });
        Ok(())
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
        let games = embeddable(&self)?;
        Ok(format!("document.currentScript.dispatchEvent(new CustomEvent(\"games\",{{detail:{games}}}));\n"))
    }
}
