//! The order in which games are played, which restarts few engines however many there are.
//!
//! Only some dozens of engines are kept running. So a group of *residents* stays, and the others visit it one at a time.

use crate::run::{Schedule, ScheduledGame};

/// With two processes of each, they leave room for the visitors among the pool's idle engines.
const RESIDENTS: usize = 24;
/// How many rounds a visitor plays before it leaves. A gauntlet would otherwise start an engine for each pair.
pub(super) const ROUNDS_A_VISIT: u64 = 8;

/// The two games of each of these pairings in each round. Rounds never go back by `ROUNDS_A_VISIT` or more.
pub(super) fn pairs(
    schedule: &Schedule,
    mut pairings: Vec<usize>,
    rounds: u64,
) -> impl Iterator<Item = [ScheduledGame; 2]> {
    let visits: Vec<Vec<usize>> = if pairings.iter().all(|&pairing| schedule.pairings[pairing][1] <= RESIDENTS) {
        vec![pairings]
    } else {
        let visit = |&pairing: &usize| (schedule.pairings[pairing][0] / RESIDENTS, schedule.pairings[pairing][1]);
        pairings.sort_by_key(visit);
        pairings.chunk_by(|a, b| visit(a) == visit(b)).map(<[usize]>::to_vec).collect()
    };
    let firsts = (0..rounds).step_by(ROUNDS_A_VISIT as usize);
    let stays = firsts.flat_map(move |first| visits.clone().into_iter().map(move |visit| (first, visit)));
    stays.flat_map(move |(first, visit)| {
        let stay = first..rounds.min(first + ROUNDS_A_VISIT);
        let pairs = stay.flat_map(move |round| visit.clone().into_iter().map(move |pairing| (pairing, round)));
        pairs.flat_map(|(pairing, round)| {
            Some([schedule.game(pairing, round, false)?, schedule.game(pairing, round, true)?])
        })
    })
}
