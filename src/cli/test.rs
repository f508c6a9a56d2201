//! `tictac test`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use super::{EngineArgs, OptionArgs, Status, show};
use crate::host::script::Suite;
use crate::host::text;
use crate::host::{console, files, interrupt};

const MOST_JOBS: i64 = 1024;

/// Run .ugi regression scripts against an engine
#[derive(clap::Args)]
#[command(after_help = "\
A script's lines: '> TEXT' sends; '< TEXT' and '~ REGEX' expect the next line; '* REGEX' skips to a line.

Example:
  printf '> play c3\\n> query fen\\n' > first.ugi
  tictac test first.ugi --update
  tictac test first.ugi --engine ./my-engine")]
pub(super) struct Args {
    /// Scripts, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    options: OptionArgs,
    /// Rewrite the scripts' < lines from what the engine says
    #[arg(long)]
    update: bool,
    /// How many scripts to run at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
    /// How long each expectation may wait, unless the script says otherwise
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = text::positive_seconds)]
    timeout: Duration,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let jobs = self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
        if self.engine.engine.is_none() && std::io::stderr().is_terminal() {
            console::notice("Testing tictac itself; --engine names another");
        }
        let suite = Suite {
            launch: self.engine.launch()?,
            options: self.options.options,
            timeout: self.timeout,
            update: self.update,
            jobs,
        };
        let results = suite.run(&self.paths)?;
        if interrupt::requested() {
            return Ok(Status::Interrupted);
        }
        show(&results, self.json)?;
        if let Some(path) = &self.junit {
            files::write_bytes(path, results.junit()?.as_bytes())?;
        }
        Ok(if results.failed == 0 { Status::Ok } else { Status::Failed })
    }
}
