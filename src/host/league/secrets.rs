//! What no sandboxed engine may learn: its rivals, the run, and the seed.

use std::path::{self, Path, PathBuf};

use anyhow::bail;

use super::request::LEAST_SAFE_SEED;
use super::{Lineup, PlayRequest};
use crate::host::client::Role;
use crate::host::{console, files};
use crate::run::Entrant;
use crate::text::quote;

struct Secret {
    /// What it is, as in "the run's book".
    what: String,
    real: PathBuf,
    /// An engine that has this very path in this role may read it. A link to the path gives no such right.
    shared_as: Option<(PathBuf, Role)>,
}

impl Lineup {
    /// Fails if a sandbox would expose one of the `rivals`, or a file of the run. Warns if the seed could be guessed.
    pub(crate) fn keep_secrets(
        &self,
        request: &PlayRequest,
        config: Option<&Path>,
        rivals: &[Entrant],
        seed: u64,
    ) -> anyhow::Result<()> {
        let Some(sandboxes) = &self.sandboxes else { return Ok(()) };
        if seed < LEAST_SAFE_SEED {
            console::warn(format!(
                "the seed {seed} is so short that a bot could search for it, and know every deal; begin the run \
                 without --seed, or give one of 15 random digits"
            ));
        }

        let PlayRequest { out, book, log, .. } = request;
        let of_run =
            [(out.as_deref(), "folder"), (config, "config"), (book.as_deref(), "book"), (log.as_deref(), "log")];
        let mut secrets = Vec::new();
        for (path, what) in of_run {
            let Some(path) = path else { continue };
            secrets.push(Secret { what: format!("the run's {what}"), real: files::resolve(path), shared_as: None });
        }
        for Entrant { name, engine, .. } in rivals {
            let allowed: Vec<PathBuf> = engine.confinement.allow.iter().flat_map(path::absolute).collect();
            // A path that an engine needs `allow` for is a library that all may read, even if it is also watched.
            let is_library = |(path, role): &(PathBuf, Role)| *role == Role::Watched && allowed.contains(path);
            for (path, role) in sandboxes.own_paths(engine).into_iter().filter(|own| !is_library(own)) {
                let link = if path.is_symlink() { ", which is a link" } else { "" };
                let what = format!("its rival {}{link}", quote(name));
                secrets.push(Secret { what, real: files::resolve(&path), shared_as: Some((path, role)) });
            }
        }

        for player in rivals.iter().flat_map(|rival| self.players.get(&rival.name)).flatten() {
            let Some(sandbox) = &player.launch.sandbox else { continue };
            let own = sandboxes.own_paths(&player.engine);
            for Secret { what, real, shared_as } in &secrets {
                let is_shared = shared_as.as_ref().is_some_and(|path| own.contains(path));
                let Some(path) = sandbox.exposing(real).filter(|_| !is_shared) else { continue };
                let (title, real, path) = (&player.title, real.display(), path.display());
                bail!("{title}: its sandbox would expose {what} ({real}), as it may read {path}; keep the two apart");
            }
        }
        Ok(())
    }
}
