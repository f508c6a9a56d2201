//! `report.html`: one page that needs no other file and no script.

use std::path::Path;

use minijinja::{Environment, Value, context};

use super::plot::{Plot, plots};
use super::scoreboard::Scoreboard;
use super::standings::Wdl;
use super::summary::Summary;
use crate::host::outputs::Kind;
use crate::run::Settings;

pub(crate) fn render(template: &str, values: Value) -> anyhow::Result<String> {
    // The name's ending turns escaping on.
    Ok(Environment::new().render_named_str("page.html", template, values)?)
}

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
            rank => standing.rank,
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
    let html = render(include_str!("tables.html"), values)?;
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
        absences => Vec::from_iter(summary.sat_out.iter().map(ToString::to_string)),
        plots => render(include_str!("plots.html"), context! { plots => plots(scoreboard, summary) })?,
        planned => summary.unmet_plan(),
        forfeit_count => summary.forfeit_count(),
        tables => tables(summary)?,
    };
    let title = format!("{}: {} games", summary.game, summary.games);
    write_page(Kind::Report, path, &title, &render(include_str!("report.html"), values)?)
}

pub(crate) fn write_tuning(path: &Path, about: &str, plots: &[Plot]) -> anyhow::Result<()> {
    let title = "Tuning";
    let template = concat!(r#"<h1>{{ title }}</h1><p class="faint">{{ about }}</p>"#, include_str!("plots.html"));
    write_page(Kind::TuningPage, path, title, &render(template, context! { title, about, plots })?)
}

pub(crate) fn write_page(kind: Kind, path: &Path, title: &str, body: &str) -> anyhow::Result<()> {
    let styles = concat!(include_str!("../../page/viewer/tables.css"), include_str!("report.css"));
    kind.write_bytes(path, render(include_str!("page.html"), context! { title, styles, body })?.as_bytes())
}
