//! Asks whether a container allows a table, before relying on it.

/// Whether a container's memory limit allows a table of `bytes`. Allocating cannot show this: in a Linux container
/// the allocation succeeds, and the process is killed later, when it uses the memory.
#[cfg(target_os = "linux")]
pub(super) fn fits_container(bytes: usize) -> bool {
    /// What the engine needs beside its table.
    const ENGINE_BYTES: u64 = 20 << 20;
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // sysinfo panics if it is asked for the limits where it could not read the machine's memory.
    let limits = (system.total_memory() > 0).then(|| system.cgroup_limits()).flatten();
    limits.is_none_or(|limits| (bytes as u64).saturating_add(ENGINE_BYTES) <= limits.total_memory)
}

#[cfg(not(target_os = "linux"))]
pub(super) fn fits_container(_bytes: usize) -> bool {
    true
}
