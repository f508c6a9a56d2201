//! Imports run one way: each folder of `src` uses only what is listed here.

use std::fs;

use regex::Regex;

use crate::common::project;

/// Each folder, and what it may import beside itself. The first row that holds a file applies to it.
const LAYERS: &[(&str, &[&str])] = &[
    ("game", &[]),
    ("protocol", &["game::text"]),
    ("solve", &["game"]),
    ("search", &["solve", "game"]),
    ("engine", &["protocol", "search", "solve", "game"]),
    ("host::client", &["host::text", "host::console", "host::interrupt", "protocol", "game::text"]),
    ("host::gui", &["host::text", "host::client", "host::interrupt", "protocol", "game::text"]),
    (
        "host::script",
        &[
            "host::junit",
            "host::text",
            "host::client",
            "host::console",
            "host::files",
            "host::interrupt",
            "protocol",
            "game::text",
        ],
    ),
    (
        "host::suite",
        &[
            "host::junit",
            "host::text",
            "host::client",
            "host::console",
            "host::files",
            "host::interrupt",
            "protocol",
            "game",
        ],
    ),
    ("host::check", &["host::text", "host::client", "host::console", "host::interrupt", "protocol", "game"]),
    (
        "host::tournament",
        &[
            "host::text",
            "host::client",
            "host::console",
            "host::files",
            "host::interrupt",
            "host::suspension",
            "protocol",
            "game",
        ],
    ),
    (
        "host::review",
        &[
            "host::suite::epd",
            "host::tournament",
            "host::text",
            "host::client",
            "host::console",
            "host::interrupt",
            "protocol",
            "game",
        ],
    ),
    ("host::viewer", &["host::gui", "host::tournament", "host::files", "game"]),
    ("host::console", &["game::text"]),
    ("host::junit", &["game::text"]),
    ("host::text", &["game::text"]),
    ("host::files", &["game::text"]),
    ("host::interrupt", &["host::console"]),
    ("host::suspension", &["host::interrupt"]),
    ("host::mod", &[]),
    ("cli", &["engine", "host", "protocol", "search", "solve", "game"]),
];

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

/// Every path that follows `crate::` in some code, with `a::{b, c}` written out as `a::b` and `a::c`.
fn imports(source: &str) -> Vec<String> {
    let [comment, import, token] =
        [r"(?m)^\s*//.*", r"\bcrate::((?:\w+::)*(?:\w+|\{[^;]*\}))", r"[\w:]+|[{},]"].map(|it| Regex::new(it).unwrap());
    let mut paths = Vec::new();
    for found in import.captures_iter(&comment.replace_all(source, "")) {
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
    let is_allowed = |path: &str| allowed.iter().chain([layer]).any(|module| is_within(path, module));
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
    let source = "use crate::{game::{text, Game}, host::gui};\n// crate::engine\nlet room = crate::search::room();";
    assert_eq!(forbidden("host::client::engine", source), ["game::Game", "host::gui", "search::room"]);
}
