//! A rating list for many engines: the Bradley-Terry model, with a draw as half a win.

use serde::Serialize;

use super::{HeadToHead, PAIR_SCORES, Z_95};

/// Each engine is given this many drawn games, spread over its opponents, so that no rating is infinite.
const PRIOR_DRAWS: f64 = 0.5;
/// Pairs that all fall just as due do not give certainty, so their squared misses add up to at least those of one
/// pair of tossed coins.
const LEAST_MISSES: f64 = 0.5;
const ELO_A_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// Against the average engine. `None` where an engine has won or lost every game, or played none.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Rating {
    pub elo: Option<f64>,
    pub elo_error: Option<f64>,
}

impl Rating {
    /// On the scale where `anchor`, one of so many `players`, has `elo`. The error is then that of their difference.
    pub(crate) fn against(self, anchor: Rating, elo: f64, players: usize) -> Self {
        // Ratings against the average add up to 0, so their errors tend to have opposite signs.
        let widening = (players as f64 / (players as f64 - 1.0)).sqrt();
        Self {
            elo: self.elo.zip(anchor.elo).map(|(own, base)| own - base + elo),
            elo_error: self.elo_error.zip(anchor.elo_error).map(|(own, base)| own.hypot(base) * widening),
        }
    }
}

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// For each engine, its opponents and its encounters with them, turned to its side.
fn meetings(engines: usize, pairings: &[[usize; 2]], head_to_heads: &[HeadToHead]) -> Vec<Vec<(usize, HeadToHead)>> {
    let mut meetings = vec![Vec::new(); engines];
    for (&[first, second], &(mut head_to_head)) in
        pairings.iter().zip(head_to_heads).filter(|(_, met)| met.games != [0; 3])
    {
        meetings[first].push((second, head_to_head));
        head_to_head.games.reverse();
        head_to_head.pairs.reverse();
        meetings[second].push((first, head_to_head));
    }
    meetings
}

pub(crate) fn ratings(engines: usize, pairings: &[[usize; 2]], head_to_heads: &[HeadToHead]) -> Vec<Rating> {
    let meetings = meetings(engines, pairings, head_to_heads);
    // An engine with no games, such as one that could not start, must not move the others' ratings.
    let players = meetings.iter().filter(|met| !met.is_empty()).count() as f64;
    let prior = PRIOR_DRAWS / (players - 1.0);
    // The points that an engine has beyond its rating's due, and how fast its due grows with its rating.
    let fit = |engine: usize, logits: &[f64]| {
        meetings[engine].iter().fold((0.0, 0.0), |(surplus, slope), (other, head_to_head)| {
            let [losses, draws, wins] = head_to_head.games.map(|games| games as f64);
            let (games, due) = (losses + draws + wins + prior, logistic(logits[engine] - logits[*other]));
            (surplus + wins + (draws + prior) / 2.0 - games * due, slope + games * due * (1.0 - due))
        })
    };

    let mut logits = vec![0.0; engines];
    for _ in 0..1000 {
        let mut largest_step = 0.0f64;
        for engine in (0..engines).filter(|&engine| !meetings[engine].is_empty()) {
            let (surplus, slope) = fit(engine, &logits);
            let step = (surplus / slope).clamp(-1.0, 1.0);
            logits[engine] += step;
            largest_step = largest_step.max(step.abs());
        }
        if largest_step < 1e-6 {
            break;
        }
    }

    let mean = logits.iter().sum::<f64>() / players;
    let rating = |engine: usize| {
        let any =
            |kinds: [usize; 2]| meetings[engine].iter().any(|(_, met)| kinds.iter().any(|&kind| met.games[kind] > 0));
        let elo = (any([0, 1]) && any([1, 2])).then(|| ELO_A_LOGIT * (logits[engine] - mean));
        // The error comes from how far whole pairs fell from their due.
        let misses = meetings[engine].iter().flat_map(|(other, met)| {
            let due = logistic(logits[engine] - logits[*other]);
            met.pairs.iter().zip(PAIR_SCORES).map(move |(&pairs, score)| pairs as f64 * (2.0 * (score - due)).powi(2))
        });
        let spread = misses.sum::<f64>().max(LEAST_MISSES).sqrt() / fit(engine, &logits).1 * (players - 1.0) / players;
        let occurs = |&kind: &usize| meetings[engine].iter().any(|(_, met)| met.pairs[kind] > 0);
        let pairs_vary = (0..PAIR_SCORES.len()).filter(occurs).count() > 1;
        Rating { elo, elo_error: elo.filter(|_| pairs_vary).map(|_| ELO_A_LOGIT * Z_95 * spread) }
    };
    (0..engines).map(rating).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::random::Random;

    #[test]
    fn an_engine_with_no_games_moves_no_rating() {
        let met = [HeadToHead { games: [2, 0, 6], pairs: [0, 0, 2, 0, 2] }];
        let figures = |engines| ratings(engines, &[[0, 1]], &met).into_iter().map(|it| (it.elo, it.elo_error));
        assert!(figures(5).eq(figures(2).chain([(None, None); 3])));
    }

    #[test]
    fn the_errors_cover_the_true_ratings_about_95_times_in_100() {
        let truth = [150.0, 20.0, -50.0, -120.0];
        let pairings = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
        let (mut random, mut covered) = (Random::new(1), 0);
        let mut covered_against_first = 0;
        for _ in 0..250 {
            let head_to_heads = pairings.map(|[first, second]| {
                let mut head_to_head = HeadToHead::default();
                let chance = logistic((truth[first] - truth[second]) / ELO_A_LOGIT);
                for _ in 0..100 {
                    let games = [(); 2].map(|()| 2 * usize::from((random.below(10_000) as f64) < chance * 1e4));
                    games.iter().for_each(|&game| head_to_head.games[game] += 1);
                    head_to_head.pairs[games[0] + games[1]] += 1;
                }
                head_to_head
            });
            let found = ratings(4, &pairings, &head_to_heads);
            let covers = |(it, truth): &(Rating, f64)| (it.elo.unwrap() - truth).abs() < it.elo_error.unwrap();
            covered += found.iter().copied().zip(truth).filter(covers).count();
            let anchored = found.iter().map(|rating| rating.against(found[0], truth[0], 4));
            covered_against_first += anchored.zip(truth).skip(1).filter(covers).count();
        }
        assert!((925..=975).contains(&covered), "{covered} of 1000");
        assert!((690..=735).contains(&covered_against_first), "{covered_against_first} of 750");
    }
}
