//! `tictac gui`.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::ArgMatches;

use super::Status;
use super::flags::ConfinementArgs;
use crate::host::client::Launch;
use crate::host::gui::{self, OfferedEngine};
use crate::host::{console, files, viewer};
use crate::run::{EngineSpec, Run};

/// The browser keeps a game for each address, so the same port is tried first every time.
const USUAL_PORT: u16 = 7333;

/// Play in the browser, or watch a run
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tictac gui --engine ./my-engine --engine python3 --arg bot.py\n  tictac gui --run runs/class"
)]
pub(super) struct Args {
    /// The port on 127.0.0.1; 0 picks a free one [default: 7333, or else a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
    /// Show a run's standings and games, and follow it while it is played; name one folder, or those of its shards
    #[arg(long, value_name = "DIR", num_args = 1..)]
    run: Vec<PathBuf>,
    /// Another engine to offer as a player: a path, a name on PATH, or a bot's folder; repeat it for more
    #[arg(long, value_name = "CMD")]
    engine: Vec<PathBuf>,
    /// An argument for the --engine before it; repeat it for more
    #[arg(long, value_name = "A", allow_hyphen_values = true)]
    arg: Vec<String>,
    #[command(flatten)]
    confinement: ConfinementArgs,
}

/// A run may be watched before it begins, so a folder that is missing or empty is no error.
fn check_watched(path: &Path) -> anyhow::Result<()> {
    ensure!(!path.is_file(), "{} is a file; give --run the run's folder", path.display());
    if let Err(why) = Run::open(&[path]) {
        console::warn(format!("{why:#}. The page will wait for a run there"));
    }
    Ok(())
}

impl Args {
    /// Our own engine, and then the others. Each is named by its command line, and numbered if that is not enough.
    fn offers(&self, matches: &ArgMatches) -> anyhow::Result<Vec<OfferedEngine>> {
        let places = |flag| matches.indices_of(flag).into_iter().flatten();
        let mut args = vec![Vec::new(); self.engine.len()];
        for (place, arg) in places("arg").zip(&self.arg) {
            let engine = places("engine").take_while(|&engine| engine < place).count().checked_sub(1);
            args[engine.context("--arg must come after its --engine")?].push(arg.clone());
        }
        let own = Launch::of(&EngineSpec::default())?.with_tables();
        let mut offers = vec![OfferedEngine { name: "tictac".into(), launch: own }];
        for (program, args) in self.engine.iter().zip(args) {
            let command = [&[program.display().to_string()], &args[..]].concat().join(" ");
            let mut names = [command.clone()].into_iter().chain((2..).map(|number| format!("{command} ({number})")));
            let name = names.find(|name| offers.iter().all(|offer| offer.name != *name)).unwrap_or_default();
            offers.push(OfferedEngine { name, launch: Launch::of(&self.confinement.engine(Some(program), args)?)? });
        }
        Ok(offers)
    }

    pub(super) fn run(self, matches: &ArgMatches) -> anyhow::Result<Status> {
        let offers = self.offers(matches)?;
        let folders = files::expanded(self.run)?;
        folders.iter().try_for_each(|path| check_watched(path))?;
        let front = (!folders.is_empty()).then(|| viewer::routes(folders)).transpose()?;
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = self.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        let listener = listener.context("cannot listen on that port; --port 0 picks a free one")?;
        let address = format!("http://{}/", listener.local_addr()?);
        console::print(&address)?;
        console::notice("Ctrl-C ends the server.");
        if !self.no_open && open::that_detached(&address).is_err() {
            console::notice("No browser could be started; open that address in one.");
        }
        gui::serve(listener, offers, front).map(|()| Status::Ok)
    }
}
