//! An engine with a thread for its searches. Both threads act under one lock, so an idle engine answers without a
//! switch between threads.

use std::io::{ErrorKind, Read};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::{Engine, Request, Sink, Stage};
use crate::lock;
use crate::protocol::Reply;

const READ_BYTES: usize = 1 << 16;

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

    /// Feeds the engine all of a stream, and then closes it.
    pub fn read_from(&self, mut input: impl Read) {
        let mut buffer = vec![0; READ_BYTES];
        loop {
            match input.read(&mut buffer) {
                Ok(0) => break,
                Ok(count) => self.give(|engine| engine.feed(&buffer[..count])),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => break log::warn!("the input failed: {error}"),
            }
        }
        self.give(Engine::close);
    }

    /// Runs each search as it is asked for, and returns when the engine [is done](Engine::is_done).
    pub fn run_searches(&self) {
        self.run_until(|_| None);
    }

    /// Waits for a `go` and hands it over to the caller, who answers by [relaying](Self::relay) a `bestmove`: at once,
    /// if the engine [wants it to stop](Self::wants_stop). A `go perft` is counted here.
    ///
    /// It returns `None` when the engine [is done](Engine::is_done).
    #[doc(hidden)]
    pub fn next_request(&self) -> Option<Request> {
        self.run_until(Engine::request)
    }

    /// As [`Engine::relay`].
    #[doc(hidden)]
    pub fn relay(&self, reply: Reply) {
        lock(&self.0.engine).relay(reply);
        self.0.search_ended.notify_all();
    }

    /// As [`Engine::wants_stop`].
    #[doc(hidden)]
    pub fn wants_stop(&self) -> bool {
        lock(&self.0.engine).wants_stop()
    }

    /// Lends out the engine's [sink](Engine::sink).
    #[doc(hidden)]
    pub fn with_sink<T>(&self, visit: impl FnOnce(&mut S) -> T) -> T {
        visit(lock(&self.0.engine).sink())
    }

    /// Runs searches on this thread, until `hand_over` takes one.
    fn run_until(&self, hand_over: impl Fn(&mut Engine<S>) -> Option<Request>) -> Option<Request> {
        loop {
            self.0.search_ended.notify_all();
            let mut engine = self.wait_until(&self.0.search_waiting, Engine::has_search_waiting);
            if let Some(request) = hand_over(&mut engine) {
                return Some(request);
            }
            let search = engine.lend(Stage::Running)?;
            drop(engine);
            search.run(&mut |reply| reply.into_iter().for_each(|reply| lock(&self.0.engine).hear(reply)));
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

    fn wait_until(&self, signal: &Condvar, ready: impl Fn(&Engine<S>) -> bool) -> MutexGuard<'_, Engine<S>> {
        let waiting = signal.wait_while(lock(&self.0.engine), |engine| !ready(engine) && !engine.is_done());
        waiting.unwrap_or_else(PoisonError::into_inner)
    }
}
