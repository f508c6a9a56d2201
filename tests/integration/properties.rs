//! Seeded random games, in which the real rules must agree with the reference at every step.

use fastrand::Rng;
use tictac::game::{Game, RuleSet, Setup};
use tictac::protocol::{Command, Reply};

use crate::common::cases;
use crate::reference::Reference;
use crate::reference::trek::Trek;
use crate::reference::two::{Board, Two};

fn seeds(count: usize) -> impl Iterator<Item = Rng> {
    (0..cases(count) as u64).map(Rng::with_seed)
}

fn perft(game: &Game, depth: u8) -> u64 {
    game.legal_moves().into_iter().map(|mv| game.perft(mv, depth, &|| false).unwrap()).sum()
}

fn texts(game: &Game) -> Vec<String> {
    game.legal_moves().iter().map(ToString::to_string).collect()
}

/// Plays what `choose` picks in both, then checks the history and takes every move back.
fn agree<R: Reference>(
    setup: Setup,
    mut game: Game,
    mut reference: R,
    mut choose: impl FnMut(&R, &[String]) -> Option<String>,
) {
    let (mut fens, mut earlier_moves) = (Vec::new(), Vec::<String>::new());
    loop {
        let moves = reference.moves();
        assert_eq!(game.fen(), reference.fen());
        assert_eq!(game.outcome().map_or("none", |outcome| outcome.result()), reference.result(), "{}", game.fen());
        assert_eq!(texts(&game), moves, "{}", game.fen());
        assert_eq!(Game::from_fen(setup, &game.fen()).unwrap().fen(), game.fen());
        for mv in &earlier_moves {
            assert_eq!(game.parse_move(mv).is_ok(), moves.contains(mv), "{mv} in {}", game.fen());
        }
        if game.plies() % 11 == 10 && moves.len() < 80 {
            let depth = if moves.len() < 12 { 3 } else { 2 };
            assert_eq!(perft(&game, depth), reference.perft(depth), "{}", game.fen());
        }
        fens.push(game.fen());
        let Some(mv) = (!moves.is_empty()).then(|| choose(&reference, &moves)).flatten() else { break };
        game.play_all(&mv).unwrap();
        reference.play(&mv);
        earlier_moves.truncate(40);
        earlier_moves.splice(0..0, moves);
    }

    let mut rebuilt = Game::from_fen(setup.with_seed(!game.seed()), &game.first_fen()).unwrap();
    rebuilt.play_all(&game.move_list().join(" ")).unwrap();
    assert_eq!((rebuilt.fen(), texts(&rebuilt)), (game.fen(), texts(&game)));
    while let Some(fen) = fens.pop() {
        assert_eq!(game.fen(), fen);
        assert_eq!(game.undo(1), !fens.is_empty());
    }
}

#[test]
fn two_agrees_with_the_reference() {
    let (mut barred, mut excused) = (0, 0);
    for mut random in seeds(500) {
        let rules = random.choice(["two-easy", "two-medium", "two-hard", "two-strict", "two-berkeley"]).unwrap();
        let (size, x, y, move_limit) = (random.i32(3..=8), random.i32(0..6), random.i32(0..6), random.usize(..120));
        let owned = Some(random.usize(3..=16)).filter(|owned| owned % 3 == 0).unwrap_or(4);
        let board = Board { pieces: Default::default(), grid: (1 + x % (size - 2), 1 + y % (size - 2)), turn: 'x' };
        let reference = Two { rules, size, owned: [owned; 2], move_limit, first_ply: 0, board, history: Vec::new() };
        let setup = Setup::new(rules.parse().unwrap()).with_move_limit(move_limit as u32);
        let mut choices = (0..90).map(|_| random.usize(..1 << 16));
        agree(setup, Game::from_fen(setup, &reference.fen()).unwrap(), reference, |now, moves| {
            // Random moves seldom repeat, so most moves here are made again, or take the last one back.
            let again = now.history.iter().rev().find(|(board, _)| *board == now.board).map(|(_, mv)| mv.clone());
            let back =
                now.history.iter().nth_back(1).and_then(|(_, mv)| Some(format!("{}{}", mv.get(2..4)?, &mv[..2])));
            if let Some(mv) = again.as_ref().filter(|mv| now.used_up(mv)) {
                *(if moves.contains(mv) { &mut excused } else { &mut barred }) += 1;
            }
            let choice = choices.next()?;
            let habit = again.or(back).filter(|mv| moves.contains(mv) && choice % 16 != 0);
            Some(habit.unwrap_or_else(|| moves[choice / 16 % moves.len()].clone()))
        });
    }
    assert!(barred > cases(100), "{barred} moves were barred");
    assert!(excused > 0);
}

#[test]
fn trek_agrees_with_the_reference() {
    let mut fire_moves = 0;
    // Fires seldom move, so half of the games are played for that.
    for (mut random, plays_for_fires) in seeds(800).zip([false, true].into_iter().cycle()) {
        let any = (random.choice(["trek", "trek-race", "trek-boxed"]).unwrap(), random.usize(..3));
        let ((rules, style), seed) = (if plays_for_fires { ("trek-boxed", 2) } else { any }, random.u64(..));
        let setup = Setup::new(rules.parse().unwrap()).with_seed(seed);
        agree(setup, Game::start(setup), Trek::start(rules, seed), |now, moves| {
            let choice = random.usize(..moves.len());
            let appeal = |mv: &&String| {
                let mut next = now.clone();
                next.play(mv);
                let fires = next.fen().matches('*').count() as i32 + i32::from(mv.contains(':'));
                // At random; or as far right as can be, which tests the widest tables; or for fires.
                [0, next.tiles.keys().map(|&(_, x)| x).max().unwrap(), fires][style]
            };
            let mv = moves.iter().cycle().skip(choice).take(moves.len()).max_by_key(appeal)?;
            fire_moves += u32::from(mv.contains(':'));
            Some(mv.clone())
        });
    }
    assert!(fire_moves > 0, "no fire was ever moved");
}

#[test]
fn turning_the_board_changes_no_count() {
    for mut random in seeds(100) {
        let setup = Setup::new(RuleSet::all().nth(random.usize(..5)).unwrap());
        let (mut game, mut turned) = (Game::start(setup), Game::start(setup));
        for _ in 0..random.usize(4..30) {
            let moves = texts(&game);
            let Some(mv) = random.choice(&moves) else { break };
            let (sign, squares) = mv.split_at(mv.len() % 2);
            let turn = |square: &[u8]| [(square[1] - b'1' + b'a') as char, (b'e' - square[0] + b'1') as char];
            game.play_all(mv).unwrap();
            turned
                .play_all(&sign.chars().chain(squares.as_bytes().chunks(2).flat_map(turn)).collect::<String>())
                .unwrap();
        }
        assert_eq!((perft(&turned, 3), turned.outcome()), (perft(&game, 3), game.outcome()));
    }
}

#[test]
fn a_line_that_parses_prints_as_one_that_parses_the_same() {
    let words = "position startpos fen moves go depth wtime 3 -1 infinite searchmoves c3 setoption name value \
                 query state undo debug on perft info string error score cp wdl pv id option type bestmove é";
    let words: Vec<&str> = words.split(' ').collect();
    for mut random in seeds(20_000) {
        let line = (0..random.usize(1..6)).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(" ");
        if let Ok(command) = line.parse::<Command>() {
            assert_eq!(command.to_string().parse::<Command>().unwrap().to_string(), command.to_string());
        }
        let reply = Reply::parse(&line);
        assert_eq!(Reply::parse(&reply.to_string()), reply);
    }
}
