//! `tictac replay`.

use super::Status;
use super::flags::SourceArgs;
use crate::host::console;
use crate::host::replay::Replay;

/// Show a stored game move by move, or print it as a regression script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tictac replay runs/first 17 --script --player mine > game.ugi\n  tictac replay games.pgn 1"
)]
pub(super) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// The game's id, from 1
    id: u64,
    /// Print a script for tictac test
    #[arg(long, conflicts_with = "json")]
    script: bool,
    /// Make the script expect the moves that this player made
    #[arg(long, value_name = "NAME", requires = "script")]
    player: Option<String>,
    /// Print the game as it is stored
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let replay = Replay::find(&self.source.open()?, self.id)?;
        console::print(match (self.script, self.json) {
            (true, _) => replay.as_script(self.player.as_deref())?,
            (_, true) => replay.record.to_string(),
            _ => replay.as_text()?,
        })?;
        Ok(Status::Ok)
    }
}
