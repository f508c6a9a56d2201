//! Imports run one way: each folder of `src` uses only what is listed here.

use std::fs;
use std::sync::LazyLock;

use regex::Regex;

use crate::common::project;

/// What any file may import.
const BASICS: &[&str] = &["text", "lock", "has_room"];
/// What any host may import too.
const HOST_BASICS: &[&str] = &["game", "protocol", "host::console", "host::files", "host::interrupt", "host::jobs"];

/// Each folder or file, and what else it may import beside itself. The first row that holds a file applies to it.
const LAYERS: &[(&str, &[&str])] = &[
    ("text", &[]),
    ("game", &[]),
    ("protocol", &[]),
    ("pgn", &["game"]),
    ("run", &["pgn", "protocol", "game"]),
    ("solve", &["game"]),
    ("search", &["solve", "game"]),
    ("engine", &["pgn", "protocol", "search", "solve", "game"]),
    ("host::client", &["run"]),
    ("host::outputs", &["run"]),
    ("host::source", &["host::outputs", "pgn", "run"]),
    ("host::referee", &["host::client", "run"]),
    ("host::stats", &["run"]),
    ("host::report", &["host::stats", "run"]),
    (
        "host::league",
        &["host::client", "host::outputs", "host::referee", "host::report", "host::stats", "host::suspension", "run"],
    ),
    ("host::tune", &["host::client", "host::league", "host::outputs", "host::report", "run"]),
    ("host::replay", &["host::client", "host::referee", "host::source", "run"]),
    ("host::script", &["host::client", "host::junit"]),
    ("host::suite", &["host::client", "host::junit"]),
    ("host::check", &["host::client", "engine::queries"]),
    ("host::review", &["host::client", "host::solving", "host::source", "host::suite::epd", "run"]),
    ("host::solving", &["solve"]),
    ("host::gui", &["host::client", "pgn"]),
    ("host::viewer", &["host::gui", "host::report", "run"]),
    ("host", &[]),
    ("cli", &["engine", "host", "pgn", "protocol", "run", "search", "solve", "game"]),
];

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

/// Every path that follows `crate::` in some code, with `a::{b, c}` written out as `a::b` and `a::c`.
fn imports(source: &str) -> Vec<String> {
    static PATTERNS: LazyLock<[Regex; 2]> =
        LazyLock::new(|| [r"^((?:\w+::)*(?:\w+|\{[^;]*\}))", r"[\w:]+|[{},]"].map(|it| Regex::new(it).unwrap()));
    let ([import, token], mut paths) = (&*PATTERNS, Vec::new());
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
    for found in code.split("crate::").skip(1).flat_map(|rest| import.captures(rest)) {
        let mut prefixes = Vec::new();
        for token in token.find_iter(&found[1]).map(|token| token.as_str()) {
            match token {
                "{" | "," => {}
                "}" => drop(prefixes.pop()),
                prefix if prefix.ends_with("::") => prefixes.push(prefix),
                name => paths.push(prefixes.concat() + name),
            }
        }
    }
    paths
}

/// The imports that the module at this path may not have.
fn forbidden(module: &str, source: &str) -> Vec<String> {
    let (layer, allowed) = LAYERS.iter().find(|(layer, _)| is_within(module, layer)).expect(module);
    let of_hosts = HOST_BASICS.iter().filter(|_| is_within(module, "host"));
    let allowed: Vec<_> =
        allowed.iter().chain(BASICS).chain(of_hosts).chain((*layer != "host").then_some(layer)).collect();
    let is_allowed = |path: &str| allowed.iter().any(|module| is_within(path, module));
    imports(source).into_iter().filter(|path| !is_allowed(path)).collect()
}

#[test]
fn each_folder_imports_only_what_its_layer_allows() {
    let files = walkdir::WalkDir::new(project("src")).min_depth(2).into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")).collect();
    assert!(files.len() > LAYERS.len());
    for file in files {
        let stem = file.strip_prefix(project("src")).unwrap().with_extension("");
        let module = stem.iter().map(|part| part.to_str().unwrap()).collect::<Vec<_>>().join("::");
        let found = forbidden(&module, &fs::read_to_string(&file).unwrap());
        assert!(found.is_empty(), "{} imports {found:?}", file.display());
    }
}

#[test]
fn an_import_from_the_wrong_layer_is_found_however_it_is_written() {
    let source = "use crate::{host::{console, gui}, run::Run};\n// crate::engine\nlet room = crate::search::room();";
    assert_eq!(forbidden("host::script::run", source), ["host::gui", "run::Run", "search::room"]);
}

#[test]
fn no_files_of_a_host_import_each_other_in_a_circle() {
    let sibling = Regex::new(r"use super::(\w+)::").unwrap();
    for folder in fs::read_dir(project("src/host")).unwrap().flat_map(|entry| fs::read_dir(entry.unwrap().path())) {
        let mut files: Vec<(String, Vec<String>)> = Vec::new();
        for path in folder.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
            let imported = sibling.captures_iter(&fs::read_to_string(&path).unwrap()).map(|it| it[1].into()).collect();
            files.push((path.file_stem().unwrap().to_str().unwrap().into(), imported));
        }
        // Take away the files that import none of the rest, until only a circle could be left.
        while let Some(leaf) = files.iter().position(|(_, used)| !files.iter().any(|(name, _)| used.contains(name))) {
            files.remove(leaf);
        }
        assert!(files.is_empty(), "{files:?}");
    }
}
