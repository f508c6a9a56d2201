//! Counts nodes, watches the clock and the stop flag, and tells the search's threads when to end.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::Clock;
use super::limits::TimeBudget;
use super::report::{Evaluation, Line, Progress, Report};

/// In the slower game, this many nodes take about a tenth of a millisecond.
const NODES_BETWEEN_CHECKS: u64 = 128;
const MOST_SPARE_TIME: Duration = Duration::from_millis(500);
const SIGN_OF_LIFE: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(super) struct Stopped;

/// Takes the reports of a search's main thread. It is given `None` just before the stop flag is read, so that a caller
/// with no other thread can set it.
pub(crate) type Listener<'a> = dyn FnMut(Option<Report>) + 'a;

/// What the threads of one search share.
pub(super) struct Control<'a> {
    stop: &'a AtomicBool,
    finished: AtomicBool,
    nodes: AtomicU64,
    most_nodes: u64,
    clock: &'a dyn Clock,
    start: Duration,
    pub budget: TimeBudget,
}

impl<'a> Control<'a> {
    pub(super) fn new(
        stop: &'a AtomicBool,
        clock: &'a dyn Clock,
        start: Duration,
        budget: TimeBudget,
        most_nodes: Option<u64>,
    ) -> Self {
        let most_nodes = most_nodes.unwrap_or(u64::MAX);
        Self { stop, finished: AtomicBool::new(false), nodes: AtomicU64::new(0), most_nodes, clock, start, budget }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.clock.now().saturating_sub(self.start)
    }

    pub(super) fn finish(&self) {
        self.finished.store(true, Relaxed);
    }

    /// Whether there is time for work that could also be left to a later move.
    pub(super) fn has_time_to_spare(&self) -> bool {
        let usual = self.budget.target.or(self.budget.most);
        !self.stop.load(Relaxed)
            && self.elapsed() < usual.map_or(MOST_SPARE_TIME, |usual| MOST_SPARE_TIME.min(usual / 2))
    }

    pub(super) fn must_end(&self) -> bool {
        self.stop.load(Relaxed)
            || self.finished.load(Relaxed)
            || self.nodes.load(Relaxed) >= self.most_nodes
            || self.budget.most.is_some_and(|most| self.elapsed() >= most)
    }
}

/// Counts one thread's nodes, and checks the control every so often. Only the main thread has a listener.
pub(super) struct NodeCounter<'a> {
    pub control: &'a Control<'a>,
    listener: Option<&'a mut Listener<'a>>,
    uncounted: u64,
    last_report: Duration,
    /// The main thread may not stop until it has a move to play.
    pub may_stop: bool,
}

impl<'a> NodeCounter<'a> {
    pub(super) fn new(control: &'a Control<'a>, listener: Option<&'a mut Listener<'a>>) -> Self {
        Self { control, may_stop: listener.is_none(), listener, uncounted: 0, last_report: Duration::ZERO }
    }

    #[inline(always)]
    pub(super) fn count_node(&mut self) -> Result<(), Stopped> {
        self.uncounted += 1;
        if self.uncounted < NODES_BETWEEN_CHECKS { Ok(()) } else { self.check() }
    }

    #[cold]
    pub(super) fn check(&mut self) -> Result<(), Stopped> {
        let progress = self.progress();
        if progress.time >= self.last_report + SIGN_OF_LIFE {
            self.report(Report::Working(progress));
        }
        if let Some(listener) = &mut self.listener {
            listener(None);
        }
        if self.may_stop && self.control.must_end() { Err(Stopped) } else { Ok(()) }
    }

    fn progress(&mut self) -> Progress {
        let new = std::mem::take(&mut self.uncounted);
        Progress { nodes: self.control.nodes.fetch_add(new, Relaxed) + new, time: self.control.elapsed() }
    }

    pub(super) fn is_main(&self) -> bool {
        self.listener.is_some()
    }

    pub(super) fn report_line(&mut self, depth: u32, rank: usize, evaluation: Evaluation) {
        let progress = self.progress();
        self.report(Report::Line(Line { depth, rank, evaluation, progress }));
    }

    fn report(&mut self, report: Report) {
        self.last_report = self.control.elapsed();
        if let Some(listener) = &mut self.listener {
            listener(Some(report));
        }
    }
}
