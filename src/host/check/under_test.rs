//! The engine under examination, and the steps that many checks share.

use std::time::Duration;

use crate::game::text::quote;
use crate::game::{Game, Move, RuleSet, Setup, Side};
use crate::host::client::{Deadline, Engine, Failure, Identity};
use crate::protocol::{Command, Go, Limit, Query};

const TIME_TO_START: Duration = Duration::from_secs(10);
const QUOTED_ANSWER_CHARS: usize = 2000;
const QUICK_MOVE_MS: i64 = 5;
/// For an answer that should come at once, even from a slow engine on a busy machine.
const REPLY_TIMEOUT: Duration = Duration::from_secs(2);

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

pub(super) fn position_of(game: &Game) -> Command {
    Command::Position(Some(game.first_fen()), game.move_list().join(" "))
}

pub(super) struct EngineUnderTest {
    pub engine: Engine,
    pub identity: Identity,
    pub rule_set: RuleSet,
    lists_moves: bool,
    /// The user's, which stands in for both of ours.
    timeout: Option<Duration>,
}

impl EngineUnderTest {
    pub(super) fn new(engine: Engine, rule_set: RuleSet, lists_moves: bool, timeout: Option<Duration>) -> Self {
        Self { engine, identity: Identity::default(), rule_set, lists_moves, timeout }
    }

    pub(super) fn reply_timeout(&self) -> Duration {
        self.timeout.unwrap_or(REPLY_TIMEOUT)
    }

    pub(super) fn reply_deadline(&self) -> Deadline {
        Deadline::after(self.reply_timeout())
    }

    pub(super) fn handshake(&mut self) -> Checked {
        let deadline = Deadline::after(self.timeout.unwrap_or(TIME_TO_START));
        self.identity =
            self.engine.handshake(deadline).map_err(advise("Answer ugi with ugiok, and flush each line."))?;
        let plays_it = self.identity.declares("Game") && self.identity.accepts("Game", self.rule_set.name());
        let game = plays_it.then(|| self.identity.set_option("Game", self.rule_set.name()));
        let commands: Vec<Command> = game.into_iter().chain([Command::NewGame]).collect();
        self.engine
            .synchronise(&commands, deadline)
            .map_err(advise("Answer isready with readyok, and flush each line."))?;
        Ok(())
    }

    pub(super) fn start(&self) -> Game {
        Game::start(Setup::new(self.rule_set))
    }

    pub(super) fn send(&mut self, line: impl ToString) -> Checked {
        self.engine.send(&line.to_string(), self.reply_deadline()).map_err(advise("Keep reading standard input."))
    }

    /// Sends commands and `isready`. Returns the response that they bring, and the number of `bestmove`s.
    pub(super) fn synchronise(&mut self, commands: &[Command]) -> Checked<(Option<String>, usize)> {
        let advice = "Answer isready with readyok at any time, and skip commands that you do not know.";
        let pending = self.engine.synchronise(commands, self.reply_deadline()).map_err(advise(advice))?;
        Ok((pending.response.filter(|response| response != "error"), pending.best_moves))
    }

    /// Sends a `go`, with the legal moves if the engine is to be told them.
    pub(super) fn go(&mut self, game: &Game, go: &str) -> Checked {
        let listed =
            self.lists_moves.then(|| format!(" searchmoves {}", crate::game::text::join(game.legal_moves(), " ")));
        self.send(format!("{go}{}", listed.unwrap_or_default()))
    }

    pub(super) fn legal_answer(&mut self, game: &Game, deadline: Deadline) -> Checked<Move> {
        let if_it_has_no_rules =
            if self.lists_moves { "" } else { " If it needs the moves listed, add --legal-moves." };
        let advice = format!("Answer every go with one bestmove, in time, and flush each line.{if_it_has_no_rules}");
        let (word, _) = self.engine.best_move(deadline).map_err(advise(&advice))?;
        // It may resign. The check goes on as if it had moved.
        if let Some(&mv) = game.legal_moves().first().filter(|_| word.eq_ignore_ascii_case("resign")) {
            return Ok(mv);
        }
        game.parse_move(&word).map_err(|why| {
            let fix = "Mend the engine's rules, or have the legal moves sent to it with --legal-moves.";
            Problem::Wrong(format!("bestmove {} is illegal in {}: {why}. {fix}", quote(&word), game.fen()))
        })
    }

    pub(super) fn quick_move(&mut self, game: &Game) -> Checked<Move> {
        self.send(position_of(game))?;
        self.go(game, &Go::default().with_limit(Limit::MoveTime, QUICK_MOVE_MS).to_string())?;
        self.legal_answer(game, self.reply_deadline())
    }

    /// Compares an answer with the rules, in the game that the engine already holds.
    pub(super) fn compare(&mut self, game: &Game, query: Query) -> Checked {
        let command = Command::Query(query);
        let answer = self.synchronise(std::slice::from_ref(&command))?.0.ok_or(Problem::Absent)?;
        let (sent, right) = match query {
            Query::P1Turn => (answer, (game.turn() == Side::X).to_string()),
            Query::GameOver => (answer, game.outcome().is_some().to_string()),
            Query::Result => (answer, game.result().into()),
            Query::Fen => (answer, game.fen()),
            Query::History => (answer, game.history()),
            Query::Moves => (answer, game.legal_moves_text()),
            Query::Score => (answer, game.trek().map(|trek| trek.score_text()).unwrap_or_default()),
            Query::Bag => (answer, game.trek().map(|trek| trek.undrawn().to_string()).unwrap_or_default()),
            Query::Seed => return require(answer.parse::<u64>().is_ok(), "Answer query seed with a whole number."),
            Query::State => {
                let state: serde_json::Value = serde_json::from_str(&answer).unwrap_or_default();
                (state["fen"].as_str().unwrap_or("no JSON with the key fen").into(), game.fen())
            }
        };
        let sent = crate::game::text::excerpt(&sent, QUOTED_ANSWER_CHARS);
        require(
            sent == right,
            format!("{command} gave '{sent}' in {}. By the rules it must give '{right}'.", game.fen()),
        )
    }
}
