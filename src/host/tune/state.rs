//! How far a tuning has come. This is `tune.json`, from which `tune.html` is drawn.

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};

use super::params::Param;
use super::spsa::Spsa;
use crate::host::console;
use crate::run::difference::first_difference;
use crate::run::stored::settings::check_format;
use crate::run::{Comparison, Entrant, Folder, Terms};
use crate::text::{self, file::TextFile};

const FORMAT: u64 = 2;
const LARGEST_FILE_MIB: u64 = 1024;

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    format: u64,
    pub settings: TuningSettings,
    pub spsa: Spsa,
    pub forfeits: u64,
    /// For each step so far, the first engine's wins less its losses.
    pub results: Vec<i32>,
}

/// Format 1 had all the settings of a match here, with the engine twice.
#[derive(Serialize, Deserialize)]
pub(super) struct TuningSettings {
    #[serde(flatten)]
    pub terms: Terms,
    pub engines: Vec<Entrant>,
}

impl State {
    pub(super) fn new(terms: Terms, engine: Entrant, spsa: Spsa) -> Self {
        let settings = TuningSettings { terms, engines: vec![engine] };
        Self { format: FORMAT, settings, spsa, forfeits: 0, results: Vec::new() }
    }

    pub(super) fn read(folder: &Folder) -> anyhow::Result<Self> {
        let path = folder.tuning_file();
        let text = TextFile::read(&path, LARGEST_FILE_MIB, |line| line)?.text;
        let parsed = check_format(&text, FORMAT).and_then(|()| Ok(serde_json::from_str(&text)?));
        parsed.with_context(|| path.display().to_string())
    }

    /// Takes over the steps of a stored tuning, which must be the same one. One without a step may change freely.
    pub(super) fn resume(self, stored: Self, folder: &Folder) -> anyhow::Result<Self> {
        if stored.results.is_empty() {
            return Ok(self);
        }
        let [(old, was), (new, is)] = [&stored, &self].map(|state| (&state.settings, &state.spsa));
        let old_engine = old.engines.first().context("the stored tuning has no engine")?;
        let Comparison { change, upgrade } = old_engine.compared_with(&new.engines[0]);
        let changes = [
            old.terms.difference(&new.terms),
            change.map(|change| format!("the engine: {change}")),
            (was.params != is.params).then(|| format!("its parameters were: {}", text::join(&was.params, "; "))),
            first_difference([was.schedule, is.schedule]).map(|it| it + ", and every step depends on that"),
            (stored.results.len() as u64 > is.schedule.steps()).then(|| "it has more steps than were planned".into()),
        ];
        if let Some(change) = changes.into_iter().flatten().next() {
            bail!("{} holds a different tuning: {change}. Give another --out for a new one", folder.path().display());
        }
        if let Some(what) = upgrade {
            console::warn(format!("the engine now runs on another {what}, and the earlier steps still count"));
        }
        Ok(Self { forfeits: stored.forfeits, results: stored.results, ..self })
    }

    pub(super) fn pairs(&self) -> u64 {
        self.spsa.schedule.pairs_before(self.results.len() as u64)
    }

    /// The values that it has come to.
    pub(super) fn values(&self) -> Vec<(Param, f64)> {
        let values = self.spsa.params.iter().zip(self.spsa.replay(&self.results, |_, _| {}));
        values.map(|(param, value)| (param.clone(), param.rounded(value))).collect()
    }
}
