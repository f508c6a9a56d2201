//! When each command takes effect, and when a search must stop, as the section Order of `protocol.md` says.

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

/// Every line passes through here. A `stop` stays in the queue until the searches before it have ended, so that the
/// answers to later commands come after their `bestmove` lines.
#[derive(Default)]
pub(super) struct CommandQueue {
    /// The held lines are stored end to end from `start`, so that many short ones take little room.
    text: String,
    start: usize,
    /// The length, class and fault of each held line.
    held: VecDeque<(u32, Class, Option<Fault>)>,
    /// The classes of the held `wait`s and `stop`s alone.
    gates: VecDeque<Class>,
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

    /// The next line, unless it must wait for the search to end.
    pub(super) fn release(&mut self, is_searching: bool) -> Option<(&str, Option<Fault>)> {
        let &(length, class, fault) = self.held.front()?;
        if is_searching && class != Class::AtOnce {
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

    /// Whether the held lines ask the running search to stop. Call `release` until it returns `None` first.
    pub(super) fn stops_search(&self, is_infinite: bool) -> bool {
        if is_infinite { !self.held.is_empty() } else { self.gates.front() == Some(&Class::Stop) }
    }

    /// Whether reading should pause.
    pub(super) fn is_full(&self) -> bool {
        self.text.len() - self.start + self.held.len() > MOST_HELD
    }
}
