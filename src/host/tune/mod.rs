//! `tictac tune`: better values for an engine's options, from games between two copies of it.

pub(crate) mod params;
mod spsa;
mod state;
mod steps;

use std::path::Path;

use anyhow::{Context, anyhow, ensure};

use self::params::Param;
pub(crate) use self::spsa::Schedule;
use self::spsa::Spsa;
use self::state::State;
use crate::game::Setup;
use crate::host::client::{Player, PlayerConfig};
use crate::host::console;
use crate::host::league::{Plan, Pool, Request, warn_of_crowding};
use crate::host::outputs::Outputs;
use crate::run::openings::Openings;
use crate::run::{EngineConfig, Folder};
use crate::text::{count, quote};

pub(crate) struct Tuned {
    pub seed: u64,
    pub pairs: u64,
    pub forfeits: u64,
    /// Each parameter with its value.
    pub params: Vec<(Param, f64)>,
}

/// Tries each option's least and greatest value, so that the engine refuses none in the middle of the tuning.
fn check_options(engine: &PlayerConfig, rules: Setup, params: &[Param]) -> anyhow::Result<()> {
    let mut player = Player::start(engine)?;
    player.new_game(rules)?;
    for Param { name, is_whole, min, max, .. } in params {
        let (identity, title) = (&player.identity, &engine.title);
        ensure!(identity.declares(name), "{title} declares no option {}; {}", quote(name), identity.suggest(name));
        let fraction = (!is_whole).then(|| "0.5".to_owned());
        for value in [min.to_string(), max.to_string()].into_iter().chain(fraction) {
            if let Some(declared) = identity.ruling_out(name, &value) {
                let tuned = format!("{} from {min} to {max}", if *is_whole { "an int" } else { "a float" });
                return Err(anyhow!("{title} declares {} as '{declared}', so it cannot be {tuned}", quote(name)));
            }
        }
    }
    for ends in [|param: &Param| param.min, |param: &Param| param.max] {
        player.vary(&Vec::from_iter(params.iter().map(|param| (param.name.clone(), ends(param).to_string()))));
        player.new_game(rules).context("at the ends of the parameters' ranges")?;
    }
    Ok(())
}

/// `request` is that of a match with no engines, whose `each` describes the one to tune.
pub(crate) fn run(mut request: Request, params_file: &Path, schedule: Schedule) -> anyhow::Result<Tuned> {
    let (params, folder) = (params::read(params_file)?, request.out.as_deref().map(Folder::new));
    let written = folder.iter().flat_map(state::files_in).map(|path| ("--out", Some(path)));
    let outputs = Outputs::new(written.chain([("--log", request.log.clone())]))?;
    outputs.spare(request.book.iter().chain([&params_file.to_owned()]))?;
    outputs.spare_engine(&request.each)?;

    // A new folder is made only once the request has proved sound.
    let early_lock = folder.as_ref().filter(|folder| folder.path().is_dir()).map(Folder::lock).transpose()?;
    let stored = folder.as_ref().map(State::read).transpose()?.flatten();
    request.seed = request.seed.or(stored.as_ref().map(|stored| stored.settings.seed));
    request.engines = ["plus", "minus"].map(|name| EngineConfig { name: name.into(), ..Default::default() }).into();
    request.pairs = Some(schedule.pairs);
    let Plan { settings, mut players, book, .. } = Plan::new(&request, None)?;
    players.iter_mut().for_each(|player| player.title = "the engine".into());

    let mut state = State::new(settings.clone(), Spsa { params, schedule, seed: settings.seed });
    if let Some((stored, folder)) = stored.zip(folder.as_ref()) {
        state = state.resume(stored, folder)?;
    }
    check_options(&players[0], settings.setup(), &state.spsa.params)?;
    let _lock = folder.as_ref().map(|folder| early_lock.map_or_else(|| folder.lock(), Ok)).transpose()?;

    let (tuned, pairs) = (count(state.spsa.params.len() as u64, "option"), count(schedule.pairs, "pair"));
    console::notice(format!("Tuning {tuned} over {pairs} of {}, with seed {}", settings.game, settings.seed));
    match (&folder, state.pairs()) {
        (None, _) => console::notice("Nothing is kept; give --out DIR for that"),
        (_, played @ 1..) => console::notice(format!("Resuming after {}", count(played, "pair"))),
        _ => {}
    }
    warn_of_crowding(&settings);
    for param in state.spsa.params.iter().filter(|param| param.c_end > param.max - param.min) {
        console::warn(format!("c_end of {} is wider than its range, so only the ends are tried", quote(&param.name)));
    }
    let state = steps::play(state, &Pool::new(&settings, players), Openings::new(&settings, book, 1), folder.as_ref())?;
    if let Some([_, page]) = folder.as_ref().map(state::files_in) {
        console::notice(format!("The plots are in {}", page.display()));
    }
    let values = state.spsa.replay(&state.results, |_, _| {});
    let params = state.spsa.params.iter().zip(values).map(|(param, value)| (param.clone(), param.rounded(value)));
    Ok(Tuned { seed: settings.seed, pairs: state.pairs(), forfeits: state.forfeits, params: params.collect() })
}
