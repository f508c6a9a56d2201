//! The command line: a file for each subcommand's arguments. Not part of the library's interface.

mod bench;
mod book;
mod check;
mod completions;
mod engine;
mod flags;
mod gui;
mod play_match;
mod replay;
mod report;
mod review;
mod solve;
mod suite;
mod test;
mod tips;
mod train;
mod tune;

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::host::client::{self, Reaper};
use crate::host::{console, interrupt};
use crate::text;

const CANNOT_PRINT: &str = "cannot write to standard output";

/// Hosts and plays Tic Tac Two and Tic Tac Trek.
///
/// With no subcommand it is the engine, and speaks UGI on standard input and output.
#[derive(Parser)]
#[command(name = "tictac", version, args_conflicts_with_subcommands = true, after_help = engine::EXAMPLE)]
struct Cli {
    #[command(subcommand)]
    command: Option<Tool>,
    #[command(flatten)]
    engine: engine::Args,
}

#[derive(Subcommand)]
enum Tool {
    Gui(gui::Args),
    Test(test::Args),
    Suite(suite::Args),
    Check(check::Args),
    Match(Box<play_match::Args>),
    Tune(Box<tune::Args>),
    Report(report::Args),
    Book(book::Args),
    Replay(replay::Args),
    Review(review::Args),
    Solve(solve::Args),
    Bench(bench::Args),
    Completions(completions::Args),
    /// Kills the engines of a host that has died; hosts start it themselves
    #[command(hide = true)]
    Reap,
    #[command(hide = true)]
    Train(train::Args),
}

/// The exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Ok = 0,
    Failed = 1,
    CouldNotRun = 2,
    NoVerdict = 3,
    Interrupted = interrupt::EXIT_STATUS as isize,
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let parsed = Cli::command().try_get_matches().and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let (cli, matches) = parsed.unwrap_or_else(|error| {
        let first = std::env::args_os().nth(1).and_then(|word| word.into_string().ok());
        let error = tips::improve(error, &first.filter(|word| Tool::has_subcommand(word)).unwrap_or_default());
        if !error.use_stderr() {
            error.exit()
        }
        // The error may quote an argument, and clap would not escape its control characters.
        console::notice(error.to_string().trim_end());
        std::process::exit(error.exit_code())
    });
    start_logging();
    // Only the raw matches keep the order that tells which words belong to which `--engine`.
    let matches = matches.subcommand().map_or(&matches, |(_, matches)| matches);
    let result = match cli.command {
        None => cli.engine.run(),
        Some(Tool::Test(args)) => hosting(|| args.run()),
        Some(Tool::Suite(args)) => hosting(|| args.run()),
        Some(Tool::Check(args)) => hosting(|| args.run()),
        Some(Tool::Match(_)) => hosting(|| play_match::Args::run(matches)),
        Some(Tool::Tune(args)) => hosting(|| args.run()),
        Some(Tool::Report(args)) if args.starts_engines() => hosting(|| args.run()),
        Some(Tool::Report(args)) => args.run(),
        Some(Tool::Book(args)) => args.run(),
        Some(Tool::Replay(args)) => args.run(),
        Some(Tool::Review(args)) => hosting(|| args.run()),
        Some(Tool::Solve(args)) => interruptible(|| args.run()),
        Some(Tool::Bench(args)) => args.run(),
        Some(Tool::Gui(args)) => hosting(|| args.run(matches)),
        Some(Tool::Completions(args)) => args.run(),
        Some(Tool::Reap) => {
            client::reap();
            Ok(Status::Ok)
        }
        Some(Tool::Train(args)) => args.run(),
    };
    let status = result.unwrap_or_else(|error| {
        console::notice(format!("error: {error:#}"));
        Status::CouldNotRun
    });
    ExitCode::from(status as u8)
}

/// Without `RUST_LOG`, only warnings show until `debug on` raises the level.
fn start_logging() {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("tictac=debug"))
        .format(|out, record| {
            writeln!(out, "[{:<5} {}] {}", record.level(), record.target(), text::escaped(record.args()))
        })
        .init();
    if std::env::var_os("RUST_LOG").is_none() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}

/// Runs a subcommand that winds down on Ctrl-C.
fn interruptible(run: impl FnOnce() -> anyhow::Result<Status>) -> anyhow::Result<Status> {
    interrupt::catch();
    let result = run();
    // Whatever failed because of an interruption is not worth reporting.
    if interrupt::requested() { Ok(Status::Interrupted) } else { result }
}

/// Runs a subcommand that starts engines.
fn hosting(run: impl FnOnce() -> anyhow::Result<Status>) -> anyhow::Result<Status> {
    client::allow_many_engines();
    let _reaper = Reaper::start("reap").context("cannot start the process that cleans up after engines")?;
    interruptible(run)
}

/// Prints a result as text or as JSON.
fn show(result: &(impl Display + serde::Serialize), json: bool) -> anyhow::Result<()> {
    let text = if json { serde_json::to_string_pretty(result)? } else { result.to_string() };
    console::print(text).context(CANNOT_PRINT)
}

/// As `show`, for a result whose text is painted.
fn show_painted(result: &(impl Display + serde::Serialize), json: bool) -> anyhow::Result<()> {
    if json { show(result, true) } else { console::print_painted(result).context(CANNOT_PRINT) }
}
