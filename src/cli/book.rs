//! `tictac book`.

use std::io::{self, BufWriter, Write};

use super::Status;
use crate::host::rule_sets::RuleSetParser;
use crate::game::RuleSet;
use crate::game::random::fresh_seed;
use crate::host::console;
use crate::run::{BookMaker, MOST_DISTINCT};

/// Print distinct starts, one a line, as an openings file for match or cutegames
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictac book --game trek --count 1000 --seed 7 > book.txt")]
pub(super) struct Args {
    /// The rule set
    #[arg(long, value_name = "G", value_parser = RuleSetParser::OfferingAll, default_value_t)]
    game: RuleSet,
    /// How many starts, up to ten million
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=i64::from(MOST_DISTINCT)))]
    count: u32,
    /// Fixes the starts [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print the starts as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let mut maker = BookMaker::new(self.game, seed);
        let mut out = BufWriter::new(io::stdout().lock());
        let mut print = || {
            if self.json {
                // Written piece by piece, so that no count fills the memory. A FEN needs no escaping.
                write!(out, r#"{{"game": "{}", "seed": {seed}, "starts": ["#, self.game)?;
                (0..self.count).try_for_each(|at| {
                    write!(out, "{}\n  \"{}\"", if at == 0 { "" } else { "," }, maker.next_start())
                })?;
                writeln!(out, "\n]}}")?;
            } else {
                (0..self.count).try_for_each(|_| writeln!(out, "{}", maker.next_start()))?;
            }
            out.flush()
        };
        console::unless_reader_left(print())?;
        Ok(Status::Ok)
    }
}
