//! `tictac train`, a tool for this project's developers.

use std::path::PathBuf;
use std::{fs, thread};

use anyhow::Context;

use super::Status;
use crate::game::{RuleSet, Rules};
use crate::host::console;
use crate::host::outputs::Kind;
use crate::search::train;

/// Train Trek's evaluation again, for every rule set
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictac train --out src/search/trek/weights")]
pub(super) struct Args {
    /// The folder to write the weights to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Games of self-play for each rule set
    #[arg(long, value_name = "N", default_value_t = 1_500_000)]
    games: u64,
    /// Fixes the result
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        fs::create_dir_all(&self.out).with_context(|| format!("cannot make {}", self.out.display()))?;
        let rule_sets = RuleSet::all().filter_map(|rule_set| match rule_set.rules() {
            Rules::Trek(rules) => Some((self.out.join(format!("{rule_set}.bin")), rules)),
            Rules::Two(_) => None,
        });
        let rule_sets: Vec<_> = rule_sets.collect();
        rule_sets.iter().try_for_each(|(path, _)| Kind::Weights.check(path))?;
        let bar = console::progress(Some(self.games.saturating_mul(rule_sets.len() as u64)));
        let mut weights = vec![Vec::new(); rule_sets.len()];
        thread::scope(|scope| {
            for (weights, &(_, rules)) in weights.iter_mut().zip(&rule_sets) {
                let bar = &bar;
                scope.spawn(move || *weights = train(rules, self.games, self.seed, |games| bar.inc(games)));
            }
        });
        bar.finish_and_clear();
        for ((path, _), weights) in rule_sets.iter().zip(weights) {
            Kind::Weights.write_bytes(path, &weights)?;
        }
        Ok(Status::Ok)
    }
}
