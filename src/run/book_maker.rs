//! Makes distinct starts from a seed. Stored runs resume with them, so a change here is a new format.

use std::collections::HashSet;

use crate::game::random::{Random, mix};
use crate::game::two::{self, geometry};
use crate::game::{Game, RuleSet, Setup};

/// After so many starts, earlier ones may come again, which bounds the memory of an endless run.
pub(crate) const MOST_DISTINCT: u32 = 10_000_000;

/// Yields FENs without end; Trek's carry their seeds.
pub(crate) struct BookMaker {
    rule_set: RuleSet,
    random: Random,
    seen: HashSet<u64>,
}

/// Whether the mover wins by force within two moves, in a game that is not over.
fn wins_in_two(position: &two::Position) -> bool {
    position.can_win_at_once()
        || position.any_move(|mv| {
            let next = position.after(mv);
            next.line_outcome().is_none() && !next.any_move(|reply| !next.loses_at_once(reply))
        })
}

/// Whether neither side wins by force within two moves.
fn is_open(position: &two::Position) -> bool {
    let holds = |mv| {
        let next = position.after(mv);
        next.line_outcome().is_none() && !wins_in_two(&next)
    };
    position.line_outcome().is_none() && !wins_in_two(position) && position.any_move(holds)
}

impl BookMaker {
    pub(crate) fn new(rule_set: RuleSet, seed: u64) -> Self {
        Self { rule_set, random: Random::new(mix(seed)), seen: HashSet::new() }
    }

    /// A few random plies from a random grid, and more of them while that gives a start already made.
    fn two_start(&mut self, usual: &two::Position) -> two::Position {
        if self.seen.len() == MOST_DISTINCT as usize {
            self.seen.clear();
        }
        let centres: Vec<two::Square> = geometry::centres(usual.size()).iter().collect();
        loop {
            let mut position =
                two::Position::empty(usual.rules(), usual.size(), centres[self.random.below(centres.len())]);
            let least_plies = 4 + self.random.below(4) as u32;
            while let Some(mv) = self.random.pick(&position.moves()).filter(|_| position.line_outcome().is_none()) {
                position = position.after(mv);
                let ([mine, theirs], grid, turn) = position.key();
                let key = mix(mix(mine.bits()) ^ theirs.bits()) ^ (2 * grid.index() + turn.index()) as u64;
                if position.ply() < least_plies || self.seen.contains(&key) {
                    continue;
                } else if !is_open(&position) {
                    break;
                }
                self.seen.insert(key);
                return position.at_ply_zero();
            }
        }
    }

    pub(crate) fn next_start(&mut self) -> String {
        // SplitMix64 never gives the same number twice, so no two starts have the same seed.
        let seed = self.random.word();
        let game = Game::start(Setup::new(self.rule_set).with_seed(seed));
        match game.two() {
            Some(usual) => self.two_start(usual).to_string(),
            None => format!("{} {seed}", game.fen()),
        }
    }
}
