//! Opens a run, and merges the settings of its shards. Whether the shards fit does not depend on their order.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;

use anyhow::{Context, bail};

use super::stored::aliases::aliases;
use super::{Comparison, Entrant, Folder, Settings, Warning};
use crate::text::quote;

/// A stored run, in one folder or in those of its shards.
pub struct Run {
    /// The settings of the whole run, with the engines of all its folders.
    pub(crate) settings: Settings,
    pub(crate) parts: Vec<(Folder, Settings)>,
    /// The name in `settings` of each bot that a shard calls something else.
    pub(super) aliases: HashMap<String, String>,
    pub(super) warnings: Vec<Warning>,
}

impl Run {
    /// Fails unless the folders hold one run. Its engines may have joined each folder at any time and in any order.
    ///
    /// The error is `NotFound` for a folder with no run, and `InvalidData` for one that is damaged or does not belong.
    pub fn open(folders: &[impl AsRef<Path>]) -> io::Result<Self> {
        let mut parts = Vec::new();
        for folder in folders.iter().map(|path| Folder::new(path.as_ref())) {
            let settings = folder.settings().map_err(with_kind)?;
            parts.push((folder, settings));
        }
        merge(parts).map_err(with_kind)
    }

    /// The run in one folder, with settings that may not have been stored there yet.
    pub(crate) fn of_run(folder: &Folder, settings: &Settings) -> Self {
        let parts = vec![(folder.clone(), settings.clone())];
        Self { settings: settings.clone(), parts, aliases: HashMap::new(), warnings: Vec::new() }
    }

    pub(crate) fn is_sharded(&self) -> bool {
        self.parts.iter().any(|(_, part)| part.shard.is_some())
    }
}

pub(super) fn with_kind(error: anyhow::Error) -> io::Error {
    let kind = error.downcast_ref().map_or(io::ErrorKind::InvalidData, io::Error::kind);
    io::Error::new(kind, format!("{error:#}"))
}

fn both(one: &Folder, other: &Folder) -> String {
    format!("{} and {}", one.path().display(), other.path().display())
}

/// Fails if one name stands for two programs. Warns if an engine only ran on different releases or interpreters.
fn compare_engines(parts: &[(Folder, Settings)], dropped: &[String]) -> anyhow::Result<Vec<Warning>> {
    let (mut versions, mut warnings) = (HashMap::<&String, Vec<(&Folder, &Entrant)>>::new(), BTreeMap::new());
    let engines = parts.iter().flat_map(|(folder, part)| part.engines.iter().map(move |engine| (folder, engine)));
    for (folder, new) in engines.filter(|(_, engine)| engine.fingerprint.is_some() && !dropped.contains(&engine.name)) {
        let (earlier, name) = (versions.entry(&new.name).or_default(), quote(&new.name));
        let mut is_known = false;
        for (first, old) in earlier.iter() {
            let (Comparison { change, upgrade }, place) =
                (old.sharing_with(new).compared_with(new), both(first, folder));
            if let Some(change) = change {
                bail!("{place} have different settings: engine {name}: {change}");
            } else if let Some(what) = upgrade {
                let whole = format!("engine {name} ran on another {what} in each of {place}, and all its games count");
                let public = format!("engine {name} ran on another {what} in some shards");
                warnings.entry(&new.name).or_insert(Warning { whole, public });
            } else {
                is_known |= old.fingerprint.as_ref().map(|it| it.parts.len())
                    >= new.fingerprint.as_ref().map(|it| it.parts.len());
            }
        }
        if !is_known {
            earlier.push((folder, new));
        }
    }
    Ok(warnings.into_values().collect())
}

fn merge(stored: Vec<(Folder, Settings)>) -> anyhow::Result<Run> {
    let aliases = aliases(stored.iter().map(|(_, part)| part));
    let mut parts = stored.clone();
    for (_, Settings { engines, dropped, sat_out, .. }) in &mut parts {
        let names = engines.iter_mut().map(|engine| &mut engine.name).chain(dropped);
        for name in names.chain(sat_out.iter_mut().map(|absence| &mut absence.name)) {
            *name = aliases.get(name).unwrap_or(name).clone();
        }
    }
    let (fullest, first) =
        parts.iter().rev().max_by_key(|(_, part)| part.engines.len()).context("name a run's folder")?;
    let mut settings = first.clone();
    settings.dropped = parts.iter().flat_map(|(_, part)| part.dropped.clone()).collect();
    settings.pairs = parts.iter().map(|(_, part)| part.pairs).max().flatten();
    for (folder, part) in &parts {
        let shared = part.engines.iter().filter(|engine| first.engine(&engine.name).is_some()).count();
        let is_related = shared >= 2 && (!first.gauntlet || first.engines[0].name == part.engines[0].name);
        if let Some(why) = first.difference(part).or((!is_related).then(|| "their engines differ".into())) {
            bail!("{} have different settings: {why}", both(fullest, folder));
        }
        settings.add_engines(&part.engines, settings.pairs);
    }
    let absence = |engine: &Entrant| parts.iter().find_map(|(_, part)| part.absence(&engine.name));
    settings.sat_out = settings.counted_engines().filter_map(absence).cloned().collect();
    settings.validate()?;
    Ok(Run { warnings: compare_engines(&parts, &settings.dropped)?, settings, parts: stored, aliases })
}
