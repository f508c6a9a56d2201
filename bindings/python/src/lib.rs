//! `tictac._native`: the part of the Python package that is written in Rust.

mod arrays;
mod game;
mod search;
mod server;
mod words;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use tictac::game::RuleSet;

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

fn seed_or_fresh(seed: Option<&Bound<PyAny>>) -> PyResult<u64> {
    seed.map_or_else(fresh_seed, |seed| whole_number("seed", seed, u64::MAX))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<game::Game>()?;
    module.add_class::<server::Server>()?;
    let names: Vec<&str> = RuleSet::all().map(RuleSet::name).collect();
    module.add("RULE_SETS", pyo3::types::PyTuple::new(module.py(), names)?)?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))
}
