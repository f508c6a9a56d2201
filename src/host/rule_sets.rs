//! The values of `--game`, taken from the table of rule sets for help and completion.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, Command, Error};

use crate::game::RuleSet;

/// Reads a name as the option `Game` does, where clap's own list of values would be stricter.
#[derive(Clone)]
pub(crate) enum RuleSetParser {
    OfferingAll,
    OfferingTwo,
}

impl TypedValueParser for RuleSetParser {
    type Value = RuleSet;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<RuleSet, Error> {
        StringValueParser::new().try_map(|name| name.parse::<RuleSet>()).parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue>>> {
        let offers_trek = matches!(self, Self::OfferingAll);
        let offered = RuleSet::all().filter(move |rule_set| offers_trek || !rule_set.is_trek());
        Some(Box::new(offered.map(|rule_set| rule_set.name().into())))
    }
}
