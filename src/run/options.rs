//! The options that an engine is given, in the order that the user gave them.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Each name and value. In JSON they are keyed by the name in lower case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options(Vec<(String, String)>);

impl Options {
    /// Whether an option sets the rules, which the host and the engine must agree on.
    pub(crate) fn is_rule(name: &str) -> bool {
        ["Game", "UGI_Variant", "UCI_Variant", "MoveLimit"].iter().any(|rule| rule.eq_ignore_ascii_case(name))
    }

    /// An option that is given again goes last, with its new value.
    pub(crate) fn set(&mut self, name: &str, value: &str) {
        self.0.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        self.0.push((name.into(), value.into()));
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub(crate) fn values(&self) -> &[(String, String)] {
        &self.0
    }

    pub(crate) fn set_all(&mut self, options: &[(String, String)]) {
        options.iter().for_each(|(name, value)| self.set(name, value));
    }
}

impl Serialize for Options {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|option| (option.0.to_ascii_lowercase(), option)))
    }
}

impl<'de> Deserialize<'de> for Options {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let options = serde_json::Map::deserialize(deserializer)?.into_values().map(serde_json::from_value);
        options.collect::<Result<_, _>>().map(Self).map_err(D::Error::custom)
    }
}
