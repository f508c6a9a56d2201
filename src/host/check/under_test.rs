//! The engine under examination, and the steps that many checks share.

use std::time::Duration;

use crate::engine::queries;
use crate::game::{Game, Move, RuleSet, Setup};
use crate::host::client::{Deadline, Failure, Fault, FaultKind, Player, PlayerConfig};
use crate::protocol::{Command, Go, Limit, Query};
use crate::text::excerpt;

const QUOTED_ANSWER_CHARS: usize = 2000;
const QUICK_MOVE_MS: i64 = 5;

pub(super) enum Problem {
    /// What happened, and what to change.
    Wrong(String),
    /// UGI allows it, but some hosts do not expect it.
    Doubtful(String),
    Absent,
}

pub(super) type Checked<T = ()> = Result<T, Problem>;

pub(super) fn require(holds: bool, advice: impl Into<String>) -> Checked {
    if holds { Ok(()) } else { Err(Problem::Wrong(advice.into())) }
}

/// Turns an engine's failure into a problem with this advice.
pub(super) fn advise(advice: &str) -> impl Fn(Failure) -> Problem {
    move |failure| Problem::Wrong(format!("The engine {failure}. {advice}"))
}

pub(super) fn position_of(game: &Game) -> String {
    format!("position {}", game.history())
}

pub(super) fn move_time(milliseconds: i64) -> Go {
    Go::default().with_limit(Limit::MoveTime, milliseconds)
}

pub(super) struct EngineUnderTest {
    pub player: Player,
    pub rule_set: RuleSet,
    pub reply_timeout: Duration,
}

impl EngineUnderTest {
    pub(super) fn start(engine: &PlayerConfig, rule_set: RuleSet, reply_timeout: Duration) -> Result<Self, Fault> {
        Ok(Self { player: Player::start(engine)?, rule_set, reply_timeout })
    }

    pub(super) fn reply_deadline(&self) -> Deadline {
        Deadline::after(self.reply_timeout)
    }

    pub(super) fn handshake(&mut self) -> Checked {
        let Err(Fault { kind, cause, .. }) = self.player.new_game(Setup::new(self.rule_set)) else { return Ok(()) };
        match kind {
            // The option Game has a check of its own.
            FaultKind::Unfit(_) => require(
                !self.player.identity.plays(self.rule_set.name()),
                format!("A match would stop, as the engine {cause}. Accept each value that you declare."),
            ),
            _ => require(
                false,
                format!("The engine {cause}. Answer ugi with ugiok and isready with readyok, and flush each line."),
            ),
        }
    }

    pub(super) fn new_game(&self) -> Game {
        Game::start(Setup::new(self.rule_set))
    }

    pub(super) fn send(&mut self, line: impl ToString) -> Checked {
        let deadline = self.reply_deadline();
        self.player.process.send(&line.to_string(), deadline).map_err(advise("Keep reading standard input."))
    }

    /// Sends commands and `isready`, and returns the response that they bring.
    pub(super) fn synchronise(&mut self, commands: &[Command]) -> Checked<Option<String>> {
        let advice = "Answer isready with readyok at any time, and skip commands that you do not know.";
        let deadline = self.reply_deadline();
        let pending = self.player.process.synchronise(commands, deadline).map_err(advise(advice))?;
        Ok(pending.response.filter(|response| response != "error"))
    }

    /// The word of the next `bestmove`, if one comes in this time.
    pub(super) fn best_move(&mut self, allowed: Duration) -> Result<String, Failure> {
        self.player.process.best_move(Deadline::after(allowed), drop)
    }

    /// Asks for a move as a match does, and returns it with the time that it took.
    pub(super) fn choose(
        &mut self,
        game: &Game,
        history: &str,
        go: Go,
        thinking: Duration,
    ) -> Checked<(Move, Duration)> {
        let lists_moves = self.player.config.engine.lists_moves;
        let choice = self.player.choose(game, history, go, thinking + self.reply_timeout).map_err(|fault| {
            let advice = match (fault.kind, lists_moves) {
                (FaultKind::IllegalMove, true) => "Choose one of the moves after searchmoves.",
                (FaultKind::IllegalMove, _) => "Mend the engine's rules, or have the legal moves sent to it with --legal-moves.",
                (_, true) => "Answer every go with one bestmove, in time, and flush each line.",
                _ => "Answer every go with one bestmove, in time, and flush each line. If it needs the moves listed, add --legal-moves.",
            };
            Problem::Wrong(format!("In {}, the engine {}. {advice}", game.fen(), fault.cause))
        })?;
        // It may resign. The check goes on as if it had moved.
        Ok((choice.mv.unwrap_or_else(|| game.legal_moves()[0]), choice.taken))
    }

    pub(super) fn quick_move(&mut self, game: &Game, history: &str) -> Checked<Move> {
        self.choose(game, history, move_time(QUICK_MOVE_MS), Duration::ZERO).map(|(mv, _)| mv)
    }

    /// Compares an answer with the rules, in the game that the engine already holds.
    pub(super) fn compare(&mut self, game: &Game, query: Query) -> Checked {
        let command = Command::Query(query);
        let answer = self.synchronise(std::slice::from_ref(&command))?.ok_or(Problem::Absent)?;
        let (sent, right) = match query {
            Query::Seed => return require(answer.parse::<u64>().is_ok(), "Answer query seed with a whole number."),
            Query::State => {
                let state: serde_json::Value = serde_json::from_str(&answer).unwrap_or_default();
                (state["fen"].as_str().unwrap_or("no JSON with the key fen").into(), game.fen())
            }
            _ => (answer, queries::answer(game, query).unwrap_or_default()),
        };
        let sent = excerpt(&sent, QUOTED_ANSWER_CHARS);
        require(
            sent == right,
            format!("{command} gave '{sent}' in {}. By the rules it must give '{right}'.", game.fen()),
        )
    }
}
