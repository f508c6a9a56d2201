//! The flags that several subcommands share.

use std::fmt::Display;
use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::ensure;
use clap::builder::RangedU64ValueParser;

use crate::game::RuleSet;
use crate::host::outputs::{self, Kind};
use crate::host::rule_sets::RuleSetParser;
use crate::host::source::Source;
use crate::host::{console, files};
use crate::protocol::{Go, Limit};
use crate::run::{Confinement, EngineSpec, Program};
use crate::text;

/// The flags that say what an engine may do.
#[derive(clap::Args)]
pub(super) struct ConfinementArgs {
    /// Run the engine in a sandbox, as match does with sandbox=on [default: only a bot's folder]
    #[arg(long)]
    sandbox: bool,
    /// Accept the risk of running a bot's folder with your own rights
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,
    /// Let the engine read this in its sandbox, as match does with allow=PATH; repeat it for more
    #[arg(long, value_name = "PATH")]
    allow: Vec<PathBuf>,
    /// Limit the engine's memory, as match does with memory=MIB [default: 1024 for a bot's folder]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..))]
    memory: Option<u64>,
}

impl ConfinementArgs {
    /// The engine of an `--engine` and its `--arg`s. A bot's folder gets the conditions that it has in a class.
    pub(super) fn engine(&self, command: Option<&PathBuf>, args: Vec<String>) -> anyhow::Result<EngineSpec> {
        let program = command.cloned().map_or(Program::Own, Program::Command);
        let args = args.into_iter().map(Into::into).collect();
        let mut engine = EngineSpec { program, args, ..EngineSpec::default() };
        if let Some(folder) = engine.named_folder() {
            engine = EngineSpec { args: engine.args, ..EngineSpec::stranger() }.in_folder(&folder);
        }
        let Confinement { sandbox, allow, memory, .. } = &mut engine.confinement;
        *sandbox = self.sandbox || *sandbox && !self.no_sandbox;
        ensure!(*sandbox || self.no_sandbox || self.allow.is_empty(), "--allow needs --sandbox");
        (*allow, *memory) = (files::expanded(self.allow.clone())?, self.memory.or(*memory));
        Ok(engine)
    }
}

/// The flags that describe one engine.
#[derive(clap::Args)]
pub(super) struct EngineArgs {
    /// The engine: a path, a name on PATH, or a bot's folder [default: this program, with Tables off]
    #[arg(long, value_name = "CMD")]
    engine: Option<PathBuf>,
    /// An argument for the engine; repeat it for more
    #[arg(long = "arg", value_name = "A", allow_hyphen_values = true)]
    args: Vec<String>,
    #[command(flatten)]
    confinement: ConfinementArgs,
}

impl EngineArgs {
    pub(super) fn engine(&self, options: &[(String, String)]) -> anyhow::Result<EngineSpec> {
        let mut engine = self.confinement.engine(self.engine.as_ref(), self.args.clone())?;
        engine.options.set_all(options);
        Ok(engine)
    }

    /// Tells a person at a terminal that our own engine is used, in case they forgot `--engine`.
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
    /// The rule set of a PGN file's games that name none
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
    pub(super) fn check(&self) -> anyhow::Result<()> {
        outputs::check([("--junit", Some(Kind::Junit), self.junit.as_deref())], None)
    }

    pub(super) fn show<R: Display + serde::Serialize>(
        &self,
        results: &R,
        junit: fn(&R) -> anyhow::Result<String>,
    ) -> anyhow::Result<()> {
        super::show_painted(results, self.json)?;
        self.junit.as_ref().map_or(Ok(()), |path| Kind::Junit.write_bytes(path, junit(results)?.as_bytes()))
    }
}
