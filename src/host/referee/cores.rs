//! Gives each of the games that are played at once its own cores, which other runs on the machine leave alone.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::thread;
use std::time::Duration;

use anyhow::{Context, ensure};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use crate::host::{console, interrupt};
use crate::run::Shard;

const WAIT_FOR_A_CORE: Duration = Duration::from_millis(200);

pub(super) struct Cores {
    /// How many games can be played at once.
    pub jobs: usize,
    /// The cores, with those that this run has claimed first. If there are too few, jobs share them.
    in_order: Vec<usize>,
    for_a_job: usize,
    _claims: Vec<UnixDatagram>,
}

/// A socket's abstract name is a lock for the whole machine that needs no file, and ends with its process.
fn claim(core: usize) -> Option<UnixDatagram> {
    UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(format!("tictac-core-{core}")).ok()?).ok()
}

impl Cores {
    /// Games that keep clocks never share a core with another run, which could make an engine late.
    pub(super) fn claim(jobs: usize, threads: usize, shard: Option<Shard>, is_timed: bool) -> anyhow::Result<Self> {
        let allowed = sched_getaffinity(None).context("cannot list the cores")?;
        let mut others: Vec<usize> = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect();
        let for_a_job = threads.min(others.len());
        let wanted = for_a_job * jobs;
        // Shards are spread evenly even when no core is free.
        let first = shard.map_or(0, Shard::earlier) * wanted % others.len().max(1);
        others.rotate_left(first);
        let claim_free = || others.iter().filter_map(|&core| Some((core, claim(core)?))).take(wanted);
        let mut claimed = Vec::from_iter(claim_free());
        if is_timed && claimed.len() < for_a_job {
            console::notice("Waiting for a core, as other runs have taken them all");
        }
        while is_timed && claimed.len() < for_a_job {
            claimed.clear();
            thread::sleep(WAIT_FOR_A_CORE);
            ensure!(!interrupt::requested(), "interrupted");
            claimed.extend(claim_free());
        }
        let is_short = is_timed && claimed.len() < wanted.min(others.len());
        let jobs = if is_short { claimed.len() / for_a_job } else { jobs };
        let (mut in_order, _claims): (Vec<_>, _) = claimed.into_iter().unzip();
        others.retain(|core| !in_order.contains(core));
        in_order.extend(others);
        Ok(Self { jobs, in_order, for_a_job, _claims })
    }

    /// Binds the calling thread, and so every engine that it starts.
    pub(super) fn bind(&self, job: usize) -> anyhow::Result<()> {
        let mut own = CpuSet::new();
        for place in job * self.for_a_job..(job + 1) * self.for_a_job {
            own.set(self.in_order[place % self.in_order.len()]);
        }
        sched_setaffinity(None, &own).context("cannot bind a game to its cores")
    }
}
