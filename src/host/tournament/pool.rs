//! The engines' processes: started, set up, and reused between games.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, anyhow, ensure};

use super::clocks::duration;
use super::cores::Cores;
use super::fingerprint::Fingerprints;
use super::settings::Settings;
use crate::game::text::quote;
use crate::host::client::{Deadline, Engine, Failure, Identity, Launch, Log};
use crate::host::console;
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

pub(super) struct Pool<'a> {
    settings: &'a Settings,
    launches: Vec<Launch>,
    fingerprints: Fingerprints,
    cores: Option<Cores>,
    idle: Mutex<VecDeque<(usize, Engine)>>,
}

impl<'a> Pool<'a> {
    pub(super) fn new(settings: &'a Settings, launches: Vec<Launch>, fingerprints: Fingerprints) -> Self {
        Self { settings, launches, fingerprints, cores: None, idle: Mutex::default() }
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

    fn idle(&self) -> MutexGuard<'_, VecDeque<(usize, Engine)>> {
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

    /// Starts an engine for the first time, and fails if it cannot take part.
    pub(super) fn start_and_check(&self, entrant: usize) -> anyhow::Result<()> {
        let (name, game) = (quote(&self.settings.engines[entrant].name), self.settings.game);
        let mut engine = Engine::start(&self.launches[entrant]).with_context(|| format!("engine {name}"))?;
        let failed = |engine: &mut Engine, awaited, failure| {
            anyhow!("engine {name} {failure}, and never said {awaited}{}", engine.diagnostics(DIAGNOSTIC_LINES))
        };
        let identity = engine.handshake(self.deadline()).map_err(|failure| failed(&mut engine, "ugiok", failure))?;
        ensure!(
            identity.accepts("Game", game.name()),
            "engine {name} does not play {game}: its option Game lacks that value"
        );
        let options = self.settings.engines[entrant].options.values().map(|(option, _)| option.as_str());
        for option in ["Game"].into_iter().chain(options).filter(|option| !identity.declares(option)) {
            let consequence =
                if option == "Game" { format!("it is taken to play {game}") } else { "it is set anyway".into() };
            console::warn(format!("engine {name} declares no option {option}; {consequence}"));
        }
        let refusal =
            self.set_up(entrant, &mut engine, &identity).map_err(|failure| failed(&mut engine, "readyok", failure))?;
        if let Some(error) = refusal {
            return Err(anyhow!(
                "engine {name} refused an option: {}",
                crate::game::text::excerpt(&error.to_string(), QUOTED_ERROR_CHARS)
            ));
        }
        self.give_back(entrant, engine);
        Ok(())
    }

    /// An engine for a new game, and whether it got ready. An error is the host's, not the engine's.
    pub(super) fn take(&self, entrant: usize) -> anyhow::Result<(Engine, Result<(), Failure>)> {
        let mut idle = self.idle();
        let waiting = idle.iter().rposition(|&(other, _)| other == entrant).and_then(|at| idle.remove(at));
        drop(idle);
        let (mut engine, ready) = match waiting {
            Some((_, engine)) => (engine, Ok(())),
            None => {
                let mut engine = Engine::start(&self.launches[entrant]).with_context(|| self.unfit(entrant))?;
                let ready =
                    engine.handshake(self.deadline()).and_then(|identity| self.set_up(entrant, &mut engine, &identity));
                self.verify(entrant)?;
                (engine, ready.map(drop))
            }
        };
        // This also passes over anything left from the last game.
        let ready = ready.and_then(|()| engine.synchronise(&[Command::NewGame], self.deadline()).map(drop));
        Ok((engine, ready))
    }

    pub(super) fn give_back(&self, entrant: usize, mut engine: Engine) {
        engine.forget_conversation();
        let mut idle = self.idle();
        idle.push_back((entrant, engine));
        let surplus = if idle.len() > MOST_IDLE + 2 * self.settings.concurrency { idle.pop_front() } else { None };
        drop(idle);
        Engine::quit_all(surplus.map(|(_, engine)| engine));
    }
}

impl Drop for Pool<'_> {
    fn drop(&mut self) {
        Engine::quit_all(self.idle().drain(..).map(|(_, engine)| engine));
    }
}
