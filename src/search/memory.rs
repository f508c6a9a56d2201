//! Asks whether the control group of a container or a cluster's job allows a table, before relying on it.

use std::fs;
use std::path::Path;

/// What the engine needs beside its table.
const ENGINE_BYTES: u64 = 20 << 20;

/// Allocating cannot show this: on Linux the allocation succeeds, and the process is killed when it uses the memory.
pub(super) fn fits_control_group(bytes: usize) -> bool {
    let limit = cfg!(target_os = "linux").then(|| least_limit(Path::new("/"))).flatten();
    limit.is_none_or(|limit| (bytes as u64).saturating_add(ENGINE_BYTES) <= limit)
}

/// Each group above this process's own binds it too. Slurm, for one, limits the job and not its tasks.
fn least_limit(root: &Path) -> Option<u64> {
    let groups = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, file) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("sys/fs/cgroup/memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read = |group| fs::read_to_string(root.join(mount).join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_above_the_process_counts() {
        for (groups, wanted) in [
            ("0::/slurm/job_7/task_0\n", Some(500)),
            ("0::/elsewhere\n", Some(9000)),
            ("5:cpu:/slurm\n4:cpuset,memory:/slurm/job_7\n", Some(300)),
            ("4:memory:/\n", None),
        ] {
            let root = tempfile::tempdir().unwrap();
            for (file, text) in [
                ("proc/self/cgroup", groups),
                ("sys/fs/cgroup/memory.max", "9000\n"),
                ("sys/fs/cgroup/slurm/job_7/memory.max", "500\n"),
                ("sys/fs/cgroup/slurm/job_7/task_0/memory.max", "max\n"),
                ("sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "300\n"),
            ] {
                fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
                fs::write(root.path().join(file), text).unwrap();
            }
            assert_eq!(least_limit(root.path()), wanted, "{groups}");
        }
    }
}
