//! `report.html`: one page that needs no other file and no script.

use std::path::Path;

use minijinja::{Environment, Value, context};

use super::plot::{Plot, plots};
use super::scoreboard::Scoreboard;
use super::standings::Wdl;
use super::summary::{Stats, Summary};
use super::text::rounded;
use crate::host::outputs::Kind;
use crate::run::Settings;

fn render(template: &str, values: Value) -> anyhow::Result<String> {
    // The name's ending turns escaping on.
    Ok(Environment::new().render_named_str("page.html", template, values)?)
}

/// An SPRT's figures, with the places of zero and of the LLR on a bar from one bound to the other, in percent.
fn sprt_values(stats: &Stats) -> Option<Value> {
    let (sprt, llr) = stats.sprt.zip(stats.llr)?;
    let [lower, upper] = sprt.bounds();
    let place = |value: f64| (100.0 * (value - lower) / (upper - lower)).clamp(0.0, 100.0);
    let [lower, llr_text, upper] = [lower, llr, upper].map(|value| format!("{:.2}", rounded(value, 0.01)));
    Some(context! {
        verdict => stats.verdict,
        is_void => stats.void.is_some(),
        elo0 => sprt.elo0.to_string(),
        elo1 => sprt.elo1.to_string(),
        model => sprt.model,
        lower,
        upper,
        llr => llr_text,
        bar => [place(0.0), place(llr)],
    })
}

/// The HTML that this page shares with the viewer: how far the run has come, any verdict, and the tables.
pub(crate) fn tables(summary: &Summary) -> anyhow::Result<String> {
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
            note => standing.note,
            counts => [("won", wins), ("draw", draws), ("lost", losses), ("forfeit-lost", standing.forfeits)],
            score => standing.record.score_text(),
            rating => standing.rating_text(),
            against => against.iter().map(cell).collect::<Vec<_>>(),
        }
    });
    let Summary { game, games, walkovers, engines, anchor, progress, .. } = summary;
    let values = context! {
        rows => rows.collect::<Vec<_>>(),
        game, games, walkovers, engines, anchor, progress,
        planned => summary.unmet_plan().map(|planned| planned - summary.walkovers),
        x_score => summary.as_x.score_text(),
        stats => summary.stats.as_ref().map(Stats::rows),
        sprt => summary.stats.as_ref().and_then(sprt_values),
    };
    render(include_str!("tables.html"), values)
}

pub(crate) fn plots_as_html(plots: &[Plot]) -> anyhow::Result<String> {
    render(include_str!("plots.html"), context! { plots })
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
        plots => plots_as_html(&plots(scoreboard, summary))?,
        forfeit_count => summary.forfeit_count(),
        tables => tables(summary)?,
    };
    let title = format!("{}: {} games", summary.game, summary.games);
    write_page(Kind::Report, path, &title, include_str!("report.html"), values)
}

pub(crate) fn write_page(kind: Kind, path: &Path, title: &str, template: &str, values: Value) -> anyhow::Result<()> {
    let body = render(template, values)?;
    let styles = concat!(include_str!("../../page/viewer/tables.css"), include_str!("report.css"));
    kind.write_bytes(path, render(include_str!("page.html"), context! { title, styles, body })?.as_bytes())
}
