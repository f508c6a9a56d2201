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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LINES: [&str; 8] = ["isready", "nonsense", "position startpos", "go", "go infinite", "wait", "stop", "quit"];
    /// The event of a search coming to its end, by itself or because it was stopped.
    const ENDS: usize = LINES.len();

    fn search_of(line: &str) -> Option<SearchKind> {
        line.starts_with("go").then_some(if line == "go" { SearchKind::Bounded } else { SearchKind::Infinite })
    }

    /// The Order as the protocol words it, worked out afresh from all that was sent.
    #[derive(Default)]
    struct Model {
        sent: Vec<&'static str>,
        done: usize,
        search: Option<SearchKind>,
    }

    impl Model {
        fn release(&mut self) -> Option<&'static str> {
            let line = *self.sent.get(self.done)?;
            (self.search.is_none() || ["isready", "nonsense"].contains(&line)).then(|| {
                self.done += 1;
                line
            })
        }

        fn must_stop(&self) -> bool {
            let held = &self.sent[self.done..];
            let stopped = held.iter().take_while(|&&line| line != "wait").any(|line| ["stop", "quit"].contains(line));
            self.search.is_some_and(|search| stopped || search == SearchKind::Infinite && !held.is_empty())
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn it_agrees_with_the_protocols_wording(events in prop::collection::vec(0..=ENDS, 0..60)) {
            let (mut queue, mut model) = (CommandQueue::default(), Model::default());
            for event in events {
                if event != ENDS {
                    queue.receive(LINES[event], None);
                    model.sent.push(LINES[event]);
                } else if model.search == Some(SearchKind::Bounded) || model.must_stop() {
                    queue.set_search(None);
                    model.search = None;
                }
                while let Some(line) = model.release() {
                    prop_assert_eq!(queue.release(), Some((line, None)));
                    if let Some(search) = search_of(line) {
                        queue.set_search(Some(search));
                        model.search = Some(search);
                    }
                }
                prop_assert_eq!(queue.release(), None);
                prop_assert_eq!(queue.must_stop(), model.must_stop());
            }
        }
    }

    #[test]
    fn reading_pauses_past_the_limit_and_resumes_when_the_search_ends() {
        let mut queue = CommandQueue::default();
        queue.set_search(Some(SearchKind::Bounded));
        let line = format!("play {}", "x".repeat(1018));
        (0..16 * 1024).for_each(|_| queue.receive(&line, None));
        assert!(!queue.is_full());
        queue.receive("d", None);
        assert!(queue.is_full());
        queue.set_search(None);
        queue.release();
        assert!(!queue.is_full());
    }
}
