//! The results so far, in a few bytes a game.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::{Context, ensure};
use serde::Serialize;

use super::record::{Forfeit, GameRecord};
use super::schedule::{Fixture, Schedule};
use super::settings::{Settings, Shard};
use super::statistics::{HeadToHead, SprtState};

const MOST_FORFEITS_LISTED: usize = 1000;

#[derive(Clone, Serialize)]
pub(crate) struct ListedForfeit {
    pub id: u64,
    pub reason: String,
    #[serde(flatten)]
    pub forfeit: Forfeit,
}

pub(crate) struct Tally {
    pub schedule: Schedule,
    names: Vec<String>,
    /// For each pair, the half points of its pairing's first engine in each game.
    pairs: BTreeMap<u64, [Option<u8>; 2]>,
    /// The results of each pairing.
    pub head_to_heads: Vec<HeadToHead>,
    pub games: u64,
    /// X's losses, draws and wins.
    pub by_side: [u64; 3],
    fingerprints: HashSet<u64>,
    pub forfeit_counts: Vec<u64>,
    /// The forfeits with the lowest ids.
    pub forfeits: BTreeMap<u64, ListedForfeit>,
    pub sprt_state: Option<SprtState>,
    /// The pair that the SPRT takes next, and the shards from which pairs can come at all.
    next_pair: u64,
    shards: Vec<Option<Shard>>,
}

impl Tally {
    pub(crate) fn new(settings: &Settings, sprt_state: Option<SprtState>, shards: Vec<Option<Shard>>) -> Self {
        let schedule = Schedule::new(settings);
        Self {
            names: settings.engines.iter().map(|engine| engine.name.clone()).collect(),
            pairs: BTreeMap::new(),
            head_to_heads: vec![HeadToHead::default(); schedule.pairings.len()],
            games: 0,
            by_side: [0; 3],
            fingerprints: HashSet::new(),
            forfeit_counts: vec![0; settings.engines.len()],
            forfeits: BTreeMap::new(),
            sprt_state,
            next_pair: 0,
            shards,
            schedule,
        }
    }

    pub(crate) fn has(&self, fixture: Fixture) -> bool {
        self.pairs.get(&fixture.pair).is_some_and(|games| games[usize::from(fixture.swapped)].is_some())
    }

    /// Counts a game, unless one with the same id has been counted already.
    pub(crate) fn add(&mut self, game: &GameRecord) -> anyhow::Result<()> {
        let fixture = self.schedule.fixture_of(game.id).context("a game's id counts from 1")?;
        let [x, o] = fixture.players;
        ensure!(
            game.x == self.names[x] && game.o == self.names[o],
            "game {} is between other engines than match.json says",
            game.id
        );
        if self.has(fixture) {
            return Ok(());
        }
        let of_x = game.result.half_points_of_x();
        let of_first = if fixture.swapped { 2 - of_x } else { of_x };
        let pair = self.pairs.entry(fixture.pair).or_default();
        pair[usize::from(fixture.swapped)] = Some(of_first);
        let head_to_head = &mut self.head_to_heads[self.schedule.pairing_of(fixture.pair)];
        head_to_head.games[usize::from(of_first)] += 1;
        if let [Some(first), Some(second)] = *pair {
            head_to_head.pairs[usize::from(first + second)] += 1;
        }
        self.games += 1;
        self.by_side[usize::from(of_x)] += 1;

        // Forfeits always count as distinct games, though early ones often have the same moves.
        let forfeit_id = game.forfeit.as_ref().map(|_| game.id);
        self.fingerprints.insert(BuildHasherDefault::<DefaultHasher>::new().hash_one((
            &game.fen,
            &game.moves,
            forfeit_id,
        )));
        if let Some(forfeit) = game.forfeit.clone() {
            self.forfeit_counts[if of_x == 0 { x } else { o }] += 1;
            self.forfeits.insert(game.id, ListedForfeit { id: game.id, reason: game.reason.clone(), forfeit });
            if self.forfeits.len() > MOST_FORFEITS_LISTED {
                self.forfeits.pop_last();
            }
        }
        self.advance_sprt();
        Ok(())
    }

    /// Feeds the SPRT whole pairs in schedule order, up to the first that is still missing.
    fn advance_sprt(&mut self) {
        while let Some(sprt_state) = self.sprt_state.as_mut().filter(|sprt_state| sprt_state.verdict().is_none()) {
            match self.pairs.get(&self.next_pair) {
                Some(&[Some(first), Some(second)]) => sprt_state.add(usize::from(first + second)),
                _ if self.shards.iter().any(|shard| shard.is_none_or(|shard| shard.holds(self.next_pair))) => return,
                _ => {}
            }
            self.next_pair += 1;
        }
    }

    pub(crate) fn distinct_games(&self) -> u64 {
        self.fingerprints.len() as u64
    }

    /// Each whole pair in schedule order: its pairing, and the first engine's half points in its games.
    pub(crate) fn whole_pairs(&self) -> impl Iterator<Item = (usize, [u8; 2])> {
        self.pairs.iter().filter_map(|(&pair, games)| Some((self.schedule.pairing_of(pair), [games[0]?, games[1]?])))
    }
}
