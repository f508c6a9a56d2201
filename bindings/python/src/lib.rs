//! `tictac._native`: the part of the Python package that is written in Rust.

mod arrays;
mod game;
mod position;
mod search;
mod server;
mod table;
mod words;

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use tictac::game::RuleSet;
use tictac::run::Run;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn refusal(why: impl ToString) -> PyErr {
    PyValueError::new_err(why.to_string())
}

/// It comes from the operating system, so processes that were forked from one another do not share it.
fn fresh_seed() -> PyResult<u64> {
    getrandom::u64().map_err(|why| PyOSError::new_err(why.to_string()))
}

/// Reads an integer argument. One that is out of range is a `ValueError`, like any other refusal.
fn whole_number(name: &str, value: &Bound<PyAny>, most: u64) -> PyResult<u64> {
    let number = match value.extract::<u64>() {
        Err(error) if error.is_instance_of::<pyo3::exceptions::PyTypeError>(value.py()) => return Err(error),
        number => number.ok().filter(|&number| number <= most),
    };
    number.ok_or_else(|| refusal(format!("{name} must be from 0 to {most}, not {value}")))
}

fn read_seed(seed: Option<&Bound<PyAny>>) -> PyResult<Option<u64>> {
    seed.map(|seed| whole_number("seed", seed, u64::MAX)).transpose()
}

/// The games of a run that count, each as its line of JSON, and the warnings of what was left out.
#[pyfunction]
fn read_run(py: Python, folder: PathBuf) -> PyResult<(Vec<String>, Vec<String>)> {
    let mut games = Vec::new();
    match py.detach(|| Run::open(&[folder])?.read_games(|game| games.push(game.to_string()))) {
        Ok(warnings) => Ok((games, warnings)),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(refusal(error)),
        Err(error) => Err(error.into()),
    }
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<game::Game>()?;
    module.add_class::<server::Server>()?;
    module.add_function(wrap_pyfunction!(read_run, module)?)?;
    let names: Vec<&str> = RuleSet::all().map(RuleSet::name).collect();
    module.add("RULE_SETS", pyo3::types::PyTuple::new(module.py(), names)?)?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))
}
