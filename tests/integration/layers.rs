//! Imports run one way: each folder of `src` uses only what is listed here, and nothing in a folder forms a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::common::project;

/// What any file may import.
const BASICS: &[&str] = &["text", "lock", "has_room"];
/// What any host may import too.
const HOST_BASICS: &[&str] =
    &["game", "protocol", "host::console", "host::files", "host::interrupt", "host::jobs", "host::names"];

/// Each folder or file, and what else it may import beside itself. The first row that holds a file applies to it.
const LAYERS: &[(&str, &[&str])] = &[
    ("text", &[]),
    ("game", &[]),
    ("protocol", &[]),
    ("pgn", &["game"]),
    ("run", &["pgn", "protocol", "game"]),
    ("exchange", &["pgn", "run", "game"]),
    ("solve", &["game"]),
    ("search", &["solve", "game"]),
    ("engine", &["pgn", "protocol", "search", "solve", "game"]),
    ("host::client", &["run"]),
    ("host::outputs", &["run"]),
    ("host::output_folder", &["host::outputs", "run"]),
    ("host::rule_sets", &[]),
    ("host::source", &["pgn", "run"]),
    ("host::referee", &["host::client", "host::suspension", "run"]),
    ("host::stats", &["run"]),
    ("host::report", &["host::outputs", "host::stats", "run"]),
    (
        "host::league",
        &[
            "host::client",
            "host::output_folder",
            "host::outputs",
            "host::referee",
            "host::report",
            "host::rule_sets",
            "host::stats",
            "run",
        ],
    ),
    (
        "host::tune",
        &[
            "host::client",
            "host::league",
            "host::output_folder",
            "host::outputs",
            "host::referee",
            "host::report",
            "run",
        ],
    ),
    ("host::replay", &["host::client", "host::referee", "host::source", "run"]),
    ("host::script", &["host::client", "host::junit"]),
    ("host::suite", &["host::client", "host::junit"]),
    ("host::check", &["host::client", "engine::queries", "pgn"]),
    (
        "host::review",
        &[
            "host::client",
            "host::outputs",
            "host::solving",
            "host::source",
            "host::suite::epd",
            "run",
            "search",
            "solve",
        ],
    ),
    ("host::feedback", &["host::client", "host::outputs", "host::report", "host::review", "run"]),
    ("host::solving", &["host::outputs", "solve"]),
    ("host::gui", &["host::client", "host::solving", "exchange", "solve"]),
    ("host::viewer", &["host::gui", "host::outputs", "host::report", "run"]),
    ("host", &[]),
    ("cli", &["engine", "host", "pgn", "protocol", "run", "search", "solve", "game"]),
];

fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

/// The code of each file in `src`, by the path of its module. That of `lib.rs` is empty.
fn sources() -> Vec<(String, String)> {
    let mut sources = Vec::new();
    for entry in walkdir::WalkDir::new(project("src")) {
        let file = entry.unwrap().into_path();
        if file.extension().is_some_and(|extension| extension == "rs") {
            let stem = file.strip_prefix(project("src")).unwrap().with_extension("");
            let parts = stem.iter().map(|part| part.to_str().unwrap()).filter(|part| !["mod", "lib"].contains(part));
            sources.push((parts.collect::<Vec<_>>().join("::"), fs::read_to_string(&file).unwrap()));
        }
    }
    assert!(sources.len() > LAYERS.len());
    sources
}

/// A path as some code writes it.
struct Mention {
    path: String,
    /// The name that it gets in the file's module, if it is part of a `use` there.
    name: Option<String>,
}

