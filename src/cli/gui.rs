//! `tictac gui`.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::Status;
use crate::host::client::Launch;
use crate::host::gui::{self, OfferedEngine};
use crate::host::{console, viewer};
use crate::run::Run;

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
    #[command(flatten)]
    bots: Bots,
}

/// Each `--engine`, with the `--arg`s that follow it. Written by hand, since clap's derive forgets their order.
struct Bots(Vec<(PathBuf, Vec<String>)>);

/// A flag's values, each with its place on the command line.
fn placed<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, flag: &str) -> Vec<(usize, T)> {
    matches.indices_of(flag).into_iter().flatten().zip(matches.get_many(flag).into_iter().flatten().cloned()).collect()
}

impl clap::FromArgMatches for Bots {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (places, programs): (Vec<usize>, Vec<PathBuf>) = placed(matches, "engine").into_iter().unzip();
        let mut args = vec![Vec::new(); programs.len()];
        for (place, arg) in placed(matches, "arg") {
            let stray = || clap::Error::raw(ErrorKind::MissingRequiredArgument, "--arg must come after its --engine");
            args[places.iter().rposition(|&engine| engine < place).ok_or_else(stray)?].push(arg);
        }
        Ok(Self(programs.into_iter().zip(args).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|bots| *self = bots)
    }
}

impl clap::Args for Bots {
    fn augment_args(command: clap::Command) -> clap::Command {
        let flag = |name: &'static str| Arg::new(name).long(name).action(ArgAction::Append);
        let engine = flag("engine").value_name("CMD").value_parser(value_parser!(PathBuf));
        let arg = flag("arg").value_name("A").allow_hyphen_values(true);
        command
            .arg(engine.help("Another engine to offer as a player; repeat it for more"))
            .arg(arg.help("An argument for the --engine before it; repeat it for more"))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl Bots {
    /// Our own engine, and then the bots. Each is named by its command line, and numbered if that is not enough.
    fn offers(self) -> anyhow::Result<Vec<OfferedEngine>> {
        let own = Launch::new(None, Vec::new(), None)?.with_tables();
        let mut offers = vec![OfferedEngine { name: "tictac".into(), launch: own }];
        for (program, args) in self.0 {
            let command = [&[program.display().to_string()], &args[..]].concat().join(" ");
            let mut name = command.clone();
            for number in 2.. {
                if offers.iter().all(|offer| offer.name != name) {
                    break;
                }
                name = format!("{command} ({number})");
            }
            offers.push(OfferedEngine { name, launch: Launch::new(Some(&program), args, None)? });
        }
        Ok(offers)
    }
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
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let offers = self.bots.offers()?;
        self.run.iter().try_for_each(|path| check_watched(path))?;
        let front = (!self.run.is_empty()).then(|| viewer::routes(self.run)).transpose()?;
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
