//! When each command takes effect, and when a search must stop: the protocol's Order, with no threads.

use std::collections::VecDeque;

use crate::protocol::Verb;
use crate::protocol::lines::Fault;

const MOST_HELD: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    /// Dealt with during a search, unless something before it is held.
    AtOnce,
    Held,
    Wait,
    /// `stop` or `quit`.
    Stop,
}

impl Class {
    fn of(line: &str) -> Self {
        match Verb::of(line) {
            None | Some(Verb::IsReady | Verb::Query | Verb::Diagram | Verb::Help | Verb::Debug) => Class::AtOnce,
            Some(Verb::Wait) => Class::Wait,
            Some(Verb::Stop | Verb::Quit) => Class::Stop,
            Some(_) => Class::Held,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SearchKind {
    Bounded,
    Infinite,
}

/// Every line passes through here. A `stop` stays in line until the searches before it have ended,
/// which is what keeps later answers behind their `bestmove`s.
#[derive(Default)]
pub(super) struct CommandQueue {
    /// The held lines run together, from `start`, so that many short ones take little room.
    text: String,
    start: usize,
    held: VecDeque<(u32, Class, Option<Fault>)>,
    /// The classes of the held `wait`s and `stop`s alone.
    gates: VecDeque<Class>,
    search: Option<SearchKind>,
}

impl CommandQueue {
    pub(super) fn receive(&mut self, line: &str, fault: Option<Fault>) {
        if self.start > self.text.len() / 2 {
            self.text.drain(..std::mem::take(&mut self.start));
        }
        let class = Class::of(line);
        self.text.push_str(line);
        self.held.push_back((line.len() as u32, class, fault));
        if matches!(class, Class::Wait | Class::Stop) {
            self.gates.push_back(class);
        }
    }

    pub(super) fn end_of_input(&mut self) {
        self.receive("wait", None);
        self.receive("quit", None);
    }

    /// The next line, if its time has come.
    pub(super) fn release(&mut self) -> Option<(&str, Option<Fault>)> {
        let &(length, class, fault) = self.held.front()?;
        if self.search.is_some() && class != Class::AtOnce {
            return None;
        }
        self.held.pop_front();
        if matches!(class, Class::Wait | Class::Stop) {
            self.gates.pop_front();
        }
        let start = self.start;
        self.start += length as usize;
        Some((&self.text[start..self.start], fault))
    }

    pub(super) fn set_search(&mut self, search: Option<SearchKind>) {
        self.search = search;
    }

    /// To be asked once `release` has nothing more.
    pub(super) fn must_stop(&self) -> bool {
        match self.search {
            None => false,
            Some(SearchKind::Infinite) => !self.held.is_empty(),
            Some(SearchKind::Bounded) => self.gates.front() == Some(&Class::Stop),
        }
    }

    /// Whether reading should pause.
    pub(super) fn is_full(&self) -> bool {
        self.text.len() - self.start + self.held.len() > MOST_HELD
    }
}
