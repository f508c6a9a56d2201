//! The engine as a value: lines of UGI go in, and replies come out through the caller's [`Sink`].
//!
//! An [`Engine`] starts no search by itself, so the caller decides where searches run:
//!
//! | where | how |
//! | --- | --- |
//! | on the caller's own thread | call [`Engine::run_searches`], with a function that looks for `stop` |
//! | on another thread | wrap the engine in a [`SharedEngine`] |
//! | in a second instance that can be ended, such as a web worker | see [`Engine::hand_over`] |
//! | nowhere, as the caller chooses the moves | see [`Engine::next_request`] |

mod handover;
mod options;
mod order;
mod output;
mod queries;
mod request;
mod search;
mod session;
mod shared;
mod state;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use self::order::{Order, SearchKind};
use self::output::Output;
pub use self::output::Sink;
pub use self::request::Request;
use self::search::{Event, Search};
use self::session::{Effect, Session};
pub use self::shared::SharedEngine;
pub use self::state::describe;
use crate::game::{RuleSet, text};
use crate::protocol::Reply;
use crate::protocol::lines::{Fault, Lines};
pub use crate::search::{Clock, SystemClock};

/// Holds a game and answers the commands of the protocol. It has no input, output, clock or thread of its own.
///
/// ```
/// use tictac::engine::{Engine, SystemClock};
/// use tictac::protocol::Reply;
///
/// let mut engine = Engine::new(SystemClock, Vec::new());
/// engine.send("play c3 b2 c4 b3\ngo depth 3");
/// engine.run_searches(|| None);
/// assert_eq!(engine.sink().last(), Some(&Reply::BestMove("c2".into())));
/// ```
pub struct Engine<S> {
    sink: S,
    lines: Lines,
    order: Order,
    session: Session,
    output: Output,
    /// The current search, unless a thread has taken it to run.
    search: Option<(Search, Stage)>,
    /// The stop flag of the latest search.
    stop: Arc<AtomicBool>,
    done: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Waiting,
    HandedOver,
    /// An infinite search has run out of work, and keeps its last line back until it is stopped.
    Ended,
}

impl<S: Sink> Engine<S> {
    /// An engine with the default options.
    pub fn new(clock: impl Clock + 'static, sink: S) -> Self {
        Self::playing(RuleSet::default(), clock, sink)
    }

    /// An engine whose option `Game` defaults to `rule_set`.
    pub fn playing(rule_set: RuleSet, clock: impl Clock + 'static, sink: S) -> Self {
        Self {
            sink,
            lines: Lines::new(),
            order: Order::default(),
            session: Session::new(rule_set, Arc::new(clock)),
            output: Output::default(),
            search: None,
            stop: Arc::default(),
            done: false,
        }
    }

    /// The sink that the engine was given.
    pub fn sink(&mut self) -> &mut S {
        &mut self.sink
    }

    /// Takes one or more whole lines, and answers those that need not wait for a search.
    pub fn send(&mut self, lines: &str) {
        self.feed(lines.as_bytes());
        self.feed(b"\n");
    }

    /// Takes the next bytes of a stream, which may end in the middle of a line.
    pub fn feed(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.split(bytes);
        }
    }

    /// Ends the stream, which means `wait` and then `quit`.
    pub fn close(&mut self) {
        self.split(&[]);
        self.order.end_of_input();
        self.advance();
    }

    /// Whether the engine has obeyed `quit`, or its sink has failed.
    pub fn is_done(&self) -> bool {
        self.done
    }

    /// Whether so many lines are waiting for a search to end that the caller should stop reading for now.
    pub fn is_full(&self) -> bool {
        self.order.is_full()
    }

    /// Runs the searches that have been asked for, on this thread.
    ///
    /// While one runs, `next_line` is asked about every tenth of a millisecond for a line that has arrived, such as
    /// `stop` or `isready`. It must not wait for one.
    pub fn run_searches(&mut self, mut next_line: impl FnMut() -> Option<String>) {
        while let Some(mut search) = self.take_search() {
            search.run(&mut |event| match event {
                Event::Reply(reply) => self.say(reply),
                Event::Poll => {
                    while let Some(line) = (!self.is_full()).then(&mut next_line).flatten() {
                        self.send(&line);
                    }
                }
            });
            self.end_search(search);
        }
    }

    fn split(&mut self, bytes: &[u8]) {
        let mut lines = std::mem::replace(&mut self.lines, Lines::new());
        lines.feed(bytes, |line, fault| self.receive(line, fault));
        self.lines = lines;
    }

    fn receive(&mut self, line: &str, fault: Option<Fault>) {
        let line = text::trim(line);
        self.output.heard(line);
        if !self.done && (!line.starts_with('#') || fault == Some(Fault::TooLong)) {
            self.order.receive(line, fault);
            self.advance();
        }
    }

    /// Deals with every line whose time has come.
    fn advance(&mut self) {
        while !self.done {
            if let Some((line, fault)) = self.order.release() {
                let effect = self.session.handle(line, fault, &mut self.output);
                self.apply(effect);
            } else if self.order.must_stop()
                && let Some((search, _)) = self.search.take_if(|(_, stage)| *stage == Stage::Ended)
            {
                self.finish(search);
            } else {
                break;
            }
            self.flush();
        }
        if self.order.must_stop() || self.done {
            self.stop.store(true, Relaxed);
        }
    }

    fn apply(&mut self, effect: Effect) {
        match effect {
            Effect::None => {}
            Effect::Quit => self.done = true,
            Effect::Debug(on) => self.sink.set_debug(on),
            Effect::Start(mut search) if search.is_instant() => {
                search.run(&mut |event| event.into_reply().into_iter().for_each(|reply| self.output.say(reply)));
                self.finish(*search);
            }
            Effect::Start(search) => {
                self.order.set_search(Some(search.kind()));
                self.stop = Arc::clone(&search.stop);
                self.search = Some((*search, Stage::Waiting));
            }
        }
    }

    fn has_search_waiting(&self) -> bool {
        !self.done && matches!(self.search, Some((_, Stage::Waiting)))
    }

    fn take_search(&mut self) -> Option<Search> {
        self.has_search_waiting().then(|| self.search.take()).flatten().map(|(search, _)| search)
    }

    /// Takes back a search that has no more work to do.
    fn end_search(&mut self, search: Search) {
        match search.kind() {
            SearchKind::Infinite => self.search = Some((search, Stage::Ended)),
            SearchKind::Bounded => self.finish(search),
        }
        self.flush();
        self.advance();
    }

    fn finish(&mut self, search: Search) {
        self.output.say(search.last_line);
        self.session.take_back(search.searcher);
        self.order.set_search(None);
    }

    fn say(&mut self, reply: Reply) {
        self.output.say(reply);
        self.flush();
    }

    fn flush(&mut self) {
        if self.output.flush(&mut self.sink).is_err() {
            self.done = true;
            self.stop.store(true, Relaxed);
        }
    }
}
