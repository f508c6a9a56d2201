//! Figures over the course of a run, laid out for drawing as SVG.

use serde::Serialize;

use super::scoreboard::Scoreboard;
use super::standings::Standing;
use super::summary::Summary;
use crate::host::stats::{Estimate, Pentanomial};
use crate::text::join;

/// How many points a curve has: fewer for more than two engines, where each point needs all the ratings fitted.
const MATCH_SAMPLES: u64 = 300;
const RATING_SAMPLES: u64 = 40;
/// The template has a colour for each.
const MOST_CURVES: usize = 8;
/// How many of the curves may go to engines that lost every game, in place of leaders.
const MOST_LOSERS: usize = 3;
/// The top and bottom of the scale. Places are in percent of the drawing, so that it fits any screen and its text
/// keeps its size.
const TOP: f64 = 14.0;
const BOTTOM: f64 = 86.0;
/// An engine that has won or lost everything has no finite rating. It is drawn beyond the scale: the first one this
/// far from the edge, and each further one a step nearer.
const OFF_SCALE: f64 = 3.0;
const OFF_SCALE_STEP: f64 = 1.2;

/// Pairs played, and a value, which may be infinite.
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
    /// Where it ends. That gets a dot, or a curve of one point would not show.
    end: Option<[f64; 2]>,
    note: Option<&'static str>,
}

#[derive(Serialize)]
pub(crate) struct Plot {
    title: String,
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
    // Three tenths must not become 0.30000000000000004.
    let value = move |count: i64| if step < 1.0 { count as f64 / step.recip().round() } else { count as f64 * step };
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(value)
}

impl Plot {
    /// One value over the pairs played. The scale shows all of it, and at least `margin` each way from where it began.
    pub(crate) fn of_value(title: String, points: Points, margin: f64) -> Self {
        let start = points.first().map_or(0.0, |&(_, value)| value);
        let widened = |(low, high): (f64, f64), &(_, value): &(f64, f64)| (low.min(value), high.max(value));
        let scale = points.iter().fold((start - margin, start + margin), widened);
        Self::on_scale(title, vec![("its value over the pairs played".into(), points)], Vec::new(), &[], scale, 0.0)
    }

    fn new(title: &str, curves: Vec<(String, Points)>, band: Points, thresholds: &[(&str, f64)]) -> Self {
        Self::on_scale(title.into(), curves, band, thresholds, (-1.0, 1.0), 1.0)
    }

    /// The scale holds at least `scale`, and its marks are at least `least_step` apart.
    fn on_scale(
        title: String,
        curves: Vec<(String, Points)>,
        band: Points,
        thresholds: &[(&str, f64)],
        scale: (f64, f64),
        least_step: f64,
    ) -> Self {
        let on_curves = || curves.iter().flat_map(|(_, points)| points);
        let last = on_curves().map(|&(pairs, _)| pairs).fold(1.0, f64::max);
        // The first few pairs swing so widely that they would flatten the rest.
        let settled = on_curves().chain(&band).filter(|&&(pairs, _)| pairs >= last / 10.0).map(|&(_, value)| value);
        let values = settled.filter(|value| value.is_finite()).chain(thresholds.iter().map(|&(_, value)| value));
        let (low, high) = values.fold(scale, |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = (low - (high - low) / 12.0, high + (high - low) / 12.0);

        let rounded = |place: f64| (10.0 * place).round() / 10.0;
        let x = |pairs: f64| rounded(100.0 * pairs / last);
        let y = |value: f64| rounded(BOTTOM + (TOP - BOTTOM) * (value.clamp(low, high) - low) / (high - low));
        let place = |curve: usize, &(pairs, value): &(f64, f64)| {
            let ends_alike = |(_, points): &&(String, Points)| points.last().is_some_and(|&(_, end)| end == value);
            let inset = OFF_SCALE + OFF_SCALE_STEP * curves[..curve].iter().filter(ends_alike).count() as f64;
            let off_scale = rounded(if value > 0.0 { inset } else { 100.0 - inset });
            [x(pairs), if value.is_finite() { y(value) } else { off_scale }]
        };
        let path = |curve: usize, points: &Points| {
            join(points.iter().map(|point| place(curve, point)).map(|[x, y]| format!("{x},{y}")), " ")
        };
        let curve = |(index, (name, points)): (usize, &(String, Points))| Curve {
            name: name.clone(),
            points: path(index, points),
            end: points.last().map(|point| place(index, point)),
            note: points.last().filter(|(_, value)| value.is_infinite()).map(|&(_, value)| note(value)),
        };
        let off_scale_marks = [(f64::INFINITY, "won all"), (f64::NEG_INFINITY, "lost all")]
            .into_iter()
            .filter(|&(end, _)| on_curves().any(|&(_, value)| value == end))
            .map(|(end, label)| Tick { at: place(0, &(0.0, end))[1], label: label.into() });
        Self {
            title,
            band: path(0, &band),
            thresholds: thresholds.iter().map(|&(label, value)| Tick { at: y(value), label: label.into() }).collect(),
            x_marks: round_values(0.0, last, 1.0)
                .map(|pairs| Tick { at: x(pairs), label: pairs.to_string() })
                .collect(),
            y_marks: round_values(low, high, least_step.max(high.abs() * 1e-12).max(f64::MIN_POSITIVE))
                .map(|value| Tick { at: y(value), label: value.to_string() })
                .chain(off_scale_marks)
                .collect(),
            curves: curves.iter().enumerate().map(curve).collect(),
        }
    }
}

fn note(infinite_elo: f64) -> &'static str {
    if infinite_elo > 0.0 { "won every game" } else { "lost every game" }
}

