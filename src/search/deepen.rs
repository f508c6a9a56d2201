//! Iterative deepening over the root's moves, with several lines and several threads, for either game.

use std::thread;

use super::control::{Control, Listener, NodeCounter, Stopped};
use super::report::Evaluation;
use super::transpositions::Transpositions;
use crate::has_room;

pub(crate) const FULL_SKILL: u8 = 20;

/// The settings and shared state of one search.
pub(super) struct Task<'a> {
    pub control: &'a Control<'a>,
    pub transpositions: &'a Transpositions,
    /// How many of the best moves get an exact value.
    pub exact_lines: usize,
    /// How many of those are reported.
    pub shown_lines: usize,
    pub most_depth: u32,
    pub threads: usize,
    pub skill: u8,
    /// Seeds the random choices of a `skill` below full.
    pub seed: u64,
}

/// One thread of one game's search.
pub(super) trait Worker {
    type Move: Copy + PartialEq + Sync;

    /// The value of a root move: exact if above `floor`, else an upper bound.
    fn value(
        &mut self,
        counter: &mut NodeCounter,
        mv: Self::Move,
        depth: u32,
        floor: Option<i32>,
    ) -> Result<i32, Stopped>;

    /// What to report of a move. `whole_depth` says that every move was searched to `depth`, which a proof needs.
    fn evaluation(&self, root: Root<Self::Move>, depth: u32, whole_depth: bool) -> Evaluation;

    /// Whether a value says that the move loses by force.
    fn is_lost(&self, value: i32) -> bool;

    /// The depth to search after `depth`, or `None` if the `best` moves' values are final.
    fn next_depth(&self, depth: u32, best: &[Root<Self::Move>]) -> Option<u32>;
}

#[derive(Clone, Copy)]
pub(super) struct Root<M> {
    pub mv: M,
    pub value: i32,
}

/// Ranks the moves, best first. Helper threads search the same tree, and help by filling the table.
pub(super) fn search<A: Worker>(
    task: &Task,
    moves: &[A::Move],
    worker: impl Fn(usize) -> A + Sync,
    listener: &mut Listener,
) -> Vec<Root<A::Move>> {
    thread::scope(|scope| {
        for number in (1..task.threads).take_while(|_| !task.control.must_end() && has_room(0)) {
            let worker = &worker;
            let help = move || drop(deepen(task, moves, worker(number), NodeCounter::new(task.control, None)));
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, help) {
                log::warn!("searching with {number} threads, as no more can be started: {error}");
                break;
            }
        }
        let ranked = deepen(task, moves, worker(0), NodeCounter::new(task.control, Some(listener)));
        task.control.finish();
        ranked
    })
}

fn deepen<A: Worker>(task: &Task, moves: &[A::Move], mut worker: A, mut counter: NodeCounter) -> Vec<Root<A::Move>> {
    let mut ranked: Vec<_> = moves.iter().map(|&mv| Root { mv, value: 0 }).collect();
    let exact_lines = task.exact_lines.min(moves.len());
    let (mut depth, mut last_depth) = (1, 0);
    loop {
        let found = rank(&mut worker, &mut counter, &ranked, depth, exact_lines);
        if found.len() < ranked.len() {
            if exact_lines == 1
                && let Some((better, searched)) = salvage(&worker, &ranked, &found)
            {
                report(&worker, &mut counter, &[better], if searched { depth } else { last_depth }, false);
                ranked = vec![better];
            } else if task.shown_lines == 1 {
                // UCI wants the last line to count all the work.
                report(&worker, &mut counter, &ranked[..1], last_depth, true);
            }
            return ranked;
        }
        ranked = found;
        report(&worker, &mut counter, &ranked[..task.shown_lines.min(exact_lines)], depth, true);
        counter.may_stop = true;

        // Past half of the usual time, another depth would mostly go unfinished.
        let time_is_up =
            task.control.budget.target.is_some_and(|target| moves.len() == 1 || task.control.elapsed() >= target / 2);
        match worker.next_depth(depth, &ranked[..exact_lines]) {
            Some(next) if depth < task.most_depth && !(time_is_up && counter.is_main()) && counter.check().is_ok() => {
                (last_depth, depth) = (depth, next.min(task.most_depth));
            }
            _ => return ranked,
        }
    }
}

/// Searches the moves in order until it is stopped, and returns those that it finished, the best first.
fn rank<A: Worker>(
    worker: &mut A,
    counter: &mut NodeCounter,
    moves: &[Root<A::Move>],
    depth: u32,
    exact_lines: usize,
) -> Vec<Root<A::Move>> {
    let mut found: Vec<Root<A::Move>> = Vec::with_capacity(moves.len());
    for &Root { mv, .. } in moves {
        let floor = found.get(exact_lines - 1).map(|root| root.value);
        let Ok(value) = worker.value(counter, mv, depth, floor) else { break };
        let place = found.iter().take(exact_lines).position(|root| root.value < value);
        found.insert(place.unwrap_or(found.len()), Root { mv, value });
    }
    found
}

/// Looks in an unfinished depth for a better move than the last depth's best. The flag says whether the unfinished
/// depth searched that move; if all that it searched lose, an unsearched one is the better hope.
fn salvage<A: Worker>(worker: &A, before: &[Root<A::Move>], found: &[Root<A::Move>]) -> Option<(Root<A::Move>, bool)> {
    let best = *found.first()?;
    let hopeful = before[found.len()..].iter().find(|root| !worker.is_lost(root.value));
    match hopeful {
        Some(&hopeful) if worker.is_lost(best.value) => Some((hopeful, false)),
        _ => (best.mv != before[0].mv).then_some((best, true)),
    }
}

fn report<A: Worker>(worker: &A, counter: &mut NodeCounter, lines: &[Root<A::Move>], depth: u32, whole_depth: bool) {
    if !counter.is_main() {
        return;
    }
    for (index, &root) in lines.iter().enumerate() {
        counter.report_line(depth, index + 1, worker.evaluation(root, depth, whole_depth));
    }
}
