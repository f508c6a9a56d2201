//! `--affinity`: each of the games that are played at once has cores of its own.

/// Binds the calling thread, and so every engine that it starts, to its job's `count` cores. With too few cores, jobs
/// share them.
#[cfg(target_os = "linux")]
pub(super) fn bind(job: usize, count: usize) -> anyhow::Result<()> {
    use anyhow::Context;
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    let (allowed, mut own) = (sched_getaffinity(None).context("--affinity cannot list the cores")?, CpuSet::new());
    let allowed: Vec<usize> = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect();
    let count = count.min(allowed.len());
    allowed.iter().cycle().skip(job * count).take(count).for_each(|&core| own.set(core));
    sched_setaffinity(None, &own).context("--affinity cannot bind a game to its cores")
}

#[cfg(not(target_os = "linux"))]
pub(super) fn bind(_job: usize, _count: usize) -> anyhow::Result<()> {
    crate::host::console::warn_once("--affinity has no effect on this system, only on Linux".into());
    Ok(())
}
