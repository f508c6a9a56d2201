//! What a tuning shows its reader: its outcome, `tune.html`, and the command that confirms its values.

use std::fmt;

use minijinja::context;
use serde::Serialize;
use serde_json::{Map, Value};

use super::params::Param;
use super::state::State;
use crate::game::{RuleSet, USUAL_MOVE_LIMIT};
use crate::host::league::PlayRequest;
use crate::host::output_folder::OutputFolder;
use crate::host::outputs::Kind;
use crate::host::{console, report};
use crate::run::settings::USUAL_TIMEOUT_SECONDS;
use crate::text::{self, count};

const PLOTTED_STEPS: u64 = 300;
/// A value at a bound still jitters, so it counts as being there if it is within this share of its range.
const NEAR_A_BOUND: f64 = 0.01;

/// What the user asked for. `engine` has the words after `--engine`.
pub(crate) struct Order<'a> {
    pub play: &'a PlayRequest,
    pub engine: &'a [String],
}

#[derive(Serialize)]
pub(crate) struct Outcome {
    game: RuleSet,
    seed: u64,
    pairs: u64,
    planned_pairs: u64,
    forfeits: u64,
    params: Map<String, Value>,
    command: String,
    /// Whether games were played, and yet no value has changed.
    #[serde(skip)]
    pub is_unchanged: bool,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "The values after {}", count(self.pairs, "pair"))?;
        if self.forfeits > 0 {
            write!(f, ", with {}", count(self.forfeits, "forfeit"))?;
        }
        let values = self.params.iter().map(|(name, value)| format!("{name}, {value}"));
        write!(f, ":\n{}\n\nTo confirm that they are better:\n{}", text::join(values, "\n"), self.command)
    }
}

impl Order<'_> {
    pub(super) fn outcome(&self, state: &State) -> Outcome {
        let values = state.values();
        let number = |param: &Param, value: f64| if param.is_whole { Value::from(value as i64) } else { value.into() };
        Outcome {
            game: self.play.game,
            seed: state.spsa.seed,
            pairs: state.pairs(),
            planned_pairs: state.spsa.schedule.pairs,
            forfeits: state.forfeits,
            params: values.iter().map(|(param, value)| (param.name.clone(), number(param, *value))).collect(),
            command: self.confirmation(&values),
            is_unchanged: state.pairs() > 0 && values.iter().all(|(param, value)| *value == param.rounded(param.start)),
        }
    }

    /// The command that tests the tuned values against the starting ones. It gives no seed, so it plays new games.
    fn confirmation(&self, values: &[(Param, f64)]) -> String {
        let PlayRequest { game, book, move_limit, timeout, concurrency, .. } = self.play;
        let seconds = timeout.as_secs_f64();
        let flags = [
            ("--game", Some(game.to_string())),
            ("--book", book.as_ref().map(|path| path.display().to_string())),
            ("--move-limit", (*move_limit != USUAL_MOVE_LIMIT).then(|| move_limit.to_string())),
            ("--timeout", (seconds != USUAL_TIMEOUT_SECONDS).then(|| seconds.to_string())),
            ("--concurrency", concurrency.map(|games| games.to_string())),
        ];
        let mut words = vec!["tictac".into(), "match".into()];
        words.extend(flags.into_iter().flat_map(|(flag, value)| value.map(|value| [flag.into(), value])).flatten());
        words.extend(self.play.no_sandbox.then(|| "--no-sandbox".into()));
        words.extend((!self.engine.is_empty()).then(|| "--each".into()).into_iter().chain(self.engine.to_vec()));
        for name in ["tuned", "start"] {
            words.extend(["--engine".into(), format!("name={name}")]);
            words.extend(values.iter().map(|(param, value)| {
                format!("option.{}={}", param.name, if name == "tuned" { *value } else { param.rounded(param.start) })
            }));
        }
        text::join(words.iter().map(|word| console::typed(word)), " ") + " --sprt elo0=0 elo1=10"
    }

    /// Writes `tune.json`, and the page that is drawn from it.
    pub(super) fn store(&self, state: &State, out: &OutputFolder) -> anyhow::Result<()> {
        out.store(serde_json::to_string(state)?)?;
        let values = state.values();
        let rows = values.iter().map(|&(ref param @ Param { min, max, .. }, value)| {
            let is_near = |&(_, bound): &(&str, f64)| (value - bound).abs() < NEAR_A_BOUND * (max - min);
            let bound = [("min", min), ("max", max)].into_iter().find(is_near).map(|(name, _)| name);
            let [start, value, min, max] = [param.start, value, min, max].map(|number| number.to_string());
            context! { name => param.name, start, value, min, max, bound }
        });
        let body = context! {
            rows => Vec::from_iter(rows),
            engine => self.engine,
            has_program => self.engine.iter().any(|word| word.starts_with("cmd=")),
            game => state.settings.terms.game,
            pairs => state.pairs(),
            planned => state.spsa.schedule.pairs,
            forfeits => count(state.forfeits, "forfeit"),
            command => self.confirmation(&values),
            plots => report::plots_as_html(&plots(state))?,
        };
        report::write_page(Kind::TuningPage, &out.tuning_page(), "Tuning", include_str!("tune.html"), body)
    }
}

fn plots(State { spsa, results, .. }: &State) -> Vec<report::Plot> {
    let (steps, mut curves) = (results.len() as u64, vec![Vec::new(); spsa.params.len()]);
    spsa.replay(results, |step, values| {
        if step == steps || step.is_multiple_of(steps.div_ceil(PLOTTED_STEPS)) {
            let pairs = spsa.schedule.pairs_before(step) as f64;
            curves.iter_mut().zip(values).for_each(|(curve, &value)| curve.push((pairs, value)));
        }
    });
    let plot = |(param, points): (&Param, _)| report::Plot::of_value(param.name.clone(), points, param.c_end);
    spsa.params.iter().zip(curves).map(plot).collect()
}
