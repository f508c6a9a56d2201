//! A result that the engine claims can be forced in that very game, with its repetitions and its move limit.

use fastrand::Rng;
use tictac::game::{Game, Move, Setup, Side};
use tictac::protocol::{Info, InfoScore};

use crate::common::*;
use crate::repetition::loses_at_once;
use crate::tables::{DRAWN, SOLVED, engine_with};

const SMALL: &str = "4/4/4/4 b2 x 4 4";
const LARGE: &str = "5/5/5/5/5 c3 x 4 4";

fn game_of(rule_set: &str, move_limit: u32, fen: &str, moves: &str) -> Game {
    let mut game = Game::from_fen(Setup::new(rule_set.parse().unwrap()).with_move_limit(move_limit), fen).unwrap();
    game.play_all(moves).unwrap();
    game
}

/// The lines of the last depth.
fn lines(engine: &mut Engine, game: &Game, count: usize, limits: &str) -> Vec<Info> {
    let (rule_set, limit) = (game.rule_set(), game.move_limit());
    engine.send(&format!("setoption name MoveLimit value {limit}\nsetoption name Game value {rule_set}"));
    engine.send(&format!("setoption name MultiPV value {count}\nposition {}\ngo {limits}", game.history()));
    let mut lines = infos(&engine.until("bestmove"));
    lines.split_off(lines.iter().rposition(|line| line.multipv == Some(1)).unwrap())
}

/// Who is said to win. Every other line must be a proven draw, or rule nothing out.
fn claimed_winner(line: &Info, mover: Side) -> Option<Side> {
    let is_decided = line.repetition || matches!(line.score, Some(InfoScore::Mate(_)));
    assert!(!line.table || !line.proven && line.wdl == Some([1, 998, 1]), "{line}");
    match line.wdl.unwrap() {
        [1000, 0, 0] if is_decided => Some(mover),
        [0, 0, 1000] if is_decided => Some(!mover),
        wdl => {
            assert!(!is_decided && if line.proven { wdl == [0, 1000, 0] } else { !wdl.contains(&1000) }, "{line}");
            None
        }
    }
}

fn safe_moves(game: &Game) -> Vec<String> {
    game.legal_moves().iter().map(Move::to_string).filter(|mv| !loses_at_once(game, mv)).collect()
}

/// A game in which each side likes to go back and forth, with a move limit that is often near.
fn repetitive_game(rule_set: &str, fen: &str, random: &mut Rng) -> Game {
    let (mut game, mut seen) = (game_of(rule_set, 0, fen, ""), Vec::new());
    for _ in 0..random.usize(6..60) {
        let placing = |game: &Game| game.two().unwrap().at_ply_zero().to_string();
        seen.push(placing(&game));
        let mut moves = safe_moves(&game);
        let comes_back = |mv: &String| {
            let mut next = game.clone();
            next.play_all(mv).unwrap();
            let own_last = seen.len().checked_sub(2).map(|ply| game.move_list().swap_remove(ply));
            seen.contains(&placing(&next))
                || own_last.is_some_and(|last| mv.len() == 4 && last == [&mv[2..], &mv[..2]].concat())
        };
        if moves.iter().any(comes_back) && random.f32() < 0.85 {
            moves.retain(comes_back);
        }
        let Some(mv) = random.choice(moves) else { break };
        game.play_all(&mv).unwrap();
    }
    let left = [random.u32(1..6), random.u32(6..25), random.u32(25..80), 200][random.usize(..4)];
    game_of(rule_set, game.plies() as u32 + left, fen, &game.move_list().join(" "))
}

/// The tables play the winner. The loser stalls with the grid when it can, and otherwise as the tables say.
fn play_out(tables: &mut Engine, start: &Game, line: &Info, winner: Side, random: &mut Rng) {
    let (mut game, stalls) = (start.clone(), random.f32() * 2.0);
    game.play_all(&line.pv[0]).unwrap();
    while game.outcome().is_none() {
        let mut grid_moves =
            if game.turn() != winner && random.f32() < stalls { safe_moves(&game) } else { Vec::new() };
        grid_moves.retain(|mv| mv.starts_with('@'));
        let mv = random.choice(grid_moves).unwrap_or_else(|| lines(tables, &game, 1, "").remove(0).pv.remove(0));
        game.play_all(&mv).unwrap();
    }
    let most_plies = match line.score {
        Some(InfoScore::Mate(moves)) => 2 * moves.unsigned_abs() as usize,
        _ => usize::MAX,
    };
    let is_kept = game.outcome().unwrap().winner() == Some(winner) && game.plies() - start.plies() <= most_plies;
    assert!(
        is_kept,
        "{} to ply {}: {line} after {}, but {}",
        game.rule_set(),
        game.move_limit(),
        start.plies(),
        game.history()
    );
}

