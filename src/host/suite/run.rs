//! Asks an engine for its move in each position, with only the commands that a match uses.

use std::time::{Duration, Instant};

use anyhow::{bail, ensure};

use super::load::Entry;
use super::report::{Answer, Score};
use crate::game::{Game, Move};
use crate::host::client::{Deadline, Diagnostics, Engine, Failure, Identity, Launch};
use crate::host::text::{excerpt, quote};
use crate::host::{console, interrupt};
use crate::protocol::{Command, Error, Go};

const DIAGNOSTIC_LINES: usize = 12;
const QUOTED_ERROR_CHARS: usize = 300;

pub(crate) struct Examiner {
    pub launch: Launch,
    pub options: Vec<(String, String)>,
    pub go: Go,
    pub lists_moves: bool,
    pub time_to_move: Duration,
    /// For every other answer.
    pub timeout: Duration,
}

/// Why an engine gave no legal move.
pub(super) struct Fault {
    pub cause: String,
    pub diagnostics: Diagnostics,
}

impl Fault {
    fn of(engine: &mut Engine, cause: String) -> Self {
        Self { cause, diagnostics: engine.diagnostics(DIAGNOSTIC_LINES) }
    }

    fn of_failure(engine: &mut Engine, failure: Failure) -> Self {
        let cause = format!("{failure}{}", engine.flush_hint(failure));
        Self::of(engine, cause)
    }
}

/// What an engine is told once, when it starts.
fn rules(entry: &Entry) -> (&'static str, u32) {
    (entry.problem.game.rule_set().name(), entry.problem.game.move_limit())
}

impl Examiner {
    pub(crate) fn run(&self, entries: &[Entry]) -> anyhow::Result<Score> {
        let start = Instant::now();
        let mut order: Vec<(usize, &Entry)> = entries.iter().enumerate().collect();
        order.sort_by_key(|(_, entry)| rules(entry));
        let (bar, mut answers) = (console::progress(Some(entries.len() as u64)), Vec::new());
        let (first, name) = self.start_and_check(order[0].1, entries)?;
        let mut ready = Some(first);
        for alike in order.chunk_by(|a, b| rules(a.1) == rules(b.1)) {
            for &(place, entry) in alike.iter().take_while(|_| !interrupt::requested()) {
                let asked = Instant::now();
                let played = self.ask(&mut ready, &entry.problem.game)?;
                answers.push((place, Answer::new(entry, played, asked.elapsed())));
                bar.inc(1);
            }
            Engine::quit_all(ready.take());
        }
        bar.finish_and_clear();
        answers.sort_by_key(|&(place, _)| place);
        Ok(Score::new(name, &self.go, answers.into_iter().map(|(_, answer)| answer).collect(), start.elapsed()))
    }

    /// Returns the first error that the engine reports, with what it says of itself.
    fn set_up(&self, engine: &mut Engine, game: &Game) -> Result<(Identity, Option<Error>), Failure> {
        let identity = engine.handshake(Deadline::after(self.timeout))?;
        let rules = [("Game", game.rule_set().to_string()), ("MoveLimit", game.move_limit().to_string())];
        let rules = rules.iter().filter(|(name, _)| identity.declares(name)).map(|(name, value)| (*name, value));
        let options = rules.chain(self.options.iter().map(|(name, value)| (name.as_str(), value)));
        let commands: Vec<Command> = options.map(|(name, value)| identity.set_option(name, value)).collect();
        let error = engine.synchronise(&commands, Deadline::after(self.timeout))?.error;
        Ok((identity, error))
    }

    /// An engine that is ready for `first`, and its name. It fails if the engine cannot take these suites at all.
    fn start_and_check(&self, first: &Entry, entries: &[Entry]) -> anyhow::Result<(Engine, Option<String>)> {
        let mut engine = Engine::start(&self.launch)?;
        let (identity, refusal) = match self.set_up(&mut engine, &first.problem.game) {
            Ok(said) => said,
            Err(failure) => {
                let Fault { cause, diagnostics } = Fault::of_failure(&mut engine, failure);
                bail!("before it was ready, the engine {cause}{diagnostics}")
            }
        };
        for entry in entries {
            let (game, path) = (rules(entry).0, excerpt(&entry.path, usize::MAX));
            let is_played = identity.accepts("Game", game);
            ensure!(is_played, "{path}:{}: the engine does not play {game}: its option Game lacks it", entry.line);
        }
        if let Some(error) = refusal {
            bail!("the engine refused an option: {}", excerpt(&error.to_string(), QUOTED_ERROR_CHARS));
        }
        for (option, _) in self.options.iter().filter(|(option, _)| !identity.declares(option)) {
            console::warn(format!("the engine declares no option {option}; it is set anyway"));
        }
        Ok((engine, identity.name))
    }

    /// An engine that fails is not kept in `ready`, so its late move cannot be taken for the next position's.
    fn ask(&self, ready: &mut Option<Engine>, game: &Game) -> anyhow::Result<Result<Move, Fault>> {
        let is_new = ready.is_none();
        let mut engine = ready.take().map_or_else(|| Engine::start(&self.launch), Ok)?;
        let set_up = if is_new { self.set_up(&mut engine, game).map(drop) } else { Ok(()) };
        let word = match set_up.and_then(|()| self.search(&mut engine, game)) {
            Ok(word) => word,
            Err(failure) => return Ok(Err(Fault::of_failure(&mut engine, failure))),
        };
        let played = game.parse_move(&word).map_err(|why| match word.eq_ignore_ascii_case("resign") {
            true => Fault { cause: "resigned".into(), diagnostics: Diagnostics::default() },
            false => Fault::of(&mut engine, format!("played {}: {why}", quote(&word))),
        });
        *ready = Some(engine);
        Ok(played)
    }

    fn search(&self, engine: &mut Engine, game: &Game) -> Result<String, Failure> {
        engine.forget_conversation();
        engine.synchronise(&[Command::NewGame], Deadline::after(self.timeout))?;
        let mut go = self.go.clone();
        if self.lists_moves {
            go = go.with_search_moves(game.legal_moves().iter().map(ToString::to_string).collect());
        }
        let deadline = Deadline::after(self.time_to_move);
        engine.send(&format!("position {}\n{go}", game.history()), deadline)?;
        engine.best_move(deadline).map(|(word, _)| word)
    }
}
