//! Tables for the page's review and analysis. One that the cache lacks is solved into a temporary folder.

use std::path::PathBuf;
use std::sync::Mutex;

use tempfile::TempDir;

use crate::game::Game;
use crate::host::solving::provide_tables;
use crate::lock;
use crate::solve::table::TableId;

/// The page never sees a folder's path. It sets the option `Tables` to this prefix and the folder's number.
const PREFIX: &str = "solved-";

#[derive(Default)]
pub(super) struct SolvedTables {
    /// Each table that has been asked for, with its folder unless the cache has it.
    found: Mutex<Vec<(TableId, Option<TempDir>)>>,
    /// Solving takes much memory, so it is done for one table at a time.
    solving: Mutex<()>,
}

impl SolvedTables {
    /// Waits until the game's board has a table, if it can have one, and gives the value of `Tables` that finds it.
    pub(super) fn provide(&self, game: Game) -> anyhow::Result<String> {
        let Some(id) = game.two().and_then(|position| TableId::of(game.rule_set(), position)) else {
            return Ok("auto".into());
        };
        let _turn = lock(&self.solving);
        if lock(&self.found).iter().all(|(other, _)| *other != id) {
            let mut solved = provide_tables([game].into_iter(), None);
            // A failure is remembered too, or each move would begin to solve again.
            lock(&self.found).push((id, solved.as_mut().ok().and_then(Option::take)));
            solved?;
        }
        let place = lock(&self.found).iter().position(|(other, folder)| *other == id && folder.is_some());
        Ok(place.map_or("auto".into(), |place| format!("{PREFIX}{place}")))
    }

    /// What a value from `provide` stands for.
    pub(super) fn folder(&self, value: &str) -> Option<PathBuf> {
        if value == "auto" {
            return Some(value.into());
        }
        let place: usize = value.strip_prefix(PREFIX)?.parse().ok()?;
        Some(lock(&self.found).get(place)?.1.as_ref()?.path().into())
    }

    pub(super) fn delete(&self) {
        lock(&self.found).clear();
    }
}
