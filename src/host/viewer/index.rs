//! All that the page shows before a game is opened: the tables, and a row for each game.

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::page::embeddable;
use crate::game::RuleSet;
use crate::host::report::{self, Summary};
use crate::run::{GameRecord, GameResult};

#[derive(Serialize)]
pub(super) struct Row {
    id: u64,
    x: String,
    o: String,
    result: Option<GameResult>,
    reason: String,
    plies: usize,
    forfeit: bool,
    /// The name of the batch that holds the game.
    pub file: String,
}

impl Row {
    pub(super) fn new(game: &GameRecord) -> Self {
        Self {
            id: game.id,
            x: game.x.clone(),
            o: game.o.clone(),
            result: game.result,
            reason: game.termination.name().into(),
            plies: game.plies.len(),
            forfeit: game.forfeit().is_some(),
            file: String::new(),
        }
    }
}

#[derive(Serialize)]
struct Index<'a> {
    game: &'a str,
    kind: &'a str,
    engines: &'a [String],
    walkovers: u64,
    warnings: Vec<String>,
    tables: String,
    games: Vec<Row>,
}

pub(super) fn digest(text: &str) -> u64 {
    Sha256::digest(text).into_iter().take(8).fold(0, |number, byte| number << 8 | u64::from(byte))
}

/// A batch is named by the hash of its text, so that no cache can hold a stale game.
pub(super) fn file_name(text: &str) -> String {
    format!("{:016x}.js", digest(text))
}

pub(super) fn is_file_name(name: &str) -> bool {
    name.strip_suffix(".js").is_some_and(|stem| stem.len() == 16 && stem.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

pub(super) fn as_json(summary: &Summary, mut games: Vec<Row>) -> anyhow::Result<String> {
    games.sort_by_key(|game| game.id);
    let Summary { game, engines, walkovers, .. } = summary;
    let mut warnings: Vec<String> = summary.warnings.iter().map(|warning| warning.public.clone()).collect();
    warnings.dedup();
    let kind = if game.parse::<RuleSet>()?.is_trek() { "trek" } else { "two" };
    let tables = report::tables(summary)?;
    embeddable(&Index { game, kind, engines, walkovers: *walkovers, warnings, tables, games })
}
