//! The engines' processes: started, set up, and reused between games.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, anyhow, bail, ensure};

use super::clocks::duration;
use super::cores::{Cores, Seat};
use super::fingerprint::Fingerprints;
use super::lease::{Departures, Lease};
use super::settings::Settings;
use crate::game::text::{excerpt, quote};
use crate::host::client::{Deadline, Engine, Failure, Identity, Launch, Log};
use crate::host::console;
use crate::host::suspension::Moment;
use crate::protocol::{Command, Error};

/// How many idle engines are kept beyond two for each concurrent game. The oldest are ended, to save open files.
const MOST_IDLE: usize = 64;
const DIAGNOSTIC_LINES: usize = 10;
const QUOTED_ERROR_CHARS: usize = 300;

/// Marks an error as the fault of one engine, which has changed or cannot be started.
#[derive(Debug)]
pub(super) struct Unfit {
    pub entrant: usize,
    name: String,
}

impl std::fmt::Display for Unfit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "engine {}", quote(&self.name))
    }
}

/// An engine between games, with the number of the seat whose cores it is bound to.
struct Idle {
    entrant: usize,
    seat: Option<usize>,
    engine: Engine,
}

pub(super) struct Pool<'a> {
    settings: &'a Settings,
    launches: Vec<Launch>,
    fingerprints: Fingerprints,
    cores: Option<Cores>,
    idle: Mutex<VecDeque<Idle>>,
    departures: Departures,
}

impl<'a> Pool<'a> {
    pub(super) fn new(settings: &'a Settings, launches: Vec<Launch>, fingerprints: Fingerprints) -> Self {
        Self {
            settings,
            launches,
            fingerprints,
            cores: None,
            idle: Mutex::default(),
            departures: Departures::default(),
        }
    }

    pub(super) fn with_affinity(mut self, affinity: bool) -> anyhow::Result<Self> {
        self.cores = affinity.then(|| Cores::new(self.settings)).transpose()?;
        Ok(self)
    }

    pub(super) fn with_log(mut self, path: Option<&Path>) -> anyhow::Result<Self> {
        if let Some(log) = path.map(Log::open).transpose()? {
            for (launch, engine) in self.launches.iter_mut().zip(&self.settings.engines) {
                launch.log_to(log.clone(), &engine.name);
            }
        }
        Ok(self)
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<Idle>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn unfit(&self, entrant: usize) -> Unfit {
        Unfit { entrant, name: self.settings.engines[entrant].name.clone() }
    }

    /// Fails if the engine's files have changed. It comes after the handshake, by when a script has been read.
    pub(super) fn verify(&self, entrant: usize) -> anyhow::Result<()> {
        let verified = self.fingerprints.verify(&self.settings.engines[entrant], &self.launches[entrant]);
        verified.with_context(|| self.unfit(entrant))
    }

    fn deadline(&self) -> Deadline {
        Deadline::after(duration(self.settings.timeout))
    }

    /// Sets the options, and returns the first error that the engine reports.
    fn set_up(&self, entrant: usize, engine: &mut Engine, identity: &Identity) -> Result<Option<Error>, Failure> {
        let rules = [("Game", self.settings.game.to_string()), ("MoveLimit", self.settings.move_limit.to_string())];
        let rules = rules
            .iter()
            .filter(|(name, _)| identity.declares(name))
            .map(|(name, value)| identity.set_option(name, value));
        let own = self.settings.engines[entrant].options.values().map(|(name, value)| identity.set_option(name, value));
        Ok(engine.synchronise(&rules.chain(own).collect::<Vec<_>>(), self.deadline())?.error)
    }

    fn start(&self, entrant: usize) -> anyhow::Result<Lease<'_>> {
        Ok(Lease::new(Engine::start(&self.launches[entrant])?, &self.departures))
    }

    /// Starts an engine for the first time, and fails if it cannot take part.
    pub(super) fn start_and_check(&self, entrant: usize) -> anyhow::Result<()> {
        let start = Moment::now();
        let checked = self.check(entrant);
        if checked.is_err() && start.suspended_since() { self.check(entrant) } else { checked }
    }

