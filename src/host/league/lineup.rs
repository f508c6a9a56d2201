//! Finds the files of a match's or a tuning's engines, and makes each that can play ready to be started.

use std::collections::HashMap;
use std::path::Path;

use super::PlayRequest;
use super::secrets::{self, Secrets};
use crate::host::client::{Launch, PlayerConfig, Sandboxes};
use crate::run::{Entrant, Fingerprint, Unfit};
use crate::text::quote;

pub(in crate::host) struct Lineup {
    sandboxes: Option<Sandboxes>,
    /// By the engines' names.
    pub players: HashMap<String, Result<PlayerConfig, Unfit>>,
}

impl Lineup {
    /// Also gives each entrant that is found its fingerprint.
    pub(in crate::host) fn find(entrants: &mut [Entrant], request: &PlayRequest) -> anyhow::Result<Self> {
        let mut sandboxes = Sandboxes::if_needed(entrants.iter().map(|entrant| &entrant.engine))?;
        let mut find = |Entrant { name, engine, fingerprint }: &mut Entrant| {
            let launch = Launch::new(engine, sandboxes.as_mut())?;
            *fingerprint = Some(Fingerprint::take(engine, launch.program())?);
            let (title, timeout) = (format!("engine {}", quote(name)), request.timeout);
            Ok(PlayerConfig { engine: engine.clone(), launch, title, timeout, fingerprint: fingerprint.clone() })
        };
        let players = entrants.iter_mut().map(|entrant| (entrant.name.clone(), find(entrant))).collect();
        Ok(Self { sandboxes, players })
    }

    /// Fails if a sandbox would expose one of the `rivals`, or a file of the run.
    pub(in crate::host) fn keep_secrets(
        &self,
        request: &PlayRequest,
        config: Option<&Path>,
        rivals: &[Entrant],
        seed: u64,
    ) -> anyhow::Result<()> {
        let Some(sandboxes) = &self.sandboxes else { return Ok(()) };
        secrets::warn_of_short(seed);
        let PlayRequest { out, book, log, .. } = request;
        let of_run = [(out.as_deref(), "folder"), (config, "config"), (book.as_deref(), "book"), (log.as_deref(), "log")];
        let secrets = Secrets::new(of_run, rivals, sandboxes);
        rivals.iter().flat_map(|rival| self.players.get(&rival.name)).flatten().try_for_each(|it| secrets.check(it))
    }
}
