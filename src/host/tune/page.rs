//! What a tuning shows its reader: `tune.html`, and the command that confirms its values.

use minijinja::context;

use super::params::Param;
use super::state::State;
use crate::game::USUAL_MOVE_LIMIT;
use crate::host::league::PlayRequest;
use crate::host::output_folder::OutputFolder;
use crate::host::outputs::Kind;
use crate::host::{console, report};
use crate::run::settings::USUAL_TIMEOUT_SECONDS;
use crate::text::{self, count};

const PLOTTED_STEPS: u64 = 300;
/// A value that presses on a bound still jitters, so it counts as there within this share of its range.
const NEAR_A_BOUND: f64 = 0.01;

/// What the user asked for. `engine` has the words after `--engine`.
pub(crate) struct Order<'a> {
    pub play: &'a PlayRequest,
    pub engine: &'a [String],
}

impl Order<'_> {
    /// The match of the tuned values against the starting ones. It has its own seed, and so other games.
    pub(crate) fn confirmation(&self, values: &[(Param, f64)]) -> String {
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
        report::write_page(
            Kind::TuningPage,
            &out.tuning_page(),
            "Tuning",
            &report::render(include_str!("tune.html"), body)?,
        )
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