/// Every path in a file that rustfmt has laid out, with `a::{b, c}` written out as `a::b` and `a::c`.
fn mentions(source: &str) -> Vec<Mention> {
    static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
        let comment_or_text = r##"//.*|r#"(?s:.*?)"#|(?-u:\b)r"[^"]*"|'(?:[^'\\]|\\.)'|"(?:[^"\\]|\\(?s:.))*""##;
        let inline_module = r"(?m)^(?:pub\S* )?mod [[:word:]]+ \{$(?s:.*?)^\}";
        let first_super = r"([^:])super::";
        let path = r"(?m)(^(?:pub\S* )?use )?((?:[[:word:]]+::)+(?:\{[^;]*\}|[[:word:]]+(?: as [[:word:]]+)?|\*))";
        let token = r"([[:word:]:*]+)(?: as ([[:word:]]+))?|\}";
        [comment_or_text, inline_module, first_super, path, token].map(|pattern| Regex::new(pattern).unwrap())
    });
    let [comment_or_text, inline_module, first_super, path, token] = &*PATTERNS;
    let code = comment_or_text.replace_all(source, "");
    // Within a module such as `tests`, `super` is the file's own module.
    let code =
        inline_module.replace_all(&code, |it: &Captures| first_super.replace_all(&it[0], "${1}self::").to_string());
    let mut mentions = Vec::new();
    for found in path.captures_iter(&code) {
        let mut prefixes = Vec::new();
        for token in token.captures_iter(&found[2]) {
            match token.get(1).map(|word| word.as_str()) {
                None => drop(prefixes.pop()),
                Some(prefix) if prefix.ends_with("::") => prefixes.push(prefix),
                Some(last) => {
                    let path = (prefixes.concat() + last).trim_end_matches("::self").to_owned();
                    let name = token.get(2).map_or(path.rsplit("::").next().unwrap(), |alias| alias.as_str());
                    mentions.push(Mention { name: found.get(1).map(|_| name.to_owned()), path });
                }
            }
        }
    }
    mentions
}

fn parent(module: &str) -> &str {
    module.rsplit_once("::").map_or("", |(parent, _)| parent)
}

fn joined(module: &str, rest: &str) -> String {
    format!("{module}::{rest}").trim_matches(':').to_owned()
}

/// A path that begins with `crate`, `super` or `self` as it reads from the crate's root, or `None` for any other.
fn from_root(module: &str, path: &str) -> Option<String> {
    let (first, rest) = path.split_once("::").unwrap_or((path, ""));
    let start = match first {
        "crate" => "",
        "super" => parent(module),
        "self" => module,
        _ => return None,
    };
    from_root(start, rest).or_else(|| Some(joined(start, rest)))
}

/// The imports that the module at this path may not have.
fn forbidden(module: &str, source: &str) -> Vec<String> {
    let (layer, allowed) = LAYERS.iter().find(|(layer, _)| is_within(module, layer)).expect(module);
    let of_hosts = HOST_BASICS.iter().filter(|_| is_within(module, "host"));
    let allowed: Vec<_> =
        allowed.iter().chain(BASICS).chain(of_hosts).chain((*layer != "host").then_some(layer)).collect();
    let is_allowed = |path: &str| is_within(path, module) || allowed.iter().any(|module| is_within(path, module));
    let imports = mentions(source).into_iter().filter_map(|mention| from_root(module, &mention.path));
    imports.filter(|path| !is_allowed(path)).collect()
}

/// What each module mentions.
struct Crate(BTreeMap<String, Vec<Mention>>);

impl Crate {
    fn new(sources: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        Self(sources.iter().map(|(module, code)| (module.as_ref().to_owned(), mentions(code.as_ref()))).collect())
    }

    /// The modules that a path leads to, through every re-export. There are several where `cfg` chooses among them.
    fn homes(&self, module: &str, path: &str) -> Vec<String> {
        let (first, rest) = path.split_once("::").unwrap_or((path, ""));
        let next = from_root(module, first).unwrap_or_else(|| joined(module, first));
        if !first.is_empty() && self.0.contains_key(&next) {
            return self.homes(&next, rest);
        }
        let imports = self.0[module].iter().filter(|it| it.name.as_deref() == Some(first));
        // A name such as `anyhow::anyhow` would lead to itself.
        let imports = imports.filter(|it| !is_within(&it.path, first));
        let homes: Vec<_> = imports.flat_map(|it| self.homes(module, &joined(&it.path, rest))).collect();
        if homes.is_empty() { vec![module.to_owned()] } else { homes }
    }

