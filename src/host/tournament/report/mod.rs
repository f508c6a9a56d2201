//! What is made from the games: the summary, the web page and the PGN.

mod html;
mod pgn;
mod plot;
mod summary;
mod text;

use std::path::Path;

use anyhow::{Context, bail};
pub(crate) use html::write_html;
pub(crate) use pgn::write_pgn;
pub(crate) use summary::{Stats, Summary};
pub(crate) use text::headline;

use super::folder::Folder;
use super::statistics::{Sprt, SprtState};
use super::tally::Tally;

/// Reads one run or its shards, counting no game twice. Without `sprt`, the run's own applies.
pub(crate) fn merge(folders: &[Folder], sprt: Option<Sprt>, html: Option<&Path>) -> anyhow::Result<Summary> {
    let all = folders.iter().map(Folder::settings).collect::<anyhow::Result<Vec<_>>>()?;
    let mut settings = all.first().context("name a run's folder")?.clone();
    for (folder, other) in folders.iter().zip(&all) {
        let other_test = sprt.is_none() && other.sprt != settings.sprt;
        if let Some(difference) = settings.difference(other).or(other_test.then(|| "the sprt differs".into())) {
            bail!(
                "{} and {} have different settings: {difference}",
                folders[0].path().display(),
                folder.path().display()
            );
        }
    }
    settings.sprt = sprt.or(settings.sprt);
    settings.validate()?;

    let mut tally = Tally::new(&settings, settings.sprt.map(SprtState::new), all.iter().map(|run| run.shard).collect());
    for folder in folders {
        folder.load(|game| tally.add(&game))?;
    }
    let mut summary = Summary::new(&settings, &tally);
    let planned = all.iter().filter_map(|run| tally.schedule.total_pairs(run)).max().map(|pairs| 2 * pairs);
    if let Some(planned) = planned.filter(|&planned| tally.games < planned && all.iter().any(|run| run.shard.is_some()))
    {
        let games = tally.games;
        summary
            .warnings
            .push(format!("only {games} of the {planned} games are here, so a shard is missing or unfinished"));
    }
    html.map(|path| write_html(path, &settings, &tally, &summary)).transpose()?;
    Ok(summary)
}
