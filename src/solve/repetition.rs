//! Finds the draws that repetition decides.
//!
//! A grid move can be answered by moving the grid back, and its maker is then barred first. So the opponent can
//! *veto* it, and a player is left with their moves of a piece. One whose every such move loses at once is *excused*,
//! but only after using up each grid move that does not; so the opponent picks which of those stands.
//! This solves the game with those two rules. It does not see cycles of piece moves, nor the move limit.

use super::Value;
use super::plane::{Line, Strip, combine};
use super::solver::Solver;
use super::sweep::Targets;

/// Goes on from a solved board, on which the side to move has not won in `unwon`, and cannot win at once in `safe`.
/// `settled` hears how many positions get each value.
pub fn decide(
    solver: &mut Solver,
    unwon: Vec<Strip>,
    safe: Vec<Strip>,
    spare_planes: [Vec<Strip>; 2],
    mut settled: impl FnMut(Value, u64) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let [mut excused, mut next] = spare_planes;
    solver.find(Targets { of_pieces: &safe, of_grid: &safe }, &mut excused, |_, by_piece, _| !by_piece)?;
    // What the last ply settled. At first, the wins on the board that an excused player can be made to allow.
    let mut latest = safe;
    combine(&mut latest, &unwon, |safe, unwon| safe & !unwon);
    let mut undecided = unwon;

    for ply in 0..=u8::MAX {
        let wins = ply % 2 == 1;
        let (value, targets) = match wins {
            true => (Value::WinByRepetition(ply), Targets { of_pieces: &latest, of_grid: &undecided }),
            false => (Value::LossByRepetition(ply), Targets { of_pieces: &undecided, of_grid: &latest }),
        };
        solver.find(targets, &mut next, |(strip, row), by_piece: Line, by_grid: Line| {
            let excused = excused[strip][row];
            let gets_its_way = (excused & !by_grid) | (!excused & by_piece);
            if wins { gets_its_way } else { !gets_its_way }
        })?;
        match solver.record(value, &next) {
            0 => break,
            count => settled(value, count)?,
        }
        combine(&mut undecided, &next, |undecided, decided| undecided & !decided);
        std::mem::swap(&mut latest, &mut next);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Value::{self, *};
    use crate::game::two::{Move, Position, Record, Square};
    use crate::game::{RuleSet, Rules};
    use crate::random::Random;
    use crate::solve::layout::Layout;
    use crate::solve::retrograde::solve;

    /// Visits the drawn positions of random games on 4x4, with a way to look values up.
    fn for_each_draw(name: &str, mut visit: impl FnMut(&Position, &dyn Fn(&Position) -> Value)) {
        let Rules::Two(rules) = name.parse::<RuleSet>().unwrap().rules() else { unreachable!() };
        let (layout, (table, _)) = (Layout::new(4), solve(4, rules, |_| Ok(())).unwrap());
        let value = |position: &Position| Value::from_byte(table[layout.index(position)]);
        let mut random = Random::new(1);
        for _ in 0..300 {
            let mut position = Position::empty(rules, 4, Square::at(1, 1));
            for _ in 0..16 {
                if value(&position).on_the_board() == Draw {
                    visit(&position, &value);
                }
                let Some(mv) = random.pick(&going_on(&position)) else { break };
                position = position.after(mv);
            }
        }
    }

    fn going_on(position: &Position) -> Vec<Move> {
        let goes_on = |&mv: &Move| !position.loses_at_once(mv) && position.after(mv).line_outcome().is_none();
        position.moves().into_iter().filter(goes_on).collect()
    }

    /// The moves that count in the solved game, and whether the opponent picks among them.
    fn choices(position: &Position) -> (Vec<Move>, bool) {
        let (grids, pieces): (Vec<_>, Vec<_>) = going_on(position).into_iter().partition(|mv| mv.moves_grid());
        if pieces.is_empty() { (grids, true) } else { (pieces, false) }
    }

    /// Larger is better for the mover of a position that has this value.
    fn worth(value: Value) -> i32 {
        match value {
            WinByRepetition(plies) => 500 - i32::from(plies),
            _ => value.merit(),
        }
    }

    #[test]
    fn each_value_follows_from_those_after_its_moves() {
        let mut seen = [0; 3];
        for name in ["two-easy", "two-medium", "two-hard", "two-strict"] {
            for_each_draw(name, |position, value| {
                let (moves, excused) = choices(position);
                let values = moves.iter().map(|&mv| value(&position.after(mv)).backed_up());
                let chosen = if excused { values.min_by_key(|&v| worth(v)) } else { values.max_by_key(|&v| worth(v)) };
                let expected = chosen.map(|value| if matches!(value, Loss(_)) { LossByRepetition(0) } else { value });
                assert_eq!(Some(value(position)), expected, "{name} {position}");
                seen[(worth(value(position)).signum() + 1) as usize] += 1;
            });
        }
        assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
    }

    #[test]
    fn a_win_by_repetition_can_be_forced_under_the_real_rules() {
        let (mut random, mut games) = (Random::new(1), 0);
        for_each_draw("two-hard", |start, value| {
            if !matches!(value(start), WinByRepetition(_)) {
                return;
            }
            let (mut record, mut reached, mut veto) = (Record::new(*start, 1000), i32::MIN, None);
            while record.outcome().is_none() {
                let (position, legal) = (*record.position(), record.legal_moves());
                let merit = |&mv: &Move| match position.after(mv) {
                    next if next.line_outcome().is_some() => {
                        if position.loses_at_once(mv) {
                            -2000
                        } else {
                            2000
                        }
                    }
                    next => worth(value(&next).backed_up()),
                };
                let mv = if position.turn() != start.turn() {
                    let best = legal.iter().map(merit).max().unwrap();
                    let stubborn: Vec<Move> = legal.into_iter().filter(|mv| merit(mv) == best).collect();
                    random.pick(&stubborn).inspect(|mv| veto = mv.moves_grid().then(|| Move::Grid(position.grid())))
                } else if worth(value(&position)) <= reached && veto.is_some_and(|mv| legal.contains(&mv)) {
                    veto
                } else {
                    reached = worth(value(&position));
                    let counts = |mv: &Move| position.can_win_at_once() || choices(&position).0.contains(mv);
                    legal.into_iter().filter(counts).max_by_key(merit)
                };
                record.play(mv.unwrap()).unwrap();
            }
            assert_eq!(record.outcome().unwrap().winner(), Some(start.turn()), "{start}");
            games += 1;
        });
        assert!(games > 100, "{games}");
    }
}
