//! With `--keep-going`, which engines sit out the rest of a run, and why.

use std::collections::BTreeMap;

use crate::game::Side;
use crate::run::{Absence, GameRecord, ScheduledGame, Settings};

const LONGEST_STREAK: u32 = 10;

pub(super) struct Absences {
    causes: BTreeMap<usize, String>,
    streaks: Vec<u32>,
}

impl Absences {
    pub(super) fn new(engines: usize) -> Self {
        Self { causes: BTreeMap::new(), streaks: vec![0; engines] }
    }

    pub(super) fn holds(&self, engine: usize) -> bool {
        self.causes.contains_key(&engine)
    }

    pub(super) fn add(&mut self, engine: usize, cause: String) {
        self.causes.entry(engine).or_insert(cause);
    }

    /// Counts a game towards its players' streaks of forfeits. `opener` was to move after the start.
    pub(super) fn note(&mut self, scheduled: ScheduledGame, opener: Side, game: &GameRecord) {
        let plies_played = game.times.iter().flatten().count();
        for side in Side::BOTH {
            let engine = scheduled.players[side.index()];
            let streak = &mut self.streaks[engine];
            if let Some(forfeit) = game.forfeit.as_ref().filter(|forfeit| forfeit.engine == *game.player(side)) {
                *streak += 1;
                if *streak == LONGEST_STREAK {
                    let cause = format!("it forfeited {streak} games in a row; in the last, it {}", forfeit.cause);
                    self.add(engine, cause);
                }
            } else if plies_played > usize::from(side != opener) {
                *streak = 0;
            }
        }
    }

    pub(super) fn count(&self) -> usize {
        self.causes.len()
    }

    pub(super) fn noted_in(&self, settings: &Settings) -> Settings {
        let absence = |(&engine, cause): (&usize, &String)| Absence {
            name: settings.engines[engine].name.clone(),
            cause: cause.clone(),
        };
        Settings { sat_out: self.causes.iter().map(absence).collect(), ..settings.clone() }
    }
}
