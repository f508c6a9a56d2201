//! Finds the files of a match's or a tuning's engines, and makes each that can play ready to be started.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::PlayRequest;
use super::secrets::{self, Secrets};
use crate::host::client::{Launch, PlayerConfig, Sandboxes};
use crate::host::files;
use crate::run::{Entrant, Fingerprint, Part, Unfit};
use crate::text::quote;

pub(crate) struct Lineup {
    sandboxes: Option<Sandboxes>,
    /// By the engines' names.
    pub players: HashMap<String, Result<PlayerConfig, Unfit>>,
}

impl Lineup {
    /// Also gives each entrant that is found its fingerprint. `stored` are the engines that have played so far, whose
    /// fingerprints lose the files that no longer count.
    pub(crate) fn find(
        entrants: &mut [Entrant],
        stored: &mut [Entrant],
        request: &PlayRequest,
    ) -> anyhow::Result<Self> {
        let mut sandboxes = Sandboxes::if_needed(entrants.iter().map(|entrant| &entrant.engine))?;
        // A script counts for its own engine, and is no module of any other.
        let scripts = entrants.iter().chain(&*stored).flat_map(|entrant| entrant.engine.all_scripts());
        let scripts: HashSet<PathBuf> = scripts.map(|script| files::resolve(&script)).collect();
        let mut find = |entrant: &mut Entrant| {
            let engine = entrant.engine.clone();
            let counts = |part: &Part, path: &Path| {
                !part.is_presumed() || !engine.unwatches(path) && !scripts.contains(&files::resolve(path))
            };
            let launch = Launch::new(&engine, sandboxes.as_mut())?;
            let taken = entrant.fingerprint.insert(Fingerprint::take(&engine, launch.program())?);
            taken.parts.retain(|part, file| counts(part, &file.path));
            if let Some(old) = stored.iter_mut().find(|old| old.name == entrant.name) {
                if let Some(earlier) = &mut old.fingerprint {
                    earlier.parts.retain(|part, file| counts(part, &engine.place_of(part, &file.path)));
                }
                entrant.narrow_to(old);
            }
            let (title, timeout) = (format!("engine {}", quote(&entrant.name)), request.timeout);
            Ok(PlayerConfig { engine, launch, title, timeout, fingerprint: entrant.fingerprint.clone() })
        };
        let players = entrants.iter_mut().map(|entrant| (entrant.name.clone(), find(entrant))).collect();
        Ok(Self { sandboxes, players })
    }

    /// Fails if a sandbox would expose one of the `rivals`, or a file of the run.
    pub(crate) fn keep_secrets(
        &self,
        request: &PlayRequest,
        config: Option<&Path>,
        rivals: &[Entrant],
        seed: u64,
    ) -> anyhow::Result<()> {
        let Some(sandboxes) = &self.sandboxes else { return Ok(()) };
        secrets::warn_of_short(seed);
        let PlayRequest { out, book, log, .. } = request;
        let of_run =
            [(out.as_deref(), "folder"), (config, "config"), (book.as_deref(), "book"), (log.as_deref(), "log")];
        let secrets = Secrets::new(of_run, rivals, sandboxes);
        rivals.iter().flat_map(|rival| self.players.get(&rival.name)).flatten().try_for_each(|it| secrets.check(it))
    }
}
