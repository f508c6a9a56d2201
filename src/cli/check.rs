//! `tictac check`.

use std::time::Duration;

use super::rule_sets::RuleSetParser;
use super::{EngineArgs, Status, show};
use crate::game::RuleSet;
use crate::host::interrupt;
use crate::host::text;

/// Find out whether an engine will survive being hosted
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictac check --engine python3 --arg my_bot.py --game trek --legal-moves")]
pub(super) struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// The rule set to check [default: each that the engine's option Game lists, or two-hard]
    #[arg(long, value_name = "G", value_parser = RuleSetParser::OfferingAll)]
    game: Option<RuleSet>,
    /// End each go with the legal moves, as match does with legalmoves=true
    #[arg(long)]
    legal_moves: bool,
    /// The longest wait for an answer that no clock bounds [default: 10 at the start, and then 2]
    #[arg(long, value_name = "SECONDS", value_parser = text::positive_seconds)]
    timeout: Option<Duration>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let report = crate::host::check::check(&self.engine.launch()?, self.game, self.legal_moves, self.timeout)?;
        if interrupt::requested() {
            return Ok(Status::Interrupted);
        }
        show(&report, self.json)?;
        Ok(if report.fit_for_match { Status::Ok } else { Status::Failed })
    }
}
