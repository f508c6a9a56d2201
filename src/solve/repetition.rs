//! What the repetition rule means for good play. The solver and the search both follow this file.
//!
//! The opponent can answer a grid move by moving the grid back. The player who moved it first is also barred
//! first, so the move has gained nothing. Such a move is *barrable*, and every other move is *firm*. Only firm moves
//! count, with two exceptions. A player under threat is barred from nothing. And a player whose only safe moves are
//! barrable is *cornered*: they are excused only after using up each of those, and so get the worst of them.
//!
//! A game's [`History`] makes exceptions. A move that has been made three times is used up. A grid move is firm if the
//! move back has been made more often, since then the opponent is barred first.
//!
//! Every win found in this way is real, but a draw may hide a rarer one. It is proven only if [`cannot_matter`] holds.

use std::collections::BTreeMap;
use std::iter::once;

use super::Value;
use crate::game::two::{Key, Move, Position, REPEATS_ALLOWED, Rules, TwoGame, geometry};

/// The plies that one grid move can waste, by being made and taken back until it is used up.
pub(crate) const STALLING_PLIES: u32 = 2 * REPEATS_ALLOWED;
/// Being barred never loses at once. At the soonest, the player loses on their next turn, by having no move or only
/// moves that show the opponent's line.
const FEWEST_PLIES_AFTER_BARRING: u32 = 3;
/// Nearly always the winner still has to make the line, which takes one more ply.
const USUAL_PLIES_AFTER_BARRING: u32 = 4;

/// Whether no move can be barred after `mv` in time to decide the game, so that the result on the board is the true one.
pub(crate) fn cannot_matter(game: &TwoGame, mv: Move) -> bool {
    let (root, next) = (*game.position(), game.position().after(mv));
    if !root.rules().bars_repetition {
        return true;
    }
    let is_too_late = |barred_after: u32| game.plies_left() <= barred_after + FEWEST_PLIES_AFTER_BARRING;
    let is_harmless = |(position, made, times): (Position, Move, u32)| {
        // The opponent can take a grid move back, but a piece comes back only by its owner's next move.
        let cycle = if made.moves_grid() { 2 } else { 4 };
        let barred_after = fewest_plies(&next, &position) + cycle * REPEATS_ALLOWED.saturating_sub(times);
        is_too_late(barred_after) || position.is_under_threat()
    };
    let mut made = once((root, mv, game.times_made(&root, mv) + 1)).chain(game.repeatable());
    is_too_late(STALLING_PLIES) && (matches!(mv, Move::Add(_)) || made.all(is_harmless))
}

/// A lower bound on the plies from one position to another that has as many pieces.
fn fewest_plies(from: &Position, to: &Position) -> u32 {
    let [own, other] = [from.turn(), !from.turn()].map(|side| (from.pieces_of(side) & !to.pieces_of(side)).count());
    let moves = own + other + u32::from(from.grid() != to.grid());
    let plies = moves.max(2 * other).max((2 * own).saturating_sub(1));
    plies + (plies + u32::from(from.turn() != to.turn())) % 2
}

/// How long a result by repetition can take on one board.
#[derive(Clone, Copy)]
pub(crate) struct Stalling {
    most_grid_moves: u32,
}

impl Stalling {
    pub(crate) fn of(size: u8, rules: Rules) -> Self {
        let grid_moves = |centre| geometry::grid_targets(size, centre, rules.grid_step).count();
        Self { most_grid_moves: geometry::centres(size).iter().map(grid_moves).max().unwrap_or(0) }
    }

    /// The turns that are added to a cornered player's slowest win, because the loser may stall after each of the
    /// winner's other moves.
    pub(crate) fn cornered_turns(self) -> u8 {
        self.most_grid_moves.saturating_sub(1) as u8
    }

    /// The most plies that a game can last from a result by repetition in `plies`, if the loser stalls on every turn.
    pub(crate) fn longest_game(self, plies: u32, longest_on_the_board: u32) -> u32 {
        plies + (plies / 2 + 1) * self.most_grid_moves * STALLING_PLIES + longest_on_the_board + 1
    }
}

/// How repetition affects a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Firm,
    Barrable,
    UsedUp,
}

/// The moves of one position whose standing a game has changed.
#[derive(Default)]
pub(crate) struct Exceptions {
    pub firm: Vec<Move>,
    pub used_up: Vec<Move>,
}

/// The standing of each move of one position, leaving aside that its player may be excused from the rule.
#[derive(Clone, Copy)]
pub(crate) struct Standings<'a> {
    rule_applies: bool,
    exceptions: Option<&'a Exceptions>,
}

impl Standings<'_> {
    pub(crate) const ALL_FIRM: Self = Self { rule_applies: false, exceptions: None };

    #[inline(always)]
    pub(crate) fn of(self, mv: Move) -> Standing {
        match self.exceptions {
            Some(exceptions) if exceptions.used_up.contains(&mv) => Standing::UsedUp,
            Some(exceptions) if exceptions.firm.contains(&mv) => Standing::Firm,
            _ if self.rule_applies && mv.moves_grid() => Standing::Barrable,
            _ => Standing::Firm,
        }
    }
}

