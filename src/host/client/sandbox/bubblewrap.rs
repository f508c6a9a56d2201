//! A sandbox as a command line of bubblewrap, which does the isolating.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use rustix::io::{FdFlags, fcntl_setfd};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::{Sandbox, View};
use crate::text::excerpt;

const INSTALL: &str = "install bubblewrap 0.8 or later, as with 'apt install bubblewrap' or 'dnf install bubblewrap'";
const ISOLATION: [&str; 6] =
    ["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--die-with-parent"];
/// The engine's temporary folder. `/tmp` is not always empty, as the engine's own files may be there.
const TEMPORARY: &str = "/dev/shm";
/// What each writable folder may hold. That is memory, which `memory=` does not see.
const TEMPORARY_BYTES: u64 = 64 << 20;
const QUOTED_CHARS: usize = 300;

#[derive(Clone, Debug)]
pub(super) struct Bubblewrap {
    program: PathBuf,
    /// For `--seccomp`.
    filter: Vec<u8>,
}

/// Refuses what namespaces do not keep apart: the user's keyrings, where a bot could leave notes; a virtual machine's
/// sockets to its host, which io_uring can open too; and taking over the process whose death ends the sandbox.
fn filter() -> anyhow::Result<Vec<u8>> {
    use libc::{SYS_add_key, SYS_io_uring_setup, SYS_keyctl, SYS_process_vm_writev, SYS_ptrace, SYS_request_key};
    let refused = [SYS_add_key, SYS_keyctl, SYS_request_key, SYS_io_uring_setup, SYS_ptrace, SYS_process_vm_writev];
    let mut rules: BTreeMap<_, _> = refused.into_iter().map(|call| (call, Vec::new())).collect();
    let to_host = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, libc::AF_VSOCK as u64)?;
    rules.insert(libc::SYS_socket, vec![SeccompRule::new(vec![to_host])?]);
    let rules = rules.into_iter().map(|(call, rules)| (call as _, rules)).collect();
    let (refusal, processor) = (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH.try_into()?);
    let program = BpfProgram::try_from(SeccompFilter::new(rules, SeccompAction::Allow, refusal, processor)?)?;
    Ok(program
        .iter()
        .flat_map(|it| [&it.code.to_ne_bytes()[..], &[it.jt, it.jf], &it.k.to_ne_bytes()].concat())
        .collect())
}

fn mount(command: &mut Command, view: &View, dir: &Path) {
    command.args(["--proc", "/proc", "--dev", "/dev"]);
    for folder in ["/tmp", TEMPORARY] {
        command.args(["--size", &TEMPORARY_BYTES.to_string(), "--tmpfs", folder]);
    }
    // The folders on the way to the engine's files are read-only, even where those are in /tmp.
    let places = view.paths.iter().map(PathBuf::as_path).chain([dir]);
    let in_tmp = places.filter_map(|path| path.ancestors().find(|top| top.parent() == Some(Path::new("/tmp"))));
    let in_tmp: BTreeSet<&Path> = in_tmp.filter(|top| !view.holds(top)).collect();
    command.args(in_tmp.iter().flat_map(|&top| ["--tmpfs".as_ref(), top]));

    let is_outermost = |path: &Path| path.parent().is_none_or(|folder| !view.holds(folder));
    for path in view.paths.iter().filter(|path| is_outermost(path)) {
        command.arg("--ro-bind").args([path, path]);
    }
    for (link, target) in view.links.iter().filter(|(link, _)| is_outermost(link)) {
        command.arg("--symlink").args([target, link]);
    }
    command.arg("--dir").arg(dir).arg("--chdir").arg(dir);
    for folder in ["/", "/dev", "/proc"].map(Path::new).into_iter().chain(in_tmp) {
        command.arg("--remount-ro").arg(folder);
    }
}

impl Bubblewrap {
    pub(super) fn find() -> anyhow::Result<Self> {
        let program = which::which_global("bwrap").ok();
        let program = program.with_context(|| format!("the sandbox needs the program bwrap; {INSTALL}"))?;
        Ok(Self { program, filter: filter().context("there is no sandbox for this kind of processor")? })
    }

    pub(super) fn try_out(&self, command: &mut Command) -> anyhow::Result<()> {
        let output = command.output().with_context(|| format!("cannot start {}; {INSTALL}", self.program.display()))?;
        ensure!(
            output.status.success(),
            "the sandbox does not start here ({}); {INSTALL}, and let it make user namespaces, which containers and \
             Ubuntu's AppArmor may forbid",
            excerpt(String::from_utf8_lossy(&output.stderr).trim(), QUOTED_CHARS)
        );
        Ok(())
    }

    pub(super) fn command(&self, sandbox: &Sandbox) -> io::Result<Command> {
        let (filter, mut writer) = io::pipe()?;
        writer.write_all(&self.filter)?;
        let mut command = Command::new(&self.program);
        // Not `--clearenv`, since the engine can read the environment of bubblewrap itself.
        command.env_clear().envs(sandbox.variables.iter().cloned()).envs([("HOME", TEMPORARY), ("TMPDIR", TEMPORARY)]);
        command.args(ISOLATION).args(["--seccomp", &filter.as_raw_fd().to_string()]);
        mount(&mut command, &sandbox.view, &sandbox.dir);
        command.arg("--").arg(&sandbox.program);
        let detach = move || {
            // A new session has no terminal. `--new-session` would make it too late for Ctrl-Z to reach the engine.
            rustix::process::setsid()?;
            // SAFETY: this only marks the files that this program was started with, so that the engine gets none.
            unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
            Ok(fcntl_setfd(&filter, FdFlags::empty())?)
        };
        // SAFETY: the closure makes only system calls, and does not allocate.
        unsafe { command.pre_exec(detach) };
        Ok(command)
    }
}
