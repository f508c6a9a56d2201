//! `report --feedback`: a page for each bot's author. It names no rival, no seed and no path.

mod board;
mod forfeits;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Context;
use minijinja::context;

use self::board::Board;
use self::forfeits::Group;
use super::outputs::Kind;
use super::report::{self, Scrubber, Standing, Summary};
use super::review::{Mistake, Review, worst_of};
use crate::run::{Run, Settings, Unfit};
use crate::text;

/// Leaves room for a number and the ending in the 255 bytes of a file's name.
const LONGEST_STEM: usize = 230;

/// The path of each engine's page, dropped engines included. A character that some system forbids becomes, say, `%2F`.
pub(crate) fn pages(folder: &Path, settings: &Settings) -> BTreeMap<String, PathBuf> {
    let mut taken = HashSet::new();
    let mut page = |name: &str| {
        let spell = |c: char| if r#"/\:*?"<>|"#.contains(c) { format!("%{:02X}", c as u8) } else { c.into() };
        let stem: String = text::one_line(name).chars().map(spell).collect();
        let stem = text::head(&stem, LONGEST_STEM);
        // Some systems take two names for one if they differ only in letter case.
        let mut files = [format!("{stem}.html")].into_iter().chain((2..).map(|number| format!("{stem}-{number}.html")));
        folder.join(files.find(|file| taken.insert(file.to_lowercase())).unwrap_or_default())
    };
    settings.engines.iter().map(|engine| (engine.name.clone(), page(&engine.name))).collect()
}

pub(crate) fn write(pages: &BTreeMap<String, PathBuf>, run: &Run, summary: &Summary) -> anyhow::Result<()> {
    let scrubber = Scrubber::new(&run.settings)?;
    let (forfeits, mistakes) = (Group::all(run, &scrubber)?, Review::default().worst_mistakes(run)?);
    for stale in run.settings.dropped.iter().flat_map(|name| pages.get(name)) {
        if Kind::Feedback.wrote(stale).unwrap_or(false) {
            std::fs::remove_file(stale).with_context(|| format!("cannot remove {}", stale.display()))?;
        }
    }
    for standing @ Standing { name, record, played, rank, .. } in &summary.standings {
        let with_board =
            |it: &Mistake| anyhow::Ok(context! { it, merit => it.merit(), cost => it.cost(), board => Board::of(it)? });
        let worst = worst_of(mistakes.iter().filter(|mistake| mistake.player == *name)).into_iter().map(with_board);
        let last_words = match run.settings.absence(name).map(|absence| &absence.why) {
            Some(Unfit::Handshake { stderr, .. }) => scrubber.lines(stderr),
            _ => String::new(),
        };
        let values = context! {
            standing,
            game => summary.game,
            engines => summary.standings.len(),
            is_tied => summary.standings.iter().filter(|other| other.rank == *rank).count() > 1,
            is_finished => summary.unmet_plan().is_none(),
            points => record.points().to_string(),
            score => record.score_text(),
            played => played.games(),
            walkovers => [record.wins - played.wins, record.losses - played.losses],
            last_words,
            forfeits => forfeits.get(name),
            mistakes => worst.collect::<anyhow::Result<Vec<_>>>()?,
            styles => include_str!("feedback.css"),
        };
        let title = format!("tictac: feedback for {name}");
        report::write_page(Kind::Feedback, &pages[name], &title, include_str!("feedback.html"), values)?;
    }
    Ok(())
}
