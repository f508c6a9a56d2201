//! All that defines a run.

use std::collections::HashSet;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use super::difference::first_difference;
use super::{Absence, Entrant, Shard, Sprt, Unfit};
use crate::game::{RuleSet, Setup, random};

pub(crate) const USUAL_TIMEOUT_SECONDS: f64 = 30.0;
const MOST_ENGINES: usize = 500;

/// A setting that counts from 1: its name, and the most that it may be.
#[derive(Clone, Copy)]
pub(crate) struct Count(&'static str, u64);

pub(crate) const PAIRS: Count = Count("pairs", 1_000_000_000);
pub(crate) const MOVE_LIMIT: Count = Count("the move limit", 100_000);
pub(crate) const CONCURRENCY: Count = Count("concurrency", 1024);

impl Count {
    fn check<T: Copy + TryInto<u64>>(self, value: Option<T>) -> Result<T, String> {
        let Count(name, most) = self;
        let fits = |&value: &T| value.try_into().is_ok_and(|value| (1..=most).contains(&value));
        value.filter(fits).ok_or_else(|| format!("{name} must be from 1 to {most}"))
    }

    pub(crate) fn parser<T: Copy + TryInto<u64> + FromStr>(self) -> impl Fn(&str) -> Result<T, String> + Clone {
        move |word| self.check(word.parse().ok())
    }
}

pub(crate) fn check_engine_count(engines: usize) -> anyhow::Result<()> {
    let fits = (2..=MOST_ENGINES).contains(&engines);
    ensure!(fits, "a match needs 2 to {MOST_ENGINES} engines, not {engines}; give --engine for each, or --bots");
    Ok(())
}

/// What decides the rules, the starts and the deals, in a run and in a tuning.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub game: RuleSet,
    pub seed: u64,
    pub move_limit: u32,
    pub book: Option<BookFingerprint>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    #[serde(flatten)]
    pub terms: Terms,
    pub gauntlet: bool,
    /// For each pairing; `None` leaves the end to the SPRT.
    pub pairs: Option<u64>,
    pub sprt: Option<Sprt>,
    pub shard: Option<Shard>,
    pub concurrency: usize,
    pub timeout: f64,
    /// In the order that they joined, with those that were dropped.
    pub engines: Vec<Entrant>,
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
    /// The release that began it. Those before 2.0 did not say.
    pub begun_by: Option<String>,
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
    /// The round and the two engines' names, and no other setting. Every new run uses this.
    Names,
    /// The round, as in most runs of releases 1.1 and 1.2.
    Round,
    /// The pair's number, as in format 1. Engines that are added go by the round.
    #[default]
    Pair,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BookFingerprint {
    pub path: PathBuf,
    /// The hash of the book's starts alone, so that comments and line ends do not change it.
    pub sha256: String,
}

impl Terms {
    pub(crate) fn setup(&self) -> Setup {
        Setup::new(self.game).with_move_limit(self.move_limit)
    }

    /// The first way in which `new` gives other games. A book may have moved.
    pub(crate) fn difference(&self, new: &Self) -> Option<String> {
        let [was, is] = [self, new].map(|terms| terms.book.as_ref().map(|book| &book.sha256));
        let change = first_difference([self, new].map(|terms| Self { book: None, ..*terms }));
        change.or((was != is).then(|| "the book has changed".into()))
    }
}

impl Settings {
    /// The first way in which `new` plays other games, apart from its engines.
    pub(crate) fn difference(&self, new: &Self) -> Option<String> {
        let change = self.terms.difference(&new.terms);
        change.or((self.gauntlet != new.gauntlet).then(|| "only one of them is a gauntlet".into()))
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
        let counts = MOVE_LIMIT.check(Some(self.terms.move_limit)).and(CONCURRENCY.check(Some(self.concurrency)));
        counts.and(PAIRS.check(self.pairs.or(Some(1)))).map_err(anyhow::Error::msg)?;
        ensure!(self.sprt.is_none() || engines == 2, "an SPRT compares two engines, not {engines}");
        ensure!(self.shard.is_none() || self.pairs.is_some(), "a shard cannot know when the SPRT ends; give --pairs");
        self.sprt.map_or(Ok(()), |sprt| sprt.validate().map_err(anyhow::Error::msg))
    }

    pub(crate) fn engine(&self, name: &str) -> Option<&Entrant> {
        self.engines.iter().find(|engine| engine.name == name)
    }

    pub(crate) fn absence(&self, name: &str) -> Option<&Absence> {
        self.sat_out.iter().find(|absence| absence.name == name)
    }

    /// An engine keeps the first cause that it is given. The list is in the order of the engines.
    pub(crate) fn sit_out(&mut self, engine: usize, why: Unfit) {
        let name = self.engines[engine].name.clone();
        self.sat_out.push(Absence { name, why });
        self.sat_out = self.engines.iter().filter_map(|engine| self.absence(&engine.name)).cloned().collect();
    }

    /// The engines that have not been dropped.
    pub(crate) fn counted_engines(&self) -> impl Iterator<Item = &Entrant> {
        self.engines.iter().filter(|engine| !self.dropped.contains(&engine.name))
    }

    /// The seed of two engines' own deals, if they have any. It is the same in every shard, whoever joined first.
    pub(crate) fn pairing_seed(&self, players: [usize; 2]) -> Option<u64> {
        let mut players = players.map(|engine| (&self.engines[engine].name, self.engines[engine].version));
        players.sort();
        // A version has its high bits set, so that it is not taken for a byte of a name.
        let words =
            players.iter().flat_map(|(name, version)| name.bytes().map(u64::from).chain([!version.unwrap_or(0)]));
        players.iter().any(|(_, version)| version.is_some()).then(|| words.fold(self.terms.seed, random::output))
    }

    /// Adds those of `engines` that are new. `pairs` is how many each pairing had been given before they came.
    pub(crate) fn add_engines(&mut self, engines: &[Entrant], pairs: Option<u64>) {
        let new: Vec<Entrant> = engines.iter().filter(|engine| self.engine(&engine.name).is_none()).cloned().collect();
        if !new.is_empty() {
            self.stages.push(Stage { engines: self.engines.len(), pairs: pairs.unwrap_or(1) });
            self.engines.extend(new);
        }
    }
}
