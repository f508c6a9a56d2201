//! An engine that is out of the pool, and how engines leave a run: with `quit`, and time to save their work.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use crate::host::client::Engine;

/// Each engine that is leaving holds a thread and some open files.
const MOST_LEAVING: usize = 32;

/// The engines that have been told to quit. Games go on meanwhile, and dropping this waits for them all.
#[derive(Default)]
pub(super) struct Departures(Mutex<VecDeque<JoinHandle<()>>>);

impl Departures {
    pub(super) fn add(&self, engine: Engine) {
        let departure = thread::Builder::new().spawn(|| Engine::quit_all([engine]));
        let mut leaving = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        leaving.retain(|thread| !thread.is_finished());
        leaving.extend(departure);
        let oldest = if leaving.len() > MOST_LEAVING { leaving.pop_front() } else { None };
        drop(leaving);
        oldest.map(JoinHandle::join);
    }
}

impl Drop for Departures {
    fn drop(&mut self) {
        for thread in self.0.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..) {
            thread.join().ok();
        }
    }
}

/// An engine in use. If it is dropped, as by an error or an interruption, the engine is told to quit.
pub(super) struct Lease<'a> {
    /// `None` only while the lease is being ended.
    engine: Option<Engine>,
    departures: &'a Departures,
}

impl<'a> Lease<'a> {
    pub(super) fn new(engine: Engine, departures: &'a Departures) -> Self {
        Self { engine: Some(engine), departures }
    }

    pub(super) fn into_engine(mut self) -> Engine {
        self.engine.take().expect("a lease has its engine")
    }

    pub(super) fn kill(self) {
        drop(self.into_engine());
    }
}

impl Deref for Lease<'_> {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        self.engine.as_ref().expect("a lease has its engine")
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Engine {
        self.engine.as_mut().expect("a lease has its engine")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.engine.take().into_iter().for_each(|engine| self.departures.add(engine));
    }
}
