//! Turns a request, and what its folder holds already, into the settings of a run and its players.

use std::collections::BTreeMap;

use anyhow::{anyhow, bail, ensure};

use super::absences::Absences;
use super::resume::resume;
use super::{Lineup, Request, roster};
use crate::host::output_folder::OutputFolder;
use crate::host::referee::Pool;
use crate::run::openings::Book;
use crate::run::settings::Sharing;
use crate::run::{Entrant, Settings, Sprt, Terms};
use crate::text::{self, quote};

const DEFAULT_PAIRS: u64 = 100;

pub(super) struct Plan {
    pub settings: Settings,
    pub pool: Pool,
    pub book: Option<Book>,
    /// The engines whose stored games must be set aside.
    pub replaced: Vec<String>,
    /// The engines that were not found, with `--keep-going`.
    pub absences: Absences,
}

/// Fails if `--replace` or `--drop` names no engine that it could.
fn check_names(request: &Request, listed: &[Entrant], stored: Option<&Settings>) -> anyhow::Result<()> {
    let stored_names = stored.iter().flat_map(|run| run.engines.iter().map(|it| &it.name).chain(&run.dropped));
    let mut known: Vec<&str> = listed.iter().map(|it| &it.name).chain(stored_names).map(String::as_str).collect();
    known.sort_unstable();
    known.dedup();
    // A shard that starts late has never heard of an engine that the others drop.
    let dropped = if request.shard.is_none() { &request.drop[..] } else { &[] };
    for (flag, names) in [("--replace", &request.replace[..]), ("--drop", dropped)] {
        if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
            bail!("{flag}: there is no engine {}; {}", quote(name), text::suggest(name, known));
        }
    }
    let drops_leader = request.gauntlet && listed.first().is_some_and(|first| request.drop.contains(&first.name));
    ensure!(!drops_leader, "a gauntlet cannot drop its first engine");
    Ok(())
}

/// The settings of the request, as if its run were new.
fn settings_of(request: &Request, terms: Terms, engines: Vec<Entrant>) -> anyhow::Result<Settings> {
    let has_seed = request.shard.is_none() || request.play.seed.is_some();
    ensure!(has_seed, "--shard needs --seed, so that all shards draw the same starts");
    let sprt = Sprt::of_flag(&request.sprt)?;
    Ok(Settings {
        terms,
        gauntlet: request.gauntlet,
        pairs: request.pairs.or(sprt.is_none().then_some(DEFAULT_PAIRS)),
        sprt,
        shard: request.shard,
        concurrency: request.play.concurrency,
        timeout: request.play.timeout.as_secs_f64(),
        sharing: Sharing::Names,
        engines,
        dropped: request.drop.clone(),
        sat_out: Vec::new(),
        stages: Vec::new(),
    })
}

impl Plan {
    pub(super) fn new(request: &Request, out: Option<&OutputFolder>) -> anyhow::Result<Self> {
        let (play, config) = (&request.play, request.config.as_deref());
        let mut stored = out.filter(|out| out.is_begun).map(|out| out.settings()).transpose()?;
        let stored_engines = stored.as_ref().map_or(&[][..], |stored| &stored.engines);
        let listed = roster::entrants(request, stored_engines)?;
        check_names(request, &listed, stored.as_ref())?;

        let (dropped, listed): (Vec<_>, Vec<_>) = listed.into_iter().partition(|it| request.drop.contains(&it.name));
        let (terms, book) = play.terms(stored.as_ref().map(|stored| &stored.terms))?;
        let mut settings = settings_of(request, terms, listed)?;
        let is_sprt = stored.as_ref().is_some_and(|stored| stored.sprt.is_some());
        ensure!(
            !is_sprt || settings.engines.len() == 2,
            "an SPRT's engines cannot change; give another --out for a new run"
        );
        settings.validate()?;

        let earlier = stored.as_mut().map_or(&mut [][..], |stored| &mut stored.engines);
        let lineup = Lineup::find(&mut settings.engines, earlier, play)?;
        for Entrant { name, .. } in settings.engines.iter().filter(|_| !request.keep_going) {
            lineup.players[name].as_ref().map_err(|why| anyhow!("engine {} {why}", quote(name)))?;
        }
        let (settings, replaced) = match out.zip(stored) {
            Some((out, stored)) => resume(out, &stored, settings, &request.replace)?,
            None => (settings, Vec::new()),
        };
        lineup.keep_secrets(play, config, &[&settings.engines[..], &dropped].concat(), settings.terms.seed)?;
        let (pool, absences) = seat(lineup, &settings, request)?;
        Ok(Self { settings, pool, book, replaced, absences })
    }
}

/// Numbers the players as the run does, and parts those that can play from those that cannot.
fn seat(mut lineup: Lineup, settings: &Settings, request: &Request) -> anyhow::Result<(Pool, Absences)> {
    let (mut players, mut absences) = (BTreeMap::new(), Absences::new());
    for (number, Entrant { name, .. }) in settings.engines.iter().enumerate() {
        match lineup.players.remove(name) {
            Some(Ok(player)) => drop(players.insert(number, (name.clone(), player))),
            Some(Err(why)) => drop(absences.insert(number, why)),
            None => {}
        }
    }
    Ok((Pool::new(players, settings.concurrency, request.play.log.as_deref())?, absences))
}
