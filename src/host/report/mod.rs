//! What is made from the games: the summary, the web page, the CSV and the PGN.

mod csv;
mod html;
mod plot;
mod scoreboard;
mod scrubber;
mod standings;
mod summary;
mod text;

use std::path::Path;

use anyhow::{Context, bail};
pub(crate) use html::{plots_as_html, tables, write_html, write_page};
pub(crate) use plot::Plot;
pub(crate) use scoreboard::Scoreboard;
pub(crate) use scrubber::Scrubber;
pub(crate) use standings::{Anchor, Standing};
pub(crate) use summary::{Progress, Stats, Summary};
pub(crate) use text::headline;

pub(crate) use self::csv::write_csv;
use super::names;
use super::outputs::Kind;
use crate::run::{GameRecord, Run, Settings, Sprt};

/// One run or its shards, summed up.
pub(crate) struct Merged {
    pub settings: Settings,
    pub scoreboard: Scoreboard,
    pub summary: Summary,
}

/// Sums up a run, and visits each game that counts. If `sprt` is `None`, the run's own test applies.
pub(crate) fn merge(
    run: &Run,
    sprt: Option<Sprt>,
    anchor: Option<Anchor>,
    mut visit: impl FnMut(&GameRecord) -> anyhow::Result<()>,
) -> anyhow::Result<Merged> {
    let parts = &run.parts;
    if let Some((other, _)) = parts.iter().find(|(_, part)| sprt.is_none() && part.sprt != parts[0].1.sprt) {
        let (first, other) = (parts[0].0.path().display(), other.path().display());
        bail!("{first} and {other} have different settings: the sprt differs");
    }
    let settings = Settings { sprt: sprt.or(run.settings.sprt), shard: None, ..run.settings.clone() };
    settings.validate()?;

    let anchor =
        anchor.map(|it| Anchor { name: names::as_known(&it.name, settings.engines.iter().map(|it| &it.name)), ..it });
    let shards = parts.iter().map(|(_, part)| part.shard).collect();
    let mut scoreboard = Scoreboard::new(&settings, shards);
    // This is asked first. Otherwise a run that ends while it is being read would seem to have stopped early.
    let is_playing = parts.iter().any(|(folder, _)| folder.is_held());
    let findings = run.games(|scheduled, game| {
        scoreboard.add(scheduled, &game);
        visit(&game)
    })?;
    let mut summary = Summary::new(&settings, &scoreboard, anchor);
    if is_playing {
        summary.progress = Progress::Playing;
    }
    summary.warnings.extend(findings.warnings);
    let done = summary.games + summary.walkovers;
    if let Some(planned) = summary.planned_games.filter(|&planned| done < planned && run.is_sharded()) {
        let warning = format!("only {done} of the {planned} games are here, so a shard is missing or unfinished");
        summary.warnings.push(warning.into());
    }
    summary.check_anchor().context("--anchor")?;
    Ok(Merged { settings, scoreboard, summary })
}

pub(crate) fn write_pgn(path: &Path, run: &Run) -> anyhow::Result<()> {
    Kind::Games.write(path, |out| run.games(|_, game| Ok(write!(out, "{}", game.as_pgn(&run.settings))?)).map(drop))
}
