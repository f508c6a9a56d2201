//! A sandbox as a command line of bubblewrap, which does the isolating.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, bail};
use rustix::io::{FdFlags, fcntl_setfd};

use super::seccomp::filter;
use super::{Sandbox, View};
use crate::host::{console, files};
use crate::text::excerpt;

const INSTALL: &str =
    "install bubblewrap 0.8 or later, as with 'sudo apt install bubblewrap' or 'sudo dnf install bubblewrap'";
const UPGRADE: &str = "Ubuntu 22.04 and older have no such package; there, use 'conda install -c conda-forge bubblewrap', or \
    build it as tictac's docs/sandbox.md says";
const PERMIT: &str =
    "it must be allowed to make user namespaces, which most containers forbid. On Ubuntu 24.04 and later, run";
const ISOLATION: [&str; 6] =
    ["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--die-with-parent"];
/// The engine's temporary folder. `/tmp` is not always empty, as the engine's own files may be there.
const TEMPORARY: &str = "/dev/shm";
/// What each writable folder may hold. The files are kept in memory, which `memory=` does not count.
const TEMPORARY_BYTES: u64 = 64 << 20;
const QUOTED_CHARS: usize = 300;

#[derive(Clone, Debug)]
pub(super) struct Bubblewrap {
    program: PathBuf,
    filter: Vec<u8>,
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
        let program = program.with_context(|| format!("the sandbox needs the program bwrap; {INSTALL}. {UPGRADE}"))?;
        Ok(Self { program, filter: filter().context("there is no sandbox for this kind of processor")? })
    }
}

impl Sandbox {
    /// Runs an empty command in a sandbox whose program is a shell. If that fails, the error says what to install.
    pub(super) fn try_shell(&self) -> anyhow::Result<()> {
        let program = &self.bubblewrap.program;
        let output = self.command()?.args(["-c", ":"]).output();
        let output = output.with_context(|| format!("cannot start {}; {INSTALL}", program.display()))?;
        if output.status.success() {
            return Ok(());
        }
        let said = excerpt(String::from_utf8_lossy(&output.stderr).trim(), QUOTED_CHARS);
        if said.contains("Unknown option") {
            bail!("this bubblewrap is too old ({said}); {INSTALL}. {UPGRADE}");
        }
        let program = files::resolve(program).display().to_string();
        let profile = format!("abi <abi/4.0>, profile bwrap \"{program}\" flags=(unconfined) {{ userns, }}");
        bail!(
            "the sandbox does not start here ({said}); {INSTALL}. And {PERMIT}:\n  \
             echo {} | sudo tee /etc/apparmor.d/bwrap\n  sudo apparmor_parser -r /etc/apparmor.d/bwrap",
            console::typed(&profile)
        )
    }

    /// The caller adds the engine's arguments.
    pub(crate) fn command(&self) -> io::Result<Command> {
        let (filter, mut writer) = io::pipe()?;
        writer.write_all(&self.bubblewrap.filter)?;
        let mut command = Command::new(&self.bubblewrap.program);
        // Not `--clearenv`, since the engine can read the environment of bubblewrap itself.
        command.env_clear().envs(self.variables.iter().cloned()).envs([("HOME", TEMPORARY), ("TMPDIR", TEMPORARY)]);
        command.args(ISOLATION).args(["--seccomp", &filter.as_raw_fd().to_string()]);
        mount(&mut command, &self.view, &self.dir);
        command.arg("--").arg(&self.program);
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
