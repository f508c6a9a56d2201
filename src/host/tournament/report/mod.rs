//! What is made from the games: the summary, the web page and the PGN.

mod html;
mod pgn;
mod plot;
mod summary;
mod text;

use std::path::Path;

use anyhow::bail;
pub(crate) use html::{tables, write_html};
pub(crate) use pgn::write_pgn;
pub(crate) use summary::{Stats, Summary};
pub(crate) use text::headline;

use super::archive::Archive;
use super::record::GameRecord;
use super::settings::Settings;
use super::statistics::{Sprt, SprtState};
use super::tally::Tally;

/// Sums up one run or its shards, and visits each game that counts. Without `sprt`, the run's own applies.
pub(crate) fn merge(
    archive: &Archive,
    sprt: Option<Sprt>,
    html: Option<&Path>,
    mut visit: impl FnMut(&GameRecord) -> anyhow::Result<()>,
) -> anyhow::Result<Summary> {
    let parts = archive.parts();
    if let Some((other, _)) = parts.iter().find(|(_, part)| sprt.is_none() && part.sprt != parts[0].1.sprt) {
        bail!(
            "{} and {} have different settings: the sprt differs",
            parts[0].0.path().display(),
            other.path().display()
        );
    }
    let settings = Settings { sprt: sprt.or(archive.settings.sprt), ..archive.settings.clone() };
    settings.validate()?;

    let mut tally = Tally::new(&settings, settings.sprt.map(SprtState::new), archive.shards());
    let findings = archive.games(|fixture, game| {
        tally.add(fixture, &game);
        visit(&game)
    })?;
    let mut summary = Summary::new(&settings, &tally);
    summary.warnings.extend(findings.warnings);
    let (games, planned) = (tally.games, tally.planned_games(None, settings.pairs.unwrap_or(0)));
    if games < planned && archive.shards().iter().any(Option::is_some) {
        summary
            .warnings
            .push(format!("only {games} of the {planned} games are here, so a shard is missing or unfinished"));
    }
    html.map(|path| write_html(path, &settings, &tally, &summary)).transpose()?;
    Ok(summary)
}
