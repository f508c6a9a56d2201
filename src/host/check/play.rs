//! Checks of an engine's rules: its moves and its answers, in random games and hard positions.

use super::Check;
use super::positions::{barred_positions, hard_positions, random_game, reversible_positions, with_move_barred};
use super::report::NeededFor;
use super::under_test::{Checked, EngineUnderTest, Problem, position_of};
use crate::game::{Game, RuleSet};
use crate::protocol::Query;

const RANDOM_GAMES: u64 = 3;
/// Of a longer game, only the opening and the end are used.
const PLIES_AT_EACH_END: usize = 12;

pub(super) fn checks(rule_set: RuleSet) -> Vec<Check> {
    let legal = |kind: &str, games: Vec<Game>| {
        Check::new(format!("{rule_set}: legal moves with {kind}"), NeededFor::Match, rule_set, move |tested| {
            games.iter().try_for_each(|game| legal_move(tested, game))
        })
    };
    let mut checks = vec![legal("random play", random_positions(rule_set))];
    checks.extend(hard_positions(rule_set).into_iter().map(|(kind, games)| legal(kind, games)));
    if !barred_positions(rule_set).is_empty() {
        checks.push(Check::new(
            format!("{rule_set}: legal moves with a barred repetition"),
            NeededFor::Match,
            rule_set,
            repetition,
        ));
    }
    checks.push(Check::new(
        format!("{rule_set}: query p1turn, gameover and result"),
        NeededFor::Host,
        rule_set,
        |tested| {
            compare_everywhere(tested, &[Query::P1Turn, Query::GameOver, Query::Result]).map_err(
                |problem| match problem {
                    Problem::Absent => {
                        Problem::Wrong("A query got no response. Answer each with 'response' and the answer.".into())
                    }
                    wrong => wrong,
                },
            )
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
fn legal_move(tested: &mut EngineUnderTest, game: &Game) -> Checked {
    let mut game = game.clone();
    game.undo(game.outcome().is_some().into());
    tested.quick_move(&game, &game.history()).map(drop)
}

/// Repeats the engine's chosen move until the repetition rule bars it, and then asks for a move again.
fn repetition(tested: &mut EngineUnderTest) -> Checked {
    for game in reversible_positions(tested.rule_set) {
        if let Some(barred) = with_move_barred(&game, tested.quick_move(&game, &game.history())?) {
            tested.quick_move(&barred, &barred.history())?;
        }
    }
    barred_positions(tested.rule_set).iter().try_for_each(|game| legal_move(tested, game))
}

pub(super) fn compare_everywhere(tested: &mut EngineUnderTest, queries: &[Query]) -> Checked {
    let rule_set = tested.rule_set;
    let hard = hard_positions(rule_set).into_iter().flat_map(|(_, games)| games).chain(barred_positions(rule_set));
    for game in random_positions(rule_set).into_iter().chain(hard) {
        tested.send(position_of(&game))?;
        queries.iter().try_for_each(|&query| tested.compare(&game, query))?;
    }
    Ok(())
}
