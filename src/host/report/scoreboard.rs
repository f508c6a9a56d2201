//! The results so far, in a few bytes a game.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use crate::game::random::mix;
use crate::host::stats::{Field, Pentanomial, SprtState};
use crate::run::{Forfeit, GameRecord, Schedule, ScheduledGame, Settings, Shard};

const MOST_FORFEITS_LISTED: usize = 1000;

#[derive(Clone, Serialize)]
pub(crate) struct ListedForfeit {
    pub id: u64,
    #[serde(flatten)]
    pub forfeit: Forfeit,
}

/// The games that a pairing lacks because one of its engines sits out, or both do.
pub(crate) struct Walkovers {
    /// As places in `names`.
    pub engines: [usize; 2],
    pub games: u64,
    pub loses: [bool; 2],
}

#[derive(Clone, Copy, Default)]
struct Pair {
    /// The half points that the pairing's first engine took in each game.
    games: [Option<u8>; 2],
    /// Whether an earlier pair of the same two engines has the same moves and results.
    is_repeat: bool,
}

impl Pair {
    fn half_points(self) -> Option<usize> {
        Some(usize::from(self.games[0]? + self.games[1]?))
    }
}

#[derive(Default)]
pub(crate) struct Scoreboard {
    pub schedule: Schedule,
    /// The engines that have not been dropped, and their pairings as places in this list.
    pub names: Vec<String>,
    pub pairings: Vec<[usize; 2]>,
    /// For each of those pairings, its number in the schedule.
    pub scheduled: Vec<usize>,
    pairs: BTreeMap<u64, Pair>,
    /// For each pair with only one game so far, the hash of that game.
    halves: HashMap<u64, u64>,
    /// The key of the earliest pair with each hash.
    originals: HashMap<u64, u64>,
    /// For each pairing, its first engine's losses, draws and wins.
    pub records: Vec<[u64; 3]>,
    /// For each pairing, its complete pairs that repeat no other. The ratings and their errors come from these.
    pub evidence: Vec<Pentanomial>,
    pub repeated_pairs: u64,
    pub games: u64,
    /// X's losses, draws and wins.
    pub by_side: [u64; 3],
    /// A hash of each game that differs from the others.
    pub distinct_games: HashSet<u64>,
    pub forfeit_counts: Vec<u64>,
    /// The forfeits with the lowest ids.
    pub forfeits: BTreeMap<u64, ListedForfeit>,
    pub sprt_state: Option<SprtState>,
    /// The pair that the SPRT takes next.
    next_pair: u64,
    /// The shards that are being read. The SPRT does not wait for the pairs of any other.
    shards: Vec<Option<Shard>>,
}

impl Scoreboard {
    pub(crate) fn new(settings: &Settings, shards: Vec<Option<Shard>>) -> Self {
        let schedule = Schedule::new(settings);
        let names: Vec<String> = settings.counted_engines().map(|engine| engine.name.clone()).collect();
        let places: Vec<_> =
            settings.engines.iter().map(|engine| names.iter().position(|name| *name == engine.name)).collect();
        let counted =
            |(pairing, &[first, second]): (usize, &[usize; 2])| Some((pairing, [places[first]?, places[second]?]));
        let (scheduled, pairings): (Vec<_>, Vec<_>) = schedule.pairings.iter().enumerate().filter_map(counted).unzip();
        Self {
            records: vec![[0; 3]; pairings.len()],
            evidence: vec![[0; 5]; pairings.len()],
            forfeit_counts: vec![0; names.len()],
            // A shard sees too few of the pairs to test them. `report` tests the whole run.
            sprt_state: settings.sprt.filter(|_| settings.shard.is_none()).map(SprtState::new),
            shards,
            schedule,
            names,
            pairings,
            scheduled,
            ..Self::default()
        }
    }

    /// A game's place in `pairings`, and its pair's key in `pairs`.
    fn place(&self, scheduled: ScheduledGame) -> Option<(usize, u64)> {
        let pairing = self.scheduled.binary_search(&scheduled.pairing).ok()?;
        Some((pairing, scheduled.round * self.pairings.len() as u64 + pairing as u64))
    }

    pub(crate) fn has(&self, scheduled: ScheduledGame) -> bool {
        let pair = self.place(scheduled).and_then(|(_, key)| self.pairs.get(&key));
        pair.is_some_and(|pair| pair.games[usize::from(scheduled.swapped)].is_some())
    }

    /// How many games a shard, or else the whole run, has when it is over.
    pub(crate) fn planned_games(&self, shard: Option<Shard>, rounds: u64) -> u64 {
        self.scheduled.iter().map(|&pairing| 2 * self.schedule.share(shard, pairing, rounds)).sum()
    }

