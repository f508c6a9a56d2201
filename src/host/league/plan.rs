//! Turns a request into settings: fills in the defaults, and finds and fingerprints the files.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::ensure;
use sha2::{Digest, Sha256};

use super::absences::Absences;
use super::fingerprint::{Fingerprints, hexadecimal};
use super::secrets::{self, Secrets};
use super::{Request, bots, keys, resume};
use crate::game::USUAL_MOVE_LIMIT;
use crate::host::client::{Launch, Log, PlayerConfig, Sandboxes};
use crate::host::outputs::Outputs;
use crate::host::referee::duration;
use crate::run::openings::Book;
use crate::run::settings::{BookFingerprint, FORMAT, Sharing, USUAL_TIMEOUT_SECONDS, check_engine_count};
use crate::run::{EngineConfig, Folder, Settings};
use crate::text::quote;

const DEFAULT_PAIRS: u64 = 100;

pub(crate) struct Plan {
    pub settings: Settings,
    pub players: Vec<PlayerConfig>,
    pub book: Option<Book>,
    /// The engines whose stored games must be set aside.
    pub replaced: Vec<String>,
    /// The engines that were not found, with `--keep-going`.
    pub(super) absences: Absences,
}

fn check_outputs<'a>(request: &Request, mut engines: impl Iterator<Item = &'a EngineConfig>) -> anyhow::Result<()> {
    let folder = request.out.as_deref().map(Folder::new);
    let [page, games] = [Folder::page, Folder::pgn].map(|file| folder.as_ref().map(file));
    let outputs = Outputs::new([("--log", request.log.clone()), ("--out", page), ("--out", games)])?;
    folder.iter().try_for_each(|folder| outputs.spare_records(folder))?;
    outputs.spare(request.config.iter().chain(&request.book))?;
    engines.try_for_each(|engine| outputs.spare_engine(engine))
}

