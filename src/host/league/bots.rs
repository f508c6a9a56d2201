//! `--bots`: an engine for each path, named after what sets its path apart.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use crate::host::files;
use crate::run::{EngineConfig, is_script};
use crate::text::one_line;

/// The same path, however it was written: `./bots//a` is `bots/a`.
fn tidy(path: &Path) -> PathBuf {
    let tidy: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if tidy.as_os_str().is_empty() { path.into() } else { tidy }
}

fn components(path: &Path) -> Vec<String> {
    let named = path.components().filter(|part| !matches!(part, Component::RootDir | Component::CurDir));
    named.map(|part| one_line(&part.as_os_str().to_string_lossy())).collect()
}

/// A folder's own name, even if it is written as `.`.
fn folder_name(folder: &Path) -> Option<String> {
    let folder = if folder.file_name().is_some() { folder.into() } else { files::resolve(folder) };
    components(&folder).pop()
}

/// For a bot's folder, its name, unless another has that too. For any other path, the components that it does not share
/// with all the others.
fn names(paths: &[PathBuf], is_bot_folder: impl Fn(&Path) -> bool) -> Vec<String> {
    let stem = |path: &PathBuf| if is_bot_folder(path) { path.clone() } else { path.with_extension("") };
    let stems: Vec<PathBuf> = paths.iter().map(stem).collect();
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
    let is_unique = |name: &String| all.iter().filter(|other| other.last() == Some(name)).count() < 2;
    let own_name = |path: &PathBuf| folder_name(path).filter(|name| is_bot_folder(path) && is_unique(name));
    paths.iter().zip(&all).map(|(path, own)| own_name(path).unwrap_or_else(|| name(own))).collect()
}

fn runs(engine: &EngineConfig, path: &Path) -> bool {
    engine.bot_paths().any(|own| tidy(own) == path)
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

    let is_bot_folder = |path: &Path| each.cmd.is_none() && path.is_dir();
    let engine = |((path, kept), name): ((&PathBuf, Option<String>), String)| {
        let whole = components(path).join("/");
        let name = kept.unwrap_or_else(|| if taken.insert(name.clone()) { name } else { whole });
        // A bare name would be looked for on PATH.
        let is_bare = path.components().count() == 1;
        if is_bot_folder(path) {
            return EngineConfig { name, ..EngineConfig::of_folder(path, &each.args) };
        } else if each.cmd.is_none() {
            return EngineConfig {
                name,
                cmd: Some(Path::new(if is_bare { "." } else { "" }).join(path)),
                ..EngineConfig::default()
            };
        }
        let args = [&each.args[..], &[path.to_string_lossy().into_owned()]].concat();
        // Any other bot is watched, so that it is part of its engine, and is reported if it is missing.
        let is_found_script = is_script(path) && each.within_dir(path).is_file();
        let watch = if is_found_script { Vec::new() } else { vec![path.clone()] };
        EngineConfig { name, args, watch, ..EngineConfig::default() }
    };
    paths.iter().zip(kept).zip(names(&paths, is_bot_folder)).map(engine).collect()
}
