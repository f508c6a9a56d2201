//! The rules of Tic Tac Two and Tic Tac Trek, the UGI protocol, and a search for both games.
//!
//! - [`game`] holds a game: positions, moves, results, undo and the deal.
//! - [`protocol`] reads and writes the lines that engines and hosts exchange.
//! - [`search`] chooses moves.
//! - [`engine`] puts them together as a whole UGI engine, whose lines the caller carries.
//! - [`pgn`] reads and writes games as PGN.
//! - [`run`] reads the games that `tictac match` has stored.
//!
//! These need none of the default features, which add the `tictac` command, and they build for WebAssembly.

#![warn(missing_docs, unreachable_pub)]

pub mod engine;
#[doc(hidden)]
pub mod exchange;
pub mod game;
// Some of these also hold what only the `tictac` command uses.
#[cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]
pub mod pgn;
pub mod protocol;
#[cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]
pub mod run;
pub mod search;
mod solve;
#[cfg_attr(not(feature = "tools"), allow(dead_code))]
mod text;

#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod fuzz;
#[cfg(feature = "tools")]
mod host;

/// Locks a mutex even if it is poisoned, since the panic that poisoned it has already ended the program's work.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Whether `bytes` more can be allocated, with headroom left over. It is worth asking, as a failure ends the process.
fn has_room(bytes: usize) -> bool {
    /// For small allocations, and for the 64 MiB of address space that glibc reserves for a new thread.
    const HEADROOM: usize = 80 << 20;
    // Without `black_box`, the compiler would remove the allocation.
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes.saturating_add(HEADROOM)).is_ok()
}
