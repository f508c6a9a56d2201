//! The standings and the crosstable. Walkovers count in both, but not in the ratings.

use std::cmp::Ordering;

use serde::Serialize;

use super::scoreboard::{Scoreboard, Walkovers};
use super::scrubber::Scrubber;
use crate::host::stats::Rating;
use crate::run::{Absence, Settings};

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

    fn total(records: &[Option<Self>]) -> Self {
        let total = |part: fn(&Self) -> u64| records.iter().flatten().map(part).sum();
        Self { wins: total(|of| of.wins), draws: total(|of| of.draws), losses: total(|of| of.losses) }
    }

    pub(crate) fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub(crate) fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The share of the points, in percent.
    pub(crate) fn score(self) -> Option<f64> {
        (self.games() > 0).then(|| 100.0 * self.points() / self.games() as f64)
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
    /// From 1. Those who tie share the best of their places.
    pub rank: usize,
    /// Why it missed games, in words that may be published.
    pub note: Option<String>,
    /// Its record without the walkovers.
    #[serde(skip)]
    pub played: Wdl,
}

/// An engine whose rating is given, and which the others are rated against.
#[derive(Clone, Serialize)]
pub(crate) struct Anchor {
    pub name: String,
    pub elo: f64,
}

/// Each engine's record against each other one that it is to meet.
pub(super) type Crosstable = Vec<Vec<Option<Wdl>>>;

fn note(absence: &Absence, settings: &Settings) -> Option<String> {
    let scrubber = Scrubber::new(settings).ok()?;
    Some(format!("sat out: it {}", absence.why.describe(Some(&|text| scrubber.line(text)))))
}

/// The standings and the crosstable, the best first. They go by points if all have had the same games, and else by rating.
pub(super) fn tables(
    settings: &Settings,
    scoreboard: &Scoreboard,
    anchor: Option<&Anchor>,
    by_points: bool,
) -> (Vec<Standing>, Crosstable) {
    let engines = scoreboard.names.len();
    let mut records = vec![vec![None; engines]; engines];
    for (&[first, second], &[losses, draws, wins]) in scoreboard.pairings.iter().zip(&scoreboard.records) {
        records[first][second] = Some(Wdl { wins, draws, losses });
        records[second][first] = Some(Wdl { wins: losses, draws, losses: wins });
    }
    let played: Vec<Wdl> = records.iter().map(|row| Wdl::total(row)).collect();
    for Walkovers { engines: [first, second], games, loses } in scoreboard.walkovers(settings) {
        for ([own, other], loses) in [[first, second], [second, first]].into_iter().zip(loses) {
            let Wdl { wins, losses, .. } = records[own][other].get_or_insert_default();
            *(if loses { losses } else { wins }) += games;
        }
    }
    let ratings = scoreboard.field(&scoreboard.evidence, anchor.map(|it| &*it.name)).ratings();
    let standing = |engine: usize| {
        let (name, record, played) = (scoreboard.names[engine].clone(), Wdl::total(&records[engine]), played[engine]);
        let elo = ratings[engine].elo.map(|elo| elo + anchor.map_or(0.0, |it| it.elo));
        Standing {
            note: settings.absence(&name).filter(|_| record.losses > played.losses).and_then(|it| note(it, settings)),
            name,
            record,
            games: record.games(),
            score: record.score(),
            rating: Rating { elo, ..ratings[engine] },
            forfeits: scoreboard.forfeit_counts[engine],
            rank: 0,
            played,
        }
    };
    let mut ranked: Vec<_> = (0..engines).map(|engine| (engine, standing(engine))).collect();
    // The rated engines stay together, and their mean score places them among the others. Walkover wins do not count.
    let earned = |standing: &Standing| Wdl { losses: standing.record.losses, ..standing.played }.score();
    let rated: Vec<f64> = ranked.iter().filter_map(|(_, it)| it.rating.elo.and(earned(it))).collect();
    let mean_score = rated.iter().sum::<f64>() / rated.len() as f64;
    let merit = |standing: &Standing| match standing.rating.elo {
        _ if by_points => (standing.record.points(), 0.0),
        Some(elo) => (mean_score, (elo * 10.0).round()),
        None => (earned(standing).unwrap_or(-1.0), f64::MIN),
    };
    ranked.sort_by(|(_, a), (_, b)| merit(b).partial_cmp(&merit(a)).unwrap_or(Ordering::Equal));
    let (order, mut standings): (Vec<usize>, Vec<_>) = ranked.into_iter().unzip();
    let merits: Vec<_> = standings.iter().map(merit).collect();
    for (standing, own) in standings.iter_mut().zip(&merits) {
        standing.rank = 1 + merits.partition_point(|other| other > own);
    }
    (standings, order.iter().map(|&row| order.iter().map(|&column| records[row][column]).collect()).collect())
}
