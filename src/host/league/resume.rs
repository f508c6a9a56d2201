//! How a run changes between one command and the next: engines join, are replaced, and are dropped.

use std::collections::HashSet;

use anyhow::{bail, ensure};

use crate::host::console;
use crate::run::{Comparison, Entrant, Folder, Settings};
use crate::text::{self, quote};

fn obstacle(stored: &Settings, new: &Settings) -> Option<String> {
    let pairs = |settings: &Settings| settings.pairs.unwrap_or(u64::MAX);
    let names = |settings: &Settings| text::join(settings.counted_engines().map(|engine| quote(&engine.name)), ", ");
    let leader = &stored.engines[0].name;
    let obstacles = [
        (stored.sprt != new.sprt, "the sprt has changed".into()),
        (stored.shard != new.shard, "the shard has changed".into()),
        (pairs(new) < pairs(stored), "it was begun with more pairs, and pairs can only be added".into()),
        (
            stored.sprt.is_some() && names(stored) != names(new),
            format!("an SPRT's engines cannot change, and they were {}", names(stored)),
        ),
        (
            stored.gauntlet && *leader != new.engines[0].name,
            format!("the gauntlet's first engine was {}", quote(leader)),
        ),
    ];
    stored.difference(new).or_else(|| obstacles.into_iter().find_map(|(holds, why)| holds.then_some(why)))
}

fn engines_with_games(folder: &Folder) -> anyhow::Result<HashSet<String>> {
    let mut names = HashSet::new();
    folder.games(|game| {
        names.extend([game.x, game.o]);
        Ok(())
    })?;
    Ok(names)
}

/// The names as they would be typed after a flag.
fn typed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    text::join(names.map(|name| text::one_line(&console::typed(name))), " ")
}

/// Refuses all the engines that are missing or have changed at once, so that one more command is enough.
fn check_accounted_for(folder: &Folder, missing: &[&str], changed: &[(&str, String)]) -> anyhow::Result<()> {
    let path = folder.path().display();
    let mut refusals = Vec::new();
    if !missing.is_empty() {
        let (names, flag) = (text::join(missing.iter().map(|name| quote(name)), ", "), typed(missing.iter().copied()));
        let (engines, are, them) =
            if missing.len() == 1 { ("an engine", "is", "it") } else { ("engines", "are", "them") };
        refusals.push(format!(
            "{path} has {engines} {names}, which {are} not listed. List {them}, or give --drop {flag} to go on without {them}"
        ));
    }
    if !changed.is_empty() {
        let changes =
            text::join(changed.iter().map(|(name, change)| format!("engine {}: {change}", quote(name))), "; ");
        let flag = typed(changed.iter().map(|(name, _)| *name));
        let their = if changed.len() == 1 { "its" } else { "their" };
        refusals.push(format!(
            "{path} holds a different run: {changes}. Give --replace {flag} to set {their} games aside and play them \
             again, or another --out for a new run"
        ));
    }
    ensure!(refusals.is_empty(), "{}", refusals.join(". Also, "));
    Ok(())
}

/// The stored run as `new` continues it, and the engines whose games must be set aside.
///
/// Stored engines keep their places whatever the order of `new`, since the ids of their games follow from them.
pub(super) fn resume(
    folder: &Folder,
    stored: &Settings,
    new: Settings,
    replace: &[String],
) -> anyhow::Result<(Settings, Vec<String>)> {
    let path = folder.path().display();
    if let Some(obstacle) = obstacle(stored, &new) {
        bail!("{path} holds a different run: {obstacle}. Give another --out for a new run");
    }
    let mut dropped = new.dropped.clone();
    dropped.extend(
        stored.dropped.iter().filter(|name| new.engine(name).is_none() && !new.dropped.contains(name)).cloned(),
    );
    let (mut engines, mut replaced, mut missing, mut changed) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for old in &stored.engines {
        let (name, listed) = (quote(&old.name), new.engine(&old.name));
        if listed.is_none() && !dropped.contains(&old.name) {
            missing.push(old.name.as_str());
        }
        // An engine whose files were not found sits out.
        let Some(listed) = listed.filter(|listed| listed.fingerprint.is_some()) else {
            engines.push(old.clone());
            continue;
        };
        let Comparison { change, upgrade } = old.compared_with(listed);
        let upgrade = upgrade.map(|what| format!("it now runs on another {what}"));
        let is_replaced = replace.contains(&old.name);
        let change = change.or(upgrade.clone().filter(|_| is_replaced));
        // Its author may have seen the deals of every earlier version.
        let version = old.version.or(listed.version).map(|version| version.wrapping_add(1));
        engines.push(Entrant { version: if change.is_some() { version } else { old.version }, ..listed.clone() });
        match change {
            Some(change) if stored.sprt.is_some() => bail!(
                "{path} holds a different run: engine {name}: {change}. An SPRT's engines cannot change, even with \
                 --replace; give another --out for a new run"
            ),
            Some(_) if is_replaced => replaced.push(old.name.clone()),
            Some(change) => changed.push((old.name.as_str(), change)),
            None if is_replaced => {
                console::notice(format!("--replace finds no change in engine {name}, so its games still count"))
            }
            None => upgrade
                .iter()
                .for_each(|it| console::warn(format!("engine {name}: {it}, and its earlier games still count"))),
        }
    }
    if !changed.is_empty() {
        // One that has not played yet, perhaps because it could not start, may change freely.
        let with_games = engines_with_games(folder)?;
        changed.retain(|(name, _)| with_games.contains(*name));
    }
    check_accounted_for(folder, &missing, &changed)?;

    let Settings { stages, sharing, begun_by, .. } = stored.clone();
    let mut settings = Settings { engines, dropped, stages, sharing, begun_by, ..new.clone() };
    settings.add_engines(&new.engines, stored.pairs);
    settings.validate()?;
    Ok((settings, replaced))
}
