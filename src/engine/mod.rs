//! The engine as a value: lines of UGI go in, and replies come out through the caller's [`Sink`].
//!
//! An [`Engine`] starts no search by itself, so the caller decides where searches run:
//!
//! | where | how |
//! | --- | --- |
//! | on the caller's own thread | call [`Engine::run_searches`], with a function that looks for `stop` |
//! | on another thread | wrap the engine in a [`SharedEngine`] |

// The bindings use two more ways, which are hidden from the docs: `handover` searches in a second engine, and `request`
// lets the caller choose the moves. In all four, `lend` gives the search out, and `hear` takes each of its replies.

mod handover;
mod hosted;
mod options;
mod output;
mod own_options;
pub(crate) mod queries;
mod queue;
mod request;
mod search;
mod session;
mod shared;
mod state;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use self::output::Output;
pub use self::output::Sink;
pub use self::own_options::OwnOption;
use self::queue::CommandQueue;
pub use self::request::Request;
use self::search::{Search, is_last_line};
use self::session::{Effect, Session};
pub use self::shared::SharedEngine;
pub use self::state::describe;
use crate::game::RuleSet;
use crate::protocol::Reply;
use crate::protocol::lines::{Fault, Lines};
use crate::search::Searcher;
pub use crate::search::{Clock, SystemClock};
use crate::text;

/// Holds a game and answers the commands of the protocol. The caller carries its lines, tells it the time, and runs
/// its searches. By itself it only reads the solved tables that `Tables` names, by default from the user's cache,
/// appends to the file that `LogFile` names, and starts helper threads if `Threads` asks for them.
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
    queue: CommandQueue,
    session: Session,
    output: Output,
    search: Option<(Arc<Search>, Stage)>,
    done: bool,
}

#[derive(PartialEq)]
enum Stage {
    Waiting,
    /// A thread is running it, and watches its stop flag.
    Running,
    /// A second engine or the caller is running it, and must be told to stop. It holds their best move so far.
    HandedOver(Option<String>),
    /// It has ended with this line. An infinite search holds the line back until it is stopped.
    Ended(Reply),
}

impl<S: Sink> Engine<S> {
    /// An engine with the default options.
    pub fn new(clock: impl Clock + 'static, sink: S) -> Self {
        Self::playing(RuleSet::default(), clock, sink)
    }

    /// An engine whose option `Game` defaults to `rule_set`.
    pub fn playing(rule_set: RuleSet, clock: impl Clock + 'static, sink: S) -> Self {
        Self::with_searcher(rule_set, Searcher::with_clock(clock), sink)
    }

    /// As `playing`, for an engine that will [hand over](Self::hand_over) all its searches. It holds no hash table.
    #[doc(hidden)]
    pub fn handing_over(rule_set: RuleSet, clock: impl Clock + 'static, sink: S) -> Self {
        Self::with_searcher(rule_set, Searcher::without_table(clock), sink)
    }

    fn with_searcher(rule_set: RuleSet, searcher: Searcher, sink: S) -> Self {
        Self {
            sink,
            lines: Lines::new(),
            queue: CommandQueue::default(),
            session: Session::new(rule_set, searcher),
            output: Output::default(),
            search: None,
            done: false,
        }
    }

    /// The sink that the engine was given.
    pub fn sink(&mut self) -> &mut S {
        &mut self.sink
    }

    /// Takes one or more whole lines, and answers those that need not wait for a search.
    pub fn send(&mut self, lines: &str) {
        self.feed_text(lines, false);
        self.feed_text("\n", false);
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
        self.feed_text("", true);
    }

    /// As `feed` and `close`, for a caller that decodes the stream. That spares the web build 130 kB of tables.
    #[doc(hidden)]
    pub fn feed_text(&mut self, text: &str, at_end: bool) {
        let mut lines = std::mem::replace(&mut self.lines, Lines::new());
        lines.feed_text(text, at_end, |line, fault| self.receive(line, fault));
        self.lines = lines;
        if at_end {
            self.queue.receive("wait", None);
            self.queue.receive("quit", None);
            self.advance();
        }
    }

