//! The viewer's page: as files to serve, or as one file that holds all its styles and code.

use std::collections::BTreeMap;

use anyhow::Context;
use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Environment, Value, context};
use regex::Regex;
use serde::Serialize;

use crate::host::gui::{self, PageFile, page_files};

/// The viewer's own files. They import the common ones in `gui::FILES`, and are served beside them.
pub(super) const FILES: &[PageFile] = &page_files! {
    "text/css" in "/viewer/": "viewer.css" "tables.css";
    "text/javascript" in "/viewer/": "viewer.js" "place.js" "tables.js" "games.js" "replay.js";
};

const STYLE_SHEETS: [&str; 5] =
    ["common/theme.css", "common/board.css", "common/record.css", "viewer/tables.css", "viewer/viewer.css"];

/// JSON in which no name can close the script that holds it.
pub(super) fn embeddable(value: &impl Serialize) -> anyhow::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', r"\u003c"))
}

/// The text of one of the page's files. The folder may be left out of `name`, as no two files share a name.
fn source(name: &str) -> anyhow::Result<&'static str> {
    let file = FILES.iter().chain(gui::FILES.iter()).find(|(route, ..)| route.ends_with(&format!("/{name}")));
    file.map(|&(.., text)| text).with_context(|| format!("the page has no file {name}"))
}

/// The viewer's modules as `data:` addresses, since a page at `file://` may not load modules from files.
fn import_map() -> anyhow::Result<String> {
    let import = Regex::new(r#"from "\.(?:\./common)?/([\w.-]+)""#)?;
    let (mut imports, mut wanted) = (BTreeMap::new(), vec!["viewer.js".to_owned()]);
    while let Some(name) = wanted.pop() {
        let text = source(&name)?;
        // Nothing is relative to a `data:` address, so the modules find each other by their bare names.
        let encoded = BASE64_STANDARD.encode(&*import.replace_all(text, r#"from "$1""#));
        imports.insert(name, format!("data:text/javascript;base64,{encoded}"));
        let imported = import.captures_iter(text).map(|found| found[1].to_owned());
        wanted.extend(imported.filter(|name| !imports.contains_key(name)));
    }
    embeddable(&BTreeMap::from([("imports", imports)]))
}

fn render(values: Value) -> anyhow::Result<String> {
    Ok(Environment::new().render_named_str("viewer.html", include_str!("../../page/viewer/viewer.html"), values)?)
}

/// The page of `gui --run`, which asks the server for the index.
pub(super) fn served() -> anyhow::Result<String> {
    render(context! { sheets => STYLE_SHEETS })
}

/// The page of a site, with the index in it.
pub(super) fn standalone(index: &str) -> anyhow::Result<String> {
    let styles = STYLE_SHEETS.into_iter().map(source).collect::<anyhow::Result<String>>()?;
    render(context! { index, imports => import_map()?, styles })
}
