//! Figures over the course of a run, laid out for drawing as SVG.

use serde::Serialize;

use super::summary::Summary;
use crate::host::tournament::statistics::{Estimate, HeadToHead, ratings};
use crate::host::tournament::tally::Tally;

/// The corners of the drawing area, within the template's 720 by 260 view box.
const LEFT: f64 = 50.0;
/// How many points a curve has: fewer for more than two engines, where each point needs all the ratings fitted.
const MATCH_SAMPLES: u64 = 300;
const RATING_SAMPLES: u64 = 40;
const RIGHT: f64 = 705.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 235.0;
/// The template has a colour for each.
const MOST_CURVES: usize = 8;

/// Pairs played, and a value.
type Points = Vec<(f64, f64)>;

#[derive(Serialize)]
struct Tick {
    at: f64,
    label: String,
}

#[derive(Serialize)]
struct Curve {
    name: String,
    points: String,
}

#[derive(Serialize)]
pub(super) struct Plot {
    title: &'static str,
    curves: Vec<Curve>,
    band: String,
    thresholds: Vec<Tick>,
    x_marks: Vec<Tick>,
    y_marks: Vec<Tick>,
}

/// Round values within a range.
fn round_values(low: f64, high: f64, least_step: f64) -> impl Iterator<Item = f64> {
    let rough = ((high - low) / 6.0).max(least_step);
    let power = 10f64.powf(rough.log10().floor());
    let step =
        [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power);
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(move |count| count as f64 * step)
}

impl Plot {
    fn new(title: &'static str, curves: Vec<(String, Points)>, band: Points, thresholds: &[(&str, f64)]) -> Self {
        let on_curves = || curves.iter().flat_map(|(_, points)| points);
        let last = on_curves().map(|&(pairs, _)| pairs).fold(1.0, f64::max);
        // The first few pairs swing so widely that they would flatten the rest.
        let settled = on_curves().chain(&band).filter(|&&(pairs, _)| pairs >= last / 10.0).map(|&(_, value)| value);
        let values = settled.chain(thresholds.iter().map(|&(_, value)| value));
        let (low, high) = values.fold((-1.0f64, 1.0f64), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = (low - (high - low) / 12.0, high + (high - low) / 12.0);

        let x = |pairs: f64| (LEFT + (RIGHT - LEFT) * pairs / last).round();
        let y = |value: f64| {
            (10.0 * (BOTTOM + (TOP - BOTTOM) * (value.clamp(low, high) - low) / (high - low))).round() / 10.0
        };
        let path = |points: &Points| {
            crate::game::text::join(points.iter().map(|&(pairs, value)| format!("{},{}", x(pairs), y(value))), " ")
        };
        Self {
            title,
            band: path(&band),
            thresholds: thresholds.iter().map(|&(label, value)| Tick { at: y(value), label: label.into() }).collect(),
            x_marks: round_values(0.0, last, 1.0)
                .map(|pairs| Tick { at: x(pairs), label: pairs.to_string() })
                .collect(),
            y_marks: round_values(low, high, 1.0)
                .map(|value| Tick { at: y(value), label: value.to_string() })
                .collect(),
            curves: curves.iter().map(|(name, points)| Curve { name: name.clone(), points: path(points) }).collect(),
        }
    }
}

/// Visits the encounters as they stood at up to `samples` even steps through the first `pairs` pairs.
fn over_time(tally: &Tally, pairs: u64, samples: u64, mut visit: impl FnMut(f64, &[HeadToHead])) {
    let mut head_to_heads = vec![HeadToHead::default(); tally.head_to_heads.len()];
    for (played, (pairing, games)) in (1..=pairs).zip(tally.whole_pairs()) {
        games.iter().for_each(|&game| head_to_heads[pairing].games[usize::from(game)] += 1);
        head_to_heads[pairing].pairs[usize::from(games[0] + games[1])] += 1;
        if played % pairs.div_ceil(samples) == 0 || played == pairs {
            visit(played as f64, &head_to_heads);
        }
    }
}

pub(super) fn plots(tally: &Tally, summary: &Summary) -> Vec<Plot> {
    let Some(stats) = &summary.stats else { return vec![rating_plot(tally, summary)] };
    let (mut elo, mut upper, mut lower, mut llr) = (Points::new(), Points::new(), Points::new(), vec![(0.0, 0.0)]);
    over_time(tally, stats.pentanomial.iter().sum(), MATCH_SAMPLES, |pairs, head_to_heads| {
        let estimate = Estimate::of(head_to_heads[0].pairs);
        elo.extend(estimate.elo.map(|elo| (pairs, elo)));
        if let Some((elo, error)) = estimate.elo.zip(estimate.elo_error) {
            upper.push((pairs, elo + error));
            lower.push((pairs, elo - error));
        }
        llr.extend(stats.sprt.map(|sprt| (pairs, sprt.llr(head_to_heads[0].pairs))));
    });
    let (name, band) = (&summary.engines[0], upper.into_iter().chain(lower.into_iter().rev()).collect());
    let elo = Plot::new("Elo over the pairs played, with its 95% interval", vec![(name.clone(), elo)], band, &[]);
    let llr = stats.sprt.map(|sprt| sprt.bounds()).map(|[lower, upper]| {
        Plot::new("LLR over the pairs played", vec![(name.clone(), llr)], Vec::new(), &[("H0", lower), ("H1", upper)])
    });
    [elo].into_iter().chain(llr).collect()
}

fn rating_plot(tally: &Tally, summary: &Summary) -> Plot {
    let mut curves: Vec<_> =
        summary.standings.iter().take(MOST_CURVES).map(|leader| (leader.name.clone(), Points::new())).collect();
    over_time(tally, tally.whole_pairs().count() as u64, RATING_SAMPLES, |pairs, head_to_heads| {
        for (name, rating) in summary.engines.iter().zip(ratings(summary.engines.len(), &tally.pairings, head_to_heads))
        {
            if let Some((_, points)) = curves.iter_mut().find(|(leader, _)| leader == name) {
                points.extend(rating.elo.map(|elo| (pairs, elo)));
            }
        }
    });
    Plot::new("Elo of the leaders over the pairs played", curves, Vec::new(), &[])
}
