//! Chooses moves.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//! use tictac::game::{Game, Setup};
//! use tictac::search::{Limits, Searcher};
//!
//! let mut game = Game::start(Setup::new("two-hard".parse()?));
//! game.play_all("c3 b2 c4 b3")?;
//! let best = Searcher::new().search(&game, &Limits::new().depth(3), &AtomicBool::new(false), |_| {});
//! assert_eq!(best.map(|mv| mv.to_string()).as_deref(), Some("c2"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clock;
mod control;
mod deepen;
mod limits;
mod memory;
mod report;
mod searcher;
mod transpositions;
mod trek;
mod two;

pub use clock::{Clock, SystemClock};
pub(crate) use control::Listener;
pub(crate) use deepen::FULL_SKILL;
pub use limits::Limits;
pub use report::{Line, Progress, Report, Score};
pub use searcher::Searcher;
pub(crate) use searcher::{Tuning, USUAL_HASH_MIB};
#[cfg(feature = "tools")]
pub(crate) use trek::train::train;
