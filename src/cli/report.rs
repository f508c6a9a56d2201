//! `tictac report`.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::bail;
use serde::Serialize;

use super::{Status, show};
use crate::host::outputs::{self, Kind};
use crate::host::report::{self, Anchor, Merged, Stats, Summary};
use crate::host::stats::{Pentanomial, Verdict};
use crate::host::{console, feedback, files, viewer};
use crate::run::{Run, Sprt};
use crate::text::{self, count};

/// The most that one number of `--counts` may be.
const MOST_PAIRS: u64 = 1_000_000_000_000;
const LARGEST_ELO: f64 = 100_000.0;

/// Summarise a run, or merge its shards
#[derive(clap::Args)]
#[command(after_help = "\
With an SPRT, the exit status is as for match: 0 for H1, 1 for H0, 3 for no verdict.

Example:
  tictac report runs/big/shard-* --sprt elo0=0 elo1=10 --html big.html
  tictac report runs/class --site public
  tictac report runs/class --csv grades.csv --feedback feedback
  tictac report --counts 12,48,110,61,19")]
pub(super) struct Args {
    /// A run's folder, or those of its shards
    #[arg(value_name = "DIR", required_unless_present_any = ["counts", "sprt"], conflicts_with = "counts")]
    folders: Vec<PathBuf>,
    /// Compute from the numbers of pairs that scored 0, 0.5, 1, 1.5 and 2 points
    #[arg(long, value_name = "LL,LD,DD,WD,WW", value_parser = parse_counts)]
    counts: Option<Pentanomial>,
    /// Test as match does: elo0=E elo1=E [alpha=A] [beta=B] [model=M] [default: the run's own]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    sprt: Vec<String>,
    /// Also write the report as a web page
    #[arg(long, value_name = "FILE", conflicts_with = "counts")]
    html: Option<PathBuf>,
    /// Also write a static web site with the standings and every game
    #[arg(long, value_name = "FOLDER", conflicts_with = "counts")]
    site: Option<PathBuf>,
    /// Also write all the games as PGN
    #[arg(long, value_name = "FILE", conflicts_with = "counts")]
    pgn: Option<PathBuf>,
    /// Also write the standings as CSV, for a spreadsheet
    #[arg(long, value_name = "FILE", conflicts_with = "counts")]
    csv: Option<PathBuf>,
    /// Also write a page for each bot's author, NAME.html, with its rank, forfeits and worst mistakes
    #[arg(long, value_name = "DIR", conflicts_with = "counts")]
    feedback: Option<PathBuf>,
    /// Give this engine this rating, and rate the others against it [default: against their average]
    #[arg(long, value_name = "NAME=ELO", value_parser = parse_anchor, conflicts_with = "counts")]
    anchor: Option<Anchor>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct CountsReport {
    games: u64,
    standings: [(); 0],
    stats: Stats,
}

impl fmt::Display for CountsReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n{}", count(self.games, "game"), self.stats)
    }
}

fn parse_counts(text: &str) -> Result<Pentanomial, &'static str> {
    let counts = text
        .trim_matches(['[', ']'])
        .split(',')
        .map(|count| count.trim().parse().ok().filter(|&count: &u64| count <= MOST_PAIRS));
    let counts = counts.collect::<Option<Vec<u64>>>().and_then(|counts| counts.try_into().ok());
    counts.ok_or("give five whole numbers of up to 10^12, such as 12,48,110,61,19")
}

fn parse_anchor(word: &str) -> Result<Anchor, &'static str> {
    let anchor = word.rsplit_once('=').and_then(|(name, elo)| {
        let elo = text::ascii_marks(elo).trim().parse().ok().filter(|elo: &f64| elo.abs() <= LARGEST_ELO)?;
        Some(Anchor { name: name.into(), elo })
    });
    anchor.ok_or("write an engine's name and a rating of up to 100000, such as reference=1500")
}

