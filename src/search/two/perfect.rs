//! Perfect play from a solved table.

use std::cmp::Reverse;

use super::traps::walks_into_trap;
use crate::game::two::{Move, Position, Record};
use crate::search::control::Meter;
use crate::search::deepen::Task;
use crate::search::report::{Line, Report, Score, Verdict};
use crate::solve::Value;
use crate::solve::table::{Damage, Table};

struct Oracle<'a> {
    table: &'a Table,
    record: &'a Record,
    task: &'a Task<'a>,
}

/// Reports the best of `moves`, and returns it. Nothing is reported unless all could be read.
pub(super) fn play(
    task: &Task,
    table: &Table,
    record: &Record,
    moves: &[Move],
    listener: &mut dyn FnMut(Report),
) -> Result<Move, Damage> {
    let oracle = Oracle { table, record, task };
    let ranked = oracle.rank(moves)?;
    log::debug!("the table has this position as {:?}", table.value(record.position())?);
    let verdicts = ranked.iter().take(task.shown_lines).map(|&(mv, value)| oracle.verdict(mv, value));
    let verdicts = verdicts.collect::<Result<Vec<_>, _>>()?;
    let mut meter = Meter::main(task.control, listener);
    moves.iter().for_each(|_| meter.count_node().unwrap_or_default());
    for (index, verdict) in verdicts.into_iter().enumerate() {
        let (depth, progress) = (verdict.moves.len() as u32, meter.progress());
        meter.report(Report::Line(Line { depth, rank: index + 1, verdict, progress }));
    }
    Ok(ranked[0].0)
}

impl Oracle<'_> {
    fn value(&self, position: &Position, mv: Move) -> Result<Value, Damage> {
        self.table.value(&position.after(mv)).map(Value::backed_up)
    }

    /// Among draws: first those that repetition cannot lose, then those least repeated, then those that
    /// leave the opponent the most ways to go wrong. If time runs out, the last is not asked.
    fn rank(&self, moves: &[Move]) -> Result<Vec<(Move, Value)>, Damage> {
        let position = self.record.position();
        let mut ranked = Vec::new();
        for &mv in moves {
            let value = self.value(position, mv)?;
            let is_draw = value.on_the_board() == Value::Draw;
            let repeats = if is_draw { self.record.times_made(position, mv) } else { 0 };
            let pitfalls =
                if is_draw && !self.task.control.must_end() { self.losing_moves(&position.after(mv))? } else { 0 };
            ranked.push(((Reverse(value.merit()), repeats, Reverse(pitfalls)), mv, value));
        }
        ranked.sort_by_key(|&(order, ..)| order);
        let mut ranked: Vec<_> = ranked.into_iter().map(|(_, mv, value)| (mv, value)).collect();

        let holds = |position: &Position, mv| Ok::<_, Damage>(self.value(position, mv)?.merit() == 0);
        for at in 0..ranked.partition_point(|(_, value)| value.merit() >= 0) {
            if ranked[0].1.merit() > 0 || self.task.control.must_end() {
                break;
            } else if !walks_into_trap(self.record, ranked[at].0, holds)? {
                ranked[..=at].rotate_right(1);
                break;
            }
        }
        Ok(ranked)
    }

    fn losing_moves(&self, position: &Position) -> Result<usize, Damage> {
        let moves = if position.line_outcome().is_none() { position.moves() } else { Vec::new() };
        moves.into_iter().map(|mv| Ok(usize::from(matches!(self.value(position, mv)?, Value::Loss(_))))).sum()
    }

    fn verdict(&self, mv: Move, value: Value) -> Result<Verdict, Damage> {
        let plies = match value {
            Value::Win(plies) => i32::from(plies),
            Value::Loss(plies) => -i32::from(plies),
            Value::Draw | Value::MayWin(_) | Value::MayLose(_) => {
                return Ok(Verdict {
                    score: Score::Centipawns(0),
                    wdl: [0, 1000, 0],
                    proven: true,
                    moves: vec![mv.to_string()],
                });
            }
        };
        let mut damage = None;
        let moves = self.record.line_from(mv, plies.unsigned_abs() as usize, |position| {
            let merit =
                |&mv: &Move| self.value(position, mv).map_err(|found| damage = Some(found)).map(Value::merit).ok();
            position.moves().into_iter().max_by_key(merit)
        });
        damage.map_or(Ok(Verdict::forced(plies, true, moves)), Err)
    }
}
