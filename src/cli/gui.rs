//! `tictac gui`.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::Status;
use crate::host::client::Launch;
use crate::host::console;
use crate::host::gui::{self, OfferedEngine};

/// The browser keeps a game for each address, so the same port is tried first every time.
const USUAL_PORT: u16 = 7333;

/// Play in the browser
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tictac gui --engine ./my-engine")]
pub(super) struct Args {
    /// The port on 127.0.0.1; 0 picks a free one [default: 7333, or else a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
    /// Another engine to offer as a player; repeat it for more
    #[arg(long = "engine", value_name = "CMD")]
    engines: Vec<PathBuf>,
}

fn offer(program: Option<&Path>) -> anyhow::Result<OfferedEngine> {
    let name = program.map_or("tictac".into(), |program| program.display().to_string());
    Ok(OfferedEngine { name, launch: Launch::new(program, Vec::new(), None)?.with_tables() })
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let programs = [None].into_iter().chain(self.engines.iter().map(|program| Some(program.as_path())));
        let offers = programs.map(offer).collect::<anyhow::Result<_>>()?;
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = self.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        let listener = listener.context("cannot listen on that port; --port 0 picks a free one")?;
        let address = format!("http://{}/", listener.local_addr()?);
        console::print(&address)?;
        console::notice("Ctrl-C ends the server.");
        if !self.no_open && open::that_detached(&address).is_err() {
            console::notice("No browser could be started; open that address in one.");
        }
        gui::serve(listener, offers).map(|()| Status::Ok)
    }
}
