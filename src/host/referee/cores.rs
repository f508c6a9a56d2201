//! Each of the games that are played at once has cores of its own, also among several runs.

pub(super) use system::Cores;

#[cfg(target_os = "linux")]
mod system {
    use std::os::linux::net::SocketAddrExt;
    use std::os::unix::net::{SocketAddr, UnixDatagram};

    use anyhow::Context;
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    use crate::host::console;
    use crate::run::Shard;

    pub(crate) struct Cores {
        /// Those that this run has claimed come first. With too few, jobs share them.
        in_order: Vec<usize>,
        for_a_job: usize,
        _claims: Vec<UnixDatagram>,
    }

    /// A socket's abstract name is a lock for the whole machine that needs no file, and ends with its process.
    fn claim(core: usize) -> Option<UnixDatagram> {
        UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(format!("tictac-core-{core}")).ok()?).ok()
    }

    impl Cores {
        pub(crate) fn claim(jobs: usize, threads: usize, shard: Option<Shard>) -> anyhow::Result<Self> {
            let allowed = sched_getaffinity(None).context("cannot list the cores")?;
            let mut others: Vec<usize> = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect();
            let for_a_job = threads.min(others.len());
            let wanted = for_a_job * jobs;
            // Shards are spread evenly even when no core is free.
            let first = shard.map_or(0, Shard::earlier) * wanted % others.len().max(1);
            others.rotate_left(first);
            let free = others.iter().filter_map(|&core| Some((core, claim(core)?)));
            let (mut in_order, _claims): (Vec<_>, _) = free.take(wanted).unzip();
            if in_order.len() < wanted.min(others.len()) {
                console::warn("another run has taken some of the cores, so the engines of the two may slow each other");
            }
            others.retain(|core| !in_order.contains(core));
            in_order.extend(others);
            Ok(Self { in_order, for_a_job, _claims })
        }

        /// Binds the calling thread, and so every engine that it starts.
        pub(crate) fn bind(&self, job: usize) -> anyhow::Result<()> {
            let mut own = CpuSet::new();
            self.in_order
                .iter()
                .cycle()
                .skip(job * self.for_a_job)
                .take(self.for_a_job)
                .for_each(|&core| own.set(core));
            sched_setaffinity(None, &own).context("cannot bind a game to its cores")
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub(crate) struct Cores;

    impl Cores {
        pub(crate) fn claim(_jobs: usize, _threads: usize, _shard: Option<crate::run::Shard>) -> anyhow::Result<Self> {
            crate::host::console::warn("--affinity has no effect on this system, only on Linux");
            Ok(Self)
        }

        pub(crate) fn bind(&self, _job: usize) -> anyhow::Result<()> {
            Ok(())
        }
    }
}
