//! `tictac review`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::flags::{EngineArgs, LimitArgs, OptionArgs, SourceArgs, jobs_parser, parse_share};
use super::{Status, show};
use crate::host::console;
use crate::host::jobs::cores;
use crate::host::outputs::{self, Kind};
use crate::host::review::Review;
use crate::host::suite::GrowingSuite;
use crate::run::Options;
use crate::text::{self, count, one_line, quote};

/// Find the mistakes in a run's or a PGN file's games, and keep them as a suite
#[derive(clap::Args)]
#[command(mut_arg("engine", |flag| flag.help("The engine that judges: a path, a name on PATH, or a bot's folder [default: this program, with its tables]")))]
#[command(after_help = "\
With no limit, Trek is searched 2 plies deep, and exactly in its last 6 plies.
Tic Tac Two is read from the tables of 'tictac solve', and is solved first if there are none.
On a board that cannot be solved, only moves that lose by force are marked.

Example:
  tictac review runs/first
  tictac review runs/first 7 12 --depth 4
  tictac review runs/first --player mine --suite lessons.epd
  tictac review games.pgn --pgn marked.pgn")]
pub(super) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// The games to review [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<u64>,
    /// Review only this player's moves
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Also add the mistakes to a suite, for tictac suite
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// Also write the games as PGN, with each mistake marked and the better move as a variation
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Without proof, a move is a mistake if it gives up more than this expected score
    #[arg(long, value_name = "LOSS", default_value_t = Review::default().threshold, value_parser = parse_share)]
    threshold: f64,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    options: OptionArgs,
    #[command(flatten)]
    limit: LimitArgs,
    /// How long the engine may take over a position, beyond any --movetime
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = text::positive_seconds)]
    timeout: Duration,
    /// How many games to review at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = jobs_parser())]
    jobs: Option<usize>,
    /// Print the review as JSON, with every mistake
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let options = self.options.options;
        let is_reserved = |name: &str| Options::is_rule(name) || name.eq_ignore_ascii_case("MultiPV");
        if let Some((name, _)) = options.iter().find(|(name, _)| is_reserved(name)) {
            bail!("the review sets the option {} itself", quote(name));
        }
        let (suite, pgn) = (self.suite.as_deref(), self.pgn.as_deref());
        outputs::check([("--suite", None, suite), ("--pgn", Some(Kind::ReviewedGames), pgn)], None)?;
        suite.map(GrowingSuite::open).transpose().context("--suite")?;
        let mut source = self.source.open()?;
        if let Some(pgn) = pgn {
            // Only the reviewed games are written, so overwriting the input would lose the others.
            let is_source = same_file::is_same_file(pgn, &source.path).unwrap_or(false);
            ensure!(!is_source, "--pgn would overwrite {}, which is the input; name another place", pgn.display());
            source.is_copied = true;
        }
        let review = Review {
            engine: self.engine.engine(&options)?,
            timeout: self.timeout,
            limit: self.limit.go(),
            threshold: self.threshold,
            ids: self.ids.into_iter().collect(),
            player: self.player,
            wants_suite: self.suite.is_some(),
            jobs: self.jobs.unwrap_or_else(cores),
        };
        let (report, skipped) = review.run(&source)?;
        show(&report, self.json)?;
        if let Some(path) = suite {
            // It is read again, as it may have been edited meanwhile.
            let (added, all) = GrowingSuite::open(path)?.add(report.lessons())?;
            let (name, positions) = (one_line(&path.to_string_lossy()), count(all, "position"));
            console::notice(format!("The suite {name} has {positions}, of which {added} new"));
        }
        pgn.map(|path| Kind::ReviewedGames.write(path, |file| report.write_pgn(&source, file))).transpose()?;
        let games = count(skipped, "game");
        ensure!(skipped == 0, "{}: the review leaves out {games}, named above", source.path.display());
        Ok(Status::Ok)
    }
}
