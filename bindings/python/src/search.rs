//! Runs the engine's search while Python's other threads and signal handlers go on.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use tictac::game::{Game, Move};
use tictac::search::{Limits, Searcher};

const SIGNAL_CHECKS: Duration = Duration::from_millis(20);

pub(crate) fn best_move(py: Python, game: &Game, limits: &Limits, skill: u8, seed: u64) -> PyResult<Option<Move>> {
    let (stop, caller) = (AtomicBool::new(false), thread::current());
    let (answer, answers) = std::sync::mpsc::channel();
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, || {
            let mut searcher = Searcher::new();
            searcher.set_skill(skill);
            searcher.set_seed(seed);
            answer.send(searcher.search(game, limits, &stop, |_| {})).ok();
            caller.unpark();
        })?;
        loop {
            py.detach(|| thread::park_timeout(SIGNAL_CHECKS));
            py.check_signals().inspect_err(|_| stop.store(true, Relaxed))?;
            if let Ok(best) = answers.try_recv() {
                return Ok(best);
            }
        }
    })
}
