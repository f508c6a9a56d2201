//! All that defines a run. This is `match.json`.

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{bail, ensure};
use serde::{Deserialize, Serialize};

use super::{EngineConfig, Sprt};
use crate::game::{RuleSet, Setup};
use crate::text::quote;

/// The version of the run folder's format. It also fixes how starts and deals follow from the seed.
pub(crate) const FORMAT: u32 = 2;
pub(crate) const USUAL_TIMEOUT_SECONDS: f64 = 30.0;
const MOST_ENGINES: usize = 500;
const MOST_SHARDS: u32 = 1_000_000;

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
    ensure!(fits, "a match needs 2 to {MOST_ENGINES} engines, not {engines}; give --engine for each, or --bots");
    Ok(())
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub format: u32,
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
    /// In the order that they joined, with those that were dropped.
    pub engines: Vec<EngineConfig>,
    #[serde(default)]
    pub dropped: Vec<String>,
    /// Who has sat out since the run was last started.
    #[serde(default)]
    pub sat_out: Vec<Absence>,
    /// The size that the run had each time that engines were added.
    #[serde(default)]
    pub stages: Vec<Stage>,
    #[serde(default)]
    pub sharing: Sharing,
}

/// An engine that `--keep-going` took out of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Absence {
    pub name: String,
    pub cause: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub engines: usize,
    pub pairs: u64,
}

/// What decides the shard that plays a pair. Ids cannot, as they depend on when each engine joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Sharing {
    /// The pair's number, as in format 1. Engines that are added go by the round.
    #[default]
    Pair,
    Round,
    /// The round and the engines' names, for a run with too few rounds to give each shard one.
    Names,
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
    pub(crate) fn count(self) -> u64 {
        self.count.into()
    }

    /// How many shards come before it.
    #[cfg(target_os = "linux")]
    pub(crate) fn earlier(self) -> usize {
        self.index as usize - 1
    }

    /// The shards take turns, which count from 0.
    pub(crate) fn holds(self, turn: u64) -> bool {
        turn % u64::from(self.count) + 1 == u64::from(self.index)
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

impl Settings {
    pub(crate) fn from_json(text: &str) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }

        let Version { format } = serde_json::from_str(text)?;
        if !(1..=u64::from(FORMAT)).contains(&format) {
            bail!("its format is version {format}, and this tictac reads up to version {FORMAT}; use a newer one");
        }
        let settings: Self = serde_json::from_str(text)?;
        settings.validate().map(|()| settings)
    }

    pub(crate) fn validate(&self) -> anyhow::Result<()> {
        let engines = self.counted_engines().count();
        check_engine_count(self.engines.len()).and(check_engine_count(engines))?;
        let names: HashSet<&String> = self.engines.iter().map(|engine| &engine.name).collect();
        ensure!(names.len() == self.engines.len(), "two engines have the same name");
        ensure!(
            !self.gauntlet || !self.dropped.contains(&self.engines[0].name),
            "a gauntlet cannot drop its first engine"
        );
        let current = Stage { engines: self.engines.len(), pairs: self.pairs.unwrap_or(PAIRS.1) };
        let stages = [Stage { engines: 1, pairs: 1 }].into_iter().chain(self.stages.iter().copied()).chain([current]);
        let grows = stages.is_sorted_by(|before, after| before.engines < after.engines && before.pairs <= after.pairs);
        ensure!(self.stages.is_empty() || grows, "its stages do not fit its engines and pairs");
        let counts = MOVE_LIMIT.check(self.move_limit).and(CONCURRENCY.check(self.concurrency));
        counts.and(PAIRS.check(self.pairs.unwrap_or(1))).map_err(anyhow::Error::msg)?;
        ensure!(self.sprt.is_none() || engines == 2, "an SPRT compares two engines, not {engines}");
        ensure!(self.shard.is_none() || self.pairs.is_some(), "a shard cannot know when the SPRT ends; give --pairs");
        self.sprt.map_or(Ok(()), |sprt| sprt.validate().map_err(anyhow::Error::msg))
    }

    pub(crate) fn setup(&self) -> Setup {
        Setup::new(self.game).with_move_limit(self.move_limit)
    }

    pub(crate) fn engine(&self, name: &str) -> Option<&EngineConfig> {
        self.engines.iter().find(|engine| engine.name == name)
    }

    /// The engines that have not been dropped.
    pub(crate) fn counted_engines(&self) -> impl Iterator<Item = &EngineConfig> {
        self.engines.iter().filter(|engine| !self.dropped.contains(&engine.name))
    }

    pub(crate) fn most_threads(&self) -> usize {
        self.counted_engines()
            .filter_map(|engine| engine.options.get("Threads")?.trim().parse().ok())
            .fold(1, usize::max)
    }

    /// Adds those of `engines` that are new. `pairs` is how many each pairing had been given before they came.
    pub(crate) fn add_engines(&mut self, engines: &[EngineConfig], pairs: Option<u64>) {
        let new: Vec<EngineConfig> =
            engines.iter().filter(|engine| self.engine(&engine.name).is_none()).cloned().collect();
        if !new.is_empty() {
            self.stages.push(Stage { engines: self.engines.len(), pairs: pairs.unwrap_or(1) });
            self.engines.extend(new);
        }
    }
}