fn status_of(stats: Option<&Stats>) -> Status {
    match stats.filter(|stats| stats.sprt.is_some()).map(|stats| stats.verdict) {
        None | Some(Some(Verdict::H1)) => Status::Ok,
        Some(Some(Verdict::H0)) => Status::Failed,
        Some(None) => Status::NoVerdict,
    }
}

/// Prints a summary and its warnings.
pub(super) fn conclude(summary: &Summary, json: bool) -> anyhow::Result<Status> {
    show(summary, json)?;
    // The text has already said who sat out.
    summary.sat_out.iter().filter(|_| json).for_each(console::warn);
    summary.warnings.iter().for_each(console::warn);
    if let Some(why) = summary.stats.as_ref().and_then(|stats| stats.void.as_ref()) {
        bail!("the test shows no gain, as {why}. Mend that engine, and begin a new test");
    }
    Ok(status_of(summary.stats.as_ref()))
}

impl Args {
    /// The feedback's mistakes are judged by an engine.
    pub(super) fn starts_engines(&self) -> bool {
        self.feedback.is_some()
    }

    pub(super) fn run(mut self) -> anyhow::Result<Status> {
        // `--sprt` takes every word after it, so folders that come last land there.
        let folders_given_last = self.sprt.extract_if(.., |word| !word.contains('=') || Path::new(word).is_dir());
        self.folders.extend(folders_given_last.map(PathBuf::from));
        if let Some(stray) = self.folders.first().filter(|_| self.counts.is_some()) {
            bail!("--sprt: {} is not KEY=VALUE", stray.display());
        }
        let sprt = Sprt::of_flag(&self.sprt)?;
        if let Some(counts) = self.counts {
            let games = 2 * counts.iter().sum::<u64>();
            let counted = CountsReport { games, standings: [], stats: Stats::of_counts(counts, sprt) };
            return show(&counted, self.json).map(|()| status_of(Some(&counted.stats)));
        }
        let run = Run::open(&files::expanded(self.folders)?)?;
        let front = self.site.as_deref().map(viewer::Site::front);
        let named = [
            ("--html", Kind::Report, &self.html),
            ("--site", Kind::SitePage, &front),
            ("--pgn", Kind::Games, &self.pgn),
            ("--csv", Kind::Standings, &self.csv),
        ];
        let pages = self.feedback.as_deref().map(|folder| feedback::pages(folder, &run.settings)).unwrap_or_default();
        let of_bots = pages.values().map(|path| ("--feedback", Some(Kind::Feedback), Some(path.as_path())));
        let named = named.map(|(flag, kind, path)| (flag, Some(kind), path.as_deref()));
        outputs::check(named.into_iter().chain(of_bots), None)?;
        let Merged { settings, scoreboard, summary } = report::merge(&run, sprt, self.anchor, |_| Ok(()))?;
        let is_round_robin = !settings.gauntlet && settings.sprt.is_none();
        if let Some(planned) = summary.unmet_plan().filter(|_| is_round_robin && self.csv.is_some()) {
            let left = count(planned - summary.games - summary.walkovers, "game");
            let of_shards = if run.is_sharded() { " for each shard, and name all their folders here" } else { "" };
            bail!(
                "--csv: the run has {left} still to play, so its standings are no grades yet. To finish it, give its \
                 match command again{of_shards}"
            );
        }

        self.csv.map(|path| report::write_csv(&path, &summary)).transpose()?;
        self.html.map(|path| report::write_html(&path, &settings, &scoreboard, &summary)).transpose()?;
        self.pgn.map(|path| report::write_pgn(&path, &run)).transpose()?;
        if let Some(folder) = self.site {
            console::notice(format!("The site is {}", viewer::Site::write(&folder, &run, &summary)?.display()));
        }
        if let Some(folder) = self.feedback {
            feedback::write(&pages, &run, &summary)?;
            console::notice(format!("The feedback is in {}, a page for each engine", folder.display()));
        }
        conclude(&summary, self.json)
    }
}
