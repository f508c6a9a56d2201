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

pub(crate) mod bits;
pub(crate) mod cpu;
mod diagram;
mod error;
mod hosted;
mod outcome;
pub(crate) mod random;
mod rule_set;
mod syntax;
pub(crate) mod text;
pub mod trek;
pub mod two;

pub use error::{FenError, IllegalMove, UnknownRuleSet};
pub use hosted::{Game, Move, Setup};
pub(crate) use hosted::{Play, USUAL_MOVE_LIMIT};
pub use outcome::{Outcome, Reason, Side};
pub use rule_set::RuleSet;
pub(crate) use rule_set::Rules;
