//! Imports run one way, as the table in `docs/architecture.md` says.

use std::collections::HashMap;
use std::fs;

use regex::Regex;

use crate::common::project;

#[test]
fn each_folder_imports_only_those_that_the_architecture_page_lists() {
    let page = fs::read_to_string(project("docs/architecture.md")).unwrap();
    let (row, name) = (Regex::new(r"(?m)^\| (`\w+/`.*) \| .* \|(.*)\|$").unwrap(), Regex::new(r"\w+").unwrap());
    let names = |text: &str| name.find_iter(text).map(|found| found.as_str().to_owned()).collect::<Vec<_>>();
    let mut allowed = HashMap::new();
    for (_, [folders, imports]) in row.captures_iter(&page).map(|row| row.extract()) {
        allowed.extend(names(folders).into_iter().map(|folder| (folder, names(imports))));
    }
    let import = Regex::new(r"\bcrate::(\w+|\{[^;]*\})").unwrap();
    let mut crossings = 0;
    for file in walkdir::WalkDir::new(project("src")).min_depth(2).into_iter().map(Result::unwrap) {
        let folder = file.path().strip_prefix(project("src")).unwrap().iter().next().unwrap().to_str().unwrap();
        let source = fs::read_to_string(file.path()).unwrap_or_default();
        let used = import.captures_iter(&source).flat_map(|found| names(&found[1]));
        for used in used.filter(|used| folder != "cli" && used != folder && allowed.contains_key(used)) {
            assert!(allowed[folder].contains(&used), "{} imports {used}", file.path().display());
            crossings += 1;
        }
    }
    assert!(crossings > 50, "{allowed:?}");
}