/// The moves of a position that shows no line. Those that decide the game at once count as firm.
pub(crate) struct Choice {
    pub moves: Vec<(Move, Standing)>,
    pub is_cornered: bool,
}

impl Choice {
    pub(crate) fn moves_that_are(&self, wanted: Standing) -> impl Iterator<Item = Move> {
        self.moves.iter().filter(move |&&(_, standing)| standing == wanted).map(|&(mv, _)| mv)
    }
}

/// What a game's earlier moves mean for the rest of it. The default is a game that has just begun.
#[derive(Default)]
pub(crate) struct History {
    exceptions: BTreeMap<Key, (Position, Exceptions)>,
    /// How often the most repeated move that could still be barred has been made.
    most_repeats: u32,
}

impl History {
    pub(crate) fn of(game: &TwoGame) -> Self {
        let mut history = Self::default();
        let mut reply = None;
        for (position, mv, times) in game.repeatable().filter(|&(.., times)| times <= REPEATS_ALLOWED) {
            let (next, back) = (position.after(mv), Move::Grid(position.grid()));
            // Most repeated grid moves were taken back at once, which spares looking them up.
            let was_answered = reply.replace((position.key(), mv, times)) == Some((next.key(), back, times));
            let outlasted = mv.moves_grid() && !was_answered && game.times_made(&next, back) < times;
            let matters = outlasted || times == REPEATS_ALLOWED || times > history.most_repeats;
            if !matters || position.is_under_threat() {
                continue;
            }
            history.most_repeats = history.most_repeats.max(times);
            if outlasted && history.standings(&next).of(back) != Standing::Firm {
                history.entry(next).firm.push(back);
            }
            if times == REPEATS_ALLOWED {
                history.entry(position).used_up.push(mv);
            }
        }
        history
    }

    fn entry(&mut self, position: Position) -> &mut Exceptions {
        &mut self.exceptions.entry(position.key()).or_insert_with(|| (position, Exceptions::default())).1
    }

    pub(crate) fn exceptions(&self) -> impl Iterator<Item = &(Position, Exceptions)> {
        self.exceptions.values()
    }

    pub(crate) fn has_exceptions(&self, position: &Position) -> bool {
        self.exceptions.contains_key(&position.key())
    }

    /// The result holds only for a player who is not under threat.
    #[inline(always)]
    pub(crate) fn standings(&self, position: &Position) -> Standings<'_> {
        let exceptions = self.exceptions.get(&position.key()).map(|(_, exceptions)| exceptions);
        Standings { rule_applies: position.rules().bars_repetition, exceptions }
    }

    pub(crate) fn choice(&self, position: &Position) -> Choice {
        let standings = self.standings(position);
        let has_safe = |standing| position.any_move(|mv| standings.of(mv) == standing && !position.loses_at_once(mv));
        let is_threatened = position.is_under_threat();
        let lacks_firm_move = !is_threatened && !has_safe(Standing::Firm) && !position.can_win_at_once();
        let is_cornered = lacks_firm_move && has_safe(Standing::Barrable);
        let is_excused = is_threatened || lacks_firm_move && !is_cornered;
        let is_sudden = |next: Position| next.line_outcome().is_some() || next.can_win_at_once();
        let standing = |mv| match standings.of(mv) {
            standing if standing == Standing::Firm || is_excused || is_sudden(position.after(mv)) => Standing::Firm,
            standing => standing,
        };
        Choice { moves: position.moves().into_iter().map(|mv| (mv, standing(mv))).collect(), is_cornered }
    }

    /// The value of a position that shows no line, worked out from the values after its moves.
    pub(crate) fn back_up<E>(
        &self,
        position: &Position,
        mut value_of: impl FnMut(&Position) -> Result<Value, E>,
    ) -> Result<Value, E> {
        let Choice { moves, is_cornered } = self.choice(position);
        let (mut best, mut worst_barrable) = (Value::Loss(0), Value::RepetitionWin(1));
        for (mv, standing) in moves {
            let value = value_of(&position.after(mv))?.backed_up();
            best = best.max(if standing == Standing::Firm { value } else { value.min(Value::RepetitionLoss(0)) });
            if standing == Standing::Barrable {
                worst_barrable = worst_barrable.min(value);
            }
        }
        Ok(match worst_barrable {
            _ if !is_cornered => best,
            Value::RepetitionWin(plies) => {
                let turns = Stalling::of(position.size(), position.rules()).cornered_turns();
                Value::RepetitionWin(plies.saturating_add(2 * turns))
            }
            worst => best.max(worst),
        })
    }

    /// Whether to play as if a limit of `left` plies came before a result that takes `plies` at the least. This is no
    /// proof, as barring a move may bring the result sooner.
    pub(crate) fn seems_cut_off(&self, plies: u32, by_repetition: bool, left: u32) -> bool {
        let too_short_to_bar = left < 2 * (REPEATS_ALLOWED - self.most_repeats) + USUAL_PLIES_AFTER_BARRING;
        by_repetition && too_short_to_bar || plies > left && (too_short_to_bar || self.most_repeats <= 1)
    }
}
