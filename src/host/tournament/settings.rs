//! All that defines a run. This is `match.json`.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entrant::Entrant;
use super::statistics::Sprt;
use crate::game::text::{excerpt, quote};
use crate::game::{RuleSet, Setup};

/// The version of the run folder's format. It also fixes how starts and deals follow from the seed.
pub(crate) const FORMAT: u32 = 1;
const MOST_ENGINES: usize = 500;
const MOST_SHARDS: u32 = 1_000_000;
const QUOTED_VALUE_CHARS: usize = 80;

/// A setting that counts from 1: its name, and the most that it may be.
#[derive(Clone, Copy)]
pub(crate) struct Count(&'static str, u64);

pub(crate) const PAIRS: Count = Count("pairs", 1_000_000_000);
pub(crate) const MOVE_LIMIT: Count = Count("the move limit", 100_000);
pub(crate) const CONCURRENCY: Count = Count("concurrency", 1024);

impl Count {
    pub(crate) fn check<T: Copy + TryInto<u64>>(self, value: T) -> Result<T, String> {
        let Count(name, most) = self;
        let fits = value.try_into().is_ok_and(|value| (1..=most).contains(&value));
        if fits { Ok(value) } else { Err(format!("{name} must be from 1 to {most}")) }
    }
}

pub(crate) fn check_engine_count(engines: usize) -> anyhow::Result<()> {
    let fits = (2..=MOST_ENGINES).contains(&engines);
    ensure!(fits, "a match needs 2 to {MOST_ENGINES} engines, not {engines}; give --engine for each");
    Ok(())
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub format: u32,
    #[serde(with = "by_name")]
    pub game: RuleSet,
    pub seed: u64,
    pub move_limit: u32,
    pub gauntlet: bool,
    /// For each pairing; `None` leaves the end to the SPRT.
    pub pairs: Option<u64>,
    pub sprt: Option<Sprt>,
    pub book: Option<BookFingerprint>,
    pub shard: Option<Shard>,
    pub concurrency: usize,
    pub timeout: f64,
    pub engines: Vec<Entrant>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BookFingerprint {
    pub path: PathBuf,
    /// The hash of the book's starts alone, so that comments and line ends do not change it.
    pub sha256: String,
}

/// The `index`th of `count` shares of the pairs, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// How many of the first `pairs` pairs it holds.
    pub(crate) fn share_of(self, pairs: u64) -> u64 {
        (pairs + u64::from(self.count - self.index)) / u64::from(self.count)
    }

    /// Pairs count from 0 here.
    pub(crate) fn holds(self, pair: u64) -> bool {
        pair % u64::from(self.count) + 1 == u64::from(self.index)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }));
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= MOST_SHARDS)
            .ok_or_else(|| format!("{} is not K/N with K from 1 to N, and N up to a million, such as 2/8", quote(text)))
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

pub(crate) mod by_name {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use crate::game::RuleSet;

    pub(crate) fn serialize<S: Serializer>(rule_set: &RuleSet, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(rule_set.name())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<RuleSet, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

impl Settings {
    pub(crate) fn from_json(text: &str) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }

        let Version { format } = serde_json::from_str(text)?;
        if format != u64::from(FORMAT) {
            bail!("its format is version {format}, and this tictac reads version {FORMAT}; use a newer one");
        }
        let settings: Self = serde_json::from_str(text)?;
        settings.validate().map(|()| settings)
    }

    pub(crate) fn validate(&self) -> anyhow::Result<()> {
        let engines = self.engines.len();
        check_engine_count(engines)?;
        let counts = MOVE_LIMIT.check(self.move_limit).and(CONCURRENCY.check(self.concurrency));
        counts.and(PAIRS.check(self.pairs.unwrap_or(1))).map_err(anyhow::Error::msg)?;
        ensure!(self.sprt.is_none() || engines == 2, "an SPRT compares two engines, not {engines}");
        ensure!(self.shard.is_none() || self.pairs.is_some(), "a shard cannot know when the SPRT ends; give --pairs");
        self.sprt.map_or(Ok(()), |sprt| sprt.validate().map_err(anyhow::Error::msg))
    }

    pub(crate) fn setup(&self) -> Setup {
        Setup::new(self.game).with_move_limit(self.move_limit)
    }

    /// The first way in which another run plays different games, in words. The book and the programs may have moved.
    pub(crate) fn difference(&self, other: &Settings) -> Option<String> {
        let essence = |settings: &Settings| {
            let mut essence =
                Self { pairs: None, sprt: None, shard: None, concurrency: 0, timeout: 0.0, ..settings.clone() };
            essence.book.iter_mut().for_each(|book| book.path.clear());
            essence.engines.iter_mut().flat_map(|engine| &mut engine.cmd).for_each(PathBuf::clear);
            essence.engines.iter_mut().for_each(|engine| engine.release = None);
            serde_json::to_value(essence).unwrap_or_default()
        };
        let differing = |this: &Value, that: &Value| {
            let (key, value) = this.as_object()?.iter().find(|(key, value)| that[key] != **value)?;
            let [was, is] = [value, &that[key]].map(|value| excerpt(&value.to_string(), QUOTED_VALUE_CHARS));
            Some(match key.as_str() {
                "sha256" => "its binary or script has changed".to_owned(),
                "cmd" => "its cmd was given in only one of them".to_owned(),
                "book" => "the book has changed".to_owned(),
                _ => format!("{key} was {was}, and is now {is}"),
            })
        };
        let (this, that) = (essence(self), essence(other));
        let same_count = self.engines.len() == other.engines.len();
        let in_engine = self.engines.iter().enumerate().filter(|_| same_count).find_map(|(at, engine)| {
            Some(format!("engine {}: {}", quote(&engine.name), differing(&this["engines"][at], &that["engines"][at])?))
        });
        in_engine.or_else(|| differing(&this, &that))
    }

    /// Why a stored run cannot go on with `new` settings.
    pub(crate) fn obstacle_to_resuming(&self, new: &Settings) -> Option<String> {
        let pairs = |settings: &Settings| settings.pairs.unwrap_or(u64::MAX);
        self.difference(new)
            .or_else(|| (self.sprt != new.sprt).then(|| "the sprt has changed".into()))
            .or_else(|| (self.shard != new.shard).then(|| "the shard has changed".into()))
            .or_else(|| {
                (pairs(new) < pairs(self)).then(|| "it was begun with more pairs, and pairs can only be added".into())
            })
    }
}
