//! `tictac completions`.

use clap::{Command, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Status};
use crate::host::console;

/// Print a script that completes tictac's arguments in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eval \"$(tictac completions bash)\"    # in ~/.bashrc")]
pub(super) struct Args {
    shell: Shell,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        // Into memory first, since the generator panics if it cannot write.
        let mut script = Vec::new();
        // The generator would offer the hidden subcommands too.
        let cli = Cli::command();
        let shown = cli.get_subcommands().filter(|subcommand| !subcommand.is_hide_set());
        let mut public =
            Command::new("tictac").version(env!("CARGO_PKG_VERSION")).args(cli.get_arguments()).subcommands(shown);
        clap_complete::generate(self.shell, &mut public, "tictac", &mut script);
        console::print(String::from_utf8(script)?.trim_end())?;
        Ok(Status::Ok)
    }
}
