//! An engine's job object, which is what Windows has for a process group.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, ExitStatus};

use win32job::{ExtendedLimitInfo, Job};
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, OpenProcess, PROCESS_TERMINATE, TerminateProcess};

use super::Launch;

pub(super) struct Group {
    pub leader: Child,
    /// Closing it kills all that is in it, and the system closes it if this process dies.
    job: Option<Job>,
}

impl Group {
    pub(super) fn spawn(launch: &Launch) -> io::Result<Self> {
        let mut command = launch.command()?;
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        // With a hidden console of its own, neither Ctrl-C nor the closing of ours reaches the engine.
        let mut group = Self { leader: command.creation_flags(CREATE_NO_WINDOW).spawn()?, job: None };
        job.assign_process(group.leader.as_raw_handle() as isize)?;
        group.job = Some(job);
        Ok(group)
    }

    /// The engine's status once it has exited; what is left of its job is then killed.
    pub(super) fn status(&mut self) -> Option<ExitStatus> {
        self.leader.try_wait().ok().flatten().inspect(|_| self.job = None)
    }

    /// Only a sandbox is ever paused.
    pub(super) fn set_paused(&self, _is_paused: bool) {}

    pub(super) fn kill(&mut self) {
        self.job = None;
        self.leader.kill().ok();
        self.leader.wait().ok();
    }
}

/// sysinfo's `kill` is too slow: it starts `taskkill` and waits, while the engine goes on taking memory.
pub(super) fn kill_process(process: u32) {
    // SAFETY: the handle is new or null, and is used only while it is open.
    unsafe {
        if let Ok(handle) =
            OwnedHandle::try_from(HandleOrNull::from_raw_handle(OpenProcess(PROCESS_TERMINATE, 0, process)))
        {
            TerminateProcess(handle.as_raw_handle(), 1);
        }
    }
}

/// Windows does not say which job another process is in.
pub(super) fn leader_of(_process: u32) -> Option<u32> {
    None
}

/// Windows sets no low limit on open handles.
pub(crate) fn allow_many_engines() {}

/// Job objects make a reaping process needless here.
pub(crate) struct Reaper(());

impl Reaper {
    pub(crate) fn start(_subcommand: &str) -> io::Result<Self> {
        Ok(Self(()))
    }
}

pub(crate) fn reap() {}
