//! Solves a rule set backwards from its finished positions, one ply at a time.
//!
//! A position is won in n plies if it has a move to one lost in n - 1, and lost in n if by then it has
//! no move to one that is not won. What is still open when nothing changes is drawn on the board.

mod draft;
mod draws;
mod plane;
mod sweep;

use anyhow::ensure;
use rayon::prelude::*;

use self::draft::{Draft, Row};
use self::draws::{Draws, RepetitionCounts};
use self::plane::{BandBits, RowBits, combine, empty_like, zeros};
use self::sweep::{Band, Sweeper, Targets};
use super::LONGEST_ON_THE_BOARD;
use super::repetition::Stalling;
use crate::game::two::{Bitboard, Rules, Square, geometry};
use crate::solve::Value;
use crate::solve::layout::Layout;

/// The positions that show no line, counted once for each place in the table.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(crate) struct Counts {
    pub positions: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub longest_win: u8,
    pub longest_loss: u8,
    pub repetition: RepetitionCounts,
}

pub(crate) enum Stage {
    /// With the plies done, and the counts so far.
    Board(u8, Counts),
    Repetition,
}

/// The bits that one band starts with, in this order: the positions that show no line, those that the mover has not
/// won, those that the mover has lost, and all that are possible.
fn finished(sweeper: &Sweeper, band: &Band) -> anyhow::Result<[BandBits; 4]> {
    let shows_line = |set: Bitboard| geometry::centres_showing_line(set).contains(band.grid);
    let columns_where =
        |test: &dyn Fn(Bitboard) -> bool| RowBits::of(band.columns.iter().map(|column| test(column.waiting)));
    let (all, their_line) = (columns_where(&|_| true), columns_where(&shows_line));
    let free: Vec<RowBits> =
        (0..64).map(|square| columns_where(&|set| !set.contains(Square::from_index(square)))).collect();
    let bits = || zeros(sweeper.sets.len());
    let [mut open, mut unwon, mut lost, mut every] = [bits()?, bits()?, bits()?, bits()?];
    for (row, &set) in sweeper.sets.iter().enumerate() {
        let possible = set.iter().fold(all, |possible, square| possible & free[square.index()]);
        every[row] = possible;
        let theirs = possible & their_line;
        [open[row], unwon[row], lost[row]] = match shows_line(set) {
            false => [possible & !their_line, possible, theirs],
            true => [RowBits::EMPTY, theirs, if sweeper.rules.both_lines_draw { RowBits::EMPTY } else { theirs }],
        };
    }
    Ok([open, unwon, lost, every])
}

/// Gives a win to the open positions that have a move into `target`, or a loss to those that have none. Leaves them
/// in `settled`, and returns how many they are.
fn back_up(draft: &mut Draft, value: Value, target: &[BandBits], settled: &mut [BandBits]) -> anyhow::Result<u64> {
    let wins = matches!(value, Value::Win(_));
    let chosen =
        |Row { open, by_piece, by_grid, .. }| open & if wins { by_piece | by_grid } else { !(by_piece | by_grid) };
    // The opponent could take a grid move back, so the fastest win uses one only as its last move.
    let of_grid = if matches!(value, Value::Win(2..)) { &[] } else { target };
    draft.find(Targets { of_pieces: target, of_grid }, settled, chosen)?;
    Ok(draft.settle(value, settled))
}

