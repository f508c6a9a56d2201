//! The engine that judges, and how it is asked what moves are worth.

use std::sync::Once;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};

use super::Judging;
use super::value::{Comparison, Value};
use crate::game::{Game, Move, RuleSet};
use crate::host::client::{Deadline, Engine, Failure, Identity};
use crate::host::console;
use crate::host::text::{self, excerpt, quote};
use crate::protocol::{Command, ErrorCode, Go, Limit, Reply};

const TREK_DEPTH: usize = 2;
/// With no more tiles left than this, the search goes to the end, and so is exact.
const TILES_SOLVED: usize = 6;
const TWO_DEPTH: i64 = 4;
/// What looks like a mistake may be a slower win, so it gets a deeper look.
const TWO_SECOND_DEPTH: i64 = 7;
const DIAGNOSTIC_LINES: usize = 6;
const LONGEST_MESSAGE: usize = 500;

/// Moves and their values, in the engine's order.
type Lines = Vec<(Move, Value)>;

/// What was found of one move.
pub(super) struct Verdict {
    pub comparison: Comparison,
    lines: Lines,
    go: Go,
}

pub(super) struct Judge<'a> {
    pub engine: Engine,
    identity: Identity,
    judging: &'a Judging,
}

fn to_depth(depth: i64) -> Go {
    Go::default().with_limit(Limit::Depth, depth)
}

fn default_limit(game: &Game) -> Go {
    let of_trek = |left: usize| if left <= TILES_SOLVED { left } else { TREK_DEPTH } as i64;
    to_depth(game.trek().map_or(TWO_DEPTH, |position| of_trek(position.tiles_left())))
}

/// The value of a move that ends the game, which needs no engine.
fn value_by_the_rules(game: &mut Game, mv: Move) -> Option<Value> {
    let mover = game.turn();
    game.play(mv).ok()?;
    let outcome = game.outcome();
    game.undo(1);
    Some(Value::of_outcome(outcome?, mover))
}

fn is_bound(line: &str) -> bool {
    text::words(line).any(|word| matches!(word, "lowerbound" | "upperbound"))
}

fn failed(engine: &mut Engine, failure: Failure) -> anyhow::Error {
    let hint = if matches!(failure, Failure::Timeout(_)) { "; --timeout allows more" } else { "" };
    anyhow!("the engine {failure}{hint}{}", engine.diagnostics(DIAGNOSTIC_LINES))
}

impl<'a> Judge<'a> {
    pub(super) fn start(judging: &'a Judging, rule_set: RuleSet, move_limit: u32) -> anyhow::Result<Self> {
        let (mut engine, deadline) = (Engine::start(&judging.launch)?, Deadline::after(judging.timeout));
        let identity = engine.handshake(deadline).map_err(|failure| failed(&mut engine, failure))?;
        ensure!(identity.accepts("Game", rule_set.name()), "the engine does not play {rule_set}");
        let rules = [("Game", rule_set.to_string()), ("MoveLimit", move_limit.to_string())];
        let declared = rules.iter().filter(|(name, _)| identity.declares(name));
        let mut commands: Vec<Command> = declared.map(|(name, value)| identity.set_option(name, value)).collect();
        for (name, value) in &judging.options {
            let is_own = ["Game", "MoveLimit", "MultiPV"].iter().any(|own| own.eq_ignore_ascii_case(name));
            ensure!(!is_own, "the review sets the option {} itself", quote(name));
            ensure!(identity.declares(name), "the engine has no option {}", quote(name));
            if let Some(declared) = identity.ruling_out(name, value) {
                bail!("the option {} cannot be {}: its type is {declared}", quote(name), quote(value));
            }
            commands.push(identity.set_option(name, value));
        }
        let mut judge = Self { engine, identity, judging };
        judge.prepare(&commands)?;
        Ok(judge)
    }

    fn prepare(&mut self, commands: &[Command]) -> anyhow::Result<()> {
        let replies = self.engine.synchronise(commands, Deadline::after(self.judging.timeout));
        let error = replies.map_err(|failure| failed(&mut self.engine, failure))?.error;
        error.map_or(Ok(()), |error| bail!("the engine said: {}", excerpt(&error.to_string(), LONGEST_MESSAGE)))
    }

    /// Makes what follows independent of what this engine has judged so far.
    pub(super) fn forget(&mut self) -> anyhow::Result<()> {
        self.prepare(&[Command::NewGame])
    }

    /// Compares a legal move with the best one.
    pub(super) fn verdict(&mut self, game: &Game, played: Move) -> anyhow::Result<Verdict> {
        if let Some(go) = &self.judging.limit {
            return self.verdict_at(game, played, go.clone());
        }
        let verdict = self.verdict_at(game, played, default_limit(game))?;
        let is_suspect = verdict.comparison.is_mistake(self.judging.threshold) && !verdict.comparison.is_proven();
        if is_suspect && game.two().is_some() {
            return self.verdict_at(game, played, to_depth(TWO_SECOND_DEPTH));
        }
        Ok(verdict)
    }

