//! A position in which an engine's rules differ from ours, explained and written as a script.

use std::fmt;

use super::question::{Error, PERFT_TOTAL, Question, perft, position_command};
use crate::game::two::REPEATS_ALLOWED;
use crate::game::{AnyGame, Game, Move, Reason};
use crate::protocol::{Command, Query};
use crate::text::{self, excerpt};

const LONGEST_LIST: usize = 200;
/// How often a script asks for a move, since the engine may choose at random.
const CHOICES_ASKED: usize = 50;

#[derive(Clone)]
pub(super) struct Difference {
    /// The `position` commands that must come first, for an engine that goes wrong only after them.
    pub earlier: Vec<String>,
    pub game: Game,
    pub question: Question,
    pub command: Command,
    pub error: Error,
}

fn listed(moves: &[String]) -> String {
    excerpt(&moves.join(" "), LONGEST_LIST)
}

impl Difference {
    fn why_legal(&self, word: &str) -> String {
        let (AnyGame::Two(record), Ok(Move::Two(mv))) = (self.game.by_kind(), self.game.parse_move(word)) else {
            return self.game.rule_set().summary().join(" ");
        };
        let position = record.position();
        let has_come_back = record.repeatable().any(|(earlier, ..)| earlier.key() == position.key());
        match record.times_made(position, mv) {
            REPEATS_ALLOWED.. if position.is_under_threat() => {
                "Repetition bars no move of a player who is under threat: the opponent could win at once if it were their turn.".into()
            }
            REPEATS_ALLOWED.. => "Repetition bars no move of a player with no real choice: every move that is not barred loses at once.".into(),
            _ if has_come_back && !position.rules().bars_repetition => "In this rule set, repetition bars no move.".into(),
            times if has_come_back || record.played().any(|made| made == mv) => format!(
                "Repetition bars a move only once it has been made three times with the same pieces, grid and side to move. \
                 That count is {times} for {word}."
            ),
            _ if position.in_opening() => position.rules().turn_in_words(true),
            _ => [true, false].map(|is_opening| position.rules().turn_in_words(is_opening)).join(" "),
        }
    }

    fn rule(&self) -> Option<String> {
        Some(match (&self.error, self.game.outcome()) {
            _ if !self.earlier.is_empty() => format!(
                "'position' replaces the whole game. The engine is right here when it has just started, and wrong after {}.",
                text::count(self.earlier.len() as u64, "other position")
            ),
            (Error::Fault(_) | Error::Unanswered, _) => return None,
            (_, Some(outcome)) if outcome.reason() == Reason::BothLines && outcome.winner().is_some() => {
                format!("{outcome}: whoever moved the grid wins.")
            }
            (_, Some(outcome)) if self.game.two().is_some() => format!("{outcome}."),
            (Error::Moves { extra, .. }, None) if !extra.is_empty() => match self.game.parse_move(&extra[0]) {
                Err(why) => format!("{} is not legal: {why}.", listed(&extra[..1])),
                Ok(_) => "Each move is listed once.".into(),
            },
            (Error::Moves { missing, .. }, None) => self.why_legal(missing.first()?),
            _ => self.game.rule_set().summary().join(" "),
        })
    }

    /// The script passes once the engine gives the right answer. `is_terse` says that it prints no `info string`.
    pub(super) fn as_script(&self, is_terse: bool) -> String {
        // A `~` fails at once on a wrong answer, but only a `*` passes over `info string`.
        let next = if is_terse { '~' } else { '*' };
        let (game, command, legal) = (&self.game, &self.command, self.game.legal_moves());
        let ask = |pattern: &str| format!("> {command}\n{next} {pattern}\n");
        let (any, count) = (format!("({})", text::join(&legal, "|")), legal.len());
        let right = regex::escape(&self.question.right_response(game));
        let exchange = match (self.question, &self.error) {
            (Question::Query(Query::Moves), _) if count > 0 => ask(&format!("(?i)response( +{any}){{{count}}}")),
            (Question::Query(Query::Moves), _) => ask("response( none)?"),
            (Question::Query(Query::Seed), _) => ask("response \\d+"),
            (Question::Query(Query::State), _) => ask(&format!("response .*\"fen\": *\"{right}\".*")),
            (Question::Query(Query::Pgn), _) => ask(&format!("response .*{}.*", regex::escape(&game.first_fen()))),
            (Question::Query(_) | Question::Legal, _) => ask(&format!("(?i)response {right}( \\D.*)?")),
            (Question::Perft(depth), error) => {
                let lines = if matches!(error, Error::Moves { .. }) { count } else { 0 };
                let (moves, total) = (format!("* (?i){any}:? +1\n").repeat(lines), perft(game, depth));
                format!("# One line for each move, in any order.\n> {command}\n{moves}* {PERFT_TOTAL} *{total}\n")
            }
            (Question::Forced, Error::Moves { missing, .. }) => {
                ask(&format!("(?i)bestmove +{}( .*)?", listed(missing)))
            }
            _ => {
                let choice = ask(&format!("(?i)bestmove +({any}|resign)( .*)?"));
                format!("# It is asked often, as it may choose by chance.\n{}", choice.repeat(CHOICES_ASKED))
            }
        };
        let comment: String = self.to_string().lines().map(|line| format!("# {line}\n")).collect();
        let earlier: String = self.earlier.iter().map(|line| format!("> {line}\n")).collect();
        let (rule_set, position) = (game.rule_set(), position_command(game));
        format!(
            "{comment}@game {rule_set}\n@timeout 5\n{earlier}> {position}\n{exchange}> isready\n* readyok\n> quit\n"
        )
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let asked = excerpt(&self.command.to_string(), LONGEST_LIST);
        writeln!(f, "position {}\n{}", self.game.history(), self.game)?;
        match &self.error {
            Error::Moves { missing, extra } => {
                write!(f, "'{asked}' does not agree with the legal moves.")?;
                let lists = [("Missing", missing), ("Extra", extra)].into_iter().filter(|(_, moves)| !moves.is_empty());
                lists.into_iter().try_for_each(|(title, moves)| write!(f, "\n{title}: {}", listed(moves)))?;
            }
            Error::Answer(given, right) => write!(f, "'{asked}' gave '{given}', and must give '{right}'.")?,
            Error::Unanswered => write!(f, "'{asked}' got no answer here, though it does in other positions.")?,
            Error::Fault(cause) => write!(f, "After '{asked}', the engine {cause}.")?,
        }
        self.rule().map_or(Ok(()), |rule| write!(f, "\nRule: {rule}"))?;
        let is_unaided = matches!(&self.command, Command::Go(go) if go.search_moves().is_none());
        f.write_str(if is_unaided { "\nAn engine that knows no rules needs --legal-moves here." } else { "" })
    }
}
