//! Keeps players between games, and plays each game with two of them.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::sync::Mutex;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::cores::Cores;
use super::game::Referee;
use crate::game::{Game, Setup, Side};
use crate::host::client::{Failure, Fault, FaultKind, Log, Player, PlayerConfig};
use crate::host::suspension::Moment;
use crate::host::{console, interrupt};
use crate::lock;
use crate::run::{Confinement, GameRecord, Shard};

/// How many idle players are kept beyond two for each concurrent game. The oldest are ended, to save open files.
const MOST_IDLE: usize = 64;
/// Each player that is quitting holds a thread and some open files.
const MOST_QUITTING: usize = 32;
/// How much later than its engines this process may get a signal that was sent to them all.
const SIGNAL_DELAY: Duration = Duration::from_millis(50);
/// On a machine that stalls all the time, a game must still come to an end.
const MOST_REPLAYS: u32 = 10;

/// An engine's number, and the job whose cores its process is bound to, if it is bound.
type Place = (usize, Option<usize>);

pub(crate) enum Played {
    /// The record, and the fault if the game was forfeited.
    Game(Box<GameRecord>, Option<Fault>),
    /// This engine can no longer take part.
    Unfit(usize, Fault),
    Interrupted,
}

/// How many games are played at once, and where.
#[derive(Clone, Copy)]
pub(crate) struct Seating {
    pub concurrency: usize,
    /// The most threads that any of the engines uses.
    pub threads: usize,
    /// Whether each game has cores of its own. With a sandbox it always has.
    pub affinity: bool,
    pub shard: Option<Shard>,
}

pub(crate) struct Pool {
    pub seating: Seating,
    cores: Option<Cores>,
    /// The engines that can play, by their numbers, with their names.
    engines: BTreeMap<usize, (String, PlayerConfig)>,
    idle: Mutex<VecDeque<(Place, Player)>>,
    quitting: Mutex<VecDeque<JoinHandle<()>>>,
}

impl Pool {
    /// `log` is a file for all their conversations.
    pub(crate) fn new(
        mut engines: BTreeMap<usize, (String, PlayerConfig)>,
        seating: Seating,
        log: Option<&Path>,
    ) -> anyhow::Result<Self> {
        if let Some(log) = log.map(Log::open).transpose()? {
            engines.values_mut().for_each(|(name, config)| config.launch.log = Some(log.of_engine(name)));
        }
        let Seating { concurrency, threads, affinity, shard } = seating;
        let is_bound = affinity || engines.values().any(|(_, config)| config.engine.confinement.sandbox);
        let is_timed = engines.values().any(|(_, config)| config.engine.limits.is_timed());
        let cores = is_bound.then(|| Cores::claim(concurrency, threads, shard, is_timed)).transpose()?;
        let seating = Seating { concurrency: cores.as_ref().map_or(concurrency, |cores| cores.jobs), ..seating };
        Ok(Self { seating, cores, engines, idle: Mutex::default(), quitting: Mutex::default() })
    }

    /// Gives the calling thread a job's cores, if games have their own. The result is the `job` of its games.
    pub(crate) fn bind(&self, job: usize) -> anyhow::Result<Option<usize>> {
        self.cores.as_ref().map(|cores| cores.bind(job).map(|()| job)).transpose()
    }

    pub(crate) fn engines(&self) -> impl Iterator<Item = usize> {
        self.engines.keys().copied()
    }

    pub(crate) fn start(&self, engine: usize) -> Result<Player, Fault> {
        Player::start(&self.engines[&engine].1)
    }

    /// Starts an engine for the first time, and fails if it cannot take part.
    pub(crate) fn check(&self, engine: usize, rules: Setup, job: Option<usize>) -> Result<(), Fault> {
        let (start, mut player) = (Moment::now(), self.start(engine)?);
        let mut ready = player.set_up(Some(rules));
        if ready.is_err() && start.suspended_since() {
            ready = player.restart().and_then(|()| player.set_up(Some(rules)));
        }
        if ready.is_ok() && !player.config.engine.confinement.sandbox {
            self.keep((engine, job), player);
        }
        match ready {
            // An engine that holds too much memory still takes part, and forfeits each game in which it does so again.
            Err(Fault { kind: FaultKind::Failed(Failure::Memory(_)), .. }) => Ok(()),
            ready => ready,
        }
    }

