//! The summary in words, for a terminal and for the web page.

use std::fmt;

use super::scoreboard::{ListedForfeit, Scoreboard};
use super::standings::{Standing, Wdl};
use super::summary::{Stats, Summary};
use crate::host::console::{LONGEST_NAME, aligned};
use crate::host::stats::Verdict;
use crate::run::Settings;
use crate::text::{count, excerpt, join, one_line};

const UNKNOWN: &str = "unknown";
const FORFEITS_SHOWN: usize = 10;
const LONGEST_FORFEIT_LINE: usize = 500;
/// A wider crosstable would not fit a terminal.
const WIDEST_CROSSTABLE: usize = 16;

/// Rounds to a multiple of `step`, so that nothing prints as minus zero.
pub(super) fn rounded(value: f64, step: f64) -> f64 {
    (value / step).round() * step + 0.0
}

fn with_error(value: Option<f64>, error: Option<f64>) -> Option<String> {
    let error = error.map(|error| format!(" +/- {:.1}", error.max(0.1))).unwrap_or_default();
    Some(format!("{:+.1}{error}", rounded(value?, 0.1)))
}

impl fmt::Display for Wdl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "+{} ={} -{}", self.wins, self.draws, self.losses)
    }
}

impl Wdl {
    pub(crate) fn score_text(self) -> String {
        self.score().map_or("-".into(), |score| format!("{score:.1}%"))
    }
}

impl Standing {
    pub(super) fn rating_text(&self) -> String {
        let unrated = match self.played {
            record if record.games() == 0 => "no games",
            Wdl { wins: 0, draws: 0, .. } => "lost all",
            Wdl { draws: 0, losses: 0, .. } => "won all",
            _ => UNKNOWN,
        };
        with_error(self.rating.elo, self.rating.elo_error).unwrap_or(unrated.into())
    }
}

impl Stats {
    fn elo_text(&self) -> String {
        let undefined = match self.pentanomial {
            [0, 0, 0, 0, 0] => "unknown, as no pair is complete",
            [0, ..] => "unbounded, as it won every game",
            _ => "unbounded, as it lost every game",
        };
        with_error(self.estimate.elo, self.estimate.elo_error).unwrap_or(undefined.into())
    }

    fn llr_text(&self) -> Option<String> {
        let [lower, upper] = self.sprt?.bounds();
        Some(format!("LLR {:.2} ({lower:.2}, {upper:.2})", rounded(self.llr?, 0.01)))
    }

    /// Each figure with its name.
    pub(super) fn rows(&self) -> Vec<(&'static str, String)> {
        let undefined = || "undefined, as the pairs do not vary".to_owned();
        let mut rows = vec![
            ("Elo", self.elo_text()),
            ("nElo", with_error(self.estimate.nelo, self.estimate.nelo_error).unwrap_or_else(undefined)),
            ("LOS", self.estimate.los.map_or_else(undefined, |los| format!("{los:.1}%"))),
            ("Pairs", format!("{:?} scored 0, 0.5, 1, 1.5 and 2 points", self.pentanomial)),
        ];
        if let Some((sprt, llr)) = self.sprt.zip(self.llr_text()) {
            let verdict = match self.verdict {
                Some(Verdict::H1) => format!("H1 accepted: the gain is nearer {} than {}", sprt.elo1, sprt.elo0),
                Some(Verdict::H0) => format!("H0 accepted: the gain is nearer {} than {}", sprt.elo0, sprt.elo1),
                None if self.void.is_some() => "no verdict, as the second engine forfeited too many games".into(),
                None => format!("no verdict between {} and {}", sprt.elo0, sprt.elo1),
            };
            rows.push(("SPRT", format!("{llr}, {verdict}")));
        }
        rows
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&join(self.rows().iter().map(|(name, value)| format!("{name:<6} {value}")), "\n"))
    }
}

