//! The table of rule sets. A new one is a row here.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::UnknownRuleSet;
use super::trek::{self, Ending};
use super::two::{self, GridStep, Zone};
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rules {
    Two(two::Rules),
    Trek(trek::Rules),
}

const fn two(add: Zone, lift: Zone, drop: Zone, grid_step: GridStep) -> two::Rules {
    two::Rules { add, lift, drop, grid_step, both_lines_draw: false, bars_repetition: true }
}

const fn trek(ending: Ending, fires_block: bool, fires_move: bool) -> Rules {
    Rules::Trek(trek::Rules { ending, fires_block, fires_move })
}

#[rustfmt::skip]
const RULE_SETS: &[(&str, Rules)] = {
    use {GridStep::*, Zone::*};
    &[
        //                              add    lift   drop   grid
        ("two-easy",     Rules::Two(two(Board, Board, Board, Anywhere))),
        ("two-medium",   Rules::Two(two(Board, Board, Board, Straight))),
        ("two-hard",     Rules::Two(two(Grid,  Grid,  Board, Straight))),
        ("two-strict",   Rules::Two(two(Grid,  Grid,  Grid,  Straight))),
        ("two-berkeley", Rules::Two(two::Rules {
            both_lines_draw: true, bars_repetition: false, ..two(Grid, Board, Grid, Adjacent)
        })),
        //                    ending              fires block, fires move
        ("trek",         trek(Ending::AllFires,   false,       false)),
        ("trek-race",    trek(Ending::FirstToSix, false,       false)),
        ("trek-boxed",   trek(Ending::LastTile,   true,        true)),
    ]
};

/// One way to play one of the games, such as `two-hard` or `trek`. It parses from its name.
///
/// ```
/// # use tictac::game::*;
/// let rule_set: RuleSet = "trek-race".parse().unwrap();
/// assert!(rule_set.is_trek());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleSet {
    name: &'static str,
    rules: Rules,
}

impl RuleSet {
    /// Every rule set.
    pub fn all() -> impl Iterator<Item = RuleSet> {
        RULE_SETS.iter().map(|&(name, rules)| RuleSet { name, rules })
    }

    /// The value of the option `Game` that selects it.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether this is a rule set of Tic Tac Trek rather than of Tic Tac Two.
    pub fn is_trek(self) -> bool {
        matches!(self.rules, Rules::Trek(_))
    }

    /// The rules in a few sentences, for a player.
    pub fn summary(self) -> Vec<String> {
        match self.rules {
            Rules::Two(rules) => rules.summary(),
            Rules::Trek(rules) => rules.summary(),
        }
    }

    pub(crate) fn rules(self) -> Rules {
        self.rules
    }
}

impl Default for RuleSet {
    fn default() -> Self {
        "two-hard".parse().expect("the default rule set is in the table")
    }
}

impl FromStr for RuleSet {
    type Err = UnknownRuleSet;

    fn from_str(name: &str) -> Result<Self, UnknownRuleSet> {
        let wanted = text::plain(text::trim(name));
        Self::all().find(|rule_set| rule_set.name == wanted).ok_or_else(|| {
            let hint = text::suggest(name, Self::all().map(Self::name));
            UnknownRuleSet { message: format!("{} is not a rule set; {hint}", text::quote(name)) }
        })
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name)
    }
}

impl Serialize for RuleSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for RuleSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
