//! What is made from the games: the summary, the web page, the CSV and the PGN.

mod csv;
mod html;
mod plot;
mod scoreboard;
mod summary;
mod text;

use std::path::Path;

use anyhow::{Context, bail};
pub(crate) use html::{tables, write_html, write_tuning};
pub(crate) use plot::Plot;
pub(crate) use scoreboard::Scoreboard;
pub(crate) use summary::{Anchor, Stats, Summary};
pub(crate) use text::headline;

pub(crate) use self::csv::write_csv;
use super::outputs::Kind;
use super::stats::SprtState;
use crate::run::{GameRecord, Run, Settings, Sprt};

/// Sums up one run or its shards, and visits each game that counts. Without `sprt`, the run's own applies.
pub(crate) fn merge(
    run: &Run,
    sprt: Option<Sprt>,
    anchor: Option<Anchor>,
    html: Option<&Path>,
    mut visit: impl FnMut(&GameRecord) -> anyhow::Result<()>,
) -> anyhow::Result<Summary> {
    let parts = &run.parts;
    if let Some((other, _)) = parts.iter().find(|(_, part)| sprt.is_none() && part.sprt != parts[0].1.sprt) {
        bail!(
            "{} and {} have different settings: the sprt differs",
            parts[0].0.path().display(),
            other.path().display()
        );
    }
    let settings = Settings { sprt: sprt.or(run.settings.sprt), shard: None, ..run.settings.clone() };
    settings.validate()?;

    let mut scoreboard = Scoreboard::new(&settings, settings.sprt.map(SprtState::new), run.shards());
    let findings = run.games(|scheduled, game| {
        scoreboard.add(scheduled, &game);
        visit(&game)
    })?;
    let mut summary = Summary::new(&settings, &scoreboard, anchor);
    summary.warnings.extend(findings.warnings);
    if let Some(planned) =
        summary.planned_games.filter(|&planned| summary.games < planned && run.shards().iter().any(Option::is_some))
    {
        let hint = if summary.sat_out.is_empty() { ", so a shard is missing or unfinished" } else { "" };
        summary.warnings.push(format!("only {} of the {planned} games are here{hint}", summary.games).into());
    }
    summary.check_anchor().context("--anchor")?;
    html.map(|path| write_html(path, &settings, &scoreboard, &summary)).transpose()?;
    Ok(summary)
}

pub(crate) fn write_pgn(path: &Path, run: &Run) -> anyhow::Result<()> {
    Kind::Games.write(path, |out| run.games(|_, game| Ok(write!(out, "{}", game.as_pgn(&run.settings))?)).map(drop))
}
