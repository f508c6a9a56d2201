//! Perfect play from a solved table.

use std::cmp::Reverse;

use super::traps::walks_into_trap;
use super::veto::VetoSearch;
use crate::game::two::{Move, Position, Record};
use crate::search::control::Meter;
use crate::search::deepen::Task;
use crate::search::report::{Line, Report, Score, Verdict};
use crate::solve::Value;
use crate::solve::table::{Damage, Table};

/// How deep a drawing move is searched for a loss by repetition; a few milliseconds' work.
const VETO_DEPTH: u32 = 5;

struct Oracle<'a> {
    table: &'a Table,
    record: &'a Record,
    task: &'a Task<'a>,
}

/// Reports the best of `moves`, and returns it. Nothing is reported unless all could be read.
pub fn play(
    task: &Task,
    table: &Table,
    record: &Record,
    moves: &[Move],
    listener: &mut dyn FnMut(Report),
) -> Result<Move, Damage> {
    let oracle = Oracle { table, record, task };
    let ranked = oracle.rank(moves)?;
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

    /// Among draws: first those that walk into no trap, then those least repeated, then those that
    /// leave the opponent the most ways to go wrong. If time runs out, any draw will do.
    fn rank(&self, moves: &[Move]) -> Result<Vec<(Move, Value)>, Damage> {
        let position = self.record.position();
        let mut ranked =
            moves.iter().map(|&mv| Ok((mv, self.value(position, mv)?))).collect::<Result<Vec<_>, Damage>>()?;
        ranked.sort_by_key(|(_, value)| Reverse(value.merit()));

        let mut draws = Vec::new();
        for &(mv, _) in ranked.iter().take_while(|&&(_, value)| value == Value::Draw) {
            let pitfalls = if self.task.control.must_end() { 0 } else { self.losing_moves(&position.after(mv))? };
            draws.push((self.record.times_made(position, mv), Reverse(pitfalls), mv));
        }
        draws.sort_by_key(|&(repeats, pitfalls, _)| (repeats, pitfalls));
        let (mut vetoes, mut meter) =
            (VetoSearch::new(self.task.transpositions, Some(self.table), position), Meter::helper(self.task.control));
        // Each depth keeps the first move that it cannot refute, so running out of time keeps the last depth's.
        for depth in 1..=VETO_DEPTH {
            for at in 0..draws.len() {
                let draws_too = |position: &Position, mv| Ok::<_, Damage>(self.value(position, mv)? == Value::Draw);
                let Ok(refutation) =
                    meter.check().and_then(|()| vetoes.refutation(&mut meter, position, draws[at].2, depth))
                else {
                    break;
                };
                if refutation.is_none()
                    && !((depth == 1 || at > 0) && walks_into_trap(self.record, draws[at].2, draws_too)?)
                {
                    draws.rotate_left(at);
                    break;
                }
            }
        }
        ranked.iter_mut().zip(draws).for_each(|(entry, (_, _, mv))| entry.0 = mv);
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
            Value::Draw => {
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
