//! Turns a request, and what its folder holds already, into the settings of a run and its players.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{bail, ensure};

use super::resume::resume;
use super::{Lineup, Request, roster};
use crate::host::client::{PlayerConfig, is_clutter};
use crate::host::output_folder::OutputFolder;
use crate::host::referee::{Pool, Seating};
use crate::host::{console, jobs, names};
use crate::run::settings::Sharing;
use crate::run::{Absence, Entrant, Settings, Sprt};
use crate::text::{self, quote};

const DEFAULT_PAIRS: u64 = 100;

pub(super) struct Plan {
    /// So far, only the engines that were not found sit out.
    pub settings: Settings,
    pub pool: Pool,
    pub book: Vec<String>,
    /// The engines whose stored games must be set aside.
    pub replaced: Vec<String>,
}

/// The names given to `--replace` and to `--drop`, as the run spells them. Fails if one of them is unknown.
fn named(request: &Request, listed: &[Entrant], stored: Option<&Settings>) -> anyhow::Result<[Vec<String>; 2]> {
    let stored_names = stored.iter().flat_map(|run| run.engines.iter().map(|it| &it.name).chain(&run.dropped));
    let known: BTreeSet<&String> = listed.iter().map(|it| &it.name).chain(stored_names).collect();
    let [replace, mut drop] = [&request.replace, &request.drop]
        .map(|typed| Vec::from_iter(typed.iter().map(|name| names::as_known(name, known.iter().copied()))));
    // A shard that starts late has never heard of an engine that the others drop.
    let dropped = if request.shard.is_none() { &drop[..] } else { &[] };
    for (flag, names) in [("--replace", &replace[..]), ("--drop", dropped)] {
        if let Some(name) = names.iter().find(|name| !known.contains(name)) {
            let hint = text::suggest(name, known.iter().map(|name| name.as_str()));
            bail!("{flag}: there is no engine {}; {hint}", quote(name));
        }
    }
    let drops_leader = request.gauntlet && listed.first().is_some_and(|first| drop.contains(&first.name));
    ensure!(!drops_leader, "a gauntlet cannot drop its first engine");
    // Earlier releases took `__MACOSX` for a bot.
    let earlier = stored.iter().flat_map(|run| &run.engines);
    drop.extend(
        earlier.filter(|it| it.fingerprint.is_none() && is_clutter(it.name.as_ref())).map(|it| it.name.clone()),
    );
    Ok([replace, drop])
}

fn seating_of(request: &Request, engines: &[Entrant]) -> Seating {
    let threads = engines.iter().map(|entrant| entrant.engine.threads()).fold(1, usize::max);
    // A shard does not take every core, as shards often share a machine.
    let takes_all =
        request.is_class() && request.shard.is_none() && engines.iter().any(|it| it.engine.confinement.sandbox);
    let concurrency = request.play.concurrency.unwrap_or(if takes_all { jobs::cores() / threads } else { 1 }).max(1);
    Seating { concurrency, threads, affinity: request.affinity, shard: request.shard }
}

impl Plan {
    pub(super) fn new(request: &Request, out: Option<&OutputFolder>) -> anyhow::Result<Self> {
        let (play, config) = (&request.play, request.config.as_deref());
        let mut stored = out.filter(|out| out.is_begun).map(|out| out.settings()).transpose()?;
        let listed = roster::entrants(request, stored.as_ref())?;
        let [replace, drop] = named(request, &listed, stored.as_ref())?;

        let (dropped, listed): (Vec<_>, Vec<_>) = listed.into_iter().partition(|it| drop.contains(&it.name));
        let (terms, book) = play.terms(stored.as_ref().map(|stored| &stored.terms))?;
        let seating = seating_of(request, &listed);
        let has_seed = request.shard.is_none() || play.seed.is_some();
        ensure!(has_seed, "--shard needs --seed, so that all shards draw the same starts");
        let sprt = Sprt::of_flag(&request.sprt)?;
        // These are the settings of a new run. `resume` joins them to the stored ones.
        let mut settings = Settings {
            terms,
            gauntlet: request.gauntlet,
            pairs: request.pairs.or(sprt.is_none().then_some(DEFAULT_PAIRS)),
            sprt,
            shard: request.shard,
            concurrency: seating.concurrency,
            timeout: play.timeout.as_secs_f64(),
            sharing: Sharing::Names,
            engines: listed,
            dropped: drop,
            begun_by: Some(env!("CARGO_PKG_VERSION").into()),
            sat_out: Vec::new(),
            stages: Vec::new(),
        };
        let is_sprt = stored.as_ref().is_some_and(|stored| stored.sprt.is_some());
        ensure!(
            !is_sprt || settings.engines.len() == 2,
            "an SPRT's engines cannot change; give another --out for a new run"
        );
        settings.validate()?;

        let earlier = stored.as_mut().map_or(&mut [][..], |stored| &mut stored.engines);
        let lineup = Lineup::find(&mut settings.engines, earlier, play)?;
        let (mut settings, replaced) = match out.zip(stored) {
            Some((out, stored)) => resume(out, &stored, settings, &replace)?,
            None => (settings, Vec::new()),
        };
        lineup.keep_secrets(play, config, &[&settings.engines[..], &dropped].concat(), settings.terms.seed)?;
        if request.is_class() && settings.begun_by.is_none() {
            console::notice(
                "An earlier release began this run, so --bots implies no keys, and it keeps those that it has",
            );
        }
        let pool = Pool::new(seat(lineup, &mut settings), seating, play.log.as_deref())?;
        Ok(Self { settings, pool, book, replaced })
    }
}

/// The players that were found, by their numbers in the run. The other engines sit out.
fn seat(mut lineup: Lineup, settings: &mut Settings) -> BTreeMap<usize, (String, PlayerConfig)> {
    let mut players = BTreeMap::new();
    for (number, Entrant { name, .. }) in settings.engines.iter().enumerate() {
        match lineup.players.remove(name) {
            Some(Ok(player)) => drop(players.insert(number, (name.clone(), player))),
            Some(Err(why)) => settings.sat_out.push(Absence { name: name.clone(), why }),
            None => {}
        }
    }
    players
}
