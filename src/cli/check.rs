//! `tictac check`.

use std::path::PathBuf;
use std::time::Duration;

use super::flags::EngineArgs;
use super::{Status, show_painted};
use crate::game::RuleSet;
use crate::host::check::check;
use crate::host::client::PlayerConfig;
use crate::host::console;
use crate::host::outputs::{self, Kind};
use crate::host::rule_sets::RuleSetParser;
use crate::text;

const TIME_TO_START: Duration = Duration::from_secs(10);
/// For an answer that should come at once, even from a slow engine on a busy machine.
const TIME_TO_REPLY: Duration = Duration::from_secs(2);

/// Find out whether an engine will survive being hosted, and where its rules differ from ours
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tictac check --engine python3 --arg my_bot.py --game trek --legal-moves\n  tictac check --engine ./mine --script bug.ugi\n  tictac check --engine bots/ada --game trek"
)]
pub(super) struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// The rule set to check [default: each that the engine's option Game lists, or two-hard]
    #[arg(long, value_name = "G", value_parser = RuleSetParser::OfferingAll)]
    game: Option<RuleSet>,
    /// End each go with the legal moves, as match does with legalmoves=true [default: only for a bot's folder]
    #[arg(long)]
    legal_moves: bool,
    /// The longest wait for an answer that no clock bounds [default: 10 at the start, and then 2]
    #[arg(long, value_name = "SECONDS", value_parser = text::positive_seconds)]
    timeout: Option<Duration>,
    /// If the engine's rules differ from ours, write that position as a script for tictac test
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Show every check, and not only those that decide the verdict
    #[arg(long)]
    verbose: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let mut engine = self.engine.engine(&[])?;
        engine.lists_moves |= self.legal_moves;
        let engine = PlayerConfig::new(engine, self.timeout.unwrap_or(TIME_TO_START))?;
        outputs::check([("--script", Some(Kind::Difference), self.script.as_deref())], None)?;
        let mut report = check(&engine, self.game, self.timeout.unwrap_or(TIME_TO_REPLY))?;
        report.is_verbose = self.verbose;
        show_painted(&report, self.json)?;
        match (&self.script, report.script()) {
            (Some(path), Some(script)) => {
                Kind::Difference.write_bytes(path, outputs::sealed_script(&script).as_bytes())?;
                console::notice(format!("The script is {}; tictac test runs it", path.display()));
            }
            (Some(_), None) => console::notice("No script is written, as no difference of rules was found"),
            (None, _) => {}
        }
        Ok(if report.passed { Status::Ok } else { Status::Failed })
    }
}
