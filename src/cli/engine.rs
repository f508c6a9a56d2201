//! `tictac` with no subcommand.

use std::io::{self, IsTerminal};

use super::Status;
use crate::game::RuleSet;

pub const EXAMPLE: &str = "Example:\n  printf 'play c3 b2\\nd\\ngo depth 6\\n' | tictac";

#[derive(clap::Args)]
pub struct Args {
    /// The rule set to begin with: two-easy, two-medium, two-hard, two-strict, two-berkeley, trek,
    /// trek-race or trek-boxed
    #[arg(long, value_name = "G", default_value_t)]
    game: RuleSet,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Status> {
        if io::stdin().is_terminal() {
            eprintln!(
                "tictac is playing {}. Type d to see the game, go for a good move, play MOVE to make one, or help.",
                self.game
            );
        }
        crate::engine::serve(self.game)?;
        Ok(Status::Ok)
    }
}
