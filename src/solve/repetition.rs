//! Finds the draws that repetition could decide, erring on the side of danger.
//!
//! A grid move can be answered by moving the grid back, and its maker is then barred first. So the opponent can
//! *veto* it, and a player is left with their moves of a piece. One whose every such move loses at once is *excused*,
//! but only after using up each grid move that does not. Who then picks the one that stands depends on the game's
//! history, so here the attacker always does. Cycles of piece moves and the move limit are not seen.

use super::Value;
use super::plane::{Strip, combine};
use super::solver::Solver;
use super::sweep::Targets;

/// How many plies ahead the danger is marked. Going on to the end takes four times as long, and adds mostly long
/// chains that need every pick to go the attacker's way.
const HORIZON: u8 = 16;

/// Goes on from a solved board, on which the side to move has not won in `unwon`, and cannot win at once in `safe`.
/// `progress` is called after each ply.
pub(super) fn mark(
    solver: &mut Solver,
    mut unwon: Vec<Strip>,
    safe: Vec<Strip>,
    spare_planes: [Vec<Strip>; 2],
    mut progress: impl FnMut() -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let [mut excused, mut next] = spare_planes;
    solver.find(Targets { of_pieces: &safe, of_grid: &safe }, &mut excused, |row| !row.by_piece)?;
    // What the last ply marked. At first, the wins on the board that an excused player could be made to allow.
    let mut latest = safe;
    combine(&mut latest, &unwon, |safe, unwon| safe & !unwon);
    // Its own plane, since a draw that either side could win stays open until its mover is found to attack.
    let mut unlost = solver.copy_of_open()?;

    for ply in (0..HORIZON).step_by(2) {
        solver.find(Targets { of_pieces: &unwon, of_grid: &latest }, &mut next, |row| {
            let excused = row.of(&excused);
            row.of(&unlost) & ((excused & row.by_grid) | (!excused & !row.by_piece))
        })?;
        solver.write(Value::MayLose(ply), &next);
        combine(&mut unlost, &next, |unlost, lost| unlost & !lost);

        let targets = Targets { of_pieces: &next, of_grid: &next };
        solver.find(targets, &mut latest, |row| row.open & (row.by_piece | (row.of(&excused) & row.by_grid)))?;
        if solver.settle(Value::MayWin(ply + 1), &latest) == 0 {
            break;
        }
        combine(&mut unwon, &latest, |unwon, won| unwon & !won);
        progress()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Value::{self, *};
    use crate::game::two::{Move, Position, Square};
    use crate::game::{RuleSet, Rules};
    use crate::random::Random;
    use crate::solve::layout::Layout;
    use crate::solve::retrograde::solve;

    fn going_on(position: &Position) -> Vec<Move> {
        let goes_on = |&mv: &Move| !position.loses_at_once(mv) && position.after(mv).line_outcome().is_none();
        position.moves().into_iter().filter(goes_on).collect()
    }

    /// The positions after the moves that count, and whether the mover is excused.
    fn choices(position: &Position) -> (Vec<Position>, bool) {
        let (grids, pieces): (Vec<_>, Vec<_>) = going_on(position).into_iter().partition(|mv| mv.moves_grid());
        let excused = pieces.is_empty();
        (if excused { grids } else { pieces }.into_iter().map(|mv| position.after(mv)).collect(), excused)
    }

    /// In how many plies the mover of a drawn position loses, by the table's wins one ply on.
    fn loss(position: &Position, value: &impl Fn(&Position) -> Value) -> Option<u8> {
        let (choices, excused) = choices(position);
        let plies = choices.iter().map(|next| match value(next) {
            Win(_) => Some(0),
            MayWin(plies) => Some(plies + 1),
            _ => None,
        });
        let soonest =
            if excused { plies.flatten().min() } else { plies.collect::<Option<Vec<u8>>>()?.into_iter().max() };
        soonest.filter(|&plies| plies < super::HORIZON)
    }

    #[test]
    fn each_value_follows_from_those_after_its_moves() {
        for name in ["two-easy", "two-medium", "two-hard", "two-strict"] {
            let Rules::Two(rules) = name.parse::<RuleSet>().unwrap().rules() else { unreachable!() };
            let (layout, (table, _)) = (Layout::new(4), solve(4, rules, |_| Ok(())).unwrap());
            let value = |position: &Position| Value::from_byte(table[layout.index(position)]);
            let is_draw = |position: &Position| value(position).on_the_board() == Draw;
            let (mut random, mut marked) = (Random::new(1), 0);
            for _ in 0..500 {
                let step = |position: &Position| random.pick(&going_on(position)).map(|mv| position.after(mv));
                let game = std::iter::successors(Some(Position::empty(rules, 4, Square::at(1, 1))), step);
                for position in game.take(16).filter(is_draw) {
                    let win = choices(&position).0.into_iter().filter(is_draw).filter_map(|next| loss(&next, &value));
                    let expected = win.min().map(|plies| MayWin(plies + 1)).or(loss(&position, &value).map(MayLose));
                    assert_eq!(value(&position), expected.unwrap_or(Draw), "{name} {position}");
                    marked += usize::from(expected.is_some());
                }
            }
            assert!(marked > 100, "{name}: {marked}");
        }
    }
}