    fn verdict_at(&mut self, game: &Game, played: Move, go: Go) -> anyhow::Result<Verdict> {
        let (legal, mut scratch) = (game.legal_moves().len(), game.clone());
        let mut lines = self.search(game, &go, legal)?;
        if lines.len() < legal {
            let choice = lines[0].0;
            lines = vec![(choice, self.value_after(game, choice, &go)?)];
        }
        for (mv, value) in &mut lines {
            *value = value_by_the_rules(&mut scratch, *mv).unwrap_or(*value);
        }
        let value = self.value_of(game, played, &lines, &go)?;
        let better = |best: (Move, Value), &line: &(Move, Value)| if line.1.least > best.1.least { line } else { best };
        let (best, best_value) = lines.iter().fold((played, value), better);
        Ok(Verdict { comparison: Comparison { best, best_value, value }, lines, go })
    }

    /// Every move that is no mistake in the position that `verdict` is about.
    pub(super) fn sound_moves(&mut self, game: &Game, played: Move, verdict: &Verdict) -> anyhow::Result<Vec<Move>> {
        let mut sound = Vec::new();
        for mv in game.legal_moves().into_iter().filter(|&mv| mv != played) {
            let value = self.value_of(game, mv, &verdict.lines, &verdict.go)?;
            if !(Comparison { value, ..verdict.comparison }).is_mistake(self.judging.threshold) {
                sound.push(mv);
            }
        }
        Ok(sound)
    }

    fn value_of(&mut self, game: &Game, mv: Move, lines: &Lines, go: &Go) -> anyhow::Result<Value> {
        let known = lines.iter().find(|&&(other, _)| other == mv);
        known.map_or_else(|| self.value_after(game, mv, go), |&(_, value)| Ok(value))
    }

    /// Values a move by the positions that can follow it, which asks nothing of an engine but a score.
    fn value_after(&mut self, game: &Game, mv: Move, go: &Go) -> anyhow::Result<Value> {
        let mut next = game.clone();
        next.play(mv)?;
        if let Some(outcome) = next.outcome() {
            return Ok(Value::of_outcome(outcome, game.turn()));
        }
        let shallower = go.limit(Limit::Depth).map(|depth| go.clone().with_limit(Limit::Depth, (depth - 1).max(1)));
        let draws: Vec<(u8, String)> = match game.trek().map(|position| position.undrawn()) {
            Some(bag) => bag.terrains().map(|terrain| (bag.count(terrain), terrain.as_draw())).collect(),
            None => vec![(1, String::new())],
        };
        let mut values = Vec::new();
        for (tiles, draw) in draws {
            next.play_all(&draw)?;
            let (_, reply) = self.search(&next, shallower.as_ref().unwrap_or(go), 1)?[0];
            values.push((f64::from(tiles), reply.for_opponent()));
        }
        Ok(Value::mean(&values))
    }

    /// The `wanted` lines of the last depth that had them all, or else the one line of the engine's move.
    fn search(&mut self, game: &Game, go: &Go, wanted: usize) -> anyhow::Result<Lines> {
        static BAD_TABLE: Once = Once::new();
        let mut request = format!("position {}\n{go}", game.history());
        if self.identity.declares("MultiPV") {
            let count = Some(wanted.to_string()).filter(|count| self.identity.ruling_out("MultiPV", count).is_none());
            request = format!("{}\n{request}", self.identity.set_option("MultiPV", count.as_deref().unwrap_or("1")));
        }
        let thinking = Duration::from_millis(go.limit(Limit::MoveTime).unwrap_or(0).unsigned_abs());
        let deadline = Deadline::after(self.judging.timeout + thinking);
        self.engine.send(&request, deadline).map_err(|failure| failed(&mut self.engine, failure))?;

        let (mut whole, mut latest, mut first) = (Lines::new(), Lines::new(), None);
        let word = loop {
            let line = self.engine.receive(deadline).map_err(|failure| failed(&mut self.engine, failure))?;
            match Reply::parse(&line) {
                Reply::BestMove(word) => break word,
                Reply::Error(error) if error.code() == ErrorCode::BadTable => {
                    BAD_TABLE.call_once(|| console::warn(excerpt(&error.to_string(), LONGEST_MESSAGE)));
                }
                Reply::Error(error) => bail!("the engine said: {}", excerpt(&error.to_string(), LONGEST_MESSAGE)),
                Reply::Info(info) if !is_bound(&line) => {
                    let Some(value) = Value::of_line(&info, game) else { continue };
                    if info.multipv.is_none_or(|rank| rank == 1) {
                        first = Some(value);
                        latest.clear();
                    }
                    let mv = info.pv.first().and_then(|word| game.parse_move(word).ok());
                    let new = mv.filter(|&mv| latest.iter().all(|&(other, _)| other != mv));
                    latest.extend(new.map(|mv| (mv, value)));
                    if latest.len() == wanted {
                        whole = std::mem::take(&mut latest);
                    }
                }
                _ => {}
            }
        };
        if !whole.is_empty() {
            return Ok(whole);
        }
        let value = first.context("the engine gave no score; to judge, it must print 'info score' before its move")?;
        let mv = game.parse_move(&word).with_context(|| format!("the engine played {}", quote(&word)))?;
        Ok(vec![(mv, value)])
    }
}
