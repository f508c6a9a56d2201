//! `tictac match`.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use clap::ArgMatches;

use super::Status;
use super::flags::GameArgs;
use super::report::{conclude, parse_sprt};
use crate::host::league::{self, Request};
use crate::host::{console, files, interrupt, suspension};
use crate::run::{EngineConfig, Shard};

/// Play engines against each other, as referee and dealer
#[derive(clap::Args)]
#[command(after_help = "\
Keys of --engine and --each:
  name=NAME  cmd=PROGRAM  arg=A (repeatable)  dir=DIR  option.NAME=VALUE  watch=PATH
  args='A B'  memory=MIB  restart=on  sandbox=on  allow=PATH
  tc=[MOVES/]BASE+INC  st=SECONDS  depth=N  nodes=N  timemargin=MS  legalmoves=true
Without cmd, the engine is this program. Without a limit, it gets tc=1+0.01.
Without sandbox=on, which needs Linux and bubblewrap, an engine runs with your rights.

Example:
  tictac match --game trek --pairs 50 --concurrency 2 --out runs/first \\
      --engine name=full --engine name=weak option.Skill=10 --each st=0.02
  tictac match --bots bots/*/ --each sandbox=on st=0.5 legalmoves=true --keep-going --out runs/class")]
pub(super) struct Args {
    #[command(flatten)]
    games: GameArgs,
    /// An engine; give two or more
    #[arg(long, value_name = "KEY=VALUE", num_args = 0..)]
    engine: Vec<String>,
    /// An engine for each program, or folder with bot.py, bot.js, bot.jar, bot.exe or bot; if --each has a cmd, the path is its argument
    #[arg(long, value_name = "PATH", num_args = 1..)]
    bots: Vec<PathBuf>,
    /// Keys for every engine that does not say otherwise
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    each: Vec<String>,
    /// Pairs of games for each pairing [default: 100, or no end with --sprt]
    #[arg(long, value_name = "N")]
    pairs: Option<u64>,
    /// Play the first engine against each other one, not all against all
    #[arg(long)]
    gauntlet: bool,
    /// Stop at a verdict: elo0=E elo1=E [alpha=0.05] [beta=0.05] [model=normalized|logistic]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// Play only the Kth of N shares of the pairs; needs --seed
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Keep the results here; the same command again resumes, and may add engines
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Bind each game's engines to cores of their own (Linux)
    #[arg(long)]
    affinity: bool,
    /// Accept that this engine has changed: set its games aside, and play them again
    #[arg(long, value_name = "NAME", num_args = 1..)]
    replace: Vec<String>,
    /// Go on without this engine; its games are kept, but no longer count
    #[arg(long, value_name = "NAME", num_args = 1..)]
    drop: Vec<String>,
    /// Let an engine sit out if it cannot start, changes during the run, or forfeits ten games in a row
    #[arg(long)]
    keep_going: bool,
    /// Read settings from a TOML file; flags override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self, matches: &ArgMatches) -> anyhow::Result<Status> {
        let engine =
            |flag: &str, words: &[String]| EngineConfig::from_words(words).map_err(|why| anyhow!("{flag}: {why}"));
        let groups = matches.get_occurrences::<String>("engine").into_iter().flatten();
        let engines =
            groups.map(|words| engine("--engine", &Vec::from_iter(words.cloned()))).collect::<Result<_, _>>()?;
        let file = self.config.as_deref().map(Request::read).transpose()?.unwrap_or_default();
        // A flag overrides the file, or adds to its list.
        let request = Request {
            engines: [file.engines, engines].concat(),
            each: engine("--each", &self.each)?.or(&file.each),
            bots: [file.bots, files::expanded(self.bots)?].concat(),
            replace: [file.replace, self.replace].concat(),
            drop: [file.drop, self.drop].concat(),
            keep_going: self.keep_going || file.keep_going,
            pairs: self.pairs.or(file.pairs),
            gauntlet: self.gauntlet || file.gauntlet,
            sprt: parse_sprt(&self.sprt)?.or(file.sprt),
            shard: self.shard.or(file.shard),
            out: self.out.or(file.out),
            affinity: self.affinity || file.affinity,
            json: self.json || file.json,
            config: self.config,
            ..file
        };
        let request = self.games.over(request);
        let json = request.json;
        suspension::watch().context("there is no room for another thread")?;
        let status = conclude(&league::run(request)?, json)?;
        if interrupt::requested() {
            console::notice("Interrupted. With --out, the same command goes on from here");
        }
        Ok(status)
    }
}
