//! The settings of a whole run, from those of its shards. The order of the folders does not decide whether they fit.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, bail};

use super::stored::aliases::aliases;
use super::{Absence, Comparison, Entrant, Folder, Settings, Warning};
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

/// Fails if one name stands for two programs, and warns if it may.
fn compare_engines(parts: &[Part], dropped: &[String]) -> anyhow::Result<Vec<Warning>> {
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
                warnings.entry(&new.name).or_insert(Warning::new(whole, public));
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

/// The parts may have got their engines in different steps or orders.
pub(super) fn merge(parts: &[Part]) -> anyhow::Result<Merged> {
    let (aliases, mut parts) = (aliases(parts.iter().map(|(_, part)| part)), parts.to_vec());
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
    let absence = |engine: &Entrant| -> Option<Absence> {
        parts.iter().flat_map(|(_, part)| &part.sat_out).find(|absence| absence.name == engine.name).cloned()
    };
    settings.sat_out = settings.counted_engines().filter_map(absence).collect();
    settings.validate()?;
    Ok(Merged { warnings: compare_engines(&parts, &settings.dropped)?, settings, aliases })
}
