//! A run's results. This is what `--json` prints.

use anyhow::{Context, ensure};
use serde::Serialize;

use super::scoreboard::{ListedForfeit, Scoreboard};
use super::standings::{Anchor, Crosstable, Standing, Wdl, tables};
use crate::host::stats::{Estimate, LEAST_REPEATS, Pentanomial, Verdict};
use crate::run::{Absence, Settings, Sprt, Warning};
use crate::text::{count, quote, suggest};

/// An SPRT cannot accept H1 if the second engine has forfeited more than one in this many games.
const GAMES_A_FORFEIT: u64 = 10;

/// Two engines compared, from the side of the first.
#[derive(Serialize)]
pub(crate) struct Stats {
    pub pentanomial: Pentanomial,
    #[serde(flatten)]
    pub estimate: Estimate,
    pub llr: Option<f64>,
    pub verdict: Option<Verdict>,
    pub sprt: Option<Sprt>,
    /// Why the SPRT can have no verdict of H1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub void: Option<String>,
}

impl Stats {
    pub(crate) fn of_counts(counts: Pentanomial, sprt: Option<Sprt>) -> Self {
        let llr = sprt.map(|sprt| sprt.llr(counts));
        let verdict = sprt.zip(llr).and_then(|(sprt, llr)| sprt.verdict(llr));
        Self { pentanomial: counts, estimate: Estimate::of(counts), llr, verdict, sprt, void: None }
    }

    /// After a verdict, only the pairs that led to it count.
    pub(super) fn of_scoreboard(scoreboard: &Scoreboard) -> Self {
        let test = scoreboard.sprt_state.as_ref();
        let verdict = test.and_then(|test| test.verdict);
        let counts = test.filter(|_| verdict.is_some()).map_or(scoreboard.evidence[0], |test| test.counts);
        let (games, forfeits) = (scoreboard.games, scoreboard.forfeit_counts[1]);
        let is_void = test.is_some() && verdict != Some(Verdict::H0) && forfeits * GAMES_A_FORFEIT > games;
        let void = is_void.then(|| {
            let name = &scoreboard.names[1];
            let first = scoreboard.forfeits.values().find(|listed| listed.forfeit.engine == *name);
            let cause = first.map_or(String::new(), |it| format!("; in game {}, it {}", it.id, it.forfeit.cause));
            format!("{} forfeited {forfeits} of the {games} games, which is more than a tenth{cause}", quote(name))
        });
        Self { verdict: verdict.filter(|_| !is_void), void, ..Self::of_counts(counts, test.map(|test| test.sprt)) }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Progress {
    Playing,
    /// Games are left, and nothing is playing them.
    Stopped,
    Finished,
}

#[derive(Serialize)]
pub(crate) struct Summary {
    pub game: &'static str,
    pub seed: u64,
    pub progress: Progress,
    /// In the order given.
    pub engines: Vec<String>,
    /// The games that were played.
    pub games: u64,
    /// The games that were not played, since an engine sat out.
    pub walkovers: u64,
    /// An SPRT may end sooner. If it has no set end, this is `None`.
    pub planned_games: Option<u64>,
    pub distinct_games: u64,
    pub repeated_pairs: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Anchor>,
    /// The best first.
    pub standings: Vec<Standing>,
    /// Each engine's record against each other, in the order of `standings`.
    pub crosstable: Crosstable,
    /// The record of whoever played X.
    pub as_x: Wdl,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<Stats>,
    pub forfeits: Vec<ListedForfeit>,
    pub sat_out: Vec<Absence>,
    pub warnings: Vec<Warning>,
}

impl Summary {
    /// Fails unless the anchor has a rating.
    pub(super) fn check_anchor(&self) -> anyhow::Result<()> {
        let Some(anchor) = &self.anchor else { return Ok(()) };
        let (name, names) = (quote(&anchor.name), self.engines.iter().map(String::as_str));
        let own = self.standings.iter().find(|standing| standing.name == anchor.name);
        let own = own.with_context(|| format!("there is no engine {name}; {}", suggest(&anchor.name, names)))?;
        let why = own.rating_text();
        ensure!(
            own.rating.elo.is_some(),
            "{name} has no rating ({why}), so it cannot fix the others; choose one that both wins and loses"
        );
        Ok(())
    }

    /// How many games are planned, if some of them are yet to be played.
    pub(crate) fn unmet_plan(&self) -> Option<u64> {
        let has_verdict = self.stats.as_ref().is_some_and(|stats| stats.verdict.is_some());
        self.planned_games.filter(|&planned| self.games + self.walkovers < planned && !has_verdict)
    }

    pub(crate) fn new(settings: &Settings, scoreboard: &Scoreboard, anchor: Option<Anchor>) -> Self {
        let walkovers = scoreboard.walkovers(settings).map(|walkovers| walkovers.games).sum();
        let planned_games = settings.pairs.map(|rounds| scoreboard.planned_games(settings.shard, rounds));
        let is_finished = planned_games.is_some_and(|planned| scoreboard.games + walkovers >= planned);
        let (standings, crosstable) = tables(settings, scoreboard, anchor.as_ref(), is_finished && !settings.gauntlet);
        let warnings = warnings(settings, scoreboard, &standings);
        let test = scoreboard.sprt_state.as_ref();
        let has_test_ended = test.is_some_and(|test| test.has_ended(settings.pairs.is_some(), LEAST_REPEATS));
        Self {
            progress: if is_finished || has_test_ended { Progress::Finished } else { Progress::Stopped },
            game: settings.terms.game.name(),
            seed: settings.terms.seed,
            engines: scoreboard.names.clone(),
            games: scoreboard.games,
            walkovers,
            planned_games,
            anchor,
            repeated_pairs: scoreboard.repeated_pairs,
            distinct_games: scoreboard.distinct_games.len() as u64,
            standings,
            crosstable,
            as_x: Wdl::of(scoreboard.by_side),
            stats: (scoreboard.names.len() == 2).then(|| Stats::of_scoreboard(scoreboard)),
            forfeits: scoreboard.forfeits.values().cloned().collect(),
            sat_out: settings.sat_out.clone(),
            warnings,
        }
    }
}

fn warnings(settings: &Settings, scoreboard: &Scoreboard, standings: &[Standing]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if scoreboard.repeated_pairs > 0 {
        warnings.push(format!(
            "{} only repeated earlier ones move for move, which is no evidence, so the ratings and any test leave them \
             out. Use more starts, or engines that vary their play",
            count(scoreboard.repeated_pairs, "pair")
        ));
    }
    if scoreboard.sprt_state.as_ref().is_some_and(|test| test.verdict.is_none() && test.is_hopeless()) {
        warnings.push("the SPRT is unlikely ever to end, as the pairs do not tell the engines apart".into());
    }
    for Standing { name, forfeits, played, .. } in standings {
        if *forfeits > 0 && *forfeits == played.games() {
            let is_told = settings.engine(name).is_some_and(|entrant| entrant.engine.lists_moves);
            let hint = if is_told { "" } else { ", or it may need legalmoves=true" };
            warnings.push(format!("{} forfeited every game; tictac check may say why{hint}", quote(name)));
        }
    }
    warnings.into_iter().map(Warning::from).collect()
}
