//! Tic Tac Two solved: the solver, and the table files that hold its results.

#[cfg(feature = "tools")]
mod draws;
mod layout;
#[cfg(feature = "tools")]
mod plane;
pub(crate) mod repetition;
#[cfg(feature = "tools")]
pub(crate) mod retrograde;
#[cfg(feature = "tools")]
mod solver;
#[cfg(feature = "tools")]
mod sweep;
pub(crate) mod table;
mod tables;
mod value;

pub(crate) use tables::{Tables, default_folder, file_name};
pub(crate) use value::Value;

/// The board sizes that have tables.
pub(crate) const SIZES: [u8; 2] = [4, 5];