/// By trying everything up to the move limit.
fn can_force(game: &mut Game, side: Side) -> bool {
    if let Some(outcome) = game.outcome() {
        return outcome.winner() == Some(side);
    }
    let is_own_turn = game.turn() == side;
    let wins_after = |mv: Move, game: &mut Game| {
        game.play(mv).unwrap();
        (can_force(game, side), game.undo(1)).0
    };
    game.legal_moves().into_iter().any(|mv| wins_after(mv, game) == is_own_turn) == is_own_turn
}

#[test]
fn every_claim_is_played_out() {
    let (mut tables, mut search, mut random) = (engine_with(&SOLVED.0), engine_with("off"), Rng::with_seed(1));
    let (mut mates, mut by_repetition, mut draws) = (0, 0, 0);
    for number in 0..cases(480) {
        let rule_set = ["two-hard", "two-strict", "two-hard", "two-easy", "two-medium"][number % 5];
        let game =
            repetitive_game(rule_set, if is_exhaustive() && number % 2 == 0 { LARGE } else { SMALL }, &mut random);
        let is_near_the_limit = game.move_limit() as usize - game.plies() <= 4;
        for mut lines in [lines(&mut tables, &game, 1000, ""), lines(&mut search, &game, 1000, "depth 4")] {
            lines.retain(|line| claimed_winner(line, game.turn()).is_some() || line.proven && is_near_the_limit);
            // The longest claims are the likeliest to be false.
            random.shuffle(&mut lines);
            lines.sort_by_key(|line| (!line.repetition, usize::MAX - line.pv.len()));
            for line in lines.iter().take(4) {
                if let Some(winner) = claimed_winner(line, game.turn()) {
                    play_out(&mut tables, &game, line, winner, &mut random);
                    *if line.repetition { &mut by_repetition } else { &mut mates } += 1;
                } else {
                    let mut next = game.clone();
                    next.play_all(&line.pv[0]).unwrap();
                    assert!(!Side::BOTH.iter().any(|&side| can_force(&mut next, side)), "{line} in {}", game.history());
                    draws += 1;
                }
            }
        }
    }
    assert!([mates, by_repetition, draws].iter().all(|&count| count > cases(100)), "{mates} {by_repetition} {draws}");
}

#[test]
fn nine_values_in_ten_are_no_estimates_in_ordinary_games() {
    let (mut tables, mut random, mut all) = (engine_with(&SOLVED.0), Rng::with_seed(2), Vec::new());
    for _ in 0..cases(24) {
        let mut game = game("two-hard", if is_exhaustive() { LARGE } else { SMALL });
        while let Some(mv) = random.choice(safe_moves(&game)) {
            all.extend(lines(&mut tables, &game, 1000, "").iter().map(|line| line.proven || line.table));
            game.play_all(&mv).unwrap();
        }
    }
    let known = all.iter().filter(|&&known| known).count();
    assert!(known * 10 > all.len() * 9, "{known} of {}", all.len());
}

/// Tries everything after the first few proven draws of each engine, and counts those.
fn check_proven_draws(engines: &mut [Engine], game: &Game) -> usize {
    let lines = engines.iter_mut().map(|engine| lines(engine, game, 1000, "depth 6"));
    let is_proven_draw = |line: &Info| claimed_winner(line, game.turn()).is_none() && line.proven;
    let draws: Vec<Info> = lines.flat_map(|lines| lines.into_iter().filter(is_proven_draw).take(3)).collect();
    for line in &draws {
        let mut next = game.clone();
        next.play_all(&line.pv[0]).unwrap();
        let winner = Side::BOTH.into_iter().find(|&side| can_force(&mut next, side));
        assert_eq!(winner, None, "{line} in {} to ply {}", game.history(), game.move_limit());
    }
    draws.len()
}

#[test]
fn nobody_can_win_a_proven_draw_near_the_limit() {
    let (mut engines, mut random) = ([engine_with(&SOLVED.0), engine_with("off")], Rng::with_seed(3));
    let mut draws = 0;
    for number in 0..cases(240) {
        let rule_set = ["two-hard", "two-strict", "two-medium", "two-berkeley"][number % 4];
        let moves = repetitive_game(rule_set, SMALL, &mut random).move_list();
        let game = game_of(rule_set, moves.len() as u32 + random.u32(3..8), SMALL, &moves.join(" "));
        draws += check_proven_draws(&mut engines, &game);
    }
    assert!(draws > cases(240), "{draws}");
}

