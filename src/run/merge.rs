//! The settings of a whole run, from those of its shards. The order of the folders does not decide whether they fit.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, bail};

use super::{Absence, EngineConfig, Folder, Settings, Warning, difference};
use crate::text::quote;

type Part = (Folder, Settings);

pub(super) struct Merged {
    pub settings: Settings,
    /// The name in `settings` of each bot that a shard calls something else.
    pub aliases: HashMap<String, String>,
    pub warnings: Vec<Warning>,
}

fn both(one: &Folder, other: &Folder) -> String {
    format!("{} and {}", one.path().display(), other.path().display())
}

/// The path that `--bots` named an engine after, if it did.
fn namesake(engine: &EngineConfig) -> Option<&Path> {
    let has =
        |path: &Path, part: &str| path.iter().any(|own| own == part) || path.file_stem() == Some(OsStr::new(part));
    engine.bot_paths().find(|path| engine.name.split('/').all(|part| has(path, part)))
}

/// `--bots` names a bot by what sets it apart from the others, so a shard that began with more bots may name it otherwise.
fn is_same_bot(one: &EngineConfig, other: &EngineConfig) -> bool {
    let ends_alike = |one: &Path, other: &Path| one.ends_with(other) || other.ends_with(one);
    let is_moved = || {
        let is_longer_name = one.name.split('/').all(|part| other.name.split('/').any(|own| own == part));
        is_longer_name && !one.sha256.is_empty() && one.sha256 == other.sha256
    };
    namesake(one).zip(namesake(other)).is_some_and(|(one, other)| ends_alike(one, other) || is_moved())
}

/// A bot's shortest name stands for its others.
fn aliases(parts: &[Part]) -> HashMap<String, String> {
    let mut uses: BTreeMap<(usize, &String), (BTreeSet<usize>, &EngineConfig)> = BTreeMap::new();
    for (number, (_, part)) in parts.iter().enumerate() {
        for engine in &part.engines {
            uses.entry((engine.name.len(), &engine.name)).or_insert((BTreeSet::new(), engine)).0.insert(number);
        }
    }
    let (mut bots, mut aliases) = (Vec::<(BTreeSet<usize>, &EngineConfig)>::new(), HashMap::new());
    for (shards, engine) in uses.into_values() {
        match bots.iter_mut().find(|(others, bot)| others.is_disjoint(&shards) && is_same_bot(bot, engine)) {
            Some((others, bot)) => {
                others.extend(shards);
                aliases.insert(engine.name.clone(), bot.name.clone());
            }
            None => bots.push((shards, engine)),
        }
    }
    aliases
}

/// Fails if one name stands for two programs, and warns if it may.
fn compare_engines(parts: &[Part], dropped: &[String]) -> anyhow::Result<Vec<Warning>> {
    let (mut versions, mut warnings) = (HashMap::<&String, Vec<(&Folder, &EngineConfig)>>::new(), BTreeMap::new());
    let engines = parts.iter().flat_map(|(folder, part)| part.engines.iter().map(move |engine| (folder, engine)));
    // An engine whose files were not found has no hashes, and no games.
    for (folder, new) in engines.filter(|(_, engine)| !engine.sha256.is_empty() && !dropped.contains(&engine.name)) {
        let (earlier, name) = (versions.entry(&new.name).or_default(), quote(&new.name));
        if earlier.iter().any(|(_, old)| *old == new) {
            continue;
        }
        for (first, old) in earlier.iter() {
            let place = both(first, folder);
            if let Some(change) = difference::of_engines(old, new) {
                bail!("{place} have different settings: engine {name}: {change}");
            }
            let files = [difference::of_named_files(old, new), difference::of_named_files(new, old)].concat();
            let upgrade = difference::upgrade(old, new).map(|what| format!("its {what}"));
            for part in files.into_iter().map(|file| file + ",").chain(upgrade) {
                let whole = format!("engine {name}: {part} differs between {place}, and all its games still count");
                let warning = Warning::new(whole, format!("engine {name} was not the same in every shard"));
                warnings.entry((name.clone(), part)).or_insert(warning);
            }
        }
        earlier.push((folder, new));
    }
    Ok(warnings.into_values().collect())
}

/// The parts may have got their engines in different steps or orders.
pub(super) fn merge(parts: &[Part]) -> anyhow::Result<Merged> {
    let (aliases, mut parts) = (aliases(parts), parts.to_vec());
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
        if let Some(why) = difference::of_runs(first, part).or((!is_related).then(|| "their engines differ".into())) {
            bail!("{} have different settings: {why}", both(fullest, folder));
        }
        settings.add_engines(&part.engines, settings.pairs);
    }
    let absence = |engine: &EngineConfig| -> Option<Absence> {
        parts.iter().flat_map(|(_, part)| &part.sat_out).find(|absence| absence.name == engine.name).cloned()
    };
    settings.sat_out = settings.counted_engines().filter_map(absence).collect();
    settings.validate()?;
    Ok(Merged { warnings: compare_engines(&parts, &settings.dropped)?, settings, aliases })
}
