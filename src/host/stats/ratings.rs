//! A rating list for many engines: the Bradley-Terry model, with a draw as half a win, fitted to whole pairs.

use serde::Serialize;

use super::groups::groups;
use super::{PAIR_SCORES, Pentanomial, Z_95};

const ELO_A_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// A meeting's measured variance is blended with that of tossed coins. This is the weight of the coins, as a variance.
const ASSUMED_VARIANCE: f64 = 2.0;
/// A gap that rests on one upset is about twice as uncertain as the normal approximation says. This widens each error by
/// a share of its own variance, which brings such gaps near Poisson's exact interval and hardly changes the others.
const WIDENING: f64 = 0.7;
const MOST_STEPS: usize = 100;

/// `None` where the results leave it unknown.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Rating {
    pub elo: Option<f64>,
    pub elo_error: Option<f64>,
}

/// Two engines, and their pairs from the side of the first.
struct Meeting {
    engines: [usize; 2],
    pairs: Pentanomial,
}

impl Meeting {
    /// The sum over the pairs of something that follows from a pair's score.
    fn total(&self, of_score: impl Fn(f64) -> f64) -> f64 {
        self.pairs.iter().zip(PAIR_SCORES).map(|(&pairs, score)| pairs as f64 * of_score(score)).sum()
    }

    fn gap(&self, values: &[f64]) -> f64 {
        values[self.engines[0]] - values[self.engines[1]]
    }

    /// The first engine's expected score.
    fn due(&self, logits: &[f64]) -> f64 {
        1.0 / (1.0 + (-self.gap(logits)).exp())
    }

    /// How fast its expected points grow with the gap. That is also their variance, if each game is a coin's toss.
    fn information(&self, logits: &[f64]) -> f64 {
        let due = self.due(logits);
        self.total(|_| 2.0 * due * (1.0 - due))
    }

    /// The sum of the squared differences between each pair's points and the expected points.
    fn misses(&self, logits: &[f64]) -> f64 {
        let due = self.due(logits);
        self.total(|score| (2.0 * (score - due)).powi(2))
    }

    /// The variance of its points.
    fn variance(&self, logits: &[f64]) -> f64 {
        let information = self.information(logits);
        information * (self.misses(logits) + ASSUMED_VARIANCE) / (information + ASSUMED_VARIANCE)
    }
}