    /// Whether the engine has obeyed `quit`, or its sink has failed.
    pub fn is_done(&self) -> bool {
        self.done
    }

    /// Whether so many lines are waiting for a search to end that the caller should stop reading for now.
    pub fn is_full(&self) -> bool {
        self.queue.is_full()
    }

    /// Runs the searches that have been asked for, on this thread.
    ///
    /// While one runs, `next_line` is asked about every tenth of a millisecond for a line that has arrived, such as
    /// `stop` or `isready`. It must not wait for one.
    pub fn run_searches(&mut self, mut next_line: impl FnMut() -> Option<String>) {
        while let Some(search) = self.lend(Stage::Running) {
            self.run_here(&search, |engine| {
                while let Some(line) = (!engine.is_full()).then(&mut next_line).flatten() {
                    engine.send(&line);
                }
            });
        }
    }

    fn split(&mut self, bytes: &[u8]) {
        let mut lines = std::mem::replace(&mut self.lines, Lines::new());
        lines.feed(bytes, |line, fault| self.receive(line, fault));
        self.lines = lines;
    }

    fn receive(&mut self, line: &str, fault: Option<Fault>) {
        let line = text::trim(line);
        self.output.log('>', &line);
        if !self.done && (!line.starts_with('#') || fault == Some(Fault::TooLong)) {
            self.queue.receive(line, fault);
            self.advance();
        }
    }

    /// Handles every line that need not wait, and sends the last line of a search that has ended.
    fn advance(&mut self) {
        while !self.done {
            if let Some((line, fault)) = self.queue.release(self.search.is_some()) {
                let effect = self.session.handle(line, fault, &mut self.output);
                self.apply(effect);
            } else if let Some((search, Stage::Ended(last_line))) = &self.search
                && (!search.is_infinite() || self.must_stop(search))
            {
                self.output.say(last_line.clone());
                self.search = None;
            } else {
                break;
            }
            self.flush();
        }
        if let Some((search, _)) = self.search.as_ref().filter(|(search, _)| self.must_stop(search)) {
            search.stop.store(true, Relaxed);
        }
    }

    fn must_stop(&self, search: &Search) -> bool {
        self.done || self.queue.stops_search(search.is_infinite())
    }

    fn apply(&mut self, effect: Effect) {
        match effect {
            Effect::None => {}
            Effect::Quit => self.done = true,
            Effect::Debug(on) => self.sink.set_debug(on),
            Effect::Start(search) if search.is_instant() => {
                search.run(&mut |reply| reply.into_iter().for_each(|reply| self.output.say(reply)));
            }
            Effect::Start(search) => self.search = Some((search, Stage::Waiting)),
        }
    }

    fn has_search_waiting(&self) -> bool {
        !self.done && matches!(self.search, Some((_, Stage::Waiting)))
    }

    /// Lends out the search that is waiting, if there is one. Its replies must be given to `hear`.
    fn lend(&mut self, to: Stage) -> Option<Arc<Search>> {
        let (search, stage) = self.search.as_mut().filter(|(_, stage)| !self.done && *stage == Stage::Waiting)?;
        *stage = to;
        Some(Arc::clone(search))
    }

    /// Takes a reply of the search that is lent out. Its last line marks it as ended.
    fn hear(&mut self, reply: Reply) {
        match &mut self.search {
            Some((_, stage)) if is_last_line(&reply) => *stage = Stage::Ended(reply),
            _ => self.output.say(reply),
        }
        self.flush();
        self.advance();
    }

    fn run_here(&mut self, search: &Search, mut poll: impl FnMut(&mut Self)) {
        search.run(&mut |event| match event {
            Some(reply) => self.hear(reply),
            None => poll(self),
        });
    }

    fn flush(&mut self) {
        self.done |= self.output.flush(&mut self.sink).is_err();
    }
}
