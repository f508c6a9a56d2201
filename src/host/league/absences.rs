//! With `--keep-going`, which engines sit out the rest of a run, and why.

use std::collections::BTreeMap;

use crate::game::Side;
use crate::run::{Absence, GameRecord, Settings, Unfit};

const LONGEST_STREAK: u32 = 10;

/// Each engine's forfeits in a row, by its number.
#[derive(Default)]
pub(super) struct Streaks(BTreeMap<usize, u32>);

impl Streaks {
    /// Counts a game between these engines, and returns one that must now sit out. `opener` was to move first.
    pub(super) fn note(&mut self, engines: [usize; 2], opener: Side, game: &GameRecord) -> Option<(usize, Unfit)> {
        let (plies_played, mut benched) = (game.plies.iter().filter(|ply| !ply.is_book).count(), None);
        for (side, engine) in Side::BOTH.into_iter().zip(engines) {
            let streak = self.0.entry(engine).or_default();
            if let Some(forfeit) = game.forfeit().filter(|_| game.winner() == Some(!side)) {
                *streak += 1;
                let why = Unfit::Forfeits { games: *streak, last: forfeit.cause.clone() };
                benched = (*streak == LONGEST_STREAK).then_some((engine, why));
            } else if plies_played > usize::from(side != opener) {
                *streak = 0;
            }
        }
        benched
    }
}

/// Why engines sit out, by their numbers.
pub(super) type Absences = BTreeMap<usize, Unfit>;

pub(super) fn noted(absences: &Absences, settings: &Settings) -> Settings {
    let absence = |(&engine, why): (&usize, &Unfit)| Absence { name: settings.engines[engine].name.clone(), why: why.clone() };
    Settings { sat_out: absences.iter().map(absence).collect(), ..settings.clone() }
}
