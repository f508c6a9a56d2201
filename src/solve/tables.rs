//! A folder of tables: finds the one for a position, and notices when its file changes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;

use super::table::{Damage, Table, TableId};
use crate::text::excerpt;

/// How many blocks are checked between two looks at the clock. From the page cache, they take well under a millisecond.
const BLOCKS_AT_A_TIME: usize = 120;

/// Where tables are kept unless the user says otherwise.
pub(crate) fn default_folder() -> Option<PathBuf> {
    etcetera::choose_base_strategy().ok().map(|folders| folders.cache_dir().join("tictac"))
}

/// The folder that a value of the option `Tables` stands for.
pub(crate) fn folder_named(value: &str) -> Option<PathBuf> {
    match value.to_ascii_lowercase().as_str() {
        "auto" => default_folder(),
        "off" | "" => None,
        _ => Some(value.into()),
    }
}

/// Whether a folder has a sound table that solving again would add nothing to.
#[cfg(feature = "tools")]
pub(crate) fn has_current_table(folder: Option<&Path>, id: TableId) -> bool {
    let path = folder.map(|folder| folder.join(id.file_name())).filter(|path| path.is_file());
    let table = path.and_then(|path| Table::open(File::open(path).ok()?, id).ok()).filter(Table::is_complete);
    table.is_some_and(|table| {
        let mut starts = (0..table.blocks()).step_by(BLOCKS_AT_A_TIME);
        starts.all(|start| table.check(start..table.blocks().min(start + BLOCKS_AT_A_TIME)).is_ok())
    })
}

/// The command that writes the table where it was looked for.
pub(crate) fn solve_command(id: TableId, folder: &Path) -> String {
    id.solve_command() + if default_folder().as_deref() == Some(folder) { "" } else { " --tables FOLDER" }
}

/// As much of a path as a message may quote, ending in the file's name.
fn end_of(path: &Path) -> String {
    const QUOTED_CHARS: usize = 80;
    let whole = path.display().to_string();
    let start = whole.char_indices().rev().nth(QUOTED_CHARS - 1).map_or(0, |(at, _)| at);
    format!("{}{}", if start > 0 { "..." } else { "" }, excerpt(&whole[start..], QUOTED_CHARS))
}

/// A table's file, as it was at the last `go`.
struct TableFile {
    id: TableId,
    /// Its length and the time of its last change. If either differs, it is opened again.
    stamp: (u64, Option<SystemTime>),
    /// `None` once it has been found damaged.
    table: Option<Table>,
    checked_blocks: usize,
}

#[derive(Default)]
pub(crate) struct Tables {
    folder: Option<PathBuf>,
    known: Vec<TableFile>,
}

impl Tables {
    /// Opens nothing yet.
    pub(crate) fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, known: Vec::new() }
    }

    /// Gives `consult` the table that `id` names, if there is a sound one.
    ///
    /// Until the whole file has been checked, each call checks more of it while `has_time` holds. Damage is
    /// returned as a message, once; after that the file is passed over until it changes.
    pub(crate) fn consult<T>(
        &mut self,
        id: TableId,
        has_time: impl Fn() -> bool,
        consult: impl FnOnce(&Table) -> Result<T, Damage>,
    ) -> Result<Option<T>, String> {
        let Some(folder) = &self.folder else { return Ok(None) };
        let path = folder.join(id.file_name());
        let Ok(metadata) = fs::metadata(&path) else { return Ok(None) };

        let stamp = (metadata.len(), metadata.modified().ok());
        let seen = self.known.iter().position(|known| known.id == id).map(|at| self.known.swap_remove(at));
        let seen = seen.filter(|known| known.stamp == stamp);
        let is_new = seen.is_none();
        let mut known = seen.unwrap_or(TableFile { id, stamp, table: None, checked_blocks: 0 });
        let attempt = || {
            if is_new {
                let file = if metadata.is_file() {
                    File::open(&path).map_err(|error| error.to_string())
                } else {
                    Err("it is not a file".into())
                };
                let table = known.table.insert(Table::open(file?, id)?);
                if !table.is_complete() {
                    log::warn!(
                        "{} is of an earlier format; solving again would add more results by repetition: {}",
                        end_of(&path),
                        solve_command(id, folder)
                    );
                }
            }
            let Some(table) = &known.table else { return Ok(None) };
            while known.checked_blocks < table.blocks() && has_time() {
                let end = table.blocks().min(known.checked_blocks + BLOCKS_AT_A_TIME);
                table.check(std::mem::replace(&mut known.checked_blocks, end)..end)?;
            }
            consult(table).map(Some)
        };
        let result = attempt().map_err(|damage: Damage| {
            known.table = None;
            format!("{} is not used, as {damage}; make it again with: {}", end_of(&path), solve_command(id, folder))
        });
        self.known.push(known);
        result
    }
}
