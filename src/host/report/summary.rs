//! A run's results. This is what `--json` prints.

use std::cmp::Ordering;

use anyhow::{Context, ensure};
use serde::Serialize;

use super::scoreboard::{ListedForfeit, Scoreboard};
use crate::host::stats::{Estimate, Pentanomial, Rating, Verdict};
use crate::run::{Absence, Settings, Sprt, Warning};
use crate::text::{count, quote, suggest};

/// An SPRT gives no H1 if the second engine has forfeited more than one game in so many.
const GAMES_A_FORFEIT: u64 = 10;

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Wdl {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Wdl {
    pub(crate) fn of([losses, draws, wins]: [u64; 3]) -> Self {
        Self { wins, draws, losses }
    }

    fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    pub(crate) fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, in percent.
    pub(crate) fn score(self) -> Option<f64> {
        (self.games() > 0).then(|| 50.0 * (2 * self.wins + self.draws) as f64 / self.games() as f64)
    }
}

#[derive(Serialize)]
pub(crate) struct Standing {
    pub name: String,
    #[serde(flatten)]
    pub record: Wdl,
    pub games: u64,
    pub score: Option<f64>,
    #[serde(flatten)]
    pub rating: Rating,
    pub forfeits: u64,
}

/// An engine whose rating is given, and which the others are rated against.
#[derive(Clone, Serialize)]
pub(crate) struct Anchor {
    pub name: String,
    pub elo: f64,
}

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
        let sprt_state = scoreboard.sprt_state.as_ref();
        let verdict = sprt_state.and_then(|sprt_state| sprt_state.verdict());
        let counts =
            sprt_state.filter(|_| verdict.is_some()).map_or(scoreboard.evidence[0], |sprt_state| sprt_state.counts);
        let (games, forfeits) = (scoreboard.games, scoreboard.forfeit_counts[1]);
        let is_void = sprt_state.is_some() && verdict != Some(Verdict::H0) && forfeits * GAMES_A_FORFEIT > games;
        let void = is_void.then(|| {
            let name = &scoreboard.names[1];
            let first = scoreboard.forfeits.values().find(|listed| listed.forfeit.engine == *name);
            let cause = first.map_or(String::new(), |it| format!("; in game {}, it {}", it.id, it.forfeit.cause));
            format!("{} forfeited {forfeits} of the {games} games, which is more than a tenth{cause}", quote(name))
        });
        Self {
            verdict: verdict.filter(|_| !is_void),
            void,
            ..Self::of_counts(counts, sprt_state.map(|sprt_state| sprt_state.sprt))
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Summary {
    pub game: &'static str,
    pub seed: u64,
    /// In the order given.
    pub engines: Vec<String>,
    pub games: u64,
    /// An SPRT may need fewer, or have no such limit.
    pub planned_games: Option<u64>,
    pub distinct_games: u64,
    pub repeated_pairs: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Anchor>,
    /// The best first.
    pub standings: Vec<Standing>,
    /// Each engine's record against each other, in the order of `standings`.
    pub crosstable: Vec<Vec<Option<Wdl>>>,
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
        let has_verdict = self.stats.as_ref().is_some_and(|stats| stats.verdict.is_some() || stats.void.is_some());
        self.planned_games.filter(|&planned| self.games < planned && !has_verdict)
    }

    pub(crate) fn new(settings: &Settings, scoreboard: &Scoreboard, anchor: Option<Anchor>) -> Self {
        let engines = scoreboard.names.len();
        let mut records = vec![vec![None; engines]; engines];
        for (&[first, second], &games) in scoreboard.pairings.iter().zip(&scoreboard.records) {
            let record = Wdl::of(games);
            (records[first][second], records[second][first]) = (Some(record), Some(record.reversed()));
        }
        let mut ratings = scoreboard.field(&scoreboard.evidence, anchor.as_ref().map(|it| &*it.name)).ratings();
        ratings
            .iter_mut()
            .flat_map(|rating| &mut rating.elo)
            .for_each(|elo| *elo += anchor.as_ref().map_or(0.0, |it| it.elo));
        let standing = |engine: usize| {
            let total = |part: fn(&Wdl) -> u64| records[engine].iter().flatten().map(part).sum();
            let record = Wdl { wins: total(|of| of.wins), draws: total(|of| of.draws), losses: total(|of| of.losses) };
            let (name, forfeits) = (scoreboard.names[engine].clone(), scoreboard.forfeit_counts[engine]);
            (
                engine,
                Standing {
                    name,
                    record,
                    games: record.games(),
                    score: record.score(),
                    rating: ratings[engine],
                    forfeits,
                },
            )
        };
        let mut ranked: Vec<_> = (0..engines).map(standing).collect();
        // The rated engines stay together, at the place of their mean score among the others.
        let rated: Vec<f64> = ranked.iter().filter_map(|(_, it)| it.rating.elo.and(it.score)).collect();
        let mean_score = rated.iter().sum::<f64>() / rated.len() as f64;
        let merit = |standing: &Standing| match standing.rating.elo {
            Some(elo) => (mean_score, (elo * 10.0).round()),
            None => (standing.score.unwrap_or(-1.0), f64::MIN),
        };
        ranked.sort_by(|(_, a), (_, b)| merit(b).partial_cmp(&merit(a)).unwrap_or(Ordering::Equal));
        let (order, standings): (Vec<usize>, Vec<_>) = ranked.into_iter().unzip();

        let warnings = warnings(settings, scoreboard, &standings).into_iter().map(Warning::from).collect();
        Self {
            game: settings.terms.game.name(),
            seed: settings.terms.seed,
            engines: scoreboard.names.clone(),
            games: scoreboard.games,
            planned_games: settings.pairs.map(|rounds| scoreboard.planned_games(settings.shard, rounds)),
            anchor,
            repeated_pairs: scoreboard.repeated_pairs,
            distinct_games: scoreboard.distinct_games(),
            standings,
            crosstable: order.iter().map(|&row| order.iter().map(|&column| records[row][column]).collect()).collect(),
            as_x: Wdl::of(scoreboard.by_side),
            stats: (engines == 2).then(|| Stats::of_scoreboard(scoreboard)),
            forfeits: scoreboard.forfeits.values().cloned().collect(),
            sat_out: settings.sat_out.clone(),
            warnings,
        }
    }
}

fn warnings(settings: &Settings, scoreboard: &Scoreboard, standings: &[Standing]) -> Vec<String> {
    let repeats = (scoreboard.repeated_pairs > 0).then(|| {
        format!(
            "{} only repeated earlier ones move for move, which is no evidence, so the ratings and any test leave them \
             out. Use more starts, or engines that vary their play",
            count(scoreboard.repeated_pairs, "pair")
        )
    });
    let hopeless = scoreboard
        .sprt_state
        .as_ref()
        .is_some_and(|sprt_state| sprt_state.verdict().is_none() && sprt_state.is_hopeless());
    let hopeless =
        hopeless.then(|| "the SPRT is unlikely ever to end, as the pairs do not tell the engines apart".to_owned());
    let broken = standings.iter().filter(|standing| standing.games > 0 && standing.forfeits == standing.games);
    let broken = broken.map(|Standing { name, .. }| {
        let is_told = settings.engine(name).is_some_and(|entrant| entrant.engine.lists_moves);
        let hint = if is_told { "" } else { ", or it may need legalmoves=true" };
        format!("{} forfeited every game; tictac check may say why{hint}", quote(name))
    });
    repeats.into_iter().chain(hopeless).chain(broken).collect()
}
