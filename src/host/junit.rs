//! JUnit XML that is valid under Jenkins's schema, `junit-10.xsd`.

use minijinja::{Environment, context};
use serde::Serialize;

use crate::text::escaped;

#[derive(Serialize)]
pub(crate) struct Case {
    pub name: String,
    pub seconds: f64,
    /// Its headline and its details.
    pub failure: Option<[String; 2]>,
    /// Why, unless it failed.
    pub skipped: Option<String>,
}

/// The report of a `command`, with one suite named `class`.
pub(crate) fn report(command: &str, class: &str, seconds: f64, cases: Vec<Case>) -> anyhow::Result<String> {
    let values = context! { command, class, seconds, cases };
    // The name's ending turns escaping on.
    let xml = Environment::new().render_named_str("junit.xml", include_str!("junit.xml"), values)?;
    // XML cannot hold control characters even escaped, and a path reads better with its slashes.
    Ok(escaped(xml).replace("&#x2f;", "/") + "\n")
}
