//! Positions that engines get wrong, mostly found in seeded random games, so that any rule set has them.

use crate::game::random::Random;
use crate::game::trek::Terrain;
use crate::game::{Game, Move, RuleSet, Setup, Side, two};

const GAMES_TO_SEARCH: u64 = 3000;

/// Plays at random until `wanted` holds or the game ends. Trek's players light fires when they can,
/// or few games would use them all.
pub(super) fn random_game(rule_set: RuleSet, seed: u64, wanted: impl Fn(&Game) -> bool) -> Game {
    let mut random = Random::new(seed);
    let mut game = Game::start(Setup::new(rule_set).with_seed(random.word()));
    while !wanted(&game) {
        let moves = game.unsorted_moves();
        let lights = |mv: &Move| match (game.trek().copied(), *mv) {
            (Some(mut next), Move::Trek(mv)) => next.play(mv).is_ok() && next.fires(game.turn()).contains(&mv.square()),
            _ => false,
        };
        let lighting: Vec<Move> = moves.iter().copied().filter(lights).collect();
        let Some(mv) = random.pick(&lighting).or_else(|| random.pick(&moves)) else { break };
        game.play(mv).ok();
    }
    game
}

fn find(rule_set: RuleSet, wanted: fn(&Game) -> bool) -> Vec<Game> {
    (0..GAMES_TO_SEARCH).map(|seed| random_game(rule_set, seed, wanted)).filter(wanted).take(4).collect()
}

/// Too rare in random games to be found there. Each side is the mover in one.
fn both_lines(rule_set: RuleSet) -> Vec<Game> {
    let game = |turn: Side| {
        let mut game = Game::from_fen(Setup::new(rule_set), &format!("5/1xxx1/1ooo1/5/5 b3 {turn} 1 1 8")).ok()?;
        game.play_all("@c3").ok().map(|()| game)
    };
    Side::BOTH.into_iter().filter_map(game).collect()
}

fn is_well_under_way(game: &Game) -> bool {
    game.plies() >= 9 && game.outcome().is_none()
}

/// The terrain in hand is on the board, but no square next to it or to a lake is empty.
fn is_enclosed(game: &Game) -> bool {
    game.trek().is_some_and(|position| {
        let (tiles, board) = (position.tiles(), position.board());
        let on_table = |hand| hand != Terrain::Lake && tiles.iter().any(|tile| tile.terrain() == hand);
        position.hand().is_some_and(|hand| on_table(hand) && board.matching(hand).is_empty())
    })
}

/// Also too rare: the only open square makes a line, and all six fires are out.
fn forced_fire_moves(rule_set: RuleSet) -> Vec<Game> {
    let game = |side: Side| {
        let fires: String = (0..6).map(|x| format!("{side}d@{x},0*/")).collect();
        let fen = format!("{fires}{side}f@6,0/{side}g@7,0/{0}f@7,1/{0}m@7,-1 {side} g", !side);
        Game::from_fen(Setup::new(rule_set), &fen).ok()
    };
    Side::BOTH.into_iter().filter_map(game).collect()
}

/// The kinds of hard position that a rule set has, each with some examples.
pub(super) fn hard_positions(rule_set: RuleSet) -> Vec<(&'static str, Vec<Game>)> {
    let game = Game::start(Setup::new(rule_set));
    let Some(trek) = game.trek() else { return vec![("both lines at once", both_lines(rule_set))] };
    let mut kinds = vec![
        ("draws written out", find(rule_set, is_well_under_way)),
        ("an enclosed terrain", find(rule_set, is_enclosed)),
    ];
    kinds.extend(trek.rules().fires_move.then(|| ("a forced fire move", forced_fire_moves(rule_set))));
    kinds
}

/// Positions of Tic Tac Two in which every move could be taken back, and none wins.
pub(super) fn reversible_positions(rule_set: RuleSet) -> Vec<Game> {
    find(rule_set, |game| {
        let spent = |position: &two::Position| Side::BOTH.iter().all(|&side| position.reserve(side) == 0);
        game.outcome().is_none() && game.two().is_some_and(|position| spent(position) && !position.can_win_at_once())
    })
}

/// The game after `mv` has been made from its position three times, if that can be done and bars it.
pub(super) fn with_move_barred(game: &Game, mv: Move) -> Option<Game> {
    fn way_back(from: &two::Position, home: &two::Position, plies: usize) -> Option<Vec<two::Move>> {
        if from.key() == home.key() || plies == 0 || from.line_outcome().is_some() {
            return (from.key() == home.key()).then(Vec::new);
        }
        from.moves().into_iter().find_map(|mv| Some([vec![mv], way_back(&from.after(mv), home, plies - 1)?].concat()))
    }

    let (home, Move::Two(first)) = (game.two()?, mv) else { return None };
    let cycle = [vec![first], way_back(&home.after(first), home, 3)?].concat();
    let mut game = game.clone();
    cycle.repeat(two::REPEATS_ALLOWED as usize).into_iter().try_for_each(|mv| game.play(Move::Two(mv))).ok()?;
    (game.outcome().is_none() && !game.legal_moves().contains(&mv)).then_some(game)
}

/// Some games in which repetition bars a move.
pub(super) fn barred_positions(rule_set: RuleSet) -> Vec<Game> {
    let barred = |game: &Game| game.legal_moves().into_iter().find_map(|mv| with_move_barred(game, mv));
    let bars = Game::start(Setup::new(rule_set)).two().is_some_and(|position| position.rules().bars_repetition);
    if bars { reversible_positions(rule_set).iter().filter_map(barred).collect() } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_hard_position_is_found_in_every_rule_set() {
        for rule_set in RuleSet::all() {
            for (kind, games) in hard_positions(rule_set) {
                assert!(!games.is_empty(), "{rule_set}: {kind}");
                let moves_fire = |game: &Game| game.legal_moves().iter().all(|mv| mv.to_string().contains(':'));
                assert!(kind != "a forced fire move" || games.iter().all(moves_fire));
            }
            let bars = !rule_set.is_trek() && rule_set.name() != "two-berkeley";
            assert_eq!(!barred_positions(rule_set).is_empty(), bars, "{rule_set}");
        }
    }
}
