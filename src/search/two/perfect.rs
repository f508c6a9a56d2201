//! Perfect play from a solved table.

use std::cmp::Reverse;

use super::evaluation::UNPROVEN_RESULT;
use super::proof::Prover;
use super::revision::Revision;
use crate::game::two::{Move, Position, REPEATS_ALLOWED, TwoGame};
use crate::search::control::{Listener, NodeCounter};
use crate::search::deepen::Task;
use crate::search::report::Evaluation;
use crate::solve::Value;
use crate::solve::repetition::{self, STALLING_PLIES, Standing};
use crate::solve::table::{Damage, Table};

/// What can be said of a move in this game, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Win,
    LikelyWin,
    /// This includes a result that would come after the move limit.
    Draw,
    LikelyLoss,
    Loss,
}

#[derive(Clone, Copy)]
struct Candidate {
    mv: Move,
    /// Whether the opponent can move the grid back, which brings this position again two plies later.
    is_barrable: bool,
    /// The move's value in the table.
    stored: Value,
    /// Its value once revised by this game's history.
    value: Value,
    /// Which prover knows the history that the move leads to.
    prover: usize,
}

struct TablePlayer<'a> {
    table: &'a Table,
    game: &'a TwoGame,
    task: &'a Task<'a>,
    /// The first is for the game as it stands.
    provers: Vec<Prover<'a>>,
}

/// Reports the best of `moves`, and returns it. If the table is damaged, nothing is reported.
pub(super) fn play(
    task: &Task,
    table: &Table,
    game: &TwoGame,
    moves: &[Move],
    listener: &mut Listener,
) -> Result<Move, Damage> {
    // A piece's move that is made for the last allowed time changes the history, so it needs a prover of its own.
    let (mut using_up, mut games_after) = (Vec::new(), Vec::new());
    for &mv in moves {
        if !mv.moves_grid() && game.times_made(game.position(), mv) == REPEATS_ALLOWED - 1 {
            let mut next = game.clone();
            next.push(mv);
            using_up.push(mv);
            games_after.push(next);
        }
    }
    let prover = |game| Prover::new(Revision::new(table, game)?, game, task.control);
    let provers = [game].into_iter().chain(&games_after).map(prover).collect::<Result<_, _>>()?;
    let mut player = TablePlayer { table, game, task, provers };

    let best = player.best(player.ranked(player.candidates(moves, &using_up)?)?)?;
    let evaluations = best.iter().map(|&(candidate, claim)| player.evaluation(candidate, claim));
    let evaluations = evaluations.collect::<Result<Vec<_>, _>>()?;
    let mut counter = NodeCounter::new(task.control, Some(listener));
    moves.iter().for_each(|_| counter.count_node().unwrap_or_default());
    for (index, evaluation) in evaluations.into_iter().enumerate() {
        counter.report_line(evaluation.moves.len() as u32, index + 1, evaluation);
    }
    Ok(best[0].0.mv)
}

