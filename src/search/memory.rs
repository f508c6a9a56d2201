//! Finds out whether memory can be had before it is used, since running out ends the process.

use std::fs;
use std::path::Path;

/// For all the small allocations, and the address space that glibc sets aside for a new thread's.
const SPARE: usize = 80 << 20;

/// Whether the address space has room for `bytes` more, and some to spare.
pub(crate) fn has_room(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let has_room = probe.try_reserve_exact(bytes.saturating_add(SPARE)).is_ok();
    // Or the compiler would drop the allocation.
    std::hint::black_box(probe);
    has_room
}

/// Whether a Linux container's limit allows `bytes` in all. It grants any amount, and kills whoever uses too much.
pub(crate) fn fits_container(bytes: usize) -> bool {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    least_limit(&groups, Path::new("/sys/fs/cgroup")).is_none_or(|limit| bytes.saturating_add(SPARE / 4) <= limit)
}

/// Of the process's control groups and those above them, in either version.
fn least_limit(groups: &str, root: &Path) -> Option<usize> {
    let limit_of = |line: &str| {
        let (folder, file, group) = match line.split_once(':')?.1.split_once(":/")? {
            ("", group) => (root.to_owned(), "memory.max", group),
            ("memory", group) => (root.join("memory"), "memory.limit_in_bytes", group),
            _ => return None,
        };
        let read = |group| fs::read_to_string(folder.join(group).join(file)).ok()?.trim().parse::<usize>().ok();
        Path::new(group).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit_of).min()
}

#[cfg(all(test, feature = "tools"))]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_above_a_group_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in
            [("a/b/memory.max", "max\n"), ("a/memory.max", "900\n"), ("memory/memory.limit_in_bytes", "700\n")]
        {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), limit).unwrap();
        }
        assert_eq!(least_limit("0::/a/b\n", root.path()), Some(900));
        assert_eq!(least_limit("4:memory:/docker/c\n0::/a\n", root.path()), Some(700));
        assert_eq!(least_limit("3:cpu:/a\n0::/\n", root.path()), None);
    }
}
