//! `tictac test`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::bail;

use super::Status;
use super::flags::{EngineArgs, OptionArgs, ResultArgs, jobs_parser};
use crate::host::client::PlayerConfig;
use crate::host::files;
use crate::host::jobs::cores;
use crate::host::script::{self, Results, ScriptRunner};
use crate::text;

/// Run .ugi regression scripts against an engine
#[derive(clap::Args)]
#[command(after_help = "\
A script's lines: '> TEXT' sends; '< TEXT' and '~ REGEX' expect the next line; '* REGEX' skips to a line;
'@game G' sets the rule set, and skips the script if the engine does not play it.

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
    #[arg(long, value_name = "N", value_parser = jobs_parser())]
    jobs: Option<usize>,
    /// How long each expectation may wait, unless the script says otherwise
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = text::positive_seconds)]
    timeout: Duration,
    #[command(flatten)]
    results: ResultArgs,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        self.engine.note_default("Testing");
        self.results.check()?;
        let scripts = script::find_scripts(&files::expanded(self.paths)?)?;
        let player = PlayerConfig::new(self.engine.engine(&self.options.options)?, self.timeout)?;
        let results =
            ScriptRunner { player, update: self.update, jobs: self.jobs.unwrap_or_else(cores) }.run(scripts)?;
        self.results.show(&results, Results::junit)?;
        if results.are_all_skipped() {
            bail!("nothing was tested, as the engine's option Game rules out every script's @game");
        }
        Ok(if results.failed == 0 { Status::Ok } else { Status::Failed })
    }
}
