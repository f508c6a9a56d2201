//! Plays the steps' games side by side, and takes their results in order.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};

use super::state::State;
use crate::game::Game;
use crate::host::client::Fault;
use crate::host::referee::{Played, Pool};
use crate::host::{console, interrupt, jobs};
use crate::lock;
use crate::run::openings::Openings;
use crate::text::{self, count};

/// If the process is killed, about this much play is lost, and must be repeated.
const STORE_EVERY: Duration = Duration::from_secs(1);
/// The time between two stores is at least this many times as long as a store takes.
const PLAY_PER_STORE: u32 = 30;
/// Each job after the first lets this many more games begin early, so that few jobs wait for a step's last game.
const GAMES_A_JOB: u64 = 6;

type Store<'a> = &'a (dyn Fn(&State) -> anyhow::Result<()> + Sync);

struct Step {
    rivals: [Vec<(String, String)>; 2],
    games_left: u64,
    result: i32,
    forfeits: [u64; 2],
}

struct Progress {
    state: State,
    values: Vec<f64>,
    /// The steps after those in `state`, whose games may be played.
    open: VecDeque<Step>,
    has_failed: bool,
    next_store: Instant,
    shown: console::Headline,
}

struct Tuner<'a> {
    pool: &'a Pool,
    store: Store<'a>,
    progress: Mutex<Progress>,
    step_opened: Condvar,
}

/// Returns the state that was reached, which Ctrl-C may leave short of the end.
pub(super) fn play(state: State, pool: &Pool, mut openings: Openings, store: Store) -> anyhow::Result<State> {
    let (plan, concurrency) = (state.spsa.schedule, pool.seating.concurrency);
    let pairs = state.pairs()..plan.pairs;
    let mut progress = Progress {
        values: state.spsa.replay(&state.results, |_, _| {}),
        open: VecDeque::new(),
        has_failed: false,
        next_store: Instant::now(),
        shown: console::Headline::new(Some(plan.pairs), pairs.start, "pair"),
        state,
    };
    let steps_at_once = 1 + (GAMES_A_JOB * (concurrency as u64 - 1) / (2 * plan.pairs_per_step)) as usize;
    (0..steps_at_once).for_each(|_| progress.open_step());
    let tuner = Tuner { pool, store, progress: progress.into(), step_opened: Condvar::new() };
    let games = pairs.flat_map(|pair| [(pair, [0, 1]), (pair, [1, 0])]);
    let tasks = games.map(|(pair, engines)| (pair, engines, openings.of_round(pair, interrupt::requested)));
    let play = |job: &mut Option<usize>, (pair, engines, start): (u64, [usize; 2], anyhow::Result<Game>)| {
        let id = 2 * pair + 1 + engines[0] as u64;
        let played = start.and_then(|start| tuner.play(id, engines, pair / plan.pairs_per_step, &start, *job));
        // After a failure this step never ends, so the jobs that wait for it must be told.
        lock(&tuner.progress).has_failed |= played.is_err();
        tuner.step_opened.notify_all();
        played
    };
    let played = jobs::run(concurrency, tasks, |job| pool.bind(job), play);
    let Progress { state, shown, .. } = tuner.progress.into_inner().unwrap_or_else(PoisonError::into_inner);
    shown.clear();
    let stored = store(&state);
    if interrupt::requested() { stored } else { played.and(stored) }.map(|()| state)
}

impl Progress {
    fn open_step(&mut self) {
        let (spsa, step) = (&self.state.spsa, (self.state.results.len() + self.open.len()) as u64);
        let games_left = 2 * (spsa.schedule.pairs_before(step + 1) - spsa.schedule.pairs_before(step));
        self.open.push_back(Step { rivals: spsa.rivals(&self.values, step), games_left, result: 0, forfeits: [0; 2] });
    }

    /// A forfeit counts as a loss. Fails if the two engines between them forfeit every game of a step.
    fn note_forfeit(&mut self, at: usize, engine: usize, fault: &Fault) -> anyhow::Result<()> {
        if self.state.forfeits == 0 && self.open.iter().all(|step| step.forfeits == [0; 2]) {
            let options = self.open[at].rivals[engine].iter().map(|(name, value)| format!("{name}={value}"));
            console::warn(format!("with {}, which counts as a loss: {fault}", text::join(options, " ")));
        }
        let Step { forfeits, .. } = &mut self.open[at];
        forfeits[engine] += 1;
        let games = 2 * self.state.spsa.schedule.pairs_per_step;
        let is_hopeless = !forfeits.contains(&0) && forfeits[0] + forfeits[1] == games;
        ensure!(!is_hopeless, "all {} of a step were forfeited; in the last, {fault}", count(games, "game"));
        Ok(())
    }

    fn take_finished_steps(&mut self) {
        while self.state.pairs() < self.state.spsa.schedule.pairs && self.open[0].games_left == 0 {
            let Step { result, forfeits, .. } = self.open[0];
            self.state.spsa.update(&mut self.values, self.state.results.len() as u64, result);
            self.state.results.push(result);
            self.state.forfeits += forfeits[0] + forfeits[1];
            self.open.pop_front();
            self.open_step();
        }
        let (pairs, values) = (self.state.pairs(), self.state.spsa.params.iter().zip(&self.values));
        let values = values.map(|(param, &value)| format!("{} {}", param.name, param.rounded(value)));
        self.shown.update(pairs, || text::join(values, ", "));
    }
}

impl Tuner<'_> {
    fn play(&self, id: u64, engines: [usize; 2], step: u64, start: &Game, job: Option<usize>) -> anyhow::Result<()> {
        let place = |progress: &Progress| step as usize - progress.state.results.len();
        let must_wait = |progress: &mut Progress| place(progress) >= progress.open.len() && !progress.has_failed;
        let progress =
            self.step_opened.wait_while(lock(&self.progress), must_wait).unwrap_or_else(PoisonError::into_inner);
        let Some(rivals) = progress.open.get(place(&progress)).map(|step| step.rivals.clone()) else { return Ok(()) };
        drop(progress);

        let (record, fault) = match self.pool.play(id, engines, start, job, &rivals) {
            Played::Game(record, fault) => (record, fault),
            Played::Unfit(_, fault) => return Err(fault.into()),
            Played::Interrupted => bail!("interrupted"),
        };
        let progress = &mut *lock(&self.progress);
        let (at, winner) = (place(progress), record.winner().map(|side| engines[side.index()]));
        progress.open[at].result += winner.map_or(0, |engine| [1, -1][engine]);
        if let Some((fault, winner)) = fault.zip(winner) {
            progress.note_forfeit(at, 1 - winner, &fault)?;
        }
        progress.open[at].games_left -= 1;
        progress.take_finished_steps();

        let now = Instant::now();
        if now >= progress.next_store {
            (self.store)(&progress.state)?;
            progress.next_store = now + STORE_EVERY.max(now.elapsed() * PLAY_PER_STORE);
        }
        Ok(())
    }
}