    /// For each file or folder, the others beside it that it uses. What a folder's `mod.rs` itself defines is for all
    /// within it to use.
    fn neighbours(&self) -> BTreeMap<String, BTreeSet<String>> {
        let mut neighbours = BTreeMap::<_, BTreeSet<_>>::new();
        for (module, mentions) in &self.0 {
            for home in mentions.iter().flat_map(|mention| self.homes(module, &mention.path)) {
                let [user, used] = [module, &home].map(|path| path.split_terminator("::").collect::<Vec<_>>());
                if let Some(fork) = user.iter().zip(&used).position(|(one, other)| one != other) {
                    neighbours.entry(user[..=fork].join("::")).or_default().insert(used[..=fork].join("::"));
                }
            }
        }
        neighbours
    }

    /// Each import that is part of a circle.
    fn circles(&self) -> Vec<String> {
        let neighbours = self.neighbours();
        let leads_to = |start: &String, goal: &String| {
            let (mut seen, mut open) = (BTreeSet::new(), vec![start]);
            while let Some(module) = open.pop() {
                open.extend(neighbours.get(module).into_iter().flatten().filter(|&next| seen.insert(next)));
            }
            seen.contains(goal)
        };
        let imports = neighbours.iter().flat_map(|(user, used)| used.iter().map(move |used| (user, used)));
        imports.filter(|(user, used)| leads_to(used, user)).map(|(user, used)| format!("{user} uses {used}")).collect()
    }
}

#[test]
fn each_folder_imports_only_what_its_layer_allows() {
    // These files stand above every layer.
    for (module, source) in sources().iter().filter(|(module, _)| !["", "main", "fuzz"].contains(&module.as_str())) {
        let found = forbidden(module, source);
        assert!(found.is_empty(), "{module} imports {found:?}");
    }
}

#[test]
fn an_import_from_the_wrong_layer_is_found_however_it_is_written() {
    let source = "use crate::{host::{console, gui}, run::Run};\n// crate::engine\nlet room = crate::search::room();";
    assert_eq!(forbidden("host::script::run", source), ["host::gui", "run::Run", "search::room"]);
    assert_eq!(forbidden("host::script::run", "use super::{super::league, syntax};"), ["host::league"]);
}

#[test]
fn nothing_in_a_folder_imports_in_a_circle() {
    let circles = Crate::new(&sources()).circles();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    // `one` uses `two` in each case, so a circle is closed by whatever makes `two` use `one`.
    let circles_with = |file: &str, code: &str| {
        let mut sources = BTreeMap::from([
            ("", ""),
            ("top", "pub use deep::Thing as Lifted;"),
            ("top::deep", "pub use one::Thing;\nuse self::one as first;\npub struct Shared;"),
            ("top::deep::one", "use super::two::Other;\npub struct Thing;"),
            ("top::deep::two", ""),
            ("top::deep::two::inner", ""),
        ]);
        sources.insert(file, code);
        Crate::new(&Vec::from_iter(sources)).circles()
    };
    let circle = ["top::deep::one uses top::deep::two", "top::deep::two uses top::deep::one"];
    for code in [
        "use super::one::Thing;",
        "use super::one::*;",
        "use super::{Shared, one};",
        "use super::{\n    Shared,\n    one::{self, Thing},\n};",
        "use super::Thing;",
        "use super::first::Thing;",
        "use crate::top::Lifted;",
        "use crate::top;\nfn make() -> top::Lifted {}",
        "type Row = [i16; super::one::WIDTH];",
        "fn quote() { ('\"', crate::top::deep::one::make(), '\"') }",
        "mod inline {\n    use super::super::one;\n}",
    ] {
        assert_eq!(circles_with("top::deep::two", code), circle, "{code}");
    }
    assert_eq!(circles_with("top::deep::two::inner", "use super::super::Thing;"), circle);
    for code in ["use super::Shared;", "// super::one", "f(\"super::one\");", "mod tests {\n    use super::one;\n}"] {
        assert_eq!(circles_with("top::deep::two", code), [""; 0], "{code}");
    }
}
