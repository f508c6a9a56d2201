//! Finds out which of our additions to UGI an engine has, and whether they are right.

use super::Check;
use super::play::compare_everywhere;
use super::report::Need;
use super::subject::{Checked, Problem, Subject, position_of, require, soon};
use crate::game::{Game, RuleSet, Side};
use crate::protocol::{Command, Query, Reply};

pub(super) fn checks(rule_sets: &[RuleSet]) -> Vec<Check> {
    let mut checks = Vec::new();
    for query in [Query::Moves, Query::Fen, Query::History, Query::Seed, Query::State, Query::Score, Query::Bag] {
        let applies = |rule_set: &&RuleSet| rule_set.is_trek() || !matches!(query, Query::Score | Query::Bag);
        let relevant: Vec<RuleSet> = rule_sets.iter().filter(applies).copied().collect();
        let Some(&first) = relevant.first() else { continue };
        checks.push(Check::new(Command::Query(query).to_string(), Need::Addition, first, move |subject| {
            relevant.iter().try_for_each(|&rule_set| {
                if std::mem::replace(&mut subject.rule_set, rule_set) != rule_set {
                    subject.send(subject.identity.set_option("Game", rule_set.name()))?;
                }
                compare_everywhere(subject, &[query])
            })
        }));
    }
    for verb in ["play", "moves"] {
        checks.push(Check::new(verb, Need::Addition, rule_sets[0], move |subject| play(subject, verb)));
    }
    checks.push(Check::new("undo", Need::Addition, rule_sets[0], undo));
    checks.push(Check::new("go searchmoves", Need::Addition, rule_sets[0], search_moves));
    checks.push(Check::new("go perft", Need::Addition, rule_sets[0], perft));
    checks
}

/// Present if, after the commands, the engine says that this side is to move.
fn leads_to_turn(subject: &mut Subject, game: &Game, command: &str, side: Side) -> Checked {
    subject.send(format!("{}\n{command}", position_of(game)))?;
    let (answer, _) = subject.settle(&[Command::Query(Query::P1Turn)])?;
    if answer == Some((side == Side::X).to_string()) { Ok(()) } else { Err(Problem::Absent) }
}

fn play(subject: &mut Subject, verb: &str) -> Checked {
    let game = subject.start();
    leads_to_turn(subject, &game, &format!("{verb} {}", game.legal_moves()[0]), Side::O)
}

fn undo(subject: &mut Subject) -> Checked {
    let mut game = subject.start();
    game.play(game.legal_moves()[0]).ok();
    leads_to_turn(subject, &game, &Command::Undo(1).to_string(), Side::X)
}

fn search_moves(subject: &mut Subject) -> Checked {
    let game = subject.start();
    game.legal_moves().into_iter().take(3).try_for_each(|mv| {
        subject.send(format!("{}\ngo movetime 5 searchmoves {mv}", position_of(&game)))?;
        let answer = subject.engine.best_move(soon());
        if answer.is_ok_and(|(word, _)| word == mv.to_string()) { Ok(()) } else { Err(Problem::Absent) }
    })
}

fn perft(subject: &mut Subject) -> Checked {
    const DEPTH: u8 = 3;
    let (game, deadline) = (subject.start(), soon());
    subject.send(format!("{}\n{}", position_of(&game), Command::Perft(DEPTH)))?;
    let right: u64 = game.legal_moves().into_iter().filter_map(|mv| game.perft(mv, DEPTH, &|| false)).sum();
    loop {
        match subject.engine.reply(deadline) {
            Ok(Reply::BestMove(_)) | Err(_) => return Err(Problem::Absent),
            Ok(Reply::Text(line)) if line.starts_with("Nodes searched:") => {
                return require(line == format!("Nodes searched: {right}"), format!("The total must be {right}."));
            }
            Ok(_) => {}
        }
    }
}
