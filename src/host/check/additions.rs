//! Finds out which of our additions to UGI an engine has, and whether they are right.

use super::Check;
use super::play::compare_everywhere;
use super::report::NeededFor;
use super::under_test::{Checked, EngineUnderTest, Problem, position_of, require};
use crate::game::{Game, RuleSet, Side};
use crate::protocol::{Command, Query, Reply};

pub(super) fn checks(rule_sets: &[RuleSet]) -> Vec<Check> {
    let mut checks = Vec::new();
    for query in [Query::Moves, Query::Fen, Query::History, Query::Seed, Query::State, Query::Score, Query::Bag] {
        let applies = |rule_set: &&RuleSet| rule_set.is_trek() || !matches!(query, Query::Score | Query::Bag);
        let relevant: Vec<RuleSet> = rule_sets.iter().filter(applies).copied().collect();
        let Some(&first) = relevant.first() else { continue };
        checks.push(Check::new(Command::Query(query).to_string(), NeededFor::Addition, first, move |tested| {
            relevant.iter().try_for_each(|&rule_set| {
                if std::mem::replace(&mut tested.rule_set, rule_set) != rule_set {
                    tested.send(tested.player.identity.set_option("Game", rule_set.name()))?;
                }
                compare_everywhere(tested, &[query])
            })
        }));
    }
    for verb in ["play", "moves"] {
        checks.push(Check::new(verb, NeededFor::Addition, rule_sets[0], move |tested| play(tested, verb)));
    }
    checks.push(Check::new("undo", NeededFor::Addition, rule_sets[0], undo));
    checks.push(Check::new("go searchmoves", NeededFor::Addition, rule_sets[0], search_moves));
    checks.push(Check::new("go perft", NeededFor::Addition, rule_sets[0], perft));
    checks
}

/// Present if, after the commands, the engine says that this side is to move.
fn leads_to_turn(tested: &mut EngineUnderTest, game: &Game, command: &str, side: Side) -> Checked {
    tested.send(format!("{}\n{command}", position_of(game)))?;
    let answer = tested.synchronise(&[Command::Query(Query::P1Turn)])?;
    if answer == Some((side == Side::X).to_string()) { Ok(()) } else { Err(Problem::Absent) }
}

fn play(tested: &mut EngineUnderTest, verb: &str) -> Checked {
    let game = tested.new_game();
    leads_to_turn(tested, &game, &format!("{verb} {}", game.legal_moves()[0]), Side::O)
}

fn undo(tested: &mut EngineUnderTest) -> Checked {
    let mut game = tested.new_game();
    game.play(game.legal_moves()[0]).ok();
    leads_to_turn(tested, &game, &Command::Undo(1).to_string(), Side::X)
}

fn search_moves(tested: &mut EngineUnderTest) -> Checked {
    let game = tested.new_game();
    game.legal_moves().into_iter().take(3).try_for_each(|mv| {
        tested.send(format!("{}\ngo movetime 5 searchmoves {mv}", position_of(&game)))?;
        let answer = tested.best_move(tested.reply_timeout);
        if answer.is_ok_and(|word| word == mv.to_string()) { Ok(()) } else { Err(Problem::Absent) }
    })
}

fn perft(tested: &mut EngineUnderTest) -> Checked {
    const DEPTH: u8 = 3;
    let (game, deadline) = (tested.new_game(), tested.reply_deadline());
    tested.send(format!("{}\n{}", position_of(&game), Command::Perft(DEPTH)))?;
    let right: u64 = game.legal_moves().into_iter().filter_map(|mv| game.perft(mv, DEPTH, &|| false)).sum();
    loop {
        match tested.player.process.reply(deadline) {
            Ok(Reply::BestMove(_)) | Err(_) => return Err(Problem::Absent),
            Ok(Reply::Text(line)) if line.starts_with("Nodes searched:") => {
                return require(line == format!("Nodes searched: {right}"), format!("The total must be {right}."));
            }
            Ok(_) => {}
        }
    }
}
