//! `tictac` with no subcommand.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::thread;

use super::Status;
use crate::host::rule_sets::RuleSetParser;
use crate::engine::{Engine, SharedEngine, Sink, SystemClock};
use crate::game::RuleSet;
use crate::host::console;
use crate::protocol::Reply;
use crate::solve;
use crate::solve::table::TableId;

pub(super) const EXAMPLE: &str = "Example:\n  printf 'play c3 b2\\nd\\ngo depth 6\\n' | tictac";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The rule set to begin with
    #[arg(long, value_name = "G", value_parser = RuleSetParser::OfferingAll, default_value_t)]
    game: RuleSet,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        if io::stdin().is_terminal() {
            greet(self.game);
        }
        let output = StandardOutput { pending: String::new(), quiet_log_level: log::max_level() };
        let engine = SharedEngine::new(Engine::playing(self.game, SystemClock, output));
        let fed = engine.clone();
        // The reader is never joined, as it may be waiting for input that nobody will send.
        thread::Builder::new().name("reader".into()).spawn(move || fed.read_from(io::stdin()))?;
        engine.run_searches();
        Ok(Status::Ok)
    }
}

/// Sends the replies that belong together in one write.
struct StandardOutput {
    pending: String,
    quiet_log_level: log::LevelFilter,
}

impl Sink for StandardOutput {
    fn reply(&mut self, reply: Reply) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.pending, "{reply}");
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(self.pending.as_bytes()).and_then(|()| stdout.flush());
        self.pending.clear();
        written
    }

    fn set_debug(&mut self, on: bool) {
        log::set_max_level(if on { self.quiet_log_level.max(log::LevelFilter::Debug) } else { self.quiet_log_level });
    }
}

fn greet(rule_set: RuleSet) {
    console::notice(format!(
        "This is tictac, playing {rule_set}. Type d to see the game, play MOVE to move, go for a good move, or help."
    ));
    console::notice("To play in a browser instead, quit and run: tictac gui");
    let table = solve::default_folder().map(|folder| folder.join(TableId { rule_set, size: 5 }.file_name()));
    if !rule_set.is_trek() && table.is_some_and(|table| !table.exists()) {
        console::notice(format!(
            "For perfect play, run this once; it takes a few seconds: tictac solve --game {rule_set}"
        ));
    }
}
