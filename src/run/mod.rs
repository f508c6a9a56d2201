//! A run: the settings and the games that `tictac match --out` stores in a folder. [`Run`] reads them.
//!
//! ```
//! let run = tictac::run::Run::open(&["tests/data/run-v2"])?;
//! let mut games = Vec::new();
//! let warnings = run.read_games(|game| games.push(game))?;
//! assert!(games.len() == 12 && warnings.is_empty());
//! # Ok::<(), std::io::Error>(())
//! ```

mod absence;
mod as_pgn;
mod book_maker;
pub(crate) mod difference;
mod engine;
mod entrant;
mod fingerprint;
mod folder;
mod merge;
pub(crate) mod openings;
mod options;
mod reader;
mod record;
mod schedule;
pub(crate) mod settings;
mod shard;
mod sprt;
pub(crate) mod stored;
mod termination;
mod time_control;
mod warning;

pub(crate) use absence::{Absence, Unfit};
pub(crate) use book_maker::{BookMaker, MOST_DISTINCT};
pub(crate) use engine::{Confinement, EngineSpec, Limits, Program, is_script};
pub(crate) use entrant::{Comparison, Entrant};
pub(crate) use fingerprint::{Fingerprint, Hashed, Part};
pub(crate) use folder::Folder;
pub use merge::Run;
pub(crate) use options::Options;
pub(crate) use reader::Findings;
pub use record::{GameRecord, Ply};
pub(crate) use schedule::{Schedule, ScheduledGame};
pub(crate) use settings::{Settings, Terms};
pub(crate) use shard::Shard;
pub(crate) use sprt::{Model, Sprt};
pub(crate) use termination::result_or_none;
pub use termination::{Forfeit, ForfeitReason, GameResult, Termination};
pub(crate) use time_control::TimeControl;
pub(crate) use warning::Warning;
