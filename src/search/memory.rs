//! Asks for memory before relying on it, because a failed allocation ends the process.

/// Kept free for small allocations, and for the 64 MiB of address space that glibc reserves for a new thread.
const HEADROOM: usize = 80 << 20;

/// Whether `bytes` more can be allocated, with headroom left over.
pub(super) fn has_room(bytes: usize) -> bool {
    // Without `black_box`, the compiler would remove the allocation.
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes.saturating_add(HEADROOM)).is_ok()
}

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
