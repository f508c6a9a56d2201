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
use crate::run::Run;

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

/// Writes a batch, and names its file in the rows of its games, which are the last rows that have none.
fn write_batch(folder: &Path, batch: Batch, rows: &mut [Row]) -> anyhow::Result<()> {
    let script = batch.into_script()?;
    let name = index::file_name(&script);
    for row in rows.iter_mut().rev().take_while(|row| row.file.is_empty()) {
        row.file.clone_from(&name);
    }
    files::write_bytes(&folder.join(name), script.as_bytes())
}

pub(crate) struct Site;

impl Site {
    pub(crate) fn front(folder: &Path) -> PathBuf {
        folder.join("index.html")
    }

    /// Returns the path of the page. The new games are written first, then the page, and the old games are removed
    /// last, so that an earlier site in the folder works until the new one does.
    pub(crate) fn write(folder: &Path, run: &Run, summary: &Summary) -> anyhow::Result<PathBuf> {
        let (front, games) = (Self::front(folder), folder.join("games"));
        fs::create_dir_all(&games).with_context(|| format!("cannot write {}", games.display()))?;
        let (mut rows, mut batch, mut positions) = (Vec::new(), Batch::default(), 0);
        run.games(|_, game| {
            rows.push(Row::new(&game));
            batch.add(&game)?;
            positions += 1 + game.plies.len();
            if positions >= POSITIONS_A_BATCH {
                write_batch(&games, mem::take(&mut batch), &mut rows)?;
                positions = 0;
            }
            Ok(())
        })?;
        if positions > 0 {
            write_batch(&games, batch, &mut rows)?;
        }
        let current = rows.iter().map(|row| row.file.clone()).collect();
        Kind::SitePage.write_bytes(&front, page::standalone(&index::as_json(summary, rows)?)?.as_bytes())?;
        remove_stale(&games, &current).with_context(|| format!("cannot remove old games from {}", games.display()))?;
        Ok(front)
    }
}
