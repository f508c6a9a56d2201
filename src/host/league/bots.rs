//! `--bots`: an engine for each path, named after what sets its path apart.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use crate::run::{EngineConfig, is_script};
use crate::text::one_line;

/// The same path, however it was written: `./bots//a` is `bots/a`.
fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

fn components(path: &Path) -> Vec<String> {
    let named = path.components().filter(|part| !matches!(part, Component::RootDir | Component::CurDir));
    named.map(|part| one_line(&part.as_os_str().to_string_lossy())).collect()
}

/// For each path, the components that it does not share with all the others.
fn names(paths: &[PathBuf]) -> Vec<String> {
    let stems: Vec<PathBuf> = paths.iter().map(|path| path.with_extension("")).collect();
    let needs_extension = |stem: &PathBuf| stems.iter().filter(|other| *other == stem).count() > 1;
    let all: Vec<Vec<String>> = paths
        .iter()
        .zip(&stems)
        .map(|(path, stem)| components(if needs_extension(stem) { path } else { stem }))
        .collect();
    let name = |own: &Vec<String>| {
        let is_shared = |at: usize| {
            all.iter().all(|other| other.get(at) == own.get(at))
                || all.iter().all(|other| other.iter().rev().nth(own.len() - 1 - at) == own.get(at))
        };
        let differing: Vec<&str> = (0..own.len()).filter(|&at| !is_shared(at)).map(|at| own[at].as_str()).collect();
        if differing.is_empty() { own.last().cloned().unwrap_or_default() } else { differing.join("/") }
    };
    all.iter().map(name).collect()
}

fn runs(engine: &EngineConfig, path: &Path) -> bool {
    engine.cmd.as_deref().into_iter().chain(engine.args.last().map(Path::new)).any(|own| tidy(own) == path)
}

/// The bots' engines. `others` are the engines that were given one by one, and `stored` those of the run's folder.
pub(super) fn engines(
    paths: &[PathBuf],
    each: &EngineConfig,
    others: &[EngineConfig],
    stored: &[EngineConfig],
) -> Vec<EngineConfig> {
    let mut seen = HashSet::new();
    let paths: Vec<PathBuf> = paths.iter().map(|path| tidy(path)).filter(|path| seen.insert(path.clone())).collect();
    let mut taken: HashSet<String> = others.iter().map(|engine| engine.name.clone()).collect();
    let mut stored_name = |path: &PathBuf| {
        stored.iter().find(|old| runs(old, path) && taken.insert(old.name.clone())).map(|old| old.name.clone())
    };
    let kept: Vec<Option<String>> = paths.iter().map(&mut stored_name).collect();

    let engine = |((path, kept), name): ((&PathBuf, Option<String>), String)| {
        let whole = components(path).join("/");
        let name = kept.unwrap_or_else(|| if taken.insert(name.clone()) { name } else { whole });
        // A bare name would be looked for on PATH.
        let is_bare = path.components().count() == 1;
        if each.cmd.is_none() {
            return EngineConfig {
                name,
                cmd: Some(Path::new(if is_bare { "." } else { "" }).join(path)),
                ..EngineConfig::default()
            };
        }
        let args = [&each.args[..], &[path.to_string_lossy().into_owned()]].concat();
        // Any other bot is watched, so that it is part of its engine, and is reported if it is missing.
        let is_found_script = is_script(path) && each.dir.clone().unwrap_or_default().join(path).is_file();
        let watch = if is_found_script { Vec::new() } else { vec![path.clone()] };
        EngineConfig { name, args, watch, ..EngineConfig::default() }
    };
    paths.iter().zip(kept).zip(names(&paths)).map(engine).collect()
}
