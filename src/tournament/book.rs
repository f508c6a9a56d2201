//! Makes distinct starts from a seed. Stored runs resume with them, so a change here is a new format.

use std::collections::HashSet;

use crate::game::two::{self, geometry};
use crate::game::{Game, RuleSet, Setup};
use crate::random::{Random, mix};

/// Yields FENs without end; Trek's carry their seeds.
pub struct BookMaker {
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
    pub fn new(rule_set: RuleSet, seed: u64) -> Self {
        Self { rule_set, random: Random::new(mix(seed)), seen: HashSet::new() }
    }

    /// A few random plies from a random grid; more of them as the short openings run out.
    fn two_start(&mut self, usual: &two::Position) -> two::Position {
        let centres: Vec<two::Square> = geometry::squares(geometry::centres(usual.size())).collect();
        let mut repeats = 0;
        loop {
            let mut position =
                two::Position::empty(usual.rules(), usual.size(), centres[self.random.below(centres.len())]);
            for _ in 0..4 + self.random.below(4) + repeats {
                let playing = position.line_outcome().is_none();
                let Some(mv) = self.random.pick(&position.moves()).filter(|_| playing) else { break };
                position = position.after(mv);
            }
            let ([mine, theirs], grid, turn) = position.key();
            let key = mix(mix(mine) ^ theirs) ^ (2 * grid.index() + turn.index()) as u64;
            if self.seen.contains(&key) {
                repeats += 1;
            } else if is_open(&position) {
                self.seen.insert(key);
                return position.at_ply_zero();
            }
        }
    }

    pub fn next_start(&mut self) -> String {
        // SplitMix64 never repeats a word, so neither do the deals.
        let seed = self.random.word();
        let game = Game::start(Setup::new(self.rule_set).with_seed(seed));
        match game.two() {
            Some(usual) => self.two_start(usual).to_string(),
            None => format!("{} {seed}", game.fen()),
        }
    }
}