/// Returns a byte for each place in the layout. `progress` is called after each ply.
pub(crate) fn solve(
    size: u8,
    rules: Rules,
    mut progress: impl FnMut(Stage) -> anyhow::Result<()>,
) -> anyhow::Result<(Vec<u8>, Counts)> {
    let layout = Layout::new(size);
    let sweeper = Sweeper::new(&layout, rules);
    let mut planes = [(); 4].map(|()| Vec::new());
    for bands in sweeper.bands.par_iter().map(|band| finished(&sweeper, band)).collect::<Vec<_>>() {
        planes.iter_mut().zip(bands?).for_each(|(plane, bits)| plane.push(bits));
    }
    let [open, mut unwon, mut lost, every] = planes;
    let mut counts =
        Counts { positions: open.iter().flatten().map(|row_bits| row_bits.count()).sum(), ..Counts::default() };

    let mut table = zeros(layout.positions)?;
    let mut draft = Draft::new(sweeper, &mut table, open);

    // A position with no move at all is lost already.
    let mut stuck = empty_like(&every)?;
    counts.losses = back_up(&mut draft, Value::Loss(0), &every, &mut stuck)?;
    combine(&mut lost, &stuck, |lost, stuck| lost | stuck);

    let (mut won, mut safe) = (stuck, every);
    let (mut any_won, mut any_lost) = (true, true);
    for ply in 1.. {
        // Each kind of result can only follow from the other kind one ply earlier.
        let wins = if any_lost { back_up(&mut draft, Value::Win(ply), &lost, &mut won)? } else { 0 };
        let losses = if any_won { back_up(&mut draft, Value::Loss(ply), &unwon, &mut lost)? } else { 0 };
        (any_won, any_lost) = (wins > 0, losses > 0);
        if any_won {
            combine(&mut unwon, &won, |unwon, won| unwon & !won);
            (counts.wins, counts.longest_win) = (counts.wins + wins, ply);
        }
        if ply == 1 {
            safe.clone_from(&unwon);
        }
        if any_lost {
            (counts.losses, counts.longest_loss) = (counts.losses + losses, ply);
        }
        counts.draws = counts.positions - counts.wins - counts.losses;
        progress(Stage::Board(ply, counts))?;
        if !any_won && !any_lost {
            break;
        }
    }
    counts.repetition.draws = counts.draws;
    if rules.bars_repetition {
        let longest = counts.longest_win.max(counts.longest_loss);
        ensure!(
            longest <= LONGEST_ON_THE_BOARD,
            "a result on the board takes {longest} plies, which is more than expected"
        );
        let mut draws = Draws::new(draft, unwon, safe, [won, lost], Stalling::of(size, rules).cornered_turns())?;
        counts.repetition = draws.decide(counts.draws, || progress(Stage::Repetition))?;
    }
    Ok((table, counts))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::random::Random;
    use crate::game::two::{Position, Square};
    use crate::game::{Outcome, RuleSet, Rules};
    use crate::solve::repetition::History;

    #[test]
    fn each_value_follows_from_those_after_its_moves() {
        for name in ["two-easy", "two-medium", "two-hard", "two-strict"] {
            let Rules::Two(rules) = name.parse::<RuleSet>().unwrap().rules() else { unreachable!() };
            let (layout, (table, _)) = (Layout::new(4), solve(4, rules, |_| Ok(())).unwrap());
            let value = |position: &Position| match position.line_outcome().and_then(Outcome::winner) {
                Some(side) if side == position.turn() => Value::Win(0),
                Some(_) => Value::Loss(0),
                None => Value::from_byte(table[layout.index(position)]),
            };
            let (mut random, mut by_repetition) = (Random::new(1), 0);
            for _ in 0..500 {
                let step = |position: &Position| {
                    let mut next: Vec<_> = position.moves().into_iter().map(|mv| position.after(mv)).collect();
                    next.retain(|next| next.line_outcome().is_none() && !next.can_win_at_once());
                    random.pick(&next)
                };
                for position in std::iter::successors(Some(Position::empty(rules, 4, Square::at(1, 1))), step).take(16)
                {
                    let expected = History::default().back_up(&position, |next| Ok::<_, ()>(value(next))).unwrap();
                    // A cornered player's win may be found late.
                    let is_late = History::default().choice(&position).is_cornered && expected > Value::Draw;
                    let stored = value(&position);
                    assert!(
                        stored == expected || is_late && (Value::Draw..expected).contains(&stored),
                        "{name} {position}"
                    );
                    assert_eq!(stored == Value::Draw, expected == Value::Draw, "{name} {position}");
                    by_repetition += usize::from(expected.is_by_repetition());
                }
            }
            assert!(by_repetition > 10, "{name}: {by_repetition}");
        }
    }
}
