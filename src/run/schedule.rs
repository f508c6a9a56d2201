//! Who plays whom in each game: a pure function of the settings and the game's number.
//!
//! A *round* gives every pairing one pair from the same start. Pairs are numbered round by round, so adding rounds
//! renumbers nothing. Adding engines begins a new *stage*, whose pairs are numbered after all those of the last.

use std::collections::HashMap;

use super::Shard;
use super::settings::{Settings, Sharing, Stage};
use crate::game::random::mix;

/// No run is this long, and the limit keeps every id below 2^53, which any reader of JSON holds exactly.
const MOST_ROUNDS: u64 = 1 << 34;

#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    /// Every pairing in the order that it was added, including those of dropped engines.
    pub pairings: Vec<[usize; 2]>,
    index: HashMap<[usize; 2], usize>,
    /// How far each stage reaches. The last has no end.
    stages: Vec<Extent>,
    /// For each pairing, the shard that plays its first round, and the step to the shard that plays the next.
    shard_steps: Vec<(u64, u64)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    pairings: u64,
    rounds: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScheduledGame {
    /// From 1.
    pub id: u64,
    /// From 0, like `pairing`.
    pub round: u64,
    pub pairing: usize,
    /// Whether the pairing's second engine plays X.
    pub swapped: bool,
    /// The engines that play X and O.
    pub players: [usize; 2],
}

impl Schedule {
    pub(crate) fn new(settings: &Settings) -> Self {
        let (mut pairings, mut stages, mut earlier) = (Vec::new(), Vec::new(), 0);
        let current = Stage { engines: settings.engines.len(), pairs: MOST_ROUNDS };
        for &Stage { engines, pairs } in settings.stages.iter().chain([&current]) {
            let firsts = 0..if settings.gauntlet { 1 } else { engines };
            pairings
                .extend(firsts.flat_map(|first| (earlier.max(first + 1)..engines).map(move |second| [first, second])));
            stages.push(Extent { pairings: pairings.len() as u64, rounds: pairs });
            earlier = engines;
        }
        let name_hash = |engine: usize| u64::from(crc32fast::hash(settings.engines[engine].name.as_bytes()));
        let shard_step = |(pairing, &[first, second]): (u64, &[usize; 2])| match settings.sharing {
            Sharing::Pair if pairing < stages[0].pairings => (pairing, stages[0].pairings),
            Sharing::Pair | Sharing::Round => (0, 1),
            Sharing::Names => (mix(name_hash(first) + name_hash(second)) >> 32, 1),
        };
        let shard_steps = (0..).zip(&pairings).map(shard_step).collect();
        Self { index: pairings.iter().copied().zip(0..).collect(), pairings, stages, shard_steps }
    }

    /// Finds the first stage for which `reaches` holds. Returns the stage before it, and then that stage.
    fn stage(&self, reaches: impl Fn(&Extent) -> bool) -> Option<(Extent, Extent)> {
        let at = self.stages.iter().position(reaches)?;
        Some((at.checked_sub(1).map_or_else(Extent::default, |before| self.stages[before]), self.stages[at]))
    }

    pub(crate) fn game(&self, pairing: usize, round: u64, swapped: bool) -> Option<ScheduledGame> {
        let place = pairing as u64;
        let (before, stage) = self.stage(|stage| place < stage.pairings && round < stage.rounds)?;
        // The new pairings first catch up on the earlier rounds.
        let pair = if round < before.rounds {
            before.pairings * before.rounds + round * (stage.pairings - before.pairings) + place - before.pairings
        } else {
            round * stage.pairings + place
        };
        let [first, second] = self.pairings[pairing];
        let players = if swapped { [second, first] } else { [first, second] };
        Some(ScheduledGame { id: 2 * pair + u64::from(swapped) + 1, round, pairing, swapped, players })
    }

    pub(crate) fn game_with_id(&self, id: u64) -> Option<ScheduledGame> {
        let pair = id.checked_sub(1)? / 2;
        let (before, stage) = self.stage(|stage| pair < stage.pairings * stage.rounds)?;
        let (pairing, round) = if pair < stage.pairings * before.rounds {
            let (within, new) = (pair - before.pairings * before.rounds, stage.pairings - before.pairings);
            (before.pairings + within % new, within / new)
        } else {
            (pair % stage.pairings, pair / stage.pairings)
        };
        self.game(pairing as usize, round, id.is_multiple_of(2))
    }

    pub(crate) fn game_between(&self, [x, o]: [usize; 2], round: u64) -> Option<ScheduledGame> {
        self.game(*self.index.get(&[x.min(o), x.max(o)])?, round, x > o)
    }

    /// Whether a shard, or else the whole run, plays a pairing in a round.
    pub(crate) fn is_in(&self, shard: Option<Shard>, pairing: usize, round: u64) -> bool {
        let (first, step) = self.shard_steps[pairing];
        shard.is_none_or(|shard| shard.holds(first + round * step))
    }

    /// In how many of the first `rounds` rounds a shard plays a pairing.
    pub(crate) fn share(&self, shard: Option<Shard>, pairing: usize, rounds: u64) -> u64 {
        let period = shard.map_or(1, Shard::count);
        let held = (0..rounds.min(period)).filter(|&round| self.is_in(shard, pairing, round));
        held.map(|round| (rounds - round).div_ceil(period)).sum()
    }
}
