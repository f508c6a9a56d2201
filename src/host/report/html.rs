//! `report.html`: one page that needs no other file and no script.

use std::path::Path;

use minijinja::{Environment, Value, context};

use super::plot::plots;
use super::scoreboard::Scoreboard;
use super::summary::{Summary, Wdl};
use crate::host::files;
use crate::run::Settings;

/// What this page shares with the viewer: the stats, the standings and the crosstable as HTML, and X's score.
pub(crate) fn tables(summary: &Summary) -> anyhow::Result<Value> {
    let cell = |record: &Option<Wdl>| {
        record.and_then(|record| {
            Some(context! { score => record.score()?, text => record.score_text(), record => record.to_string() })
        })
    };
    let rows = summary.standings.iter().zip(&summary.crosstable).map(|(standing, against)| {
        let Wdl { wins, draws, losses } = standing.record;
        context! {
            name => standing.name,
            counts => [("won", wins), ("draw", draws), ("lost", losses), ("forfeit-lost", standing.forfeits)],
            score => standing.record.score_text(),
            rating => standing.rating_text(),
            against => against.iter().map(cell).collect::<Vec<_>>(),
        }
    });
    let values = context! {
        rows => rows.collect::<Vec<_>>(),
        anchor => summary.anchor,
        stats => summary.stats.as_ref().map(|stats| stats.rows()),
    };
    // The name's ending turns escaping on.
    let html = Environment::new().render_named_str("tables.html", include_str!("tables.html"), values)?;
    Ok(context! { html, x_score => summary.as_x.score_text() })
}

pub(crate) fn write_html(
    path: &Path,
    settings: &Settings,
    scoreboard: &Scoreboard,
    summary: &Summary,
) -> anyhow::Result<()> {
    let values = context! {
        summary,
        settings,
        plots => plots(scoreboard, summary),
        planned => summary.unmet_plan(),
        forfeit_count => summary.forfeit_count(),
        tables => tables(summary)?,
        table_styles => include_str!("../viewer/page/tables.css"),
    };
    let page = Environment::new().render_named_str("report.html", include_str!("report.html"), values)?;
    files::write_bytes(path, page.as_bytes())
}
