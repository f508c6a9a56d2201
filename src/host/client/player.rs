//! An engine as every host uses it: started, set up, asked for a move, and started afresh when it has failed.

use std::fmt;
use std::time::Duration;

use super::identity::Identity;
use super::{Deadline, Diagnostics, Failure, Launch, Process, program, silence};
use crate::game::{Game, Move, RuleSet, Setup};
use crate::host::console;
use crate::protocol::{Command, Go, Info, Reply};
use crate::run::{EngineSpec, Fingerprint, Unfit};
use crate::text::excerpt;

const QUOTED_CHARS: usize = 300;

/// An engine whose files have been found.
#[derive(Clone)]
pub(crate) struct PlayerConfig {
    pub engine: EngineSpec,
    pub launch: Launch,
    /// What messages call it.
    pub title: String,
    /// How long the engine may take over any answer other than a move.
    pub timeout: Duration,
    /// Only an engine in a run has one. Its files are checked after each handshake, when its script has been read.
    /// Such an engine also gets time to save its work after any failure but a timeout.
    pub fingerprint: Option<Fingerprint>,
}

impl PlayerConfig {
    /// For a command that has only one engine.
    pub(crate) fn new(engine: EngineSpec, timeout: Duration) -> anyhow::Result<Self> {
        Ok(Self { launch: Launch::of(&engine)?, engine, title: "the engine".into(), timeout, fingerprint: None })
    }

    pub(crate) fn verify_files(&self, only_data: bool) -> Result<(), Fault> {
        self.fingerprint.iter().try_for_each(|it| it.verify(&self.engine, only_data)).map_err(|why| self.unfit(why))
    }

