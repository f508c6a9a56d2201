//! One share of a run's pairs.

use serde::{Deserialize, Serialize};

use crate::text::quote;

const MOST_SHARDS: u32 = 1_000_000;

/// The `index`th of `count` shares of the pairs, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    pub(crate) fn count(self) -> u64 {
        self.count.into()
    }

    /// How many shards come before it.
    #[cfg(target_os = "linux")]
    pub(crate) fn earlier(self) -> usize {
        self.index as usize - 1
    }

    /// Whether a turn is this shard's. The shards take turns in order, and the first turn is 0.
    pub(crate) fn holds(self, turn: u64) -> bool {
        turn % u64::from(self.count) + 1 == u64::from(self.index)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }));
        shard.filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= MOST_SHARDS).ok_or_else(|| {
            format!("{} is not K/N with K from 1 to N, and N up to a million, such as 2/8", quote(&text))
        })
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        format!("{}/{}", shard.index, shard.count)
    }
}
