//! How far a tuning has come. This is `tune.json`, from which `tune.html` is drawn.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::spsa::Spsa;
use crate::host::{console, files, report};
use crate::run::{Folder, Settings, difference};
use crate::text::{self, count, file::TextFile};

const FORMAT: u32 = 1;
const LARGEST_FILE_MIB: u64 = 1024;
const PLOTTED_STEPS: u64 = 300;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct State {
    format: u32,
    /// Those of a match between two copies of the engine.
    pub settings: Settings,
    pub spsa: Spsa,
    pub forfeits: u64,
    /// For each step so far, the first engine's wins less its losses.
    pub results: Vec<i32>,
}

pub(super) fn files_in(folder: &Folder) -> [PathBuf; 2] {
    ["tune.json", "tune.html"].map(|name| folder.path().join(name))
}

impl State {
    pub(super) fn new(settings: Settings, spsa: Spsa) -> Self {
        Self { format: FORMAT, settings, spsa, forfeits: 0, results: Vec::new() }
    }

    pub(super) fn read(folder: &Folder) -> anyhow::Result<Option<Self>> {
        let [path, _] = files_in(folder);
        ensure!(!folder.has_run(), "{} holds a match; give another --out", folder.path().display());
        let parse = |file: TextFile| {
            let value: serde_json::Value = serde_json::from_str(&file.text)?;
            let is_later = value["format"].as_u64().is_some_and(|format| format > FORMAT.into());
            ensure!(!is_later, "a newer tictac has written it, and is needed to read it");
            let state: Self = serde_json::from_value(value)?;
            state.settings.validate().map(|()| state)
        };
        let read = || {
            TextFile::read(&path, LARGEST_FILE_MIB, |line| line)
                .and_then(|it| parse(it).context(path.display().to_string()))
        };
        path.exists().then(read).transpose()
    }

    /// Takes over the steps of a stored tuning, which must be the same one. One without a step may change freely.
    pub(super) fn resume(self, stored: Self, folder: &Folder) -> anyhow::Result<Self> {
        if stored.results.is_empty() {
            return Ok(self);
        }
        let [(old, was), (new, is)] = [&stored, &self].map(|state| (&state.settings, &state.spsa));
        let changes = [
            difference::of_runs(old, new),
            difference::of_engines(&old.engines[0], &new.engines[0]).map(|change| format!("the engine: {change}")),
            (was.params != is.params).then(|| format!("its parameters were: {}", text::join(&was.params, "; "))),
            difference::first_difference([was.schedule, is.schedule]).map(|it| it + ", and every step depends on that"),
            (stored.results.len() as u64 > is.schedule.steps()).then(|| "it has more steps than were planned".into()),
        ];
        if let Some(change) = changes.into_iter().flatten().next() {
            bail!("{} holds a different tuning: {change}. Give another --out for a new one", folder.path().display());
        }
        for file in difference::of_named_files(&old.engines[0], &new.engines[0]) {
            console::warn(format!("{file}, has changed, and the earlier steps still count"));
        }
        Ok(Self { forfeits: stored.forfeits, results: stored.results, ..self })
    }

    pub(super) fn pairs(&self) -> u64 {
        self.spsa.schedule.pairs_before(self.results.len() as u64)
    }

    pub(super) fn store(&self, folder: &Folder) -> anyhow::Result<()> {
        let ([record, page], Spsa { params, schedule, .. }) = (files_in(folder), &self.spsa);
        files::write_bytes(&record, (serde_json::to_string(self)? + "\n").as_bytes())?;

        let (steps, mut curves) = (self.results.len() as u64, vec![Vec::new(); params.len()]);
        let values = self.spsa.replay(&self.results, |step, values| {
            if step == steps || step.is_multiple_of(steps.div_ceil(PLOTTED_STEPS)) {
                let pairs = schedule.pairs_before(step) as f64;
                curves.iter_mut().zip(values).for_each(|(curve, &value)| curve.push((pairs, value)));
            }
        });
        let plots = params.iter().zip(values).zip(curves).map(|((param, value), points)| {
            let title = format!("{} went from {} to {}", param.name, param.start, param.rounded(value));
            report::Plot::of_value(title, points, param.c_end)
        });
        let (pairs, game, forfeits) = (self.pairs(), self.settings.game, count(self.forfeits, "forfeit"));
        let about = format!("{pairs} of {} pairs of {game} have been played, with {forfeits}.", schedule.pairs);
        report::write_plots(&page, "Tuning", &about, &Vec::from_iter(plots))
    }
}
