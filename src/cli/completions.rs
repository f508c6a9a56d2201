//! `tictac completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status};
use crate::console;

/// Print a script that completes tictac's arguments in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictac completions bash > ~/.local/share/bash-completion/completions/tictac")]
pub(super) struct Args {
    shell: Shell,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        // Into memory first, since the generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "tictac", &mut script);
        console::print(String::from_utf8(script)?.trim_end())?;
        Ok(Status::Ok)
    }
}
