//! Better advice than clap's for the mistakes that newcomers make.

use clap::builder::StyledStr;
use clap::error::{ContextKind, ContextValue, Error, ErrorKind};

use crate::game::RuleSet;

fn tip(kind: ErrorKind, subcommand: &str, word: &str) -> Option<&'static str> {
    Some(match (kind, subcommand, word) {
        (ErrorKind::ArgumentConflict, "", _) => "put the subcommand first, and its flags after it",
        (ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument, ..) => match (subcommand, word) {
            ("", "play") => "to play, run 'tictac gui'",
            (_, word) if word.parse::<RuleSet>().is_ok() => "a rule set is named with '--game'",
            ("match", "--games" | "--rounds") => "give '--pairs'; a pair is two games",
            ("match", "--arg") => "after '--engine', write 'arg=A'",
            ("match", "--legal-moves") => "after '--engine', write 'legalmoves=true'",
            ("match", word) if word.ends_with(".toml") => "a config is named with '--config'",
            ("check", word) if !word.starts_with('-') => "write '--engine PROGRAM', and '--arg' before each argument",
            _ => return None,
        },
        _ => return None,
    })
}

/// `subcommand` is the one that the command line begins with, or else empty.
pub(super) fn improve(mut error: Error, subcommand: &str) -> Error {
    let word = error.get(ContextKind::InvalidSubcommand).or(error.get(ContextKind::InvalidArg));
    if let Some(tip) = word.and_then(|word| tip(error.kind(), subcommand, &word.to_string())) {
        error.remove(ContextKind::SuggestedArg);
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![StyledStr::from(tip)]));
    }
    error
}
