//! The engines that a request lists, and their names.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{bail, ensure};

use super::Request;
use crate::host::client::{EngineKeys, is_clutter};
use crate::host::{files, names};
use crate::run::settings::check_engine_count;
use crate::run::stored::aliases::has_moved_to;
use crate::run::{Confinement, EngineSpec, Entrant, Program, Settings, is_script};
use crate::text::quote;

/// A file with such a stem is named after its folder.
const ENTRY_STEMS: [&str; 2] = ["bot", "main"];

/// The same path, however it was written: `./bots//a` is `bots/a`.
fn tidy(path: &Path) -> PathBuf {
    let tidy: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if tidy.as_os_str().is_empty() { path.into() } else { tidy }
}

/// A folder's own name, even if it is written as `.`.
fn folder_name(folder: &Path) -> String {
    names::of_file(&if folder.file_name().is_some() { folder.into() } else { files::resolve(folder) })
}

fn stem(file: &Path) -> String {
    names::spelled(file.file_stem().unwrap_or_default())
}

fn bot_name(path: &Path) -> String {
    match stem(path) {
        _ if path.is_dir() => folder_name(path),
        stem if ENTRY_STEMS.contains(&&*stem.to_lowercase()) => folder_name(&path.with_file_name("")),
        stem => stem,
    }
}

/// What a bot's keys are laid over. Releases before 2.0 implied none, so a run of theirs goes on with those that it has.
fn implied(name: Option<&str>, stored: Option<&Settings>) -> EngineSpec {
    let Some(run) = stored.filter(|run| run.begun_by.is_none()) else { return EngineSpec::stranger() };
    let model = name.and_then(|name| run.engine(name)).or(run.engines.last());
    let EngineSpec { lists_moves, confinement, .. } = model.map(|it| it.engine.clone()).unwrap_or_default();
    EngineSpec { lists_moves, confinement: Confinement { allow: Vec::new(), ..confinement }, ..EngineSpec::default() }
}

/// The engine that `--bots` makes of a path, with the keys of `--each`.
fn bot(path: &Path, mut engine: EngineSpec) -> EngineSpec {
    if let Program::Own = engine.program {
        return if path.is_dir() { engine.in_folder(path) } else { engine.in_file(path) };
    }
    engine.args.push(path.into());
    // It is watched so that it is part of its engine, and is reported if it is missing.
    if !(is_script(path) && engine.within_dir(path).is_file()) {
        engine.watch.push(path.into());
    }
    engine
}

/// The engines of `--engine`. One with no name is called after its program, and numbered if that is not enough.
fn listed(request: &Request, stored: Option<&Settings>) -> anyhow::Result<Vec<Entrant>> {
    let resolve = |keys| {
        let layers = [&request.each[0], &request.each[1], keys];
        let name = EngineKeys::name(&layers).map(|name| as_stored(&name, stored));
        let engine = EngineKeys::resolve(&layers, implied(name.as_deref(), stored));
        (name.or(engine.folder().map(folder_name)), engine)
    };
    let described: Vec<_> = request.engines.iter().map(resolve).collect();
    let mut taken = HashSet::new();
    for name in described.iter().filter_map(|(name, _)| name.as_ref()) {
        ensure!(taken.insert(names::spelled(name)), "two engines are named {}; names must differ", quote(name));
    }
    let entrant = |(name, engine): (Option<String>, EngineSpec)| {
        let file = engine.scripts().next().or(engine.command().map(Path::to_owned));
        let usual = file.map_or("tictac".into(), |file| stem(&file));
        let mut names = [usual.clone()].into_iter().chain((2..).map(|number| format!("{usual}-{number}")));
        let name = name.or_else(|| names.find(|name| taken.insert(name.clone())));
        Entrant::new(as_stored(&name.unwrap_or_default(), stored), engine)
    };
    Ok(described.into_iter().map(entrant).collect())
}

/// A name as the run's folder spells it.
fn as_stored(name: &str, stored: Option<&Settings>) -> String {
    names::as_known(name, stored.iter().flat_map(|run| run.engines.iter().map(|it| &it.name).chain(&run.dropped)))
}

/// `stored` is what the run's folder holds. A bot that is in it keeps the name that it has there.
pub(super) fn entrants(request: &Request, stored: Option<&Settings>) -> anyhow::Result<Vec<Entrant>> {
    let mut paths: Vec<PathBuf> = files::expanded(request.bots.clone())?.iter().map(|path| tidy(path)).collect();
    paths.retain(|path| !is_clutter(path));
    check_engine_count((request.engines.len() + paths.len()).max(2))?;
    let (mut entrants, mut seen) = (listed(request, stored)?, HashSet::new());
    let earlier = stored.iter().flat_map(|run| &run.engines);
    for path in paths.iter().filter(|&path| seen.insert(path)) {
        let is_free = |name: &String| entrants.iter().all(|other| !names::are_same(&other.name, name));
        let is_at = |old: &Entrant, path: &Path| old.engine.bot_paths().into_iter().any(|own| tidy(own) == path);
        let has_moved_here = |old: &&Entrant| has_moved_to(old, path) && !paths.iter().any(|path| is_at(old, path));
        let own = earlier.clone().filter(|old| is_at(old, path)).chain(earlier.clone().filter(has_moved_here));
        let kept = own.map(|old| old.name.clone()).find(is_free);
        let name = kept.unwrap_or_else(|| as_stored(&bot_name(path), stored));
        if !is_free(&name) {
            bail!(
                "{} would be named {}, as another engine is. Remove or rename it, or give it as --engine with a name= and sandbox=on",
                path.display(),
                quote(&name)
            );
        }
        let engine = EngineKeys::lay_over(implied(Some(&name), stored), &request.each.each_ref());
        entrants.push(Entrant::new(name, bot(path, engine)));
    }
    entrants.iter_mut().for_each(|entrant| entrant.version = request.is_class().then_some(0));
    Ok(entrants)
}
