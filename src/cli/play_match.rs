//! `tictac match`.

use anyhow::Context;
use clap::ArgMatches;

use super::Status;
use super::report::conclude;
use crate::host::league::{self, Request};
use crate::host::{console, interrupt, suspension};

/// Play engines against each other, as referee and dealer
#[derive(clap::Args)]
#[command(after_help = "\
Keys of --engine and --each:
  name=NAME  cmd=PROGRAM  arg=A (repeatable)  dir=DIR  option.NAME=VALUE
  args='A B'  memory=MIB  restart=on  sandbox=on  allow=PATH  watch=PATH  unwatch=PATH
  tc=[MOVES/]BASE+INC  st=SECONDS  depth=N  nodes=N  timemargin=MS  legalmoves=true
Without cmd, the engine is this program. Without a limit, it gets tc=1+0.01.
--bots and a bot's folder get sandbox=on, which needs Linux and bubblewrap. Any other engine runs with your rights.
Every switch takes on, off, true or false. So do --gauntlet, --affinity, --keep-going and --json after an =.

Example:
  tictac match --game trek --pairs 50 --concurrency 2 --out runs/first \\
      --engine name=full --engine name=weak option.Skill=10 --each st=0.02
  tictac match --game trek --bots submissions/*/ --pairs 20 --out runs/class")]
pub(super) struct Args {
    #[command(flatten)]
    _request: Request,
}

impl Args {
    pub(super) fn run(matches: &ArgMatches) -> anyhow::Result<Status> {
        let request = Request::with_config(matches, std::env::args_os().skip(2))?;
        resumable(|| conclude(&league::run(&request)?, request.json))
    }
}

/// Runs a match or a tuning, which the user may suspend, or interrupt and resume later.
pub(super) fn resumable(play: impl FnOnce() -> anyhow::Result<Status>) -> anyhow::Result<Status> {
    suspension::watch().context("there is no room for another thread")?;
    let status = play()?;
    if interrupt::requested() {
        console::notice("Interrupted. With --out, the same command goes on from here");
    }
    Ok(status)
}
