//! Tic Tac Two's searcher: a solved table if there is one, or else alpha-beta.

mod alpha_beta;
mod evaluation;
mod keys;
mod ordering;
mod perfect;
mod proof;
mod revision;
mod weights;
mod worker;

use self::worker::TwoWorker;
use super::deepen::{self, Task};
use super::{FULL_SKILL, Listener, Report};
use crate::game::RuleSet;
use crate::game::random::Random;
use crate::game::two::{Move, TwoGame};
use crate::solve::Tables;
use crate::solve::repetition::History;
use crate::solve::table::TableId;

/// The clock is shared among at most this many moves.
const MOST_EXPECTED_MOVES: u32 = 25;
/// How much further each level of skill sees, in hundredths of a ply.
const HORIZON_PER_SKILL: usize = 40;

pub(super) fn expected_moves(game: &TwoGame) -> u32 {
    game.plies_left().div_ceil(2).min(MOST_EXPECTED_MOVES)
}

/// How many plies a weakened search sees on this move. A fraction of a ply is rounded up or down at random.
fn horizon(skill: u8, random: &mut Random) -> u32 {
    ((100 + HORIZON_PER_SKILL * usize::from(skill - 1) + random.below(100)) / 100) as u32
}

pub(super) fn choose(
    task: Task,
    tables: &mut Tables,
    rule_set: RuleSet,
    game: &TwoGame,
    moves: Vec<Move>,
    listener: &mut Listener,
) -> Move {
    if let Some(id) = TableId::of(rule_set, game.position()).filter(|_| task.skill == FULL_SKILL) {
        let play = |table: &_| perfect::play(&task, table, game, &moves, listener);
        match tables.consult(id, || task.control.has_time_to_spare(), play) {
            Ok(Some(mv)) => return mv,
            Ok(None) => {}
            Err(message) => listener(Some(Report::BadTable(message))),
        }
    }
    search(task, game, moves, listener)
}

fn search(mut task: Task, game: &TwoGame, mut moves: Vec<Move>, listener: &mut Listener) -> Move {
    let mut random = Random::new(task.seed);
    let horizon = (task.skill < FULL_SKILL).then(|| horizon(task.skill, &mut random));
    if let Some(horizon) = horizon {
        // A weakened search scores every undecided move alike. Shuffling makes it pick at random among those.
        moves.sort_by_cached_key(|_| random.word());
        task.most_depth = task.most_depth.min(horizon - 1);
    }
    let history = History::of(game);
    deepen::search(&task, &moves, |thread| TwoWorker::new(&task, game, &history, horizon, thread), listener)[0].mv
}
