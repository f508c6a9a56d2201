//! What no sandboxed engine may learn: its rivals, the run, and the seed.

use std::path::{self, PathBuf};

use anyhow::bail;

use super::Request;
use crate::game::random::fresh_seed;
use crate::host::client::{Role, Sandbox, Sandboxes};
use crate::host::{console, files};
use crate::run::EngineConfig;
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
    pub(super) fn new<'b>(
        request: &Request,
        engines: impl Iterator<Item = &'b EngineConfig>,
        sandboxes: &'a Sandboxes,
    ) -> Self {
        let of_run =
            [(&request.out, "folder"), (&request.config, "config"), (&request.book, "book"), (&request.log, "log")];
        let of_run = of_run.into_iter().filter_map(|(path, what)| {
            Some(Secret { what: format!("the run's {what}"), real: files::resolve(path.as_ref()?), shared_as: None })
        });
        let of_engine = |engine: &'b EngineConfig| {
            let allowed: Vec<PathBuf> = engine.allow.iter().flat_map(path::absolute).collect();
            // What an engine has to be allowed is a library for all, even if it is watched too.
            let is_library = move |(path, role): &(PathBuf, Role)| *role == Role::Watched && allowed.contains(path);
            sandboxes.own_paths(engine).into_iter().filter(move |own| !is_library(own)).map(|own| Secret {
                what: format!(
                    "its rival {}{}",
                    quote(&engine.name),
                    if own.0.is_symlink() { ", which is a link" } else { "" }
                ),
                real: files::resolve(&own.0),
                shared_as: Some(own),
            })
        };
        Self(sandboxes, of_run.chain(engines.flat_map(of_engine)).collect())
    }

    pub(super) fn check(&self, engine: &EngineConfig, sandbox: &Sandbox) -> anyhow::Result<()> {
        let own = self.0.own_paths(engine);
        for Secret { what, real, shared_as } in &self.1 {
            if let Some(path) = sandbox.exposing(real).filter(|_| shared_as.as_ref().is_none_or(|it| !own.contains(it)))
            {
                let (name, real, path) = (quote(&engine.name), real.display(), path.display());
                bail!(
                    "engine {name}: its sandbox would expose {what} ({real}), as it may read {path}; keep the two apart"
                );
            }
        }
        Ok(())
    }
}
