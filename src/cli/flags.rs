//! The flags that several subcommands share.

use std::fmt::Display;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use super::rule_sets::RuleSetParser;
use crate::game::RuleSet;
use crate::host::client::PlayerConfig;
use crate::host::league::Request;
use crate::host::outputs::Outputs;
use crate::host::source::Source;
use crate::host::{console, files};
use crate::protocol::{Go, Limit};
use crate::run::EngineConfig;
use crate::text;

/// The flags that name one engine.
#[derive(clap::Args)]
pub(super) struct EngineArgs {
    /// The engine: a path, a name on PATH, or a bot's folder [default: this program, with Tables off]
    #[arg(long, value_name = "CMD")]
    pub engine: Option<PathBuf>,
    /// An argument for the engine; repeat it for more
    #[arg(long = "arg", value_name = "A", allow_hyphen_values = true)]
    args: Vec<String>,
}

impl EngineArgs {
    pub(super) fn described(&self) -> EngineConfig {
        match &self.engine {
            Some(path) if path.is_dir() && which::which(path).is_err() => EngineConfig::of_folder(path, &self.args),
            cmd => EngineConfig { cmd: cmd.clone(), args: self.args.clone(), ..EngineConfig::default() },
        }
    }

    /// Fails if one of the `outputs` is among the engine's files.
    pub(super) fn config(
        &self,
        options: Vec<(String, String)>,
        timeout: Duration,
        outputs: &Outputs,
    ) -> anyhow::Result<PlayerConfig> {
        let mut engine = self.described();
        options.iter().for_each(|(name, value)| engine.options.set(name, value));
        outputs.spare_engine(&engine)?;
        Ok(PlayerConfig::new(engine.launch()?, options, timeout))
    }

    /// For a person who may have meant to name their own.
    pub(super) fn note_default(&self, doing: &str) {
        if self.engine.is_none() && std::io::stderr().is_terminal() {
            console::notice(format!("{doing} tictac itself; --engine names another"));
        }
    }
}

/// The arguments that name some games.
#[derive(clap::Args)]
pub(super) struct SourceArgs {
    /// A run's folder, or a PGN file, whose games count from 1
    #[arg(value_name = "DIR|PGN")]
    path: PathBuf,
    /// The rule set of a PGN file's games that name none [default: two-hard]
    #[arg(long, value_name = "G", value_parser = RuleSetParser::OfferingAll)]
    game: Option<RuleSet>,
}

impl SourceArgs {
    pub(super) fn open(&self) -> anyhow::Result<Source> {
        Source::open(&self.path, self.game)
    }
}

/// The flag that sets an engine's options.
#[derive(clap::Args)]
pub(super) struct OptionArgs {
    /// Set one of the engine's options; repeat it for more
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option)]
    pub options: Vec<(String, String)>,
}

fn parse_option(word: &str) -> Result<(String, String), String> {
    match word.split_once('=') {
        _ if word.contains(char::is_control) => Err("an option must be one line of text".into()),
        Some((name, value)) if !text::trim(name).is_empty() => Ok((text::trim(name).into(), value.into())),
        _ => Err("write NAME=VALUE, such as Hash=64".into()),
    }
}

/// The flags that limit the search of each position. It ends at the first limit that it reaches.
#[derive(clap::Args)]
pub(super) struct LimitArgs {
    /// Search each position for this many milliseconds
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// Search each position this many plies deep
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Search about this many nodes from each position
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(1..))]
    nodes: Option<i64>,
}

impl LimitArgs {
    /// `None` if no limit was given.
    pub(super) fn go(&self) -> Option<Go> {
        let (movetime, depth) = (self.movetime.map(i64::from), self.depth.map(i64::from));
        let go = Go::within([(Limit::MoveTime, movetime), (Limit::Depth, depth), (Limit::Nodes, self.nodes)]);
        (go != Go::default()).then_some(go)
    }
}

pub(super) fn parse_share(word: &str) -> Result<f64, &'static str> {
    word.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("give a number from 0 to 1, such as 0.05")
}

pub(super) fn jobs_parser() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1024)
}

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The flags that say how the results of tests are given.
#[derive(clap::Args)]
pub(super) struct ResultArgs {
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl ResultArgs {
    pub(super) fn outputs(&self) -> anyhow::Result<Outputs> {
        Outputs::new([("--junit", self.junit.clone())])
    }

    pub(super) fn show<R: Display + serde::Serialize>(
        &self,
        results: &R,
        junit: fn(&R) -> anyhow::Result<String>,
    ) -> anyhow::Result<()> {
        super::show_painted(results, self.json)?;
        self.junit.as_ref().map_or(Ok(()), |path| files::write_bytes(path, junit(results)?.as_bytes()))
    }
}

/// The flags that say how the games of a match or a tuning are played.
#[derive(clap::Args)]
pub(super) struct GameArgs {
    /// The rule set [default: two-hard]
    #[arg(long, value_name = "G", value_parser = RuleSetParser::OfferingAll)]
    pub game: Option<RuleSet>,
    /// Starts, one a line: what would follow 'position fen' [default: as tictac book makes them]
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
    /// Fixes the starts and deals [default: a new one, which is printed and stored]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Games to play at once [default: 1]
    #[arg(long, value_name = "N")]
    pub concurrency: Option<usize>,
    /// The longest wait for an answer that no clock bounds [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = text::positive_seconds)]
    pub timeout: Option<Duration>,
    /// The ply count that draws Tic Tac Two, 1 to 100000 [default: 200]
    #[arg(long, value_name = "N")]
    pub move_limit: Option<u32>,
    /// Append every conversation with an engine to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl GameArgs {
    /// A flag overrides what the request has.
    pub(super) fn over(&self, request: Request) -> Request {
        Request {
            game: self.game.or(request.game),
            book: self.book.clone().or(request.book),
            seed: self.seed.or(request.seed),
            concurrency: self.concurrency.or(request.concurrency),
            timeout: self.timeout.or(request.timeout),
            move_limit: self.move_limit.or(request.move_limit),
            log: self.log.clone().or(request.log),
            ..request
        }
    }
}
