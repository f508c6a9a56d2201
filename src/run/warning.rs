//! A warning about a run, which a web site can repeat without showing a local path.

use std::fmt;

use serde::{Serialize, Serializer};

#[derive(Clone)]
pub(crate) struct Warning {
    whole: String,
    pub public: String,
}

impl Warning {
    pub(crate) fn new(whole: String, public: String) -> Self {
        Self { whole, public }
    }

    /// Only `place` may hold a path.
    pub(crate) fn at(place: impl fmt::Display, text: impl fmt::Display) -> Self {
        Self::new(format!("{place}: {text}"), text.to_string())
    }
}

impl From<String> for Warning {
    fn from(text: String) -> Self {
        Self::new(text.clone(), text)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.whole)
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
