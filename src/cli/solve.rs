//! `tictac solve`.

use std::cmp::Ordering;
use std::fmt;
use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Context;
use serde::Serialize;

use super::{Status, show};
use crate::game::RuleSet;
use crate::game::two::{Position, geometry};
use crate::host::rule_sets::RuleSetParser;
use crate::host::solving;
use crate::solve::solver::Counts;
use crate::solve::table::{FORMAT, Table, TableId};
use crate::solve::{self, SIZES, Value};

/// Solve a rule set of Tic Tac Two, so that the engine plays it perfectly
#[derive(clap::Args)]
#[command(after_help = "A 5x5 table takes 139 MB on disk.\n\nExample:\n  tictac solve --game two-hard")]
pub(super) struct Args {
    /// The rule set
    #[arg(long, value_name = "G", value_parser = RuleSetParser::OfferingTwo, default_value_t)]
    game: RuleSet,
    /// The board's width; each side has four pieces
    #[arg(long, value_name = "4|5", default_value_t = 5, value_parser = clap::value_parser!(u8).range(SIZES[0] as i64..=SIZES[1] as i64))]
    size: u8,
    /// The folder for the table [default: your cache folder, where the engine looks]
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Start {
    fen: String,
    /// The value without the repetition rule.
    value: String,
    /// Under the repetition rule: `win`, `draw` or `loss`.
    with_repetition: &'static str,
}

#[derive(Serialize)]
struct Solved {
    game: &'static str,
    size: u8,
    format: u32,
    #[serde(flatten)]
    counts: Counts,
    starts: Vec<Start>,
    path: String,
    bytes: u64,
    seconds: f64,
}

impl fmt::Display for Solved {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Counts { positions, wins, draws, losses, longest_win, longest_loss, repetition } = self.counts;
        writeln!(f, "Solved {} on {1}x{1} in {2:.1} s", self.game, self.size, self.seconds)?;
        writeln!(
            f,
            "{positions} positions: {wins} wins, {draws} draws and {losses} losses for the side to move, on the board"
        )?;
        writeln!(f, "The longest win takes {longest_win} plies, and the longest loss {longest_loss}")?;
        if repetition.draws < draws {
            writeln!(f, "Repetition turns {} draws into wins, and {} into losses", repetition.wins, repetition.losses)?;
        }
        for Start { fen, value, with_repetition } in &self.starts {
            match value.starts_with(with_repetition) {
                true => writeln!(f, "  {fen}  {value}")?,
                false => writeln!(f, "  {fen}  {value} on the board, {with_repetition} by repetition")?,
            }
        }
        if repetition.draws < draws {
            writeln!(f, "These are the table's values; a draw may hide a rare win by repetition")?;
        }
        write!(f, "Stored {:.1} MB in {}", self.bytes as f64 / 1e6, self.path)
    }
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let rules = solving::rules_of(self.game)?;
        let folder =
            self.tables.or_else(solve::default_folder).context("there is no cache folder; give --tables DIR")?;
        let (id, start) = (TableId { rule_set: self.game, size: self.size }, Instant::now());
        let (counts, path) = (solving::solve_into(&folder, id)?, folder.join(id.file_name()));

        // Read back from the file, which shows that it opens.
        let table = Table::open(File::open(&path)?, id).map_err(anyhow::Error::msg)?;
        let starts = geometry::centres(self.size).iter().map(|grid| {
            let position = Position::empty(rules, self.size, grid);
            let value = table.value(&position).map_err(anyhow::Error::msg)?;
            let with_repetition = match value.cmp(&Value::Draw) {
                Ordering::Greater => "win",
                Ordering::Equal => "draw",
                Ordering::Less => "loss",
            };
            Ok(Start { fen: position.to_string(), value: value.on_the_board().to_string(), with_repetition })
        });
        let solved = Solved {
            game: self.game.name(),
            size: self.size,
            format: FORMAT,
            counts,
            starts: starts.collect::<anyhow::Result<_>>()?,
            bytes: fs::metadata(&path)?.len(),
            path: path.display().to_string(),
            seconds: start.elapsed().as_secs_f64(),
        };
        show(&solved, self.json).map(|()| Status::Ok)
    }
}
