//! An engine with a thread for its searches. Both threads act under one lock, so an idle engine answers without a
//! switch between threads.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::search::Event;
use super::{Engine, Sink};

/// An [`Engine`] that one thread sends to while another searches. Its clones are the same engine.
///
/// ```
/// use tictac::engine::{Engine, SharedEngine, SystemClock};
/// use tictac::protocol::Reply;
///
/// let (sender, replies) = std::sync::mpsc::channel();
/// let engine = SharedEngine::new(Engine::new(SystemClock, move |reply| drop(sender.send(reply))));
/// let searching = engine.clone();
/// std::thread::spawn(move || searching.run_searches());
/// engine.send("go infinite\nquit");
/// assert!(replies.iter().any(|reply| matches!(reply, Reply::BestMove(_))));
/// ```
pub struct SharedEngine<S>(Arc<Shared<S>>);

struct Shared<S> {
    engine: Mutex<Engine<S>>,
    search_waiting: Condvar,
    /// A search has ended, so there may be room for more lines.
    search_ended: Condvar,
}

impl<S> Clone for SharedEngine<S> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<S: Sink> SharedEngine<S> {
    /// No search runs until some thread calls [`run_searches`](Self::run_searches).
    pub fn new(engine: Engine<S>) -> Self {
        Self(Arc::new(Shared {
            engine: Mutex::new(engine),
            search_waiting: Condvar::new(),
            search_ended: Condvar::new(),
        }))
    }

    /// As [`Engine::send`], but waits while the engine [is full](Engine::is_full).
    pub fn send(&self, lines: &str) {
        self.give(|engine| engine.send(lines));
    }

    /// As [`Engine::feed`], but waits while the engine [is full](Engine::is_full).
    pub fn feed(&self, bytes: &[u8]) {
        self.give(|engine| engine.feed(bytes));
    }

    /// As [`Engine::close`].
    pub fn close(&self) {
        self.give(Engine::close);
    }

    /// Runs each search as it is asked for, and returns when the engine [is done](Engine::is_done).
    pub fn run_searches(&self) {
        loop {
            let search = self.wait_until(&self.0.search_waiting, Engine::has_search_waiting).take_search();
            let Some(mut search) = search else { return self.0.search_ended.notify_all() };
            search.run(&mut |event| {
                if let Event::Reply(reply) = event {
                    self.lock().say(reply);
                }
            });
            self.lock().end_search(search);
            self.0.search_ended.notify_all();
        }
    }

    fn give(&self, input: impl FnOnce(&mut Engine<S>)) {
        let mut engine = self.wait_until(&self.0.search_ended, |engine| !engine.is_full());
        input(&mut engine);
        let must_wake = engine.has_search_waiting() || engine.is_done();
        drop(engine);
        if must_wake {
            self.0.search_waiting.notify_all();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Engine<S>> {
        self.0.engine.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_until(&self, signal: &Condvar, ready: impl Fn(&Engine<S>) -> bool) -> MutexGuard<'_, Engine<S>> {
        let waiting = signal.wait_while(self.lock(), |engine| !ready(engine) && !engine.is_done());
        waiting.unwrap_or_else(PoisonError::into_inner)
    }
}
