//! The engine's two threads. One reads and, when no search is in the way, answers; the other searches.
//! Both act under one lock, so an idle engine answers without a hop between threads.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::job::Job;
use super::order::{Order, Search};
use super::output::Output;
use super::session::{Effect, Session};
use crate::game::RuleSet;
use crate::protocol::Reply;
use crate::protocol::lines::{Fault, Lines};

struct Hub {
    order: Order,
    session: Session,
    output: Output,
    /// For the search thread to take.
    job: Option<Job>,
    /// The stop flag of the latest job.
    stop: Arc<AtomicBool>,
    quit: bool,
}

struct Shared {
    hub: Mutex<Hub>,
    /// The search thread has something to do, to stop, or to end for.
    search_called: Condvar,
    /// A search has ended, so there may be room to read on.
    search_ended: Condvar,
}

impl Hub {
    fn is_done(&self) -> bool {
        self.quit || self.output.is_closed()
    }

    /// Deals with every line whose time has come. Returns whether the search thread must be woken.
    fn advance(&mut self) -> bool {
        while !self.is_done() {
            let Some((line, fault)) = self.order.release() else { break };
            match self.session.handle(line, fault, &mut self.output) {
                Effect::None => {}
                Effect::Quit => self.quit = true,
                Effect::Start(mut job) if job.is_instant() => {
                    let last = job.run(&mut |reply| self.output.say(reply));
                    self.finish(job, last);
                }
                Effect::Start(job) => {
                    self.order.set_search(Some(job.kind()));
                    self.stop = Arc::clone(&job.stop);
                    self.job = Some(job);
                }
            }
            self.output.flush();
        }
        let stopping = (self.order.must_stop() || self.is_done()) && !self.stop.swap(true, Relaxed);
        stopping || self.job.is_some() || self.is_done()
    }

    fn finish(&mut self, job: Job, last: Reply) {
        self.output.say(last);
        self.output.flush();
        self.session.take_back(job.searcher);
        self.order.set_search(None);
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Hub> {
        self.hub.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_until(&self, signal: &Condvar, ready: impl Fn(&Hub) -> bool) -> MutexGuard<'_, Hub> {
        signal.wait_while(self.lock(), |hub| !ready(hub) && !hub.is_done()).unwrap_or_else(PoisonError::into_inner)
    }

    fn act(&self, event: impl FnOnce(&mut Hub)) {
        let mut hub = self.lock();
        event(&mut hub);
        let wake = hub.advance();
        drop(hub);
        if wake {
            self.search_called.notify_one();
        }
    }

    fn read_input(&self) {
        let (mut lines, mut buffer) = (Lines::new(), vec![0; 1 << 16]);
        while !self.wait_until(&self.search_ended, |hub| !hub.order.is_full()).is_done() {
            let count = match io::stdin().read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result.inspect_err(|error| log::warn!("standard input failed: {error}")).unwrap_or(0),
            };
            lines.feed(&buffer[..count], |line, fault| {
                let line = crate::game::text::trim(line);
                self.act(|hub| {
                    hub.output.heard(line);
                    if !line.starts_with('#') || fault == Some(Fault::TooLong) {
                        hub.order.receive(line, fault);
                    }
                });
            });
            if count == 0 {
                return self.act(|hub| hub.order.end_of_input());
            }
        }
    }

    fn next_job(&self) -> Option<Job> {
        let mut hub = self.wait_until(&self.search_called, |hub| hub.job.is_some());
        if hub.is_done() { None } else { hub.job.take() }
    }

    fn run_searches(&self) {
        while let Some(mut job) = self.next_job() {
            let last = job.run(&mut |reply| {
                self.act(|hub| {
                    hub.output.say(reply);
                    hub.output.flush();
                });
            });
            if job.kind() == Search::Infinite {
                drop(self.wait_until(&self.search_called, |hub| hub.stop.load(Relaxed)));
            }
            self.act(|hub| hub.finish(job, last));
            self.search_ended.notify_one();
        }
    }
}

/// Runs the engine until `quit`, the end of input, or the end of whoever reads its output.
pub(crate) fn serve(rule_set: RuleSet) -> io::Result<()> {
    let (order, session, output) = (Order::default(), Session::new(rule_set), Output::default());
    let hub = Mutex::new(Hub { order, session, output, job: None, stop: Arc::default(), quit: false });
    let shared = Arc::new(Shared { hub, search_called: Condvar::new(), search_ended: Condvar::new() });
    let reader = Arc::clone(&shared);
    // Never joined: it may be blocked on input that nobody will send.
    thread::Builder::new().name("reader".into()).spawn(move || reader.read_input())?;
    shared.run_searches();
    Ok(())
}
