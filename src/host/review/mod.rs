//! `tictac review`: an engine judges each move of some games.

mod game;
mod judge;
mod report;
mod value;
mod worst;

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use tempfile::TempDir;

use self::game::ReviewedGame;
pub(crate) use self::game::{Mistake, worst_of};
use self::judge::Judge;
use self::report::Report;
use crate::game::Game;
use crate::host::client::PlayerConfig;
use crate::host::source::{Pass, Source};
use crate::host::{console, interrupt, jobs, solving};
use crate::protocol::Go;
use crate::run::{EngineSpec, GameRecord};
use crate::solve::folder_named;
use crate::text::{self, quote};

/// A hint may list the players, and a PGN file may have any number of them.
const LONGEST_HINT: usize = 1000;
/// Each question repeats the game so far, so the time grows with the square of a game's length.
const MOST_PLIES: usize = 10_000;
/// All the games of a review are held in memory.
const MOST_GAMES: usize = 1_000_000;

pub(crate) struct Review {
    /// The engine that judges.
    pub engine: EngineSpec,
    /// The wait for each answer, beyond any time that its search is given.
    pub timeout: Duration,
    /// The limit of each search. The default depends on the position.
    pub limit: Option<Go>,
    /// The loss beyond which a move is a mistake even without proof.
    pub threshold: f64,
    /// The games to review. If it is empty, all are reviewed.
    pub ids: BTreeSet<u64>,
    pub player: Option<String>,
    pub wants_suite: bool,
    pub jobs: usize,
}

impl Default for Review {
    fn default() -> Self {
        Self {
            engine: EngineSpec::default(),
            timeout: Duration::from_secs(60),
            limit: None,
            threshold: 0.1,
            ids: BTreeSet::new(),
            player: None,
            wants_suite: false,
            jobs: jobs::cores(),
        }
    }
}

/// The games that were asked for.
struct Selection {
    /// Those that can be reviewed.
    records: Vec<GameRecord>,
    /// All the players, in order.
    names: Vec<String>,
    /// How many games cannot be reviewed. A notice has named each of them.
    skipped: u64,
}

impl Review {
    /// The review of the sound games, and how many others were skipped.
    pub(crate) fn run(&self, source: &Source) -> anyhow::Result<(Report, u64)> {
        let Selection { records, names, skipped } = self.select(source)?;
        let (engine, _tables) = self.player_for(records.iter().flat_map(GameRecord::start))?;
        let rules = records[0].start()?.rules();
        let start = || Judge::start(self, &engine, rules);
        let mut games = jobs::map(self.jobs, &records, start, |judge, record| {
            self.of_game_twice(judge, record).with_context(|| format!("cannot review game {}", record.id))
        })?;
        games.sort_by_key(|game| game.id);
        Ok((Report::new(self, &names, games), skipped))
    }

    /// The engine that judges. If it is our own and lacks a table, it comes with a temporary folder that has them all.
    fn player_for(&self, starts: impl Iterator<Item = Game>) -> anyhow::Result<(PlayerConfig, Option<TempDir>)> {
        let (mut engine, option, mut solved) = (self.engine.clone(), self.engine.options.get("Tables"), None);
        if engine.is_this_program() {
            solved = solving::provide_tables(starts, option)
                .map_err(|error| anyhow!("{error:#}; run 'tictac solve' first, or give --option Tables=off"))?;
            // A sandbox has no cache of its own, so the folder is always named.
            let folder = solved.as_ref().map(|it| it.path().to_owned()).or(folder_named(option.unwrap_or("auto")));
            if let Some(folder) = folder.filter(|folder| folder.is_dir()) {
                engine.options.set("Tables", &folder.to_string_lossy());
                engine.confinement.allow.push(folder);
            }
        }
        let player = PlayerConfig::new(engine, self.timeout)?;
        Ok((PlayerConfig { launch: player.launch.with_tables(), ..player }, solved))
    }

    fn select(&self, source: &Source) -> anyhow::Result<Selection> {
        let engines = source.run().into_iter().flat_map(|run| &run.settings.engines);
        let mut names: Vec<String> = engines.map(|engine| engine.name.clone()).collect();
        let mut known = HashSet::<String>::from_iter(names.clone());
        let (mut records, mut missing) = (Vec::new(), self.ids.clone());
        let (path, mut without_player, mut too_long) = (source.path.display(), None, 0);
        let Pass { last, skipped } = source.games(
            |id| {
                missing.remove(&id);
                self.ids.is_empty() || self.ids.contains(&id)
            },
            |record, _| {
                names.extend([&record.x, &record.o].into_iter().filter(|&name| known.insert(name.clone())).cloned());
                let (id, plies) = (record.id, record.plies.len());
                if !self.includes(&record.x) && !self.includes(&record.o) {
                    without_player = without_player.or(self.ids.get(&id));
                } else if plies > MOST_PLIES {
                    let notice = format!("{path}: game {id} has {plies} plies, and a review takes up to {MOST_PLIES}");
                    console::notice(notice);
                    too_long += 1;
                } else {
                    ensure!(records.len() < MOST_GAMES, "{path}: a review takes up to {MOST_GAMES} games; name fewer");
                    // A game with a result has been played through already.
                    if record.result.is_none() {
                        record.end()?;
                    }
                    records.push(record.clone());
                }
                Ok(())
            },
        )?;
        let skipped = skipped + too_long;
        ensure!(skipped == 0 || !records.is_empty(), "{path}: no game can be reviewed");
        let wanted = self.player.as_deref().unwrap_or_default();
        let player = quote(wanted);
        if !names.is_empty() && !names.iter().any(|name| self.includes(name)) {
            let hint = text::suggest(wanted, names.iter().map(String::as_str));
            bail!("{path}: there is no player {player}; {}", text::excerpt(&hint, LONGEST_HINT));
        } else if let Some(id) = without_player {
            bail!("{path}: {player} did not play in game {id}");
        }
        let emptiness = if source.run().is_some() { "the run has no games yet" } else { "it holds no game" };
        ensure!(last > 0, "{path}: {emptiness}");
        if let Some(id) = missing.first() {
            bail!("{path}: there is no game {id} among those that count; the last is game {last}");
        }
        ensure!(!records.is_empty(), "{path}: no game of {player} counts");
        Ok(Selection { records, names, skipped })
    }

    /// Tries a second time with a new process, since one crash must not cost a long review.
    fn of_game_twice(&self, judge: &mut Judge, record: &GameRecord) -> anyhow::Result<ReviewedGame> {
        self.of_game(judge, record).or_else(|error| {
            ensure!(!interrupt::requested(), "interrupted");
            judge.player.restart()?;
            let warning = format!("the engine was started again for game {}: {error:#}", record.id);
            self.of_game(judge, record).inspect(|_| console::warn(warning))
        })
    }
}