/// The rating of an engine that has none, from the half points that it took and gave: infinite if either is 0.
fn unbounded_elo(took: u64, gave: u64) -> Option<f64> {
    ((took == 0) != (gave == 0)).then_some(if gave == 0 { f64::INFINITY } else { f64::NEG_INFINITY })
}

/// The half points of the first engine and of the second.
fn half_points(pairs: &Pentanomial) -> [u64; 2] {
    let first: u64 = (0..).zip(pairs).map(|(half_points, pairs)| half_points * pairs).sum();
    [first, 4 * pairs.iter().sum::<u64>() - first]
}

/// Visits each pairing's pairs as they stood at up to `samples` even steps through the first `pairs` pairs.
fn over_time(scoreboard: &Scoreboard, pairs: u64, samples: u64, mut visit: impl FnMut(f64, &[Pentanomial])) {
    let mut so_far = vec![[0; 5]; scoreboard.pairings.len()];
    for (played, (pairing, half_points)) in (1..=pairs).zip(scoreboard.distinct_pairs()) {
        so_far[pairing][half_points] += 1;
        if played % pairs.div_ceil(samples) == 0 || played == pairs {
            visit(played as f64, &so_far);
        }
    }
}

pub(super) fn plots(scoreboard: &Scoreboard, summary: &Summary) -> Vec<Plot> {
    let Some(stats) = &summary.stats else { return vec![rating_plot(scoreboard, summary)] };
    let (mut elo, mut upper, mut lower, mut llr) = (Points::new(), Points::new(), Points::new(), vec![(0.0, 0.0)]);
    over_time(scoreboard, stats.pentanomial.iter().sum(), MATCH_SAMPLES, |pairs, so_far| {
        let estimate = Estimate::of(so_far[0]);
        let [took, gave] = half_points(&so_far[0]);
        elo.extend(estimate.elo.or(unbounded_elo(took, gave)).map(|elo| (pairs, elo)));
        if let Some((elo, error)) = estimate.elo.zip(estimate.elo_error) {
            upper.push((pairs, elo + error));
            lower.push((pairs, elo - error));
        }
        llr.extend(stats.sprt.map(|sprt| (pairs, sprt.llr(so_far[0]))));
    });
    let (name, band) = (&summary.engines[0], upper.into_iter().chain(lower.into_iter().rev()).collect());
    let elo = Plot::new("Elo over the pairs played, with its 95% interval", vec![(name.clone(), elo)], band, &[]);
    let llr = stats.sprt.map(|sprt| sprt.bounds()).map(|[lower, upper]| {
        Plot::new("LLR over the pairs played", vec![(name.clone(), llr)], Vec::new(), &[("H0", lower), ("H1", upper)])
    });
    [elo].into_iter().chain(llr).collect()
}

fn rating_plot(scoreboard: &Scoreboard, summary: &Summary) -> Plot {
    let lost_all = |standing: &&Standing| standing.played.score() == Some(0.0);
    let (losers, others): (Vec<&Standing>, Vec<_>) = summary.standings.iter().partition(lost_all);
    let leaders = others.into_iter().take(MOST_CURVES - losers.len().min(MOST_LOSERS));
    let shown = leaders.chain(losers).take(MOST_CURVES);
    let mut curves: Vec<_> = shown.map(|standing| (standing.name.clone(), Points::new())).collect();
    let (engines, anchor) = (summary.engines.len(), summary.anchor.as_ref());
    over_time(scoreboard, scoreboard.distinct_pairs().count() as u64, RATING_SAMPLES, |pairs, so_far| {
        let (mut took, mut gave) = (vec![0; engines], vec![0; engines]);
        for (&[first, second], [of_first, of_second]) in scoreboard.pairings.iter().zip(so_far.iter().map(half_points))
        {
            (took[first], gave[first]) = (took[first] + of_first, gave[first] + of_second);
            (took[second], gave[second]) = (took[second] + of_second, gave[second] + of_first);
        }
        let field = scoreboard.field(so_far, anchor.map(|anchor| &*anchor.name));
        for (engine, name) in summary.engines.iter().enumerate() {
            if let Some((_, points)) = curves.iter_mut().find(|(own, _)| own == name) {
                let elo = field.elo(engine).or(unbounded_elo(took[engine], gave[engine]));
                points.extend(elo.map(|elo| (pairs, elo + anchor.map_or(0.0, |anchor| anchor.elo))));
            }
        }
    });
    let title =
        if curves.len() < engines { "Elo of the leaders over the pairs played" } else { "Elo over the pairs played" };
    Plot::new(title, curves, Vec::new(), &[])
}
