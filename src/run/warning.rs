//! A warning about a run, which a web site can repeat without showing a local path.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Serialize)]
#[serde(transparent)]
pub(crate) struct Warning {
    pub whole: String,
    /// The same warning without any path.
    #[serde(skip)]
    pub public: String,
}

impl Warning {
    /// Only `place` may hold a path.
    pub(crate) fn at(place: impl fmt::Display, text: impl fmt::Display) -> Self {
        Self { whole: format!("{place}: {text}"), public: text.to_string() }
    }
}

impl From<String> for Warning {
    fn from(text: String) -> Self {
        Self { whole: text.clone(), public: text }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.whole)
    }
}
