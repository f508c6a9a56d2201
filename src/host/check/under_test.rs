//! The engine under examination, and the steps that many checks share.

use std::sync::Mutex;
use std::time::Duration;

use super::difference::Difference;
use super::question::{Error, Question, move_time, position_command};
use crate::game::{Game, Move, RuleSet, Setup};
use crate::host::client::{Deadline, Diagnostics, Failure, Fault, FaultKind, Player};
use crate::lock;
use crate::protocol::Go;

const QUICK_MOVE_MS: i64 = 5;
const FORCED_TRIES: usize = 4;

pub(super) enum Problem {
    /// What happened, and what to change.
    Wrong(String),
    /// A false answer, which fails the engine even if the command is optional.
    WrongAnswer(String),
    Differs(Box<Difference>),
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

pub(super) struct EngineUnderTest<'a> {
    pub player: Player,
    pub rule_set: RuleSet,
    pub reply_timeout: Duration,
    /// The questions that the engine does not know. Finding that out may take a time-out, so all checks share the list.
    pub lacking: &'a Mutex<Vec<Question>>,
    /// The number of positions in which its answers were right.
    pub positions: u64,
    /// The conversation that explains a difference, saved before a restart would lose it.
    pub diagnostics: Option<Diagnostics>,
}

impl EngineUnderTest<'_> {
    pub(super) fn reply_deadline(&self) -> Deadline {
        Deadline::after(self.reply_timeout)
    }

    pub(super) fn handshake(&mut self) -> Checked {
        let Err(Fault { kind, cause, .. }) = self.player.new_game(Setup::new(self.rule_set)) else { return Ok(()) };
        let advice = match kind {
            // The option Game has a check of its own.
            FaultKind::Unfit(_) if !self.player.identity.plays(self.rule_set.name()) => return Ok(()),
            FaultKind::Unfit(_) => {
                format!("A match would stop, as the engine {cause}. Accept each value that you declare.")
            }
            _ => format!("The engine {cause}. Answer ugi with ugiok and isready with readyok, and flush each line."),
        };
        Err(Problem::Wrong(advice))
    }

    pub(super) fn restart(&mut self) -> Checked {
        self.player.process.kill();
        self.player.restart().map_err(|fault| Problem::Wrong(format!("The engine {}.", fault.cause)))?;
        self.handshake()
    }

    /// Whether each `go` lists the legal moves for the engine.
    pub(super) fn is_told(&self) -> bool {
        self.player.config.engine.lists_moves
    }

    /// Whether the engine understands a question, even if its answer is wrong.
    pub(super) fn offers(&mut self, question: Question) -> Checked<bool> {
        let question = if let Question::Perft(_) = question { Question::Perft(1) } else { question };
        let is_known_to_lack = lock(self.lacking).contains(&question);
        let offers = !is_known_to_lack && self.answers(question)?;
        lock(self.lacking).extend((!offers).then_some(question));
        Ok(offers)
    }

    /// An engine that does not understand the question may be left confused, so it is started afresh.
    fn answers(&mut self, question: Question) -> Checked<bool> {
        let (mut game, is_forced) = (self.new_game(), question == Question::Forced);
        // The engine might have chosen a forced move anyway, so several are tried.
        for _ in 0..if is_forced { FORCED_TRIES } else { 1 } {
            self.send(position_command(&game))?;
            let deadline = self.reply_deadline();
            match (question.put(&mut self.player, &game, deadline), question) {
                (Ok(()), _) => game.play(game.legal_moves()[0]).ok(),
                (Err(Error::Unanswered), Question::Query(_) | Question::Legal) => return Ok(false),
                (Err(Error::Moves { .. } | Error::Answer(..)), _) if !is_forced => break,
                (Err(_), _) => return self.restart().map(|()| false),
            };
        }
        Ok(true)
    }

    pub(super) fn offered(&mut self, questions: &[Question]) -> Checked<Vec<Question>> {
        questions.iter().filter_map(|&it| self.offers(it).map(|offers| offers.then_some(it)).transpose()).collect()
    }

    pub(super) fn new_game(&self) -> Game {
        Game::start(Setup::new(self.rule_set))
    }

    pub(super) fn send(&mut self, line: impl ToString) -> Checked {
        let deadline = self.reply_deadline();
        self.player.process.send(&line.to_string(), deadline).map_err(advise("Keep reading standard input."))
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
        let choice = self.player.choose(game, history, go, thinking + self.reply_timeout).map_err(|fault| {
            let advice = match (fault.kind, self.is_told()) {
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
}
