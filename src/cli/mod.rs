//! The command line: a file for each subcommand's arguments. Not part of the library's interface.

mod engine;
mod train;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    #[command(hide = true)]
    Train(train::Args),
}

/// The exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Ok = 0,
    CouldNotRun = 2,
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    start_logging();
    let result = match cli.command {
        None => cli.engine.run(),
        Some(Tool::Train(args)) => args.run(),
    };
    let status = result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        Status::CouldNotRun
    });
    ExitCode::from(status as u8)
}

/// Without `RUST_LOG`, only warnings show until `debug on` raises the level.
fn start_logging() {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("tictac=debug")).init();
    if std::env::var_os("RUST_LOG").is_none() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}
