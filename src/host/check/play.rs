//! Checks of an engine's rules: its moves and its answers, in random games and hard positions.

use super::Check;
use super::positions::{barred_positions, hard_positions, random_game, reversible_positions, with_move_barred};
use super::report::Need;
use super::subject::{Checked, Problem, Subject, position_of};
use crate::game::{Game, RuleSet};
use crate::protocol::Query;

const RANDOM_GAMES: u64 = 3;
/// Of a longer game, only the opening and the end are used.
const PLIES_AT_EACH_END: usize = 12;

pub(super) fn checks(rule_set: RuleSet) -> Vec<Check> {
    let legal = |kind: &str, games: Vec<Game>| {
        Check::new(format!("{rule_set}: legal moves with {kind}"), Need::Match, rule_set, move |subject| {
            games.iter().try_for_each(|game| legal_move(subject, game))
        })
    };
    let mut checks = vec![legal("random play", random_positions(rule_set))];
    checks.extend(hard_positions(rule_set).into_iter().map(|(kind, games)| legal(kind, games)));
    if !barred_positions(rule_set).is_empty() {
        checks.push(Check::new(
            format!("{rule_set}: legal moves with a barred repetition"),
            Need::Match,
            rule_set,
            repetition,
        ));
    }
    checks.push(Check::new(
        format!("{rule_set}: query p1turn, gameover and result"),
        Need::Host,
        rule_set,
        |subject| {
            compare_everywhere(subject, &[Query::P1Turn, Query::GameOver, Query::Result]).map_err(|problem| {
                match problem {
                    Problem::Absent => {
                        Problem::Wrong("A query got no response. Answer each with 'response' and the answer.".into())
                    }
                    wrong => wrong,
                }
            })
        },
    ));
    checks
}

fn random_positions(rule_set: RuleSet) -> Vec<Game> {
    let mut positions = Vec::new();
    for seed in 0..RANDOM_GAMES {
        let plies = random_game(rule_set, seed, |_| false).plies();
        let used = (0..=plies).filter(|&ply| ply.min(plies - ply) <= PLIES_AT_EACH_END);
        positions.extend(used.map(|ply| random_game(rule_set, seed, |game| game.plies() == ply)));
    }
    positions
}

/// In a finished game, asks for the last move again.
fn legal_move(subject: &mut Subject, game: &Game) -> Checked {
    let mut game = game.clone();
    game.undo(game.outcome().is_some().into());
    subject.quick_move(&game).map(drop)
}

/// Bars the very move that the engine likes, and asks again.
fn repetition(subject: &mut Subject) -> Checked {
    for game in reversible_positions(subject.rule_set) {
        if let Some(barred) = with_move_barred(&game, subject.quick_move(&game)?) {
            subject.quick_move(&barred)?;
        }
    }
    barred_positions(subject.rule_set).iter().try_for_each(|game| legal_move(subject, game))
}

pub(super) fn compare_everywhere(subject: &mut Subject, queries: &[Query]) -> Checked {
    let rule_set = subject.rule_set;
    let hard = hard_positions(rule_set).into_iter().flat_map(|(_, games)| games).chain(barred_positions(rule_set));
    for game in random_positions(rule_set).into_iter().chain(hard) {
        subject.send(position_of(&game))?;
        queries.iter().try_for_each(|&query| subject.compare(&game, query))?;
    }
    Ok(())
}