/// The state of a run in one line, for the progress bar.
pub(crate) fn headline(settings: &Settings, scoreboard: &Scoreboard) -> String {
    let forfeits: u64 = scoreboard.forfeit_counts.iter().sum();
    let mut parts = if scoreboard.names.len() == 2 {
        let stats = Stats::of_scoreboard(scoreboard);
        let figures = [Wdl::of(scoreboard.records[0]).to_string(), format!("Elo {}", stats.elo_text())];
        figures.into_iter().chain(stats.llr_text()).collect()
    } else {
        let leader = &Summary::new(settings, scoreboard, None).standings[0];
        vec![format!("{} leads with {}, Elo {}", leader.name, leader.record.score_text(), leader.rating_text())]
    };
    parts.extend((forfeits > 0).then(|| count(forfeits, "forfeit")));
    parts.join(", ")
}

impl Summary {
    fn write_standings(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names = self.standings.iter().map(|standing| standing.name.as_str());
        let column = aligned(["Engine", "Score"].into_iter().chain(names));
        let names = &column[2..];
        let rated = self.stats.is_none() || self.anchor.is_some();
        write!(f, "\n\n  # {}    Wins   Draws  Losses   Score{}", column[0], if rated { "  Elo" } else { "" })?;
        for (name, standing @ Standing { rank, .. }) in names.iter().zip(&self.standings) {
            let Wdl { wins, draws, losses } = standing.record;
            write!(f, "\n{rank:>3} {name} {wins:>7} {draws:>7} {losses:>7} {:>7}", standing.record.score_text())?;
            if rated {
                write!(f, "  {}", standing.rating_text())?;
            }
        }
        if rated && self.standings.iter().any(|standing| standing.rating_text() == UNKNOWN) {
            f.write_str(
                "\n\nA rating is unknown where the games leave the gap to some other engines open. \
                 report --anchor NAME=ELO rates those that can be compared with one of them.",
            )?;
        }
        if self.stats.is_none() && self.standings.len() <= WIDEST_CROSSTABLE {
            write!(f, "\n\n    {}", column[1])?;
            (1..=self.standings.len()).try_for_each(|rank| write!(f, "{rank:>7}"))?;
            for ((rank, name), row) in (1..).zip(names).zip(&self.crosstable) {
                write!(f, "\n{rank:>3} {name}")?;
                row.iter().try_for_each(|record| write!(f, "{:>7}", record.unwrap_or_default().score_text()))?;
            }
        }
        Ok(())
    }

    pub(super) fn forfeit_count(&self) -> u64 {
        self.standings.iter().map(|standing| standing.forfeits).sum()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { game, seed, as_x, .. } = self;
        write!(f, "{} of {game}, seed {seed}; X scored {}", count(self.games, "game"), as_x.score_text())?;
        if let Some(planned) = self.unmet_plan() {
            write!(f, "\nOnly {} of the {} planned games have been played", self.games, planned - self.walkovers)?;
        }
        if self.walkovers > 0 {
            write!(f, "\nThe standings also count {}, lost by those who sat out", count(self.walkovers, "walkover"))?;
        }
        self.write_standings(f)?;
        if let Some(stats) = &self.stats {
            let name = |engine: usize| excerpt(&self.engines[engine], LONGEST_NAME);
            write!(f, "\n\n{} against {}\n{stats}", name(0), name(1))?;
        }
        for (at, absence) in self.sat_out.iter().enumerate() {
            write!(f, "{}\n{}", if at == 0 { "\n" } else { "" }, one_line(&absence.to_string()))?;
        }
        if !self.forfeits.is_empty() {
            let shown = if self.forfeits.len() > FORFEITS_SHOWN { ", of which the first" } else { "" };
            write!(f, "\n\n{}{shown}:", count(self.forfeit_count(), "forfeit"))?;
        }
        for ListedForfeit { id, forfeit } in self.forfeits.iter().take(FORFEITS_SHOWN) {
            let log = forfeit.log.as_ref().map(|log| format!(" (see {log})")).unwrap_or_default();
            let reason: &str = forfeit.reason.into();
            let line = format!("game {id}, {reason}: {} {}{log}", forfeit.engine, forfeit.cause);
            write!(f, "\n  {}", excerpt(&line, LONGEST_FORFEIT_LINE))?;
        }
        Ok(())
    }
}
