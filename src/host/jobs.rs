//! The one way that hosts work side by side: a few threads that take tasks from one queue.

use std::sync::{Barrier, Mutex};
use std::thread;

use anyhow::{anyhow, ensure};

use super::{console, interrupt};
use crate::{has_room, lock};

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Gives each task to `work`, on one of `jobs` threads, each with the state that `start` makes from its number.
/// After an error or Ctrl-C, no more tasks are begun.
pub(crate) fn run<T, S>(
    jobs: usize,
    tasks: impl Iterator<Item = T> + Send,
    start: impl Fn(usize) -> anyhow::Result<S> + Sync,
    work: impl Fn(&mut S, T) -> anyhow::Result<()> + Sync,
) -> anyhow::Result<()> {
    let queue = Mutex::new(Ok(tasks));
    let next = || lock(&queue).as_mut().ok().filter(|_| !interrupt::requested())?.next();
    let fail = |error| {
        let mut queue = lock(&queue);
        if queue.is_ok() {
            *queue = Err(error);
        }
    };
    let started = Barrier::new(2);
    let job = |number| {
        started.wait();
        let Some(first) = next() else { return };
        let mut tasks = [first].into_iter().chain(std::iter::from_fn(next));
        match start(number) {
            // The state may take a while to drop, so the other threads are told of an error first.
            Ok(mut state) => tasks.try_for_each(|task| work(&mut state, task)).unwrap_or_else(fail),
            Err(error) => fail(error),
        }
    };
    thread::scope(|scope| {
        // A thread that found no memory left would abort the process. So each has started, and taken its memory, before
        // there is a look for the next one's, and no task begins until all are there.
        let mut queue = lock(&queue);
        for number in 0..jobs {
            if !has_room(0) || thread::Builder::new().spawn_scoped(scope, move || job(number)).is_err() {
                *queue = Err(anyhow!("there is no room for so many threads; lower --concurrency or --jobs"));
                break;
            }
            started.wait();
        }
    });
    queue.into_inner().map_err(|_| anyhow!("a job has panicked"))?.map(drop)
}

/// As `run`, with a progress bar. It returns what `work` makes of each task, in order, and fails on Ctrl-C.
pub(crate) fn map<'a, T: Sync, S, R: Send>(
    jobs: usize,
    tasks: &'a [T],
    start: impl Fn() -> anyhow::Result<S> + Sync,
    work: impl Fn(&mut S, &'a T) -> anyhow::Result<R> + Sync,
) -> anyhow::Result<Vec<R>> {
    let mut results: Vec<Option<R>> = tasks.iter().map(|_| None).collect();
    let bar = console::progress(Some(tasks.len() as u64));
    let work = |state: &mut S, (task, result): (_, &mut Option<R>)| {
        *result = Some(work(state, task)?);
        bar.inc(1);
        Ok(())
    };
    let ran = run(jobs.min(tasks.len()), tasks.iter().zip(&mut results), |_| start(), work);
    bar.finish_and_clear();
    ensure!(!interrupt::requested(), "interrupted");
    ran.map(|()| results.into_iter().flatten().collect())
}