impl Plan {
    pub(crate) fn new(request: &Request, stored: Option<(&Folder, &Settings)>) -> anyhow::Result<Self> {
        ensure!(
            request.shard.is_none() || request.seed.is_some(),
            "--shard needs --seed, so that all shards draw the same starts"
        );
        let stored_engines = stored.map_or(&[][..], |(_, stored)| &stored.engines);
        let complete = |engine: EngineConfig| engine.or(&request.each).with_defaults();
        let mut engines: Vec<EngineConfig> = request.engines.iter().cloned().map(complete).collect();
        check_engine_count((engines.len() + request.bots.len()).max(2))?;
        keys::name_all(&mut engines).map_err(anyhow::Error::msg)?;
        engines.extend(bots::engines(&request.bots, &request.each, &engines, stored_engines).into_iter().map(complete));

        let mut known: Vec<&str> = engines.iter().chain(stored_engines).map(|engine| engine.name.as_str()).collect();
        known.extend(stored.iter().flat_map(|(_, stored)| &stored.dropped).map(String::as_str));
        known.sort_unstable();
        known.dedup();
        resume::check_names("--replace", &request.replace, &known)?;
        // A shard that starts late has never heard of an engine that the others drop.
        if request.shard.is_none() {
            resume::check_names("--drop", &request.drop, &known)?;
        }
        let leader_is_dropped =
            request.gauntlet && engines.first().is_some_and(|first| request.drop.contains(&first.name));
        ensure!(!leader_is_dropped, "a gauntlet cannot drop its first engine");
        check_outputs(request, engines.iter().chain(stored_engines))?;
        let (dropped, engines): (Vec<_>, Vec<_>) =
            engines.into_iter().partition(|engine| request.drop.contains(&engine.name));
        let mut sandboxes = engines.iter().any(EngineConfig::is_sandboxed).then(Sandboxes::new).transpose()?;

        let pairs = request.pairs.or(request.sprt.is_none().then_some(DEFAULT_PAIRS));
        let has_spare_shards = request.shard.zip(pairs).is_some_and(|(shard, pairs)| pairs < shard.count());
        let game = request.game.unwrap_or_default();
        let mut settings = Settings {
            format: FORMAT,
            game,
            seed: request.seed.or(stored.map(|(_, stored)| stored.seed)).unwrap_or_else(secrets::new_seed),
            move_limit: request.move_limit.unwrap_or(USUAL_MOVE_LIMIT),
            gauntlet: request.gauntlet,
            pairs,
            sprt: request.sprt,
            book: None,
            shard: request.shard,
            concurrency: request.concurrency.unwrap_or(1),
            timeout: request.timeout.map_or(USUAL_TIMEOUT_SECONDS, |timeout| timeout.as_secs_f64()),
            sharing: if has_spare_shards && engines.len() > 2 { Sharing::Names } else { Sharing::Round },
            engines,
            dropped: request.drop.clone(),
            sat_out: Vec::new(),
            stages: Vec::new(),
        };
        let is_sprt = stored.is_some_and(|(_, stored)| stored.sprt.is_some());
        ensure!(
            !is_sprt || settings.engines.len() == 2,
            "an SPRT's engines cannot change; give another --out for a new run"
        );
        settings.validate()?;

        let book = request.book.as_ref().map(|path| Book::read(path, settings.setup())).transpose()?;
        settings.book = request.book.clone().zip(book.as_ref()).map(|(path, book)| {
            let hasher =
                book.lines().iter().fold(Sha256::new(), |hasher, line| hasher.chain_update(line).chain_update("\n"));
            BookFingerprint { path, sha256: hexadecimal(hasher) }
        });
        let fingerprints = Arc::new(Fingerprints::default());
        let mut located = HashMap::new();
        for engine in &mut settings.engines {
            let launch = fingerprints.locate(engine).and_then(|mut launch| {
                let sandboxes = sandboxes.as_mut().filter(|_| engine.is_sandboxed());
                launch.sandbox = sandboxes.map(|it| it.make(engine, &launch).map(Arc::new)).transpose()?;
                Ok(launch)
            });
            match launch {
                Err(error) if !request.keep_going => {
                    return Err(error.context(format!("engine {}", quote(&engine.name))));
                }
                launch => located.insert(engine.name.clone(), launch),
            };
        }
        let (settings, replaced) = match stored {
            Some((folder, stored)) => resume::resume(folder, stored, settings, &request.replace)?,
            None => (settings, Vec::new()),
        };

        if let Some(sandboxes) = &sandboxes {
            secrets::warn_of_short(settings.seed);
            let secrets = Secrets::new(request, settings.engines.iter().chain(&dropped), sandboxes);
            for engine in &settings.engines {
                let sandbox = located.get(&engine.name).and_then(|launch| launch.as_ref().ok()?.sandbox.as_ref());
                sandbox.map_or(Ok(()), |sandbox| secrets.check(engine, sandbox))?;
            }
        }

        let log = request.log.as_deref().map(Log::open).transpose()?;
        let (mut players, mut absences) = (Vec::new(), Absences::new(settings.engines.len()));
        for (number, engine) in settings.engines.iter().enumerate() {
            let found = located.remove(&engine.name).transpose();
            let found = found.inspect_err(|error| absences.add(number, format!("it cannot start: {error:#}")));
            // An engine that was dropped or not found is never started, so any launch can hold its place.
            let mut launch = found.ok().flatten().map_or_else(|| Launch::new(None, Vec::new(), None), Ok)?;
            launch.log = log.clone().map(|log| (log, engine.name.clone()));
            players.push(PlayerConfig {
                launch: launch.clone(),
                title: format!("engine {}", quote(&engine.name)),
                options: engine.options.values().cloned().collect(),
                lists_moves: engine.lists_moves(),
                timeout: duration(settings.timeout),
                may_save: true,
                verify: Arc::new(Arc::clone(&fingerprints).verifier(engine.clone(), launch)),
            });
        }
        Ok(Self { settings, players, book, replaced, absences })
    }
}
