//! Perfect play from a solved table.

use std::cmp::Reverse;

use super::revision::Revision;
use crate::game::two::{Move, Position, TwoGame};
use crate::search::control::{Listener, NodeCounter};
use crate::search::deepen::Task;
use crate::search::report::{Evaluation, Line, Report};
use crate::solve::Value;
use crate::solve::repetition::History;
use crate::solve::table::{Damage, Table};

/// The score of a result by repetition that there was no time to check against the game's history.
const UNCONFIRMED_CENTIPAWNS: i32 = 400;

struct TablePlayer<'a> {
    table: &'a Table,
    game: &'a TwoGame,
    task: &'a Task<'a>,
}

/// Reports the best of `moves`, and returns it. Nothing is reported unless all could be read.
pub(super) fn play(
    task: &Task,
    table: &Table,
    game: &TwoGame,
    moves: &[Move],
    listener: &mut Listener,
) -> Result<Move, Damage> {
    let player = TablePlayer { table, game, task };
    let (values, is_sure) = player.values(moves)?;
    let ranked = player.rank(values)?;
    let evaluations = ranked.iter().take(task.shown_lines).map(|&(mv, value)| player.evaluation(mv, value, is_sure));
    let evaluations = evaluations.collect::<Result<Vec<_>, _>>()?;
    let mut counter = NodeCounter::main(task.control, listener);
    moves.iter().for_each(|_| counter.count_node().unwrap_or_default());
    for (index, evaluation) in evaluations.into_iter().enumerate() {
        let (depth, progress) = (evaluation.moves.len() as u32, counter.progress());
        counter.report(Report::Line(Line { depth, rank: index + 1, evaluation, progress }));
    }
    Ok(ranked[0].0)
}

impl TablePlayer<'_> {
    fn stored(&self, position: &Position, mv: Move) -> Result<Value, Damage> {
        self.table.value(&position.after(mv)).map(Value::backed_up)
    }

    /// What each move is worth in this game, and whether there was time to make sure.
    fn values(&self, moves: &[Move]) -> Result<(Vec<(Move, Value)>, bool), Damage> {
        let root = self.game.position();
        if !self.table.knows_repetition() {
            let values = moves.iter().map(|&mv| Ok((mv, self.stored(root, mv)?)));
            return Ok((values.collect::<Result<_, Damage>>()?, true));
        }
        let history = History::of(self.game);
        let mut revision = Revision::new(self.table, self.game, &history, self.task.control)?;
        let mut values = Vec::new();
        for (mv, ceiling) in history.ceilings(root).into_iter().filter(|(mv, _)| moves.contains(mv)) {
            let value = revision.value(&root.after(mv))?.backed_up();
            let value = match ceiling {
                None => value,
                Some(Value::Draw) => value.min(Value::Draw),
                // The opponent can move the grid back, which brings this position again two plies later.
                Some(_) => value.min(revision.value(root)?.backed_up().backed_up()),
            };
            values.push((mv, value));
        }
        Ok((values, !revision.is_unsure))
    }

    /// Among equal draws, first come those that hide no loss, then the least repeated, and then those that leave the
    /// opponent the most ways to go wrong. Among equal results by repetition, grid moves come first: for the winner,
    /// that is moving the grid back, which uses up the loser's ways to stall.
    fn rank(&self, values: Vec<(Move, Value)>) -> Result<Vec<(Move, Value)>, Damage> {
        let position = self.game.position();
        let mut ranked = Vec::new();
        for (mv, value) in values {
            let (repeats, merit) = match value {
                Value::Draw if self.task.control.must_end() => (self.game.times_made(position, mv), 0),
                Value::Draw => (self.game.times_made(position, mv), self.losing_moves(&position.after(mv))?),
                Value::RepetitionWin(_) | Value::RepetitionLoss(_) => (0, mv.moves_grid().into()),
                Value::Win(_) | Value::Loss(_) => (0, 0),
            };
            let on_the_board = self.stored(position, mv)?.on_the_board();
            let hides_loss = value == Value::Draw && self.table.hides_win(&position.after(mv))?;
            ranked.push(((Reverse((value, on_the_board)), hides_loss, repeats, Reverse(merit)), mv, value));
        }
        ranked.sort_by_key(|&(order, ..)| order);
        Ok(ranked.into_iter().map(|(_, mv, value)| (mv, value)).collect())
    }

    fn losing_moves(&self, position: &Position) -> Result<usize, Damage> {
        let moves = if position.line_outcome().is_none() { position.moves() } else { Vec::new() };
        moves.into_iter().map(|mv| Ok(usize::from(self.stored(position, mv)? < Value::Draw))).sum()
    }

    fn evaluation(&self, mv: Move, value: Value, is_sure: bool) -> Result<Evaluation, Damage> {
        let alone = vec![mv.to_string()];
        let by_repetition = |plies: i32| match is_sure {
            true => Evaluation::by_repetition(plies, true, alone.clone()),
            false => Evaluation::estimate(plies.signum() * UNCONFIRMED_CENTIPAWNS, alone.clone()),
        };
        // A result on the board is reported as such, whatever the history.
        let plies = match (self.stored(self.game.position(), mv)?, value) {
            (Value::Win(plies), _) => i32::from(plies),
            (Value::Loss(plies), _) => -i32::from(plies),
            (_, Value::RepetitionWin(plies)) => return Ok(by_repetition(plies.into())),
            (_, Value::RepetitionLoss(plies)) => return Ok(by_repetition(-i32::from(plies))),
            _ => return Ok(Evaluation { proven: true, ..Evaluation::estimate(0, alone) }),
        };
        let mut damage = None;
        let moves = self.game.line_from(mv, plies.unsigned_abs() as usize, |position| {
            let value = |&mv: &Move| self.stored(position, mv).map_err(|found| damage = Some(found)).ok();
            position.moves().into_iter().max_by_key(value)
        });
        damage.map_or(Ok(Evaluation::forced(plies, true, moves)), Err)
    }
}