    fn unfit(&self, why: Unfit) -> Fault {
        let (title, cause) = (self.title.as_str().into(), why.to_string());
        Fault { kind: FaultKind::Unfit(why.into()), title, cause, diagnostics: Diagnostics::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FaultKind {
    /// It cannot take part at all.
    Unfit(Box<Unfit>),
    Failed(Failure),
    IllegalMove,
}

#[derive(Debug)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    title: Box<str>,
    /// What the engine did, as in "exited with status 1".
    pub cause: String,
    pub diagnostics: Diagnostics,
}

impl Fault {
    pub(crate) fn is_timeout(&self) -> bool {
        matches!(self.kind, FaultKind::Failed(Failure::Timeout(_)))
    }

    pub(crate) fn is_unfit(&self) -> bool {
        matches!(self.kind, FaultKind::Unfit(_))
    }

    /// This fault as the reason why the engine cannot take part in a run.
    pub(crate) fn as_unfit(&self) -> Unfit {
        match &self.kind {
            FaultKind::Unfit(why) => (**why).clone(),
            _ => Unfit::Handshake { conduct: self.cause.clone(), stderr: self.diagnostics.last_errors().to_vec() },
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}{}", self.title, self.cause, self.diagnostics.brief())
    }
}

impl std::error::Error for Fault {}

pub(crate) struct Choice {
    /// `None` if the engine resigns.
    pub mv: Option<Move>,
    /// The last depth and the last exact score of its best line.
    pub info: Info,
    pub taken: Duration,
}

#[derive(PartialEq)]
enum State {
    Started,
    /// It has been set up, with these rules if it was told any.
    Ready(Option<Setup>),
    /// It is never asked again, so a late move cannot be taken for the next one.
    Failed(Failure),
}

/// When it is dropped, the engine is told to quit and waited for.
pub(crate) struct Player {
    pub config: PlayerConfig,
    pub process: Process,
    pub identity: Identity,
    state: State,
    has_moved: bool,
    /// The options that have been given new values since it was set up.
    unsent: Vec<(String, String)>,
}

impl Player {
    pub(crate) fn start(config: &PlayerConfig) -> Result<Self, Fault> {
        let refusal = |why| config.unfit(program::refusal(config.launch.program(), format!("did not run: {why}")));
        let process = Process::start(&config.launch).map_err(refusal)?;
        Ok(Self {
            config: config.clone(),
            process,
            identity: Identity::default(),
            state: State::Started,
            has_moved: false,
            unsent: Vec::new(),
        })
    }

    /// The old process ends first, since the new one may want to read what it saves.
    pub(crate) fn restart(&mut self) -> Result<(), Fault> {
        self.end();
        Self::start(&self.config).map(|new| *self = new)
    }

    fn end(&mut self) {
        match self.state {
            // It may be searching still, and would slow the others.
            State::Failed(Failure::Timeout(_)) => self.process.kill(),
            State::Failed(_) if self.config.fingerprint.is_none() => self.process.kill(),
            _ => self.process.quit(),
        }
    }

    fn fault(&mut self, kind: FaultKind, cause: String) -> Fault {
        if let FaultKind::Failed(failure) = kind {
            self.state = State::Failed(failure);
        }
        Fault { kind, title: self.config.title.as_str().into(), cause, diagnostics: self.process.diagnostics() }
    }

    /// `awaited` is the word of the handshake that was due, if it was not a move.
    fn failed(&mut self, failure: Failure, awaited: Option<&str>) -> Fault {
        let unsaid = awaited.map(|word| format!(", and never said {word}")).unwrap_or_default();
        let entry = self.config.engine.entry().filter(|_| awaited.is_some());
        let entry = entry.map(|file| format!(" (the file that was run is {file})")).unwrap_or_default();
        let mut fault = self.fault(FaultKind::Failed(failure), format!("{failure}{unsaid}{entry}"));
        let (process, is_told) = (&mut self.process, self.config.engine.lists_moves);
        let hint = match awaited {
            _ if !fault.is_timeout() => None,
            Some(_) => Some(silence::of_handshake(process)),
            None => silence::of_move(process, &fault.diagnostics, self.has_moved, is_told),
        };
        fault.cause.extend(hint.map(|hint| format!("; {hint}")));
        fault
    }

    /// Shakes hands with a process that has just started, and sets its rules, if any are given, and its options.
    pub(crate) fn set_up(&mut self, rules: Option<Setup>) -> Result<(), Fault> {
        let identity = Identity::ask(&mut self.process, Deadline::after(self.config.timeout));
        self.config.verify_files(false)?;
        self.identity = identity.map_err(|failure| self.failed(failure, Some("ugiok")))?;
        self.process.find_children();

        let commands = self.option_commands(rules)?;
        self.set_options(&commands)?;
        self.state = State::Ready(rules);
        Ok(())
    }

    fn set_options(&mut self, commands: &[Command]) -> Result<(), Fault> {
        self.unsent.clear();
        let replies = self.process.synchronise(commands, Deadline::after(self.config.timeout));
        let Some(error) = replies.map_err(|failure| self.failed(failure, Some("readyok")))?.error else {
            return Ok(());
        };
        Err(self.config.unfit(Unfit::Refusal { said: excerpt(&error.to_string(), QUOTED_CHARS) }))
    }

    /// Sets the rule set alone, after `set_up`.
    pub(crate) fn set_game(&mut self, rule_set: RuleSet) -> Result<(), Fault> {
        self.set_options(&[self.identity.set_option("Game", rule_set.name())])
    }

    /// Gives options new values, from its next game on.
    pub(crate) fn vary(&mut self, options: &[(String, String)]) {
        // The same options are varied each time, so they stay at the end of the list.
        if !self.config.engine.options.values().ends_with(options) {
            self.config.engine.options.set_all(options);
            self.unsent = options.to_vec();
        }
    }

    fn option_commands(&self, rules: Option<Setup>) -> Result<Vec<Command>, Fault> {
        let (identity, mut options) = (&self.identity, Vec::new());
        let warn = |what: String| console::warn_once(format!("{} declares no option {what}", self.config.title));
        if let Some(Setup { rule_set, move_limit, .. }) = rules {
            if !identity.plays(rule_set.name()) {
                return Err(self.config.unfit(Unfit::Rules { game: rule_set }));
            } else if !identity.declares("Game") {
                warn(format!("Game; it is taken to play {rule_set}"));
            }
            options.extend([("Game".into(), rule_set.to_string()), ("MoveLimit".into(), move_limit.to_string())]);
            options.retain(|(name, _): &(String, String)| identity.declares(name));
        }
        for (name, value) in self.config.engine.options.values() {
            // An engine would ignore such an option in silence, and its games would be credited to a setting it never had.
            if let Some(said) = identity.objection(name, value) {
                return Err(self.config.unfit(Unfit::Refusal { said: excerpt(&said, QUOTED_CHARS) }));
            } else if !identity.declares(name) {
                warn(format!("{name}; it is set anyway"));
            }
            options.push((name.clone(), value.clone()));
        }
        Ok(options.iter().map(|(name, value)| identity.set_option(name, value)).collect())
    }

    /// Gets the engine ready for a game. One that has failed, or was told other rules, is started afresh.
    pub(crate) fn new_game(&mut self, rules: Setup) -> Result<(), Fault> {
        match self.state {
            State::Ready(told) if told == Some(rules) => self.process.forget_conversation(),
            State::Started => self.set_up(Some(rules))?,
            _ => self.restart().and_then(|()| self.set_up(Some(rules)))?,
        }
        if !self.unsent.is_empty() {
            let commands = self.unsent.iter().map(|(name, value)| self.identity.set_option(name, value));
            self.set_options(&Vec::from_iter(commands))?;
        }
        // This also discards any output that is left from the last game.
        let ready = self.process.synchronise(&[Command::NewGame], Deadline::after(self.config.timeout));
        self.check_memory()?;
        ready.map(drop).map_err(|failure| self.failed(failure, Some("readyok")))
    }

    /// Fails if its processes have ever held more memory than they may.
    pub(crate) fn check_memory(&mut self) -> Result<(), Fault> {
        self.process.check_memory().map_err(|failure| self.failed(failure, None))
    }

    pub(crate) fn has_failed(&self) -> bool {
        matches!(self.state, State::Failed(_))
    }

    /// Begins a search of `game`. `history` is the argument of `position`, which the caller may keep between plies.
    pub(crate) fn go(&mut self, game: &Game, history: &str, go: Go, deadline: Deadline) -> Result<(), Fault> {
        let go = if self.config.engine.lists_moves { with_legal_moves(go, game) } else { go };
        self.process.send(&format!("position {history}\n{go}"), deadline).map_err(|failure| self.failed(failure, None))
    }

    /// The word of the search's `bestmove`. The replies before it go to `listen`.
    pub(crate) fn best_move(&mut self, deadline: Deadline, listen: impl FnMut(Reply)) -> Result<String, Fault> {
        let word = self.process.best_move(deadline, listen).map_err(|failure| self.failed(failure, None))?;
        self.has_moved = true;
        Ok(word)
    }

    /// Asks for a move, which must be legal and come in time.
    pub(crate) fn choose(&mut self, game: &Game, history: &str, go: Go, allowed: Duration) -> Result<Choice, Fault> {
        let (deadline, mut info) = (Deadline::after(allowed), Info::default());
        self.go(game, history, go, deadline)?;
        let word = self.best_move(deadline, |reply| match reply {
            Reply::Info(line) if line.multipv.is_none_or(|rank| rank == 1) && line.bound.is_none() => {
                (info.depth, info.score) = (line.depth.or(info.depth), line.score.or(info.score));
            }
            _ => {}
        });
        let taken = deadline.elapsed();
        let word = self.check_memory().and(word)?;
        if taken > allowed {
            let cause = format!("took {} ms of {} allowed", taken.as_millis(), allowed.as_millis());
            return Err(self.fault(FaultKind::Failed(Failure::Timeout(allowed)), cause));
        }
        let illegal = |why| self.fault(FaultKind::IllegalMove, format!("played {}: {why}", silence::quoted(&word)));
        let mv =
            if word.eq_ignore_ascii_case("resign") { None } else { Some(game.parse_move(&word).map_err(illegal)?) };
        Ok(Choice { mv, info, taken })
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.end();
    }
}

/// The `go` for an engine that knows no rules.
pub(crate) fn with_legal_moves(go: Go, game: &Game) -> Go {
    go.with_search_moves(game.legal_moves().iter().map(ToString::to_string).collect())
}
