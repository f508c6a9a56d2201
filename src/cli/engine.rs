//! `tictac` with no subcommand.

use std::io::{self, IsTerminal};

use super::Status;
use super::rule_sets::RuleSetParser;
use crate::game::RuleSet;
use crate::host::console;
use crate::solve;
use crate::solve::table::TableId;

pub(super) const EXAMPLE: &str = "Example:\n  printf 'play c3 b2\\nd\\ngo depth 6\\n' | tictac";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The rule set to begin with
    #[arg(long, value_name = "G", value_parser = RuleSetParser::OfferingAll, default_value_t)]
    game: RuleSet,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        if io::stdin().is_terminal() {
            greet(self.game);
        }
        crate::engine::serve(self.game)?;
        Ok(Status::Ok)
    }
}

fn greet(rule_set: RuleSet) {
    console::notice(format!(
        "This is tictac, playing {rule_set}. Type d to see the game, play MOVE to move, go for a good move, or help."
    ));
    console::notice("To play in a browser instead, quit and run: tictac gui");
    let table = solve::default_folder().map(|folder| folder.join(solve::file_name(TableId { rule_set, size: 5 })));
    if !rule_set.is_trek() && table.is_some_and(|table| !table.exists()) {
        console::notice(format!(
            "For perfect play, run this once; it takes a few seconds: tictac solve --game {rule_set}"
        ));
    }
}
