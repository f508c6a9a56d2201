//! A folder of tables: finds the one for a position, and notices when its file changes.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;

use super::table::{Damage, Table, TableId};
use crate::text::excerpt;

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

fn open(path: &Path, id: TableId) -> Result<Table, Damage> {
    if !path.is_file() {
        return Err("it is not a file".into());
    }
    Table::open(File::open(path).map_err(|error| error.to_string())?, id)
}

/// Whether a folder has a sound table that solving again would add nothing to.
#[cfg(feature = "tools")]
pub(crate) fn has_current_table(folder: Option<&Path>, id: TableId) -> bool {
    let Some(folder) = folder else { return false };
    let Ok(mut table) = open(&folder.join(id.file_name()), id) else { return false };
    table.is_complete && table.check_while(|| true).is_ok()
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
#[derive(Default)]
struct TableFile {
    /// Its length and the time of its last change. If either differs, it is opened again.
    stamp: Option<(u64, Option<SystemTime>)>,
    /// `None` once it has been found damaged.
    table: Option<Table>,
}

#[derive(Default)]
pub(crate) struct Tables {
    folder: Option<PathBuf>,
    known: HashMap<PathBuf, TableFile>,
}

impl Tables {
    pub(crate) fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, known: HashMap::new() }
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
        let complaint = |damage: Damage| {
            format!("{} is not used, as {damage}; make it again with: {}", end_of(&path), solve_command(id, folder))
        };

        let known = self.known.entry(path.clone()).or_default();
        let stamp = Some((metadata.len(), metadata.modified().ok()));
        if known.stamp != stamp {
            *known = TableFile { stamp, table: None };
            let table = known.table.insert(open(&path, id).map_err(complaint)?);
            if !table.is_complete {
                log::warn!(
                    "{} is of an earlier format; solving again would add more results by repetition: {}",
                    end_of(&path),
                    solve_command(id, folder)
                );
            }
        }
        // The table is put back only if no damage is found.
        let Some(mut table) = known.table.take() else { return Ok(None) };
        table.check_while(has_time).map_err(complaint)?;
        let answer = consult(&table).map_err(complaint)?;
        known.table = Some(table);
        Ok(Some(answer))
    }
}
