//! `tictac tune`: better values for an engine's options, from games between two copies of it.

mod page;
pub(crate) mod params;
mod spsa;
mod state;
mod steps;

use std::path::Path;
use std::slice;

use anyhow::{Context, anyhow, bail, ensure};

pub(crate) use self::page::Order;
use self::page::Outcome;
use self::params::Param;
pub(crate) use self::spsa::Schedule;
use self::spsa::Spsa;
use self::state::State;
use crate::game::Setup;
use crate::host::client::{EngineKeys, Player, PlayerConfig};
use crate::host::console;
use crate::host::league::{Lineup, PlayRequest};
use crate::host::output_folder::{OutputFolder, Work};
use crate::host::referee::{Pool, Seating};
use crate::run::openings::Openings;
use crate::run::{EngineSpec, Entrant};
use crate::text::{count, quote};

/// The log's names for the two copies of the engine, whose values are pushed in opposite directions.
const COPIES: [&str; 2] = ["plus", "minus"];

/// Tries each option's least and greatest value, so that the engine refuses none in the middle of the tuning.
fn check_options(mut player: Player, rules: Setup, params: &[Param]) -> anyhow::Result<()> {
    player.new_game(rules)?;
    for Param { name, is_whole, min, max, .. } in params {
        let (identity, title) = (&player.identity, &player.config.title);
        ensure!(identity.declares(name), "{title} declares no option {}; {}", quote(name), identity.suggest(name));
        let fraction = (!is_whole).then(|| "0.5".to_owned());
        for value in [min.to_string(), max.to_string()].into_iter().chain(fraction) {
            if let Some(declared) = identity.ruling_out(name, &value) {
                let tuned = format!("{} from {min} to {max}", if *is_whole { "an int" } else { "a float" });
                bail!("{title} declares {} as '{declared}', so it cannot be {tuned}", quote(name));
            }
        }
    }
    for ends in [|param: &Param| param.min, |param: &Param| param.max] {
        player.vary(&Vec::from_iter(params.iter().map(|param| (param.name.clone(), ends(param).to_string()))));
        player.new_game(rules).context("at the ends of the parameters' ranges")?;
    }
    Ok(())
}

/// Makes a pool with two copies of the engine, and gives `entrant` its fingerprint.
fn pool_of(entrant: &mut Entrant, stored: &mut [Entrant], request: &PlayRequest, seed: u64) -> anyhow::Result<Pool> {
    let lineup = Lineup::find(slice::from_mut(entrant), stored, request)?;
    let player = lineup.players[&entrant.name].as_ref().map_err(|why| anyhow!("the engine {why}"))?;
    lineup.keep_secrets(request, None, slice::from_ref(entrant), seed)?;
    let copies = COPIES.map(|name| (name.to_owned(), PlayerConfig { title: "the engine".into(), ..player.clone() }));
    let (concurrency, threads) = (request.concurrency.unwrap_or(1), entrant.engine.threads());
    let seating = Seating { concurrency, threads, affinity: false, shard: None };
    Pool::new((0..).zip(copies).collect(), seating, request.log.as_deref())
}

pub(crate) fn run(order: &Order, params_file: &Path, schedule: Schedule) -> anyhow::Result<Outcome> {
    let request = order.play;
    let keys = request.keys(order.engine).map_err(|why| anyhow!("--engine: {why}"))?;
    let params = params::read(params_file)?;
    let mut entrant = Entrant::new(COPIES[0].into(), EngineKeys::resolve(&[&keys], EngineSpec::stranger()));
    let mut out = request.open_outputs(Work::Tuning)?;
    let mut stored = out.as_ref().filter(|out| out.is_begun).map(|out| State::read(out)).transpose()?;
    let (terms, book) = request.terms(stored.as_ref().map(|stored| &stored.settings.terms))?;
    let earlier = stored.as_mut().map_or(&mut [][..], |stored| &mut stored.settings.engines);
    let pool = pool_of(&mut entrant, earlier, request, terms.seed)?;

    let mut state = State::new(terms.clone(), entrant, Spsa { params, schedule, seed: terms.seed });
    if let Some((stored, out)) = stored.zip(out.as_ref()) {
        state = state.resume(stored, out)?;
    }
    check_options(pool.start(0)?, terms.setup(), &state.spsa.params)?;
    out.as_mut().map(OutputFolder::claim).transpose()?;

    let (tuned, pairs) = (count(state.spsa.params.len() as u64, "option"), count(schedule.pairs, "pair"));
    console::notice(format!("Tuning {tuned} over {pairs} of {}, with seed {}", terms.game, terms.seed));
    request.announce(state.pairs(), "pair", pool.seating);
    for param in state.spsa.params.iter().filter(|param| param.c_end > param.max - param.min) {
        console::warn(format!("c_end of {} is wider than its range, so only the ends are tried", quote(&param.name)));
    }
    let store = |state: &State| out.as_ref().map_or(Ok(()), |out| order.store(state, out));
    let state = steps::play(state, &pool, Openings::new(&terms, book, 1), &store)?;
    if let Some(out) = out {
        console::notice(format!("The report is {}", out.tuning_page().display()));
    }
    Ok(order.outcome(&state))
}