    fn check(&self, entrant: usize) -> anyhow::Result<()> {
        let (name, game) = (quote(&self.settings.engines[entrant].name), self.settings.game);
        let mut engine = self.start(entrant).with_context(|| format!("engine {name}"))?;
        let failed = |engine: &mut Engine, awaited, failure| match failure {
            // It can take part, and forfeits each game in which it does so again.
            Failure::Memory(_) => Ok(()),
            _ => {
                let (hint, diagnostics) = (engine.flush_hint(failure), engine.diagnostics(DIAGNOSTIC_LINES));
                Err(anyhow!("engine {name} {failure}, and never said {awaited}{hint}{diagnostics}"))
            }
        };
        let identity = match engine.handshake(self.deadline()) {
            Ok(identity) => identity,
            Err(failure) => return failed(&mut engine, "ugiok", failure),
        };
        ensure!(
            identity.accepts("Game", game.name()),
            "engine {name} does not play {game}: its option Game lacks that value"
        );
        self.warn_of_options(entrant, &identity);
        match self.set_up(entrant, &mut engine, &identity) {
            Err(failure) => return failed(&mut engine, "readyok", failure),
            Ok(Some(error)) => {
                bail!("engine {name} refused an option: {}", excerpt(&error.to_string(), QUOTED_ERROR_CHARS))
            }
            // This process is bound to no cores, so no game could use it.
            Ok(None) if self.cores.is_some() => Engine::quit_all([engine.into_engine()]),
            Ok(None) => self.keep(Idle { entrant, seat: None, engine: engine.into_engine() }),
        }
        Ok(())
    }

    fn warn_of_options(&self, entrant: usize, identity: &Identity) {
        let engine = &self.settings.engines[entrant];
        let warn = |what: String| console::warn(format!("engine {} declares {what}", quote(&engine.name)));
        if !identity.declares("Game") {
            warn(format!("no option Game; it is taken to play {}", self.settings.game));
        }
        for (option, _) in engine.options.values().filter(|(option, _)| !identity.declares(option)) {
            warn(format!("no option {option}; it is set anyway"));
        }
        let move_limit = ("MoveLimit".into(), self.settings.move_limit.to_string());
        for (option, value) in [&move_limit].into_iter().chain(engine.options.values()) {
            if let Some(declared) = identity.ruling_out(option, value) {
                let (declared, value) = (excerpt(declared, QUOTED_ERROR_CHARS), quote(value));
                warn(format!("the option {option} as '{declared}', which rules out {value}; it is set anyway"));
            }
        }
    }

    /// With `--affinity`, binds the calling thread to cores for one game.
    pub(super) fn take_seat(&self) -> anyhow::Result<Option<Seat<'_>>> {
        self.cores.as_ref().map(Cores::take_seat).transpose()
    }

    /// An engine for a new game, and whether it got ready. An error is the host's, not the engine's.
    pub(super) fn take(&self, entrant: usize, seat: Option<usize>) -> anyhow::Result<(Lease<'_>, Result<(), Failure>)> {
        let mut idle = self.idle();
        let waiting =
            idle.iter().rposition(|it| (it.entrant, it.seat) == (entrant, seat)).and_then(|at| idle.remove(at));
        drop(idle);
        let (mut engine, ready) = match waiting {
            Some(idle) => (Lease::new(idle.engine, &self.departures), Ok(())),
            None => {
                let mut engine = self.start(entrant).with_context(|| self.unfit(entrant))?;
                let ready =
                    engine.handshake(self.deadline()).and_then(|identity| self.set_up(entrant, &mut engine, &identity));
                self.verify(entrant)?;
                (engine, ready.map(drop))
            }
        };
        // This also passes over anything left from the last game.
        let ready = ready.and_then(|()| engine.synchronise(&[Command::NewGame], self.deadline()).map(drop));
        let ready = engine.check_memory().and(ready);
        Ok((engine, ready))
    }

    pub(super) fn give_back(&self, entrant: usize, seat: Option<usize>, engine: Lease) {
        let engine = engine.into_engine();
        match self.settings.engines[entrant].restart {
            // The next process may want to read what this one saves, so wait for it.
            Some(true) => Engine::quit_all([engine]),
            _ => self.keep(Idle { entrant, seat, engine }),
        }
    }

    fn keep(&self, mut waiting: Idle) {
        waiting.engine.forget_conversation();
        let mut idle = self.idle();
        idle.push_back(waiting);
        let surplus = if idle.len() > MOST_IDLE + 2 * self.settings.concurrency { idle.pop_front() } else { None };
        drop(idle);
        surplus.into_iter().for_each(|idle| self.departures.add(idle.engine));
    }
}

impl Drop for Pool<'_> {
    fn drop(&mut self) {
        Engine::quit_all(self.idle().drain(..).map(|idle| idle.engine));
    }
}
