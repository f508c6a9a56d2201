//! Tic Tac Two solved: the solver, and the table files that hold its results.

mod layout;
pub(crate) mod repetition;
#[cfg(feature = "tools")]
pub(crate) mod solver;
pub(crate) mod table;
mod tables;
mod value;

pub(crate) use tables::{Tables, default_folder, folder_named};
#[cfg(feature = "tools")]
pub(crate) use tables::{has_current_table, solve_command};
pub(crate) use value::Value;

/// The board sizes that have tables.
pub(crate) const SIZES: [u8; 2] = [4, 5];
/// No result on the board takes more plies in a table with repetition. The solver checks this.
pub(crate) const LONGEST_ON_THE_BOARD: u8 = 28;
