//! What no sandboxed engine may learn: its rivals, the run, and the seed.

use std::path::{self, Path, PathBuf};

use anyhow::bail;

use crate::game::random::fresh_seed;
use crate::host::client::{PlayerConfig, Role, Sandboxes};
use crate::host::{console, files};
use crate::run::Entrant;
use crate::text::quote;

/// As many as pass through JSON readers that hold only doubles.
const SEED_BITS: u32 = 53;
/// A bot can try all seeds of fewer bits against the tiles that it sees.
const SAFE_SEED_BITS: u32 = 40;

pub(super) fn new_seed() -> u64 {
    std::iter::repeat_with(|| fresh_seed() >> (64 - SEED_BITS)).find(|&seed| !is_short(seed)).unwrap_or_default()
}

fn is_short(seed: u64) -> bool {
    seed < 1 << SAFE_SEED_BITS
}

pub(super) fn warn_of_short(seed: u64) {
    if is_short(seed) {
        console::warn(format!(
            "the seed {seed} is so short that a bot could search for it, and know every deal; begin the run without \
             --seed, or give one of 15 random digits"
        ));
    }
}

struct Secret {
    /// Whose it is, as in "the run's book".
    what: String,
    real: PathBuf,
    /// An engine that has this among its own paths shares it. A link to a rival's file is not the same path.
    shared_as: Option<(PathBuf, Role)>,
}

pub(super) struct Secrets<'a>(&'a Sandboxes, Vec<Secret>);

impl<'a> Secrets<'a> {
    /// `of_run` has each of the run's own paths, with what it is.
    pub(super) fn new(of_run: [(Option<&Path>, &str); 4], rivals: &'a [Entrant], sandboxes: &'a Sandboxes) -> Self {
        let of_run = of_run.into_iter().filter_map(|(path, what)| {
            Some(Secret { what: format!("the run's {what}"), real: files::resolve(path?), shared_as: None })
        });
        let of_engine = |Entrant { name, engine, .. }: &'a Entrant| {
            let allowed: Vec<PathBuf> = engine.confinement.allow.iter().flat_map(path::absolute).collect();
            // What an engine has to be allowed is a library for all, even if it is watched too.
            let is_library = move |(path, role): &(PathBuf, Role)| *role == Role::Watched && allowed.contains(path);
            sandboxes.own_paths(engine).into_iter().filter(move |own| !is_library(own)).map(move |own| Secret {
                what: format!(
                    "its rival {}{}",
                    quote(name),
                    if own.0.is_symlink() { ", which is a link" } else { "" }
                ),
                real: files::resolve(&own.0),
                shared_as: Some(own),
            })
        };
        Self(sandboxes, of_run.chain(rivals.iter().flat_map(of_engine)).collect())
    }

    pub(super) fn check(&self, player: &PlayerConfig) -> anyhow::Result<()> {
        let Some(sandbox) = &player.launch.sandbox else { return Ok(()) };
        let own = self.0.own_paths(&player.engine);
        for Secret { what, real, shared_as } in &self.1 {
            if let Some(path) = sandbox.exposing(real).filter(|_| shared_as.as_ref().is_none_or(|it| !own.contains(it)))
            {
                let (title, real, path) = (&player.title, real.display(), path.display());
                bail!(
                    "{title}: its sandbox would expose {what} ({real}), as it may read {path}; keep the two apart"
                );
            }
        }
        Ok(())
    }
}
