//! With `--keep-going`, which engines sit out the rest of a run, and why.

use std::collections::BTreeMap;

use serde::Serialize;

use super::record::GameRecord;
use super::schedule::Fixture;
use super::settings::Settings;
use crate::game::Side;

const MOST_FORFEITS_IN_A_ROW: u32 = 10;

#[derive(Clone, Serialize)]
pub(crate) struct Absence {
    pub name: String,
    pub cause: String,
}

pub(super) struct Sidelines {
    causes: BTreeMap<usize, String>,
    forfeits_in_a_row: Vec<u32>,
}

impl Sidelines {
    pub(super) fn new(engines: usize) -> Self {
        Self { causes: BTreeMap::new(), forfeits_in_a_row: vec![0; engines] }
    }

    pub(super) fn holds(&self, entrant: usize) -> bool {
        self.causes.contains_key(&entrant)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.causes.is_empty()
    }

    pub(super) fn add(&mut self, entrant: usize, cause: String) {
        self.causes.entry(entrant).or_insert(cause);
    }

    /// Counts a game towards its players' rows of forfeits. `opener` was to move after the start.
    pub(super) fn note(&mut self, fixture: Fixture, opener: Side, game: &GameRecord) {
        let plies_played = game.times.iter().flatten().count();
        for (side, name) in [(Side::X, &game.x), (Side::O, &game.o)] {
            let entrant = fixture.players[side.index()];
            let row = &mut self.forfeits_in_a_row[entrant];
            if let Some(forfeit) = game.forfeit.as_ref().filter(|forfeit| forfeit.engine == *name) {
                *row += 1;
                if *row == MOST_FORFEITS_IN_A_ROW {
                    let cause = format!("it forfeited {row} games in a row; in the last, it {}", forfeit.cause);
                    self.add(entrant, cause);
                }
            } else if plies_played > usize::from(side != opener) {
                *row = 0;
            }
        }
    }

    pub(super) fn absences(self, settings: &Settings) -> Vec<Absence> {
        self.causes
            .into_iter()
            .map(|(entrant, cause)| Absence { name: settings.engines[entrant].name.clone(), cause })
            .collect()
    }
}