#[test]
#[ignore = "it needs the tables of 5x5"]
fn a_draw_that_is_lost_by_using_up_the_moves_of_a_piece_is_never_proven() {
    const FEN: &str = "1x3/o2o1/1xo2/oxx2/5 b4 o 0 0 0";
    let (mut engines, mut game) = ([engine_with(&SOLVED.0), engine_with("off")], game_of("two-hard", 200, FEN, ""));
    assert!(lines(&mut engines[0], &game, 1, "")[0].table);
    while game.outcome().is_none() {
        let line = lines(&mut engines[0], &game, 1, "").remove(0);
        let winner = claimed_winner(&line, game.turn());
        assert!(winner.is_some() || !line.proven, "{line} in {}", game.history());
        let (last, grid) = (game.move_list().pop().unwrap_or_default(), "@b4");
        game.play_all(match &*last {
            _ if game.turn() == Side::O || winner == Some(Side::X) => &line.pv[0],
            "c3b4" => "b3c4",
            "b4c3" => "c4b3",
            _ if last.starts_with('@') => grid,
            _ => &line.pv[0],
        })
        .unwrap();
    }
    assert_eq!(game.outcome().unwrap().winner(), Some(Side::X), "{}", game.history());

    let (moves, mut draws) = (game.move_list(), 0);
    for played in 0..moves.len() {
        for left in 4..=7 {
            let game = game_of("two-hard", played as u32 + left, FEN, &moves[..played].join(" "));
            draws += check_proven_draws(&mut engines, &game);
        }
    }
    assert!(draws > moves.len(), "{draws}");
}

#[test]
fn a_draw_is_proven_only_where_no_move_can_be_barred_in_time() {
    let (fen, mut engine) = ("4/2x1/1o2/4 b2 x 3 3 0", engine_with(&SOLVED.0));
    let mut words = |rule_set, limit, fen, moves, mv| {
        let game = game_of(rule_set, limit, fen, moves);
        let line = lines(&mut engine, &game, 1, &format!("searchmoves {mv}")).remove(0);
        assert_eq!(claimed_winner(&line, game.turn()), None, "{line}");
        (line.proven, line.table)
    };
    let (proven, table) = ((true, false), (false, true));
    assert_eq!(words("two-berkeley", 0, fen, "", "b1"), proven);
    assert_eq!(words("two-hard", 9, fen, "", "b1"), proven);
    let fen = DRAWN;
    for (limit, expected) in [(0, table), (200, table), (9, table), (8, proven)] {
        assert_eq!(words("two-hard", limit, fen, "", "@b3"), expected, "to ply {limit}");
    }
    for (left, expected) in [(7, table), (6, proven)] {
        assert_eq!(words("two-hard", 2 + left, fen, "@b3 @b2", "@b3"), expected, "with {left} left");
    }
}

#[test]
fn a_mate_that_repetition_bars_is_not_claimed() {
    let cycles = "c4b2 b4a2 b2c4 a2b4 ".repeat(2) + "c4b2 b4a2 b2c4";
    let game = game_of("two-hard", 200, "1ox1/1x2/2o1/oxx1 b3 x 0 1 0", &cycles);
    for folder in [&SOLVED.0, "off"] {
        let line = lines(&mut engine_with(folder), &game, 1, "depth 6 searchmoves a2b4").remove(0);
        assert_eq!(claimed_winner(&line, Side::O), Some(Side::O), "{line}");
    }
}

#[test]
fn a_win_counts_on_the_last_ply_and_is_a_proven_draw_beyond_it() {
    let fen = crate::tables::deep_win();
    let ply = game("two-hard", &fen).two().unwrap().ply();
    for folder in [&SOLVED.0, "off"] {
        let best =
            |left| lines(&mut engine_with(folder), &game_of("two-hard", ply + left, &fen, ""), 1, "depth 9").remove(0);
        for (left, score) in [(9, InfoScore::Mate(5)), (8, InfoScore::Centipawns(0)), (4, InfoScore::Centipawns(0))] {
            let line = best(left);
            assert_eq!((line.score, line.proven), (Some(score), true), "{line} with {left} left");
        }
    }
}

#[test]
fn an_estimate_has_no_certainty_in_it() {
    let mut engine = engine_with("off");
    for (rule_set, skill) in [("two-hard", 1), ("two-hard", 20), ("trek", 20)] {
        engine.send(&format!("setoption name Game value {rule_set}\nsetoption name Skill value {skill}"));
        engine.send("setoption name MultiPV value 1000\nposition startpos\ngo depth 2");
        let lines = infos(&engine.until("bestmove"));
        assert!(!lines.is_empty(), "{rule_set} at skill {skill}");
        assert!(lines.iter().all(|line| !line.proven && !line.wdl.unwrap().contains(&1000)));
    }
}
