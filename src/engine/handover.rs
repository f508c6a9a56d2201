//! Searching in a second instance, for a host that can end one but cannot interrupt it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::output::{Output, Sink};
use super::search::{Event, Search, is_last_line};
use super::{Engine, Stage};
use crate::game::{Game, Setup};
use crate::protocol::{Error, Reply};
use crate::search::Tuning;

/// All that a second instance needs to run a search as the first would have.
#[derive(Serialize, Deserialize)]
struct Ticket {
    rule_set: String,
    move_limit: u32,
    fen: String,
    moves: String,
    command: String,
    elapsed: Duration,
    tuning: Tuning,
}

impl Ticket {
    fn game(&self) -> Result<Game, Box<dyn std::error::Error>> {
        let mut game = Game::from_fen(Setup::new(self.rule_set.parse()?).with_move_limit(self.move_limit), &self.fen)?;
        game.play_all(&self.moves)?;
        Ok(game)
    }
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
    pub fn hand_over(&mut self) -> Option<String> {
        let mut search = self.take_search()?;
        let ticket = Ticket {
            rule_set: search.game.rule_set().name().into(),
            move_limit: search.game.move_limit(),
            fen: search.game.first_fen(),
            moves: search.game.move_list().join(" "),
            command: search.command.to_string(),
            elapsed: search.searcher.now().saturating_sub(search.start),
            tuning: search.searcher.lend_tuning(),
        };
        self.search = Some((search, Stage::HandedOver));
        serde_json::to_string(&ticket).ok()
    }

    /// Runs the search that another engine has handed over, to its end, on this thread.
    pub fn take_over(&mut self, ticket: &str) -> Result<(), Error> {
        let ticket: Ticket = serde_json::from_str(ticket).map_err(Error::bad_argument)?;
        let game = ticket.game().map_err(Error::bad_argument)?;
        // The first engine has already reported the words that `go` skips.
        let mut search = self.session.search(game.into(), ticket.command.parse()?, &mut Output::default())?;
        search.searcher.retune(ticket.tuning);
        search.start = search.start.saturating_sub(ticket.elapsed);
        search.run(&mut |event| event.into_reply().into_iter().for_each(|reply| self.say(reply)));
        self.finish(search);
        self.flush();
        Ok(())
    }

    /// Passes on a reply of the second engine.
    pub fn relay(&mut self, reply: Reply) {
        let Some(mut search) = self.take_handed_over() else { return };
        if is_last_line(&reply) {
            search.last_line = reply;
            return self.end_search(search);
        }
        if let Reply::Info(info) = &reply
            && let (Some(1), Some(best)) = (info.multipv, info.pv.first())
        {
            search.last_line = Reply::BestMove(best.clone());
        }
        self.search = Some((search, Stage::HandedOver));
        self.say(reply);
    }

    /// Whether a second engine is running a search for this one.
    pub fn is_handed_over(&self) -> bool {
        matches!(self.search, Some((_, Stage::HandedOver)))
    }

    /// Whether a search that has been handed over, or is waiting to be, should end now.
    pub fn wants_stop(&self) -> bool {
        (self.is_handed_over() || self.has_search_waiting()) && (self.order.must_stop() || self.done)
    }

    /// Ends that search, with the best move that has been relayed, or else the best at a glance.
    pub fn take_back(&mut self) {
        let Some(mut search) = self.take_handed_over().or_else(|| self.take_search()) else { return };
        if search.lacks_move() {
            search.run_briefly(&mut |event: Event| event.into_reply().into_iter().for_each(|reply| self.say(reply)));
        }
        self.end_search(search);
    }

    fn take_handed_over(&mut self) -> Option<Search> {
        self.search.take_if(|(_, stage)| *stage == Stage::HandedOver).map(|(search, _)| search)
    }
}
