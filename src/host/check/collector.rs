//! Sorts positions by the rules that bear on them, so that the rare kinds are not lost among the common ones.

use std::collections::{BTreeMap, HashSet};

use crate::game::random::Random;
use crate::game::trek::Terrain;
use crate::game::two::{self, REPEATS_ALLOWED, TwoGame, geometry};
use crate::game::{AnyGame, Game, Move, Setup, Side, USUAL_MOVE_LIMIT};
use crate::text;

const POSITIONS: usize = 3000;

/// The move that has been made most often from the game's position, and how often.
pub(super) fn most_repeated(record: &TwoGame) -> Option<(two::Move, u32)> {
    let position = record.position();
    position.moves().into_iter().map(|mv| (mv, record.times_made(position, mv))).max_by_key(|&(_, times)| times)
}

/// The facts of a position on which the repetition rule depends.
fn repetition_of(record: &TwoGame) -> [usize; 6] {
    let position = record.position();
    let Some((mv, times @ 1..)) = most_repeated(record) else { return [0; 6] };
    let unspent = |&other: &two::Move| record.times_made(position, other) < REPEATS_ALLOWED;
    let others: Vec<_> = position.moves().into_iter().filter(unspent).collect();
    let choice = usize::from(!others.is_empty()) + usize::from(others.iter().any(|&it| !position.loses_at_once(it)));
    let visits = record.repeatable().filter(|(earlier, ..)| earlier.key() == position.key()).count();
    let has_varied = visits > times as usize;
    [
        times.min(REPEATS_ALLOWED + 1) as usize,
        mv.moves_grid().into(),
        position.is_under_threat().into(),
        choice,
        has_varied.into(),
        (record.times_made(&position.passed(), mv) > 0).into(),
    ]
}

/// Holds the games noted so far, each as the text after `position`, and grouped by `kind_of`.
pub(super) struct Collector {
    pub random: Random,
    pub setup: Setup,
    kinds: BTreeMap<Vec<usize>, Vec<String>>,
}

fn kind_of(game: &Game) -> Vec<usize> {
    let (mover, last) = (game.turn(), game.played().pop().map(|(mv, _)| mv));
    let ending =
        game.outcome().map(|it| [it.reason() as usize + 1, it.winner().map_or(2, |side| usize::from(side == mover))]);
    let (is_over, mut kind) = (ending.is_some(), ending.unwrap_or_default().to_vec());
    let facts = match game.by_kind() {
        AnyGame::Two(record) => {
            let position = record.position();
            kind.extend(repetition_of(record).into_iter().filter(|_| !is_over));
            let is_at_limit = position.ply() + 1 >= USUAL_MOVE_LIMIT;
            let has_moved_grid = matches!(last, Some(Move::Two(mv)) if mv.moves_grid());
            let (has_no_reserve, ended_by_grid) = (position.reserve(mover) == 0, is_over && has_moved_grid);
            vec![position.in_opening(), has_no_reserve, is_at_limit, ended_by_grid, position.is_stuck()]
        }
        AnyGame::Trek(record) => {
            let (position, tiles) = (record.position(), record.position().tiles());
            let (hand, has_laid) =
                (position.hand(), |terrain| tiles.iter().any(|tile| Some(tile.terrain()) == terrain));
            let is_free = hand.is_some_and(|hand| position.board().matching(hand).is_empty());
            let can_move_fire = position.legal_moves().iter().any(|mv| mv.fire_from().is_some());
            let has_lit = matches!(last, Some(Move::Trek(mv)) if position.fires(!mover).contains(&mv.square()));
            let [own_out, other_out] = [mover, !mover].map(|side| position.all_fires_out(side));
            let lakes = [hand == Some(Terrain::Lake), !is_over && has_laid(Some(Terrain::Lake))];
            [[is_free, has_laid(hand), can_move_fire, has_lit, own_out, other_out].as_slice(), &lakes].concat()
        }
    };
    kind.into_iter().chain(facts.into_iter().map(usize::from)).collect()
}

impl Collector {
    pub(super) fn new(setup: Setup) -> Self {
        Self { random: Random::new(1), setup, kinds: BTreeMap::new() }
    }

    /// Takes one game of each kind in turn, so that a slow engine meets every kind before its time is up.
    pub(super) fn in_turns(&self) -> Vec<String> {
        let in_turns = (0..POSITIONS).flat_map(|turn| self.kinds.values().filter_map(move |kind| kind.get(turn)));
        let (start, mut seen) = (Game::start(self.setup).history(), HashSet::new());
        [&start].into_iter().chain(in_turns).filter(|&history| seen.insert(history)).take(POSITIONS).cloned().collect()
    }

    pub(super) fn note(&mut self, game: &Game) {
        let known = self.kinds.entry(kind_of(game)).or_default();
        if known.len() < POSITIONS / 10 {
            known.push(game.history());
        }
    }

    /// A random position, which play may never reach. Half of them crowd the pieces into nine squares, to make lines.
    pub(super) fn scattered(&mut self, (size, owned): (u8, u8), ply: u32) -> Option<Game> {
        let centres = Vec::from_iter(geometry::centres(size).iter());
        let (grid, crowded) = (self.random.pick(&centres)?, self.random.pick(&centres)?);
        let zone = if self.random.below(2) == 0 { geometry::grid(crowded) } else { geometry::board(size) };
        let (mut empty, mut rows) = (Vec::from_iter(zone.iter()), vec![vec!["1"; size.into()]; size.into()]);
        let [x, o] = ["x", "o"].map(|side| {
            let lacking = self.random.below(3 * usize::from(owned)).saturating_sub(2 * usize::from(owned) - 1);
            let laid = (usize::from(owned) - lacking).min(empty.len());
            for _ in 0..laid {
                let square = empty.swap_remove(self.random.below(empty.len()));
                rows[usize::from(size - 1 - square.rank())][usize::from(square.file())] = side;
            }
            usize::from(owned) - laid
        });
        let runs = |row: &Vec<&str>| {
            let run = |run: &[&str]| if run[0] == "1" { run.len().to_string() } else { run.concat() };
            row.chunk_by(|a, b| a == b).map(run).collect::<String>()
        };
        let fen =
            format!("{} {grid} {} {x} {o} {ply}", text::join(rows.iter().map(runs), "/"), Side::BOTH[ply as usize % 2]);
        Game::from_fen(self.setup, &fen).ok().filter(|game| game.outcome().is_none())
    }
}
