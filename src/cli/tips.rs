//! Better advice than clap's for the mistakes that newcomers make.

use clap::builder::StyledStr;
use clap::error::{ContextKind, ContextValue, Error, ErrorKind};

use crate::game::RuleSet;
use crate::text::excerpt;

/// What to write for a flag of fastchess or cutechess, which begin with one dash.
fn instead_of(flag: &str) -> Option<String> {
    let name = flag.strip_prefix('-')?.trim_start_matches('-');
    let has_one_dash = !flag.starts_with("--");
    let ours = match name {
        "engine" | "each" | "concurrency" | "sprt" | "help" if has_one_dash => &format!("--{name}"),
        "pairs" | "game" | "book" | "seed" | "out" | "affinity" if has_one_dash => &format!("--{name}"),
        "timeout" | "gauntlet" if has_one_dash => &format!("--{name}"),
        "log" | "config" if has_one_dash => &format!("--{name} FILE"),
        "games" | "rounds" | "repeat" => return Some("give '--pairs'; a pair is two games".into()),
        "openings" => "--book FILE",
        "pgnout" | "epdout" | "autosaveinterval" => "--out DIR",
        "srand" => "--seed N",
        "use-affinity" => "--affinity",
        "variant" => "--game G",
        "tournament" | "seeds" => "--gauntlet",
        "maxmoves" => "--move-limit PLIES",
        "debug" => "--log FILE",
        "startup-ms" | "ping-ms" | "ucinewgame-ms" => "--timeout SECONDS",
        "output" => "--json",
        "recover" => return Some("leave it out; an engine that crashes is always started again".into()),
        "draw" | "resign" | "tb" => return Some("leave it out; games are played to their end".into()),
        "ratinginterval" | "scoreinterval" | "report" | "force-concurrency" => return Some("leave it out".into()),
        _ => return None,
    };
    Some(format!("write '{ours}'"))
}

/// The whole word of the command line, where clap names only the first letter, as `-e` for `-each`.
fn whole_flag(reported: &str) -> Option<String> {
    let is_short = reported.len() == 2 && reported.starts_with('-');
    let mut words = std::env::args_os().filter_map(|word| word.into_string().ok());
    words.find(|word| word == reported || is_short && word.starts_with(reported))
}

fn tip(kind: ErrorKind, subcommand: &str, word: &str) -> Option<&'static str> {
    Some(match (subcommand, word) {
        ("", _) if kind == ErrorKind::ArgumentConflict => "put the subcommand first, and its flags after it",
        _ if !matches!(kind, ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument) => return None,
        ("", "play") => "to play, run 'tictac gui'",
        _ if word.parse::<RuleSet>().is_ok() => "a rule set is named with '--game'",
        ("match", "--arg") => "after '--engine', write 'arg=A'",
        ("match", "--legal-moves") => "after '--engine', write 'legalmoves=true'",
        ("match" | "tune", "--sandbox" | "--allow" | "--memory") => {
            "after '--engine', write 'sandbox=on', 'allow=PATH' or 'memory=MIB'"
        }
        ("match", _) if word.ends_with(".toml") => "a config is named with '--config'",
        ("check" | "gui", _) if !word.starts_with('-') => "write '--engine PROGRAM', and '--arg' before each argument",
        _ => return None,
    })
}

/// `subcommand` is the one that the command line begins with, or else empty.
pub(super) fn improve(mut error: Error, subcommand: &str) -> Error {
    let word = error.get(ContextKind::InvalidSubcommand).or(error.get(ContextKind::InvalidArg));
    let word = word.map(ToString::to_string).unwrap_or_default();
    let mut tip = tip(error.kind(), subcommand, &word).map(str::to_owned);
    if error.kind() == ErrorKind::UnknownArgument
        && matches!(subcommand, "" | "match")
        && let Some(flag) = whole_flag(&word)
        && let Some(advice) = instead_of(&flag).filter(|_| !subcommand.is_empty() || !flag.starts_with("--"))
    {
        tip = Some(if subcommand.is_empty() {
            format!("to play engines against each other, run 'tictac match', and {advice}")
        } else {
            advice
        });
        error.insert(ContextKind::InvalidArg, ContextValue::String(excerpt(&flag, 80)));
    }
    if let Some(tip) = tip {
        error.remove(ContextKind::SuggestedArg);
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![StyledStr::from(tip)]));
    }
    error
}
