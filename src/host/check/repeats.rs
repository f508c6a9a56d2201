//! Games of Tic Tac Two in which moves are repeated, which random play hardly ever does.

use super::collector::Collector;
use crate::game::two::{self, REPEATS_ALLOWED};
use crate::game::{Game, Move};

/// How many random positions are tried in search of those in which few moves are safe.
const TRIES: usize = 60;
const LONGEST_SHUFFLE: usize = 40;

/// Up to four plies that begin with `first`, and lead back to the same position.
fn cycle(home: &two::Position, first: two::Move) -> Option<Vec<two::Move>> {
    let back = |from: &two::Position, mv| match mv {
        two::Move::Shift(origin, to) => Some(two::Move::Shift(to, origin)),
        two::Move::Grid(_) => Some(two::Move::Grid(from.grid())),
        two::Move::Add(_) => None,
    };
    let (next, first_back) = (home.after(first), back(home, first)?);
    let longer = next.moves().into_iter().filter_map(|reply| Some(vec![first, reply, first_back, back(&next, reply)?]));
    [vec![first, first_back]].into_iter().chain(longer).find(|moves| leads(home, moves, home))
}

/// Whether the board allows some moves, and they lead from one position to another.
fn leads(from: &two::Position, moves: &[two::Move], to: &two::Position) -> bool {
    let step = |from: two::Position, &mv| (from.line_outcome().is_none() && from.has_move(mv)).then(|| from.after(mv));
    moves.iter().try_fold(*from, step).is_some_and(|end| end.key() == to.key())
}

/// Plays the moves for as long as they are legal, and notes each position.
fn play_noting(collector: &mut Collector, mut game: Game, moves: impl IntoIterator<Item = two::Move>) -> Option<()> {
    for mv in moves {
        game.play(Move::Two(mv)).ok()?;
        collector.note(&game);
    }
    Some(())
}

/// Each side makes the same grid move twice from the same board. In between, a piece goes round a triangle, which
/// passes the turn to the other side.
fn change_sides(collector: &mut Collector, game: Game) -> Option<()> {
    use two::Move::Shift;
    let home = *game.two()?;
    let (own, others) = (home.moves(), home.passed().moves());
    let repeated = cycle(&home, *own.iter().find(|mv| mv.moves_grid())?)?.repeat(2);
    let mut triangles =
        (0..TRIES * 10).filter_map(|_| match [&own, &own, &others].map(|moves| collector.random.pick(moves)) {
            [Some(Shift(a, b)), Some(Shift(_, c)), Some(Shift(d, e))] => {
                Some([Shift(a, b), Shift(d, e), Shift(b, c), Shift(e, d), Shift(c, a)])
            }
            _ => None,
        });
    let triangle = triangles.find(|moves| leads(&home, moves, &home.passed()))?;
    play_noting(collector, game, [&repeated[..], &triangle, &repeated].concat())
}

/// The game after `mv` has been made from its position three times, if that can be done and bars it.
pub(super) fn with_move_barred(game: &Game, mv: Move) -> Option<Game> {
    let (home, Move::Two(first), mut game) = (game.two()?, mv, game.clone()) else { return None };
    for mv in cycle(home, first)?.repeat(REPEATS_ALLOWED as usize) {
        game.play(Move::Two(mv)).ok()?;
    }
    (game.outcome().is_none() && !game.legal_moves().contains(&mv)).then_some(game)
}

/// Goes round some cycles in a random order, each once more than the rule allows, as far as that is legal.
fn go_round(collector: &mut Collector, game: Game, firsts: &[two::Move]) -> Option<()> {
    let cycles: Vec<_> = firsts.iter().filter_map(|&first| cycle(game.two()?, first)).collect();
    let mut rounds = Vec::from_iter(cycles.iter().flat_map(|cycle| [cycle; REPEATS_ALLOWED as usize]));
    for place in 1..rounds.len() {
        rounds.swap(place, collector.random.below(place + 1));
    }
    play_noting(collector, game, rounds.into_iter().chain(&cycles).flatten().copied())
}

/// Mostly plays grid moves and moves that were made before, so that the same move is made in several positions.
fn shuffle(collector: &mut Collector, mut game: Game) -> Option<()> {
    for _ in 0..LONGEST_SHUFFLE {
        let (position, mut moves) = (*game.two()?, game.unsorted_moves());
        moves.retain(|&mv| matches!(mv, Move::Two(mv) if position.after(mv).line_outcome().is_none()));
        let (played, is_free) = (game.played(), collector.random.below(6) == 0);
        let is_habit = |mv: &Move| {
            played.iter().any(|(made, _)| made == mv)
                || played.len() < 3 && matches!(mv, Move::Two(it) if it.moves_grid())
        };
        let habits: Vec<Move> = moves.iter().copied().filter(|mv| !is_free && is_habit(mv)).collect();
        game.play(collector.random.pick(&habits).or(collector.random.pick(&moves))?).ok()?;
        collector.note(&game);
    }
    Some(())
}

pub(super) fn add(collector: &mut Collector, board: (u8, u8)) {
    for attempt in 0..TRIES {
        let Some(game) = collector.scattered(board, 10 + attempt as u32 % 2) else { continue };
        let Some(position) = game.two().copied() else { continue };
        let safe: Vec<_> = position.moves().into_iter().filter(|&mv| !position.loses_at_once(mv)).collect();
        if safe.len() <= 3 && !position.is_under_threat() {
            go_round(collector, game, &safe);
        } else if attempt < 4 {
            let some = Vec::from_iter((0..=attempt / 2).flat_map(|_| collector.random.pick(&position.moves())));
            go_round(collector, game, &some);
        } else if attempt == 4 {
            shuffle(collector, game);
        } else if attempt == 5 {
            change_sides(collector, game);
        }
    }
}
