//! The results so far, in a few bytes a game.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use crate::host::stats::{HeadToHead, SprtState};
use crate::run::{Forfeit, GameRecord, Schedule, ScheduledGame, Settings, Shard};

const MOST_FORFEITS_LISTED: usize = 1000;

#[derive(Clone, Serialize)]
pub(crate) struct ListedForfeit {
    pub id: u64,
    #[serde(flatten)]
    pub forfeit: Forfeit,
}

pub(crate) struct Scoreboard {
    pub schedule: Schedule,
    /// The engines that have not been dropped, and their pairings as places in this list.
    pub names: Vec<String>,
    pub pairings: Vec<[usize; 2]>,
    /// For each of those pairings, its number in the schedule.
    pub scheduled: Vec<usize>,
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

impl Scoreboard {
    pub(crate) fn new(settings: &Settings, sprt_state: Option<SprtState>, shards: Vec<Option<Shard>>) -> Self {
        let schedule = Schedule::new(settings);
        let names: Vec<String> = settings.counted_engines().map(|engine| engine.name.clone()).collect();
        let places: Vec<_> =
            settings.engines.iter().map(|engine| names.iter().position(|name| *name == engine.name)).collect();
        let counted =
            |(pairing, &[first, second]): (usize, &[usize; 2])| Some((pairing, [places[first]?, places[second]?]));
        let (scheduled, pairings): (Vec<_>, Vec<_>) = schedule.pairings.iter().enumerate().filter_map(counted).unzip();
        Self {
            pairs: BTreeMap::new(),
            head_to_heads: vec![HeadToHead::default(); pairings.len()],
            games: 0,
            by_side: [0; 3],
            fingerprints: HashSet::new(),
            forfeit_counts: vec![0; names.len()],
            forfeits: BTreeMap::new(),
            sprt_state,
            next_pair: 0,
            shards,
            schedule,
            names,
            pairings,
            scheduled,
        }
    }

    /// A game's place in `pairings`, and its pair's key in `pairs`.
    fn place(&self, scheduled: ScheduledGame) -> Option<(usize, u64)> {
        let pairing = self.scheduled.binary_search(&scheduled.pairing).ok()?;
        Some((pairing, scheduled.round * self.pairings.len() as u64 + pairing as u64))
    }

    pub(crate) fn has(&self, scheduled: ScheduledGame) -> bool {
        let games = self.place(scheduled).and_then(|(_, key)| self.pairs.get(&key));
        games.is_some_and(|games| games[usize::from(scheduled.swapped)].is_some())
    }

    /// How many games a shard, or else the whole run, has when it is over.
    pub(crate) fn planned_games(&self, shard: Option<Shard>, rounds: u64) -> u64 {
        self.scheduled.iter().map(|&pairing| 2 * self.schedule.share(shard, pairing, rounds)).sum()
    }

    /// Counts a game that has not been counted yet.
    pub(crate) fn add(&mut self, scheduled: ScheduledGame, game: &GameRecord) {
        let Some(((pairing, key), result)) = self.place(scheduled).zip(game.result) else { return };
        let of_x = result.half_points_of_x();
        let of_first = if scheduled.swapped { 2 - of_x } else { of_x };
        let pair = self.pairs.entry(key).or_default();
        pair[usize::from(scheduled.swapped)] = Some(of_first);
        let head_to_head = &mut self.head_to_heads[pairing];
        head_to_head.games[usize::from(of_first)] += 1;
        if let [Some(first), Some(second)] = *pair {
            head_to_head.pairs[usize::from(first + second)] += 1;
        }
        self.games += 1;
        self.by_side[usize::from(of_x)] += 1;

        // Forfeits always count as distinct games, though early ones often have the same moves.
        self.fingerprints.insert(game.moves_hash() ^ game.forfeit().map_or(0, |_| game.id));
        if let Some(forfeit) = game.forfeit().cloned() {
            self.forfeit_counts[self.pairings[pairing][usize::from(of_first != 0)]] += 1;
            self.forfeits.insert(game.id, ListedForfeit { id: game.id, forfeit });
            if self.forfeits.len() > MOST_FORFEITS_LISTED {
                self.forfeits.pop_last();
            }
        }
        self.advance_sprt();
    }

    /// Feeds the SPRT whole pairs in schedule order, up to the first that is still missing.
    fn advance_sprt(&mut self) {
        while let Some(sprt_state) = self.sprt_state.as_mut().filter(|sprt_state| sprt_state.verdict().is_none()) {
            match self.pairs.get(&self.next_pair) {
                Some(&[Some(first), Some(second)]) => sprt_state.add(usize::from(first + second)),
                _ if self.pairs.range(self.next_pair..).next().is_none() => return,
                _ if self.shards.iter().any(|&shard| self.schedule.is_in(shard, self.scheduled[0], self.next_pair)) => {
                    return;
                }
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
        let pairings = self.pairings.len() as u64;
        self.pairs.iter().filter_map(move |(&key, games)| Some(((key % pairings) as usize, [games[0]?, games[1]?])))
    }
}
