//! A run: the settings and the games that `tictac match --out` stores in a folder. [`Run`] is its one reader.
//!
//! ```
//! let run = tictac::run::Run::open(&["tests/data/run-v2"])?;
//! let mut games = Vec::new();
//! let warnings = run.read_games(|game| games.push(game))?;
//! assert!(games.len() == 12 && warnings.is_empty());
//! # Ok::<(), std::io::Error>(())
//! ```

mod as_pgn;
mod book_maker;
pub(crate) mod difference;
mod engine_config;
mod folder;
pub(crate) mod journal;
mod merge;
pub(crate) mod openings;
mod options;
mod reader;
mod record;
mod schedule;
pub(crate) mod settings;
mod sprt;
mod time_control;
mod warning;

pub(crate) use book_maker::{BookMaker, MOST_DISTINCT};
pub(crate) use engine_config::{EngineConfig, is_script};
pub(crate) use folder::Folder;
pub(crate) use options::Options;
pub use reader::Run;
pub use record::{Forfeit, GameRecord, GameResult};
pub(crate) use schedule::{Schedule, ScheduledGame};
pub(crate) use settings::{Absence, Settings, Shard};
pub(crate) use sprt::{Model, Sprt};
pub(crate) use time_control::TimeControl;
pub(crate) use warning::Warning;
