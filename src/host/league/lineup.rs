//! Finds the files of the engines in a match or a tuning, and prepares each engine to be started.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::PlayRequest;
use crate::host::client::{Launch, PlayerConfig, Sandboxes};
use crate::host::files;
use crate::run::{Entrant, Fingerprint, Part, Unfit};
use crate::text::quote;

pub(crate) struct Lineup {
    pub(super) sandboxes: Option<Sandboxes>,
    /// For each engine's name, how to start it or why it cannot play.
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
        // One engine's script does not count as a module of another engine in the same folder.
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
}