    /// The games that are not played, because an engine sits out.
    pub(crate) fn walkovers(&self, settings: &Settings) -> impl Iterator<Item = Walkovers> {
        let is_absent: Vec<bool> = self.names.iter().map(|name| settings.absence(name).is_some()).collect();
        let (mut all, mut has_played, mut has_missed) =
            (Vec::new(), vec![false; is_absent.len()], vec![false; is_absent.len()]);
        for (place, &engines) in self.pairings.iter().enumerate() {
            let (played, loses) = (self.records[place].iter().sum(), engines.map(|engine| is_absent[engine]));
            let rounds = settings.pairs.filter(|_| loses.contains(&true)).unwrap_or(0);
            let games = (2 * self.schedule.share(settings.shard, self.scheduled[place], rounds)).saturating_sub(played);
            for engine in engines {
                has_played[engine] |= played > 0;
                has_missed[engine] |= games > 0 && loses.contains(&false);
            }
            all.extend((games > 0).then_some(Walkovers { engines, games, loses }));
        }
        // An engine that has met every opponent who can play still wins its walkovers, even if it now sits out too.
        all.into_iter().map(move |walkovers| {
            let is_done = walkovers.engines.map(|engine| has_played[engine] && !has_missed[engine]);
            let is_spared = walkovers.loses == [true; 2] && is_done[0] != is_done[1];
            Walkovers { loses: if is_spared { is_done.map(|it| !it) } else { walkovers.loses }, ..walkovers }
        })
    }

    /// Counts a game that has not been counted yet.
    pub(crate) fn add(&mut self, scheduled: ScheduledGame, game: &GameRecord) {
        let Some(((pairing, key), result)) = self.place(scheduled).zip(game.result) else { return };
        let of_x = result.half_points_of_x();
        let of_first = if scheduled.swapped { 2 - of_x } else { of_x };
        self.records[pairing][usize::from(of_first)] += 1;
        self.games += 1;
        self.by_side[usize::from(of_x)] += 1;

        let hash = game.moves_hash();
        // Forfeits always count as distinct games, though early ones often have the same moves.
        self.distinct_games.insert(hash ^ game.forfeit().map_or(0, |_| game.id));
        // A pair's hash is the sum of these, so it does not matter which of its games ends first.
        let hash = mix(hash ^ mix(8 * pairing as u64 + 4 * u64::from(scheduled.swapped) + u64::from(of_first)));
        let pair = self.pairs.entry(key).or_default();
        pair.games[usize::from(scheduled.swapped)] = Some(of_first);
        match pair.half_points().zip(self.halves.remove(&key)) {
            Some((half_points, other)) => self.add_pair(pairing, key, half_points, hash.wrapping_add(other)),
            None => drop(self.halves.insert(key, hash)),
        }
        if let Some(forfeit) = game.forfeit().cloned() {
            self.forfeit_counts[self.pairings[pairing][usize::from(of_first != 0)]] += 1;
            self.forfeits.insert(game.id, ListedForfeit { id: game.id, forfeit });
            if self.forfeits.len() > MOST_FORFEITS_LISTED {
                self.forfeits.pop_last();
            }
        }
        self.advance_sprt();
    }

    /// Of two equal pairs, the later one in the schedule is the repeat, even if it ended first.
    fn add_pair(&mut self, pairing: usize, key: u64, half_points: usize, hash: u64) {
        let original = self.originals.entry(hash).or_insert(key);
        if *original == key {
            self.evidence[pairing][half_points] += 1;
        } else {
            self.pairs.entry(key.max(*original)).or_default().is_repeat = true;
            *original = key.min(*original);
            self.repeated_pairs += 1;
        }
    }

    /// Feeds the SPRT whole pairs in schedule order, up to the first that is still missing.
    fn advance_sprt(&mut self) {
        while let Some(sprt_state) = self.sprt_state.as_mut().filter(|sprt_state| sprt_state.verdict.is_none()) {
            match self.pairs.get(&self.next_pair).and_then(|pair| Some((pair.is_repeat, pair.half_points()?))) {
                Some((true, _)) => sprt_state.repeats_in_a_row += 1,
                Some((false, half_points)) => sprt_state.add(half_points),
                _ if self.pairs.range(self.next_pair..).next().is_none() => return,
                _ if self.shards.iter().any(|&shard| self.schedule.is_in(shard, self.scheduled[0], self.next_pair)) => {
                    return;
                }
                _ => {}
            }
            self.next_pair += 1;
        }
    }

    /// Each complete pair that is no repeat, in schedule order: its pairing, and the first engine's half points.
    pub(crate) fn distinct_pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let (pairings, distinct) = (self.pairings.len() as u64, self.pairs.iter().filter(|(_, pair)| !pair.is_repeat));
        distinct.filter_map(move |(&key, pair)| Some(((key % pairings) as usize, pair.half_points()?)))
    }

    pub(super) fn field(&self, pairs: &[Pentanomial], anchor: Option<&str>) -> Field {
        Field::fit(self.names.len(), &self.pairings, pairs, self.names.iter().position(|name| Some(&**name) == anchor))
    }
}
