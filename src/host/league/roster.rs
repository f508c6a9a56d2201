//! The engines that a request lists, and their names.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{bail, ensure};

use super::Request;
use crate::host::client::EngineKeys;
use crate::host::files;
use crate::run::settings::check_engine_count;
use crate::run::stored::aliases::has_moved_to;
use crate::run::{EngineSpec, Entrant, Program, is_script};
use crate::text::{one_line, quote};

/// A file with such a stem is named after its folder.
const ENTRY_STEMS: [&str; 2] = ["bot", "main"];

/// The same path, however it was written: `./bots//a` is `bots/a`.
fn tidy(path: &Path) -> PathBuf {
    let tidy: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if tidy.as_os_str().is_empty() { path.into() } else { tidy }
}

/// A folder's own name, even if it is written as `.`.
fn folder_name(folder: &Path) -> String {
    let folder = if folder.file_name().is_some() { folder.into() } else { files::resolve(folder) };
    one_line(&folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy())
}

fn stem(file: &Path) -> String {
    one_line(&file.file_stem().unwrap_or_default().to_string_lossy())
}

fn bot_name(path: &Path) -> String {
    match stem(path) {
        _ if path.is_dir() => folder_name(path),
        stem if ENTRY_STEMS.contains(&&*stem.to_lowercase()) => folder_name(&path.with_file_name("")),
        stem => stem,
    }
}

/// The engine that `--bots` makes of a path, with the keys of `--each`.
fn bot(path: &Path, mut engine: EngineSpec) -> EngineSpec {
    match engine.program {
        Program::Own if path.is_dir() => return engine.in_folder(path),
        // A bare name would be looked for on PATH.
        Program::Own if path.components().count() == 1 => engine.program = Program::Command(Path::new(".").join(path)),
        Program::Own => engine.program = Program::Command(path.into()),
        _ => {
            engine.args.push(path.to_string_lossy().into_owned());
            // It is watched so that it is part of its engine, and is reported if it is missing.
            if !(is_script(path) && engine.within_dir(path).is_file()) {
                engine.watch.push(path.into());
            }
        }
    }
    engine
}

/// The engines of `--engine`. One with no name is called after its program, and numbered if that is not enough.
fn listed(request: &Request) -> anyhow::Result<Vec<Entrant>> {
    let resolve = |keys| {
        let (name, engine) = EngineKeys::resolve(&[&request.each[0], &request.each[1], keys]);
        let engine = engine.or_bot_folder();
        (name.or(engine.folder().map(folder_name)), engine)
    };
    let described: Vec<_> = request.engines.iter().map(resolve).collect();
    let mut taken = HashSet::new();
    for name in described.iter().filter_map(|(name, _)| name.as_ref()) {
        ensure!(taken.insert(name.clone()), "two engines are named {}; names must differ", quote(name));
    }
    let entrant = |(name, engine): (Option<String>, EngineSpec)| {
        let file = engine.scripts().next().or(engine.command().map(Path::to_owned));
        let usual = file.map_or("tictac".into(), |file| stem(&file));
        let mut names = [usual.clone()].into_iter().chain((2..).map(|number| format!("{usual}-{number}")));
        let name = name.or_else(|| names.find(|name| taken.insert(name.clone())));
        Entrant::new(name.unwrap_or_default(), engine)
    };
    Ok(described.into_iter().map(entrant).collect())
}

/// `stored` are the engines of the run's folder. A bot that is among them keeps the name that it has there.
pub(super) fn entrants(request: &Request, stored: &[Entrant]) -> anyhow::Result<Vec<Entrant>> {
    let paths: Vec<PathBuf> = files::expanded(request.bots.clone())?.iter().map(|path| tidy(path)).collect();
    check_engine_count((request.engines.len() + paths.len()).max(2))?;
    let (_, shared) = EngineKeys::resolve(&request.each.each_ref());
    let (mut entrants, mut seen) = (listed(request)?, HashSet::new());
    for path in paths.iter().filter(|&path| seen.insert(path)) {
        let is_free = |name: &String| entrants.iter().all(|other| other.name != *name);
        let is_at = |old: &Entrant, path: &Path| old.engine.bot_paths().into_iter().any(|own| tidy(own) == path);
        let has_moved_here = |old: &&Entrant| has_moved_to(old, path) && !paths.iter().any(|path| is_at(old, path));
        let own = stored.iter().filter(|old| is_at(old, path)).chain(stored.iter().filter(has_moved_here));
        let kept = own.map(|old| old.name.clone()).find(is_free);
        let name = kept.unwrap_or_else(|| bot_name(path));
        if !is_free(&name) {
            bail!(
                "{} would be named {}, as another engine is. Rename it, or give it as --engine with a name=",
                path.display(),
                quote(&name)
            );
        }
        entrants.push(Entrant::new(name, bot(path, shared.clone())));
    }
    Ok(entrants)
}
