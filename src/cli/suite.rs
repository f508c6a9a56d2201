//! `tictac suite`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::bail;

use super::Status;
use super::flags::{EngineArgs, LimitArgs, OptionArgs, ResultArgs, jobs_parser};
use crate::game::RuleSet;
use crate::host::client::PlayerConfig;
use crate::host::rule_sets::RuleSetParser;
use crate::host::suite::{self, Baseline, Score};
use crate::host::{console, files};
use crate::protocol::{Go, Limit};
use crate::run::Options;
use crate::text;

const USUAL_MOVETIME_MS: i64 = 100;
const USUAL_TIMEOUT: Duration = Duration::from_secs(30);
const USUAL_OVERTIME: Duration = Duration::from_secs(1);

/// Score an engine on positions whose best moves are known
#[derive(clap::Args)]
#[command(after_help = "\
A suite has a position on each line, with its best moves (bm) or the moves to avoid (am):
  5/1x3/4o/ox3/5 b2 x 2 2 0 bm b3; id \"win in two\"; game two-hard;
Without a limit, each position gets --movetime 100.

Example:
  tictac suite examples/suites/trek.epd --engine ./my-engine --depth 2 --json > before.json
  tictac suite examples/suites/trek.epd --engine ./my-engine --depth 2 --baseline before.json")]
pub(super) struct Args {
    /// Suites, in EPD
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    options: OptionArgs,
    /// End each go with searchmoves and the legal moves, for an engine that knows no rules
    #[arg(long)]
    legal_moves: bool,
    /// The rule set of the lines that name none [default: two-hard]
    #[arg(long, value_name = "G", value_parser = RuleSetParser::OfferingAll)]
    game: Option<RuleSet>,
    #[command(flatten)]
    limits: LimitArgs,
    /// The longest wait for an answer, beyond any --movetime [default: 30, or 1 beyond --movetime]
    #[arg(long, value_name = "SECONDS", value_parser = text::positive_seconds)]
    timeout: Option<Duration>,
    /// How many positions to search at once, each with a process of its own
    #[arg(long, value_name = "N", default_value = "1", value_parser = jobs_parser())]
    jobs: usize,
    /// Fail if the engine solves less than this share of the positions
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    min: Option<f64>,
    /// Compare with what an earlier --json printed, and fail if a position is no longer solved
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    results: ResultArgs,
}

fn parse_percent(word: &str) -> Result<f64, &'static str> {
    let number = word.strip_suffix('%').unwrap_or(word).parse().ok();
    number.filter(|percent| (0.0..=100.0).contains(percent)).ok_or("write a number from 0 to 100")
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let options = self.options.options;
        if let Some((name, _)) = options.iter().find(|(name, _)| Options::is_rule(name)) {
            bail!("the suite decides the option {name}; use --game, or write game or movelimit in its lines");
        }
        self.results.check()?;
        let paths = files::expanded(self.paths)?;
        let entries = suite::load(&paths, self.game.unwrap_or_default())?;
        let baseline = self.baseline.as_deref().map(|path| Baseline::read(path, &entries)).transpose()?;
        self.engine.note_default("Scoring");

        let go = self.limits.go().unwrap_or_else(|| Go::default().with_limit(Limit::MoveTime, USUAL_MOVETIME_MS));
        let timeout = self.timeout.unwrap_or(USUAL_TIMEOUT);
        let with_overtime = |ms: i64| Duration::from_millis(ms.unsigned_abs()) + self.timeout.unwrap_or(USUAL_OVERTIME);
        let time_to_move = go.limit(Limit::MoveTime).map_or(timeout, with_overtime);
        let mut engine = self.engine.engine(&options)?;
        engine.lists_moves |= self.legal_moves;
        let engine = PlayerConfig::new(engine, timeout)?;
        let score = suite::run(&entries, &engine, &go, time_to_move, self.jobs, baseline)?;

        self.results.show(&score, Score::junit)?;
        let unmet = self.min.filter(|&min| score.percent() < min);
        unmet.iter().for_each(|min| console::notice(format!("The score is under the {min}% that --min asks for")));
        Ok(if unmet.is_some() || score.has_lost_any() { Status::Failed } else { Status::Ok })
    }
}
