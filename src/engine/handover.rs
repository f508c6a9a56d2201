//! Searching in a second instance, for a host that can end one but cannot interrupt it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::output::{Output, Sink};
use super::search::{Search, Work, perft_reply};
use super::{Engine, Stage};
use crate::game::{Game, Outcome, Reason, RuleSet, Setup};
use crate::lock;
use crate::protocol::{Error, Reply};
use crate::search::Tuning;

/// All that a second instance needs to run a search as the first would have.
#[derive(Serialize, Deserialize)]
struct Ticket {
    rule_set: RuleSet,
    move_limit: u32,
    history: String,
    is_over: bool,
    command: String,
    elapsed: Duration,
    tuning: Tuning,
}

impl<S: Sink> Engine<S> {
    /// If a search is waiting to run, returns a ticket with which a second engine can run it instead.
    ///
    /// The host gives the ticket to [`take_over`](Self::take_over) there, and passes each reply back to
    /// [`relay`](Self::relay). This engine stays free to answer. When it [`wants_stop`](Self::wants_stop), the host
    /// ends the second one and calls [`take_back`](Self::take_back). Only the hash table is lost with it.
    ///
    /// ```
    /// use tictac::engine::{Engine, SystemClock};
    /// use tictac::protocol::Reply;
    ///
    /// let [mut first, mut second] = [(); 2].map(|()| Engine::new(SystemClock, Vec::new()));
    /// first.send("play c3 b2 c4 b3\ngo depth 3");
    /// second.take_over(&first.hand_over().unwrap())?;
    /// second.sink().drain(..).for_each(|reply| first.relay(reply));
    /// assert_eq!(first.sink().last(), Some(&Reply::BestMove("c2".into())));
    /// # Ok::<(), tictac::protocol::Error>(())
    /// ```
    #[doc(hidden)]
    pub fn hand_over(&mut self) -> Option<String> {
        let search = self.lend(Stage::HandedOver(None))?;
        let mut searcher = lock(&search.searcher);
        let ticket = Ticket {
            rule_set: search.game.rule_set(),
            move_limit: search.game.move_limit(),
            history: search.game.history(),
            is_over: search.game.ending().is_some(),
            command: search.command.to_string(),
            elapsed: searcher.now().saturating_sub(search.start),
            tuning: searcher.lend_tuning(),
        };
        serde_json::to_string(&ticket).ok()
    }

    /// Runs the search that another engine has handed over, to its end, on this thread.
    #[doc(hidden)]
    pub fn take_over(&mut self, ticket: &str) -> Result<(), Error> {
        if self.search.is_some() {
            return Err(Error::bad_argument("a search is running"));
        }
        let ticket: Ticket = serde_json::from_str(ticket).map_err(Error::bad_argument)?;
        let setup = Setup::new(ticket.rule_set).with_move_limit(ticket.move_limit);
        let mut game = Game::from_history(setup, &ticket.history).map_err(Error::bad_argument)?;
        game.set_ending(ticket.is_over.then(|| Outcome::draw(Reason::Unknown)));
        // The first engine has already reported the words that `go` skips.
        let mut search =
            Search::new(ticket.command.parse()?, game.into(), &self.session.settings.searcher, &mut Output::default())?;
        lock(&search.searcher).retune(ticket.tuning);
        search.start = search.start.saturating_sub(ticket.elapsed);
        self.run_here(&search, |_| {});
        Ok(())
    }

    /// Passes on a reply of the second engine.
    #[doc(hidden)]
    pub fn relay(&mut self, reply: Reply) {
        let Some((_, Stage::HandedOver(best))) = &mut self.search else { return };
        if let Reply::Info(info) = &reply
            && let (Some(1), Some(mv)) = (info.multipv, info.pv.first())
        {
            *best = Some(mv.clone());
        }
        self.hear(reply);
    }

    /// Whether a second engine is running a search for this one.
    #[doc(hidden)]
    pub fn is_handed_over(&self) -> bool {
        matches!(self.search, Some((_, Stage::HandedOver(_))))
    }

    /// Whether a search that has been handed over, or is waiting to be, should end now.
    #[doc(hidden)]
    pub fn wants_stop(&self) -> bool {
        let Some((search, _)) = &self.search else { return false };
        (self.is_handed_over() || self.has_search_waiting()) && self.must_stop(search)
    }

    /// Ends that search, with the best move that has been relayed, or else with that of a search that stops at once.
    #[doc(hidden)]
    pub fn take_back(&mut self) {
        self.lend(Stage::HandedOver(None));
        let Some((search, Stage::HandedOver(best))) = &self.search else { return };
        match (Arc::clone(search), best.clone()) {
            (search, _) if matches!(search.work, Work::Perft(_)) => self.hear(perft_reply(None)),
            (_, Some(best)) => self.hear(Reply::BestMove(best)),
            (search, None) => {
                search.stop.store(true, Relaxed);
                self.run_here(&search, |_| {});
            }
        }
    }
}
