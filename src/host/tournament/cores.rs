//! `--affinity`: each game that is being played has cores of its own.

use std::sync::{Mutex, PoisonError};

use super::settings::Settings;

/// A *seat* is the share of the cores that one game has.
pub(super) struct Cores {
    allowed: Vec<usize>,
    per_seat: usize,
    free_seats: Mutex<Vec<usize>>,
}

pub(super) struct Seat<'a> {
    pub number: usize,
    cores: &'a Cores,
}

impl Cores {
    pub(super) fn new(settings: &Settings) -> anyhow::Result<Self> {
        let allowed = system::allowed()?;
        let per_seat = settings.most_threads().clamp(1, allowed.len().max(1));
        Ok(Self { allowed, per_seat, free_seats: Mutex::new((0..settings.concurrency).rev().collect()) })
    }

    /// Binds the calling thread, and so every engine that it starts. With too few cores, seats share them.
    pub(super) fn take_seat(&self) -> anyhow::Result<Seat<'_>> {
        let number = self.free_seats.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or(0);
        system::bind(self.allowed.iter().copied().cycle().skip(number * self.per_seat).take(self.per_seat))?;
        Ok(Seat { number, cores: self })
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.cores.free_seats.lock().unwrap_or_else(PoisonError::into_inner).push(self.number);
    }
}

#[cfg(target_os = "linux")]
mod system {
    use anyhow::Context;
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    pub(super) fn allowed() -> anyhow::Result<Vec<usize>> {
        let set = sched_getaffinity(None).context("--affinity cannot list the cores")?;
        Ok((0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core)).collect())
    }

    pub(super) fn bind(cores: impl Iterator<Item = usize>) -> anyhow::Result<()> {
        let mut set = CpuSet::new();
        cores.for_each(|core| set.set(core));
        sched_setaffinity(None, &set).context("--affinity cannot bind a game to its cores")
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub(super) fn allowed() -> anyhow::Result<Vec<usize>> {
        crate::host::console::warn("--affinity has no effect on this system, only on Linux");
        Ok(Vec::new())
    }

    pub(super) fn bind(_cores: impl Iterator<Item = usize>) -> anyhow::Result<()> {
        Ok(())
    }
}