    /// Plays a game between the engines for X and O, and plays it again if its clocks ran through a suspension.
    /// `options` has new option values for each engine by its number, or is empty.
    pub(crate) fn play(
        &self,
        id: u64,
        engines: [usize; 2],
        game: &Game,
        job: Option<usize>,
        options: &[Vec<(String, String)>],
    ) -> Played {
        let mut replays = 0;
        loop {
            let start = Moment::now();
            let was_suspended = || replays < MOST_REPLAYS && start.suspended_since();
            let mut players = match engines.map(|engine| self.take((engine, job))) {
                [Ok(x), Ok(o)] => [x, o],
                [Err(fault), _] => return Played::Unfit(engines[0], fault),
                [_, Err(fault)] => return Played::Unfit(engines[1], fault),
            };
            for (player, engine) in players.iter_mut().zip(engines) {
                player.vary(options.get(engine).map_or(&[], Vec::as_slice));
            }
            let is_timed = players.iter().any(|player| player.config.engine.limits.is_timed());
            let mut referee = Referee::new(id, engines.map(|it| self.engines[&it].0.clone()), &players, game.clone());
            let forfeit = referee.play(&mut players, || is_timed && was_suspended());
            let is_late = forfeit.as_ref().is_some_and(|(_, fault)| fault.is_timeout());
            let kind = forfeit.as_ref().map(|(_, fault)| &fault.kind);
            let was_killed = matches!(kind, Some(FaultKind::Failed(Failure::Gone(Some(end)))) if end.code().is_none());
            if is_late || was_killed {
                // A cluster's scheduler ends or suspends a job by signalling all its processes. Wait for our signal, or
                // what it did to the engine would count as a forfeit.
                thread::sleep(SIGNAL_DELAY);
            }
            let is_void = (is_late || is_timed && forfeit.is_none()) && was_suspended();
            for (side, mut player) in Side::BOTH.into_iter().zip(players) {
                let Confinement { sandbox, restart, .. } = player.config.engine.confinement;
                if sandbox {
                    // It must end before the next game begins, so that it can pass nothing to its next process.
                    drop(player);
                } else if is_void && player.has_failed() {
                    // It was not really late, so it gets time to save its work.
                    player.process.quit();
                } else if forfeit.as_ref().is_some_and(|&(loser, _)| loser == side) || player.check_memory().is_err() {
                    self.retire(player);
                } else if !restart {
                    self.keep((engines[side.index()], job), player);
                }
            }
            match forfeit {
                Some(_) if interrupt::requested() => return Played::Interrupted,
                Some((side, fault)) if fault.is_unfit() => return Played::Unfit(engines[side.index()], fault),
                _ if !is_void => return Played::Game(referee.record.into(), forfeit.map(|(_, fault)| fault)),
                _ => console::notice(format!("The run was suspended during game {id}, which is played again")),
            }
            replays += 1;
        }
    }

    fn take(&self, place: Place) -> Result<Player, Fault> {
        let mut idle = lock(&self.idle);
        let waiting = idle.iter().rposition(|&(other, _)| other == place).and_then(|at| idle.remove(at));
        drop(idle);
        waiting.map_or_else(|| self.start(place.0), |(_, player)| Ok(player))
    }

    fn keep(&self, place: Place, player: Player) {
        if let Some((_, oldest)) = push_within(&self.idle, (place, player), MOST_IDLE + 2 * self.seating.concurrency) {
            self.retire(oldest);
        }
    }

    /// Lets a player quit while the games go on.
    fn retire(&self, player: Player) {
        let Ok(thread) = thread::Builder::new().spawn(|| drop(player)) else { return };
        lock(&self.quitting).retain(|thread| !thread.is_finished());
        push_within(&self.quitting, thread, MOST_QUITTING).map(JoinHandle::join);
    }
}

/// Adds an item, and returns the oldest if there are then too many.
fn push_within<T>(queue: &Mutex<VecDeque<T>>, item: T, most: usize) -> Option<T> {
    let mut queue = lock(queue);
    queue.push_back(item);
    if queue.len() > most { queue.pop_front() } else { None }
}

impl Drop for Pool {
    fn drop(&mut self) {
        lock(&self.idle).drain(..).for_each(|(_, player)| self.retire(player));
        lock(&self.quitting).drain(..).for_each(|thread| drop(thread.join()));
    }
}
