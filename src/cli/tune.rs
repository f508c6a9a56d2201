//! `tictac tune`.

use std::path::PathBuf;

use super::flags::parse_share;
use super::play_match::resumable;
use super::{Status, show};
use crate::host::console;
use crate::host::league::PlayRequest;
use crate::host::tune::{self, Order, Schedule};
use crate::run::settings::PAIRS;

/// Find better values for an engine's options, by SPSA
#[derive(clap::Args)]
#[command(after_help = "\
Each line of the --params file is as in OpenBench:
  NAME, int or float, start, min, max, c_end, r_end
c_end is how far the last step tries the value each way, and r_end is the learning rate then: 0.002 for
100,000 pairs, or 0.02 for a few thousand.
--pairs-per, --alpha, --gamma and --a-ratio have OpenBench's meanings and defaults.

Example:
  echo 'C, float, 2, 0, 5, 0.25, 0.02' > params.txt
  tictac tune --game trek --engine cmd=./mine nodes=2000 --params params.txt \\
      --pairs 4000 --concurrency 2 --out runs/tune")]
pub(super) struct Args {
    #[command(flatten)]
    play: PlayRequest,
    /// The engine, with the keys that 'tictac match --help' lists
    #[arg(long, value_name = "KEY=VALUE", num_args = 0.., required = true, action = clap::ArgAction::Set)]
    engine: Vec<String>,
    /// The options to tune, one a line
    #[arg(long, value_name = "FILE")]
    params: PathBuf,
    /// Pairs of games to play in all
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = PAIRS.parser::<u64>())]
    pairs: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Pairs of games in each step
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    pairs_per: u64,
    /// How fast the moves shrink
    #[arg(long, value_name = "X", default_value = "0.602", value_parser = parse_share)]
    alpha: f64,
    /// How fast the distance between the two engines shrinks
    #[arg(long, value_name = "X", default_value = "0.101", value_parser = parse_share)]
    gamma: f64,
    /// How much the first moves are damped, as a share of the steps
    #[arg(long, value_name = "X", default_value = "0.1", value_parser = parse_share)]
    a_ratio: f64,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let order = Order { play: &self.play, engine: &self.engine };
        let Self { pairs, pairs_per: pairs_per_step, alpha, gamma, a_ratio, .. } = self;
        resumable(|| {
            let outcome = tune::run(&order, &self.params, Schedule { pairs, pairs_per_step, alpha, gamma, a_ratio })?;
            show(&outcome, self.json)?;
            if outcome.is_unchanged {
                console::warn("no value has changed, so there is nothing to confirm; try a larger c_end or r_end");
            }
            Ok(Status::Ok)
        })
    }
}