impl TablePlayer<'_> {
    fn candidates(&self, moves: &[Move], using_up: &[Move]) -> Result<Vec<Candidate>, Damage> {
        let root = self.game.position();
        let choice = self.provers[0].revision.history.choice(root);
        let candidate = |(mv, standing)| {
            let prover = using_up.iter().position(|&other| other == mv).map_or(0, |index| index + 1);
            let is_barrable = standing == Standing::Barrable;
            let worth = |value_of: &dyn Fn(&Position) -> Result<Value, Damage>| {
                let value = value_of(&root.after(mv))?.backed_up();
                Ok::<_, Damage>(if is_barrable { value.min(value_of(root)?.backed_up().backed_up()) } else { value })
            };
            let stored = worth(&|position| self.table.value(position))?;
            let value = worth(&|position| self.provers[prover].revision.value(position))?;
            Ok(Candidate { mv, is_barrable, stored, value, prover })
        };
        choice.moves.into_iter().filter(|(mv, _)| moves.contains(mv)).map(candidate).collect()
    }

    /// Among equal draws, first come those that an old table does not mark as lost, then the least repeated, and then
    /// those that leave the opponent the most ways to go wrong. Among equal results by repetition, grid moves come
    /// first, because the winner uses up the loser's ways to stall by moving the grid back.
    fn ranked(&self, candidates: Vec<Candidate>) -> Result<Vec<Candidate>, Damage> {
        let root = self.game.position();
        let mut ranked = Vec::new();
        for candidate @ Candidate { mv, stored, value, .. } in candidates {
            let next = root.after(mv);
            let (repeats, merit) = match value {
                Value::Draw if self.task.control.must_end() => (self.game.times_made(root, mv), 0),
                Value::Draw => (self.game.times_made(root, mv), self.losing_moves(&next)?),
                Value::RepetitionWin(_) | Value::RepetitionLoss(_) => (0, mv.moves_grid().into()),
                Value::Win(_) | Value::Loss(_) => (0, 0),
            };
            let hides_loss = value == Value::Draw && self.table.hides_win(&next)?;
            ranked.push(((Reverse((value, stored)), hides_loss, repeats, Reverse(merit)), candidate));
        }
        ranked.sort_by_key(|&(order, _)| order);
        Ok(ranked.into_iter().map(|(_, candidate)| candidate).collect())
    }

    fn losing_moves(&self, position: &Position) -> Result<usize, Damage> {
        let moves = if position.line_outcome().is_none() { position.moves() } else { Vec::new() };
        moves.into_iter().map(|mv| Ok(usize::from(self.table.value(&position.after(mv))? > Value::Draw))).sum()
    }

    /// The lines to show. Proofs take time, so a move gets its claim only if it could still be among them.
    fn best(&mut self, ranked: Vec<Candidate>) -> Result<Vec<(Candidate, Claim)>, Damage> {
        let (mut best, shown): (Vec<(Candidate, Claim)>, _) = (Vec::new(), self.task.shown_lines);
        for candidate in ranked {
            let at_best = if candidate.value > Value::Draw { Claim::Win } else { Claim::Draw };
            if best.get(shown - 1).is_some_and(|&(_, last)| last <= at_best) {
                break;
            }
            let claim = self.claim(candidate)?;
            best.insert(best.partition_point(|&(_, other)| other <= claim), (candidate, claim));
        }
        best.truncate(shown);
        Ok(best)
    }

    /// Whether a value is a draw, or a result that the move limit seems to cut off.
    fn seems_drawn(&self, value: Value) -> bool {
        let (history, left) = (&self.provers[0].revision.history, self.game.plies_left());
        value.plies().is_none_or(|plies| history.seems_cut_off(plies.into(), value.is_by_repetition(), left))
    }

    fn is_too_late(&self, value: Value) -> bool {
        value.on_the_board().plies().is_some_and(|plies| u32::from(plies) > self.game.plies_left())
    }

    fn is_proven_draw(&self, mv: Move) -> Result<bool, Damage> {
        let value = self.table.value(&self.game.position().after(mv))?.backed_up().on_the_board();
        Ok((value == Value::Draw || self.is_too_late(value)) && repetition::cannot_matter(self.game, mv))
    }

    fn claim(&mut self, candidate: Candidate) -> Result<Claim, Damage> {
        if self.is_too_late(candidate.value) || self.seems_drawn(candidate.value) {
            return Ok(Claim::Draw);
        }
        Ok(match (candidate.value > Value::Draw, self.is_forced(candidate)?) {
            (true, true) => Claim::Win,
            (true, false) => Claim::LikelyWin,
            (false, false) => Claim::LikelyLoss,
            (false, true) => Claim::Loss,
        })
    }

    fn is_forced(&mut self, Candidate { mv, is_barrable, value, prover, .. }: Candidate) -> Result<bool, Damage> {
        let (root, prover) = (self.game.position(), &mut self.provers[prover]);
        let (next, wins) = (root.after(mv), value > Value::Draw);
        let left = match value {
            Value::Win(plies) | Value::Loss(plies) => self.game.plies_left().min(plies.into()),
            _ => self.game.plies_left(),
        };
        let mut proves = |position: &Position, mover_wins: bool, spent: u32| {
            let is_so = (prover.revision.value(position)? > Value::Draw) == mover_wins;
            Ok::<_, Damage>(is_so && left >= spent && prover.proves(position, left - spent)?)
        };
        let goes_on = proves(&next, !wins, 1)?;
        Ok(match (is_barrable, wins) {
            (false, _) => goes_on,
            (true, true) if !value.is_by_repetition() => goes_on,
            // The loser may stall first, and then move the grid back.
            (true, true) => goes_on && proves(root, true, 2 + (next.move_sets().grids.count() - 1) * STALLING_PLIES)?,
            (true, false) => goes_on || proves(root, false, 0)?,
        })
    }

    fn evaluation(&self, candidate: Candidate, claim: Claim) -> Result<Evaluation, Damage> {
        let Candidate { mv, stored, value, prover, .. } = candidate;
        let (alone, sign) = (vec![mv.to_string()], value.merit().signum());
        let plies = value.plies().unwrap_or(0);
        match claim {
            Claim::Draw if self.is_proven_draw(mv)? => Ok(Evaluation::draw(alone)),
            Claim::Draw => {
                let hides_loss = self.table.hides_win(&self.game.position().after(mv))?;
                let stored = if hides_loss { Value::RepetitionLoss(0) } else { stored };
                let table = self.seems_drawn(value) && self.seems_drawn(stored);
                Ok(Evaluation { table, ..Evaluation::estimate(0, alone) })
            }
            Claim::LikelyWin | Claim::LikelyLoss => Ok(Evaluation::estimate(sign * UNPROVEN_RESULT, alone)),
            _ if value.is_by_repetition() => Ok(Evaluation::by_repetition(sign * i32::from(plies), true, alone)),
            _ => Ok(Evaluation::forced(sign * i32::from(plies), true, self.line(prover, mv, plies)?)),
        }
    }

    /// The moves that lead to a result on the board.
    fn line(&self, prover: usize, first: Move, plies: u8) -> Result<Vec<String>, Damage> {
        let (revision, mut damage) = (&self.provers[prover].revision, None);
        let moves = self.game.line_from(first, plies.into(), |position| {
            let mut value_of = |next| revision.value(&next).map_err(|found| damage = Some(found)).ok();
            let allowed = position.moves().into_iter().filter(|&mv| !self.game.bars(position, mv));
            allowed.max_by_key(|&mv| value_of(position.after(mv)).map(Value::backed_up))
        });
        damage.map_or(Ok(moves), Err)
    }
}
