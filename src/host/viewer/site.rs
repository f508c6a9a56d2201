//! `report --site`: `index.html`, and the batches of games in `games/`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, mem};

use anyhow::Context;

use super::batch::Batch;
use super::index::{self, Row};
use super::page;
use crate::host::files;
use crate::host::outputs::Kind;
use crate::host::report::Summary;
use crate::run::{GameRecord, Run};

/// A batch is closed at this many positions, so that opening a game loads little.
const POSITIONS_A_BATCH: usize = 4000;

/// Deletes the batches of earlier sites, and no other file.
fn remove_stale(folder: &Path, current: &HashSet<String>) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if index::is_file_name(&name) && !current.contains(&*name) && Kind::SiteGames.wrote(&path).unwrap_or(false) {
            fs::remove_file(&path)?;
        }
    }
    Ok(())
}

/// A site that is being written. The page is replaced after its games are written and before the old ones go, so an
/// earlier site in the same folder is whole until the new one is.
pub(crate) struct Site {
    front: PathBuf,
    games: PathBuf,
    rows: Vec<Row>,
    /// The games that are not written yet, their rows, and the number of their positions.
    batch: Batch,
    batch_rows: Vec<Row>,
    positions: usize,
}

impl Site {
    pub(crate) fn front(folder: &Path) -> PathBuf {
        folder.join("index.html")
    }

    /// Returns the path of the page.
    pub(crate) fn write(folder: &Path, run: &Run, summary: &Summary) -> anyhow::Result<PathBuf> {
        let (front, games) = (Self::front(folder), folder.join("games"));
        fs::create_dir_all(&games).with_context(|| format!("cannot write {}", games.display()))?;
        let mut site =
            Self { front, games, rows: Vec::new(), batch: Batch::default(), batch_rows: Vec::new(), positions: 0 };
        run.games(|_, game| site.add(&game))?;
        site.finish(summary)
    }

    fn add(&mut self, game: &GameRecord) -> anyhow::Result<()> {
        self.batch_rows.push(Row::new(game));
        self.batch.add(game)?;
        self.positions += 1 + game.plies.len();
        if self.positions >= POSITIONS_A_BATCH { self.write_batch() } else { Ok(()) }
    }

    fn write_batch(&mut self) -> anyhow::Result<()> {
        let script = mem::take(&mut self.batch).into_script()?;
        let name = index::file_name(&script);
        self.batch_rows.iter_mut().for_each(|row| row.file.clone_from(&name));
        self.rows.append(&mut self.batch_rows);
        self.positions = 0;
        files::write_bytes(&self.games.join(name), script.as_bytes())
    }

    fn finish(mut self, summary: &Summary) -> anyhow::Result<PathBuf> {
        if self.positions > 0 {
            self.write_batch()?;
        }
        let current = self.rows.iter().map(|row| row.file.clone()).collect();
        Kind::SitePage.write_bytes(&self.front, page::standalone(&index::as_json(summary, self.rows)?)?.as_bytes())?;
        remove_stale(&self.games, &current)
            .with_context(|| format!("cannot remove old games from {}", self.games.display()))?;
        Ok(self.front)
    }
}