/// The one group of engines that is rated, with its fit.
pub(crate) struct Field {
    members: Vec<usize>,
    meetings: Vec<Meeting>,
    /// For each engine; those of the members add up to 0.
    logits: Vec<f64>,
    anchor: Option<usize>,
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn add_scaled(sum: &mut [f64], factor: f64, values: &[f64]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

impl Field {
    /// Rates the anchor's group, or else the group that is larger than every other.
    pub(crate) fn fit(engines: usize, pairings: &[[usize; 2]], pairs: &[Pentanomial], anchor: Option<usize>) -> Self {
        let mut meetings: Vec<Meeting> =
            pairings.iter().zip(pairs).map(|(&engines, &pairs)| Meeting { engines, pairs }).collect();
        let scored = meetings.iter().flat_map(|met @ &Meeting { engines: [first, second], .. }| {
            let (took, gave) = (met.total(|score| score) > 0.0, met.total(|score| 1.0 - score) > 0.0);
            took.then_some([first, second]).into_iter().chain(gave.then_some([second, first]))
        });
        let all = groups(engines, scored);
        let is_rated = |group: &&Vec<usize>| match anchor {
            Some(anchor) => group.contains(&anchor),
            None => all.iter().all(|other| other == *group || other.len() < group.len()),
        };
        let members = all.iter().find(is_rated).filter(|group| group.len() > 1).cloned().unwrap_or_default();
        meetings.retain(|met| met.engines.iter().all(|engine| members.binary_search(engine).is_ok()));

        // Newton's method.
        let mut field = Self { members, meetings, logits: vec![0.0; engines], anchor };
        for _ in 0..MOST_STEPS {
            let surplus = field.meetings.iter().map(|met| (met, met.due(&field.logits)));
            let surplus = field.by_engine(surplus.map(|(met, due)| met.total(|score| 2.0 * (score - due))));
            let step = field.solve(&field.informations(), surplus);
            let largest = step.iter().fold(0.0, |largest, part| part.abs().max(largest));
            add_scaled(&mut field.logits, 1.0 / largest.max(1.0), &step);
            if largest < 1e-9 {
                break;
            }
        }
        field
    }

    fn informations(&self) -> Vec<f64> {
        self.meetings.iter().map(|met| met.information(&self.logits)).collect()
    }

    /// Sums `points` by engine. Each meeting's points are added to its first engine, and taken from its second.
    fn by_engine(&self, points: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut sums = vec![0.0; self.logits.len()];
        for (met, points) in self.meetings.iter().zip(points) {
            sums[met.engines[0]] += points;
            sums[met.engines[1]] -= points;
        }
        sums
    }

    /// The shifts of the logits that would change the engines' expected points by so much, by conjugate gradients.
    fn solve(&self, informations: &[f64], mut points: Vec<f64>) -> Vec<f64> {
        let (mut shifts, mut direction) = (vec![0.0; points.len()], points.clone());
        let mut left = dot(&points, &points);
        let negligible = (left * 1e-16).max(1e-20);
        for _ in 0..MOST_STEPS + self.members.len() {
            if left <= negligible {
                break;
            }
            let effect =
                self.by_engine(self.meetings.iter().zip(informations).map(|(met, it)| it * met.gap(&direction)));
            let length = left / dot(&direction, &effect);
            add_scaled(&mut shifts, length, &direction);
            add_scaled(&mut points, -length, &effect);
            let before = std::mem::replace(&mut left, dot(&points, &points));
            direction = points.iter().zip(direction).map(|(points, old)| points + left / before * old).collect();
        }
        shifts
    }

    /// The weights of the logits in an engine's rating, which is against the anchor or else the group's average.
    fn contrast(&self, engine: usize) -> Option<Vec<f64>> {
        let base = self.anchor.as_ref().map_or(&self.members[..], std::slice::from_ref);
        let mut weights = vec![0.0; self.logits.len()];
        base.iter().for_each(|&other| weights[other] = -1.0 / base.len() as f64);
        weights[engine] += 1.0;
        self.members.contains(&engine).then_some(weights)
    }

    /// 0 for the anchor.
    pub(crate) fn elo(&self, engine: usize) -> Option<f64> {
        self.contrast(engine).map(|weights| ELO_A_LOGIT * dot(&weights, &self.logits) + 0.0)
    }

    /// For each engine. An error counts the noise of every meeting, by how far that moves this rating.
    pub(crate) fn ratings(&self) -> Vec<Rating> {
        let informations = self.informations();
        let variances: Vec<f64> = self.meetings.iter().map(|met| met.variance(&self.logits)).collect();
        let error = |weights| {
            let mut influence = self.solve(&informations, weights);
            let again = self.solve(&informations, influence.clone());
            add_scaled(&mut influence, WIDENING, &again);
            let shares =
                self.meetings.iter().zip(&variances).map(|(met, variance)| variance * met.gap(&influence).powi(2));
            ELO_A_LOGIT * Z_95 * shares.sum::<f64>().sqrt()
        };
        // Pairs that never vary say nothing about their noise.
        let varies = self.meetings.iter().any(|met| met.misses(&self.logits) > 1e-9);
        let rating = |engine| Rating {
            elo: self.elo(engine),
            elo_error: self.contrast(engine).filter(|_| varies && self.anchor != Some(engine)).map(error),
        };
        (0..self.logits.len()).map(rating).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::random::Random;

    /// The shares of all ratings that get an interval, and of those intervals that hold the truth.
    fn simulate(truth: &[f64], rounds: u32, draw_rate: f64, anchor: Option<usize>) -> (f64, f64) {
        const RUNS: usize = 1000;
        let engines = truth.len();
        let pairings: Vec<_> = (0..engines).flat_map(|second| (0..second).map(move |first| [first, second])).collect();
        let (mut random, mut given, mut held) = (Random::new(1), 0, 0);
        for _ in 0..RUNS {
            let mut play = |&[first, second]: &[usize; 2]| {
                let due = 1.0 / (1.0 + ((truth[second] - truth[first]) / ELO_A_LOGIT).exp());
                let half_draws = draw_rate * due.min(1.0 - due);
                let mut half_points = || {
                    let roll = random.below(1 << 30) as f64 / f64::from(1 << 30);
                    usize::from(roll < due - half_draws) + usize::from(roll < due + half_draws)
                };
                let mut pairs = [0; 5];
                (0..rounds).for_each(|_| pairs[half_points() + half_points()] += 1);
                pairs
            };
            let field = Field::fit(engines, &pairings, &Vec::from_iter(pairings.iter().map(&mut play)), anchor);
            for (engine, rating) in field.ratings().into_iter().enumerate() {
                if let Some((elo, error)) = rating.elo.zip(rating.elo_error) {
                    given += 1;
                    held += usize::from((elo - dot(&field.contrast(engine).unwrap(), truth)).abs() <= error);
                }
            }
        }
        (given as f64 / (RUNS * (engines - anchor.iter().count())) as f64, held as f64 / given as f64)
    }

    #[test]
    fn nine_in_ten_intervals_hold_in_even_and_in_split_fields() {
        let split = |gap: f64| vec![gap + 30.0, gap, gap - 30.0, 20.0, 0.0, -20.0];
        let fields = [
            ("even", vec![0.0; 6]),
            ("spread", vec![150.0, 20.0, -50.0, -120.0]),
            ("a ladder", (0..12).map(|step| 100.0 * f64::from(step)).collect()),
            ("split by 600", split(600.0)),
            ("split by 900", split(900.0)),
            ("split by 1100", split(1100.0)),
        ];
        for (name, truth) in &fields {
            for (rounds, draw_rate, anchor) in
                [(3, 0.0, None), (20, 0.0, None), (20, 0.8, None), (20, 0.0, Some(1)), (200, 0.0, None)]
            {
                let (given, held) = simulate(truth, rounds, draw_rate, anchor);
                println!(
                    "{name}, {rounds} pairs, draws {draw_rate}, anchor {anchor:?}: {given:.3} given, {held:.3} held"
                );
                assert!(held >= 0.9, "{name}");
                // With plenty of games, they are not needlessly wide either.
                assert!(rounds < 200 || name.starts_with("split") || held < 0.97, "{name}");
            }
        }
    }
}
