//! The rules of both games. Nothing here reads, writes, keeps time or searches.
//!
//! ```
//! use tictac::game::{Game, Setup};
//!
//! let mut game = Game::start(Setup::new("two-hard".parse()?));
//! game.play_all("c3 b2 c4 b3 c2")?;
//! assert_eq!(game.outcome().map(|outcome| outcome.result()), Some("p1win"));
//! game.undo(1);
//! assert_eq!(game.fen(), "5/2x2/1ox2/1o3/5 c3 x 2 2 4");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod bit_set;
pub(crate) mod cpu;
mod diagram;
mod error;
pub(crate) mod facts;
mod in_progress;
mod numbering;
mod outcome;
mod playout;
pub(crate) mod random;
mod rule_set;
mod syntax;
pub mod trek;
pub mod two;

pub use error::{FenError, FenErrorKind, IllegalMove, IllegalMoveKind, PositionError, UnknownRuleSet};
pub(crate) use in_progress::{AnyGame, USUAL_MOVE_LIMIT, split_history};
pub use in_progress::{Game, Move, Setup};
pub use outcome::{Outcome, Reason, Side};
pub use rule_set::RuleSet;
pub(crate) use rule_set::Rules;
