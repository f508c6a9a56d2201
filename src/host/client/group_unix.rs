//! An engine's process group, and the reaper that kills the groups if this process cannot.

use std::collections::HashSet;
use std::io::{self, BufRead, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

use rustix::process::{Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, WaitIdStatus};
use rustix::process::{getrlimit, kill_process_group, setrlimit, waitid};

use super::Launch;
use crate::host::interrupt;
use crate::lock;

/// The most open files that macOS allows. Each engine needs three, for its pipes.
const OPEN_FILES: u64 = 10_240;

static REAPER: Mutex<Option<Child>> = Mutex::new(None);
/// The descriptor of the reaper's input, or -1. The signal handler uses this, as it cannot lock `REAPER`.
static REAPER_INPUT: AtomicI32 = AtomicI32::new(-1);
const STOP_ALL: &str = "stop\n";
const CONTINUE_ALL: &str = "continue\n";

pub(super) struct Group {
    pub leader: Child,
    status: Option<ExitStatus>,
    is_sandboxed: bool,
}

impl Group {
    pub(super) fn spawn(launch: &Launch) -> io::Result<Self> {
        let (mut command, is_sandboxed) = (launch.command()?, launch.sandbox.is_some());
        // A sandbox begins a session of its own, which is a group too.
        let leader = if is_sandboxed { command.spawn()? } else { command.process_group(0).spawn()? };
        tell_reaper('+', leader.id());
        Ok(Self { leader, status: None, is_sandboxed })
    }

    /// The engine's status once it has exited; what is left of its group is then killed.
    pub(super) fn status(&mut self) -> Option<ExitStatus> {
        // NOWAIT keeps the process id in use, so it cannot be given to an unrelated group before the kill.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        // macOS also reports a child that is only stopped, as by Ctrl-Z.
        let is_alive = |change: Option<WaitIdStatus>| change.is_none_or(|it| it.stopped() || it.continued());
        if self.status.is_none() && !waitid(WaitId::Pid(Pid::from_child(&self.leader)), options).is_ok_and(is_alive) {
            self.kill();
        }
        self.status
    }

    /// Stops or continues all of a sandbox's processes, which can neither leave the group nor wake themselves.
    pub(super) fn set_paused(&self, is_paused: bool) {
        if self.is_sandboxed && self.status.is_none() {
            kill_process_group(Pid::from_child(&self.leader), if is_paused { Signal::STOP } else { Signal::CONT }).ok();
        }
    }

    pub(super) fn kill(&mut self) {
        if self.status.is_some() {
            return;
        }
        kill_process_group(Pid::from_child(&self.leader), Signal::KILL).ok();
        // It may have left its group.
        self.leader.kill().ok();
        tell_reaper('-', self.leader.id());
        let status = self.leader.wait().unwrap_or_default();
        // If a signal kills the engine, bubblewrap exits with 128 plus the signal's number, as a shell does.
        let signal =
            status.code().map(|code| code - 128).filter(|signal| self.is_sandboxed && (1..32).contains(signal));
        self.status = Some(signal.map_or(status, ExitStatus::from_raw));
    }
}

/// A process may have only 256 or 1024 open files unless it asks for more.
pub(crate) fn allow_many_engines() {
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.map_or(OPEN_FILES, |maximum| maximum.min(OPEN_FILES));
    if limit.current.is_some_and(|current| current < wanted) {
        setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit }).ok();
    }
}

pub(super) fn kill_process(process: u32) {
    if let Some(process) = process.try_into().ok().and_then(Pid::from_raw) {
        rustix::process::kill_process(process, Signal::KILL).ok();
    }
}

/// The leader of the group that a process is in.
pub(super) fn leader_of(process: u32) -> Option<u32> {
    // SAFETY: this only asks. rustix's version cannot return the group 0 of the kernel's own threads.
    unsafe { libc::getpgid(process.try_into().ok()?) }.try_into().ok()
}

/// Ctrl-Z does not reach the engines' groups, so the reaper stops them for as long as this process is stopped.
extern "C" fn suspend(_signal: libc::c_int) {
    // SAFETY: `write` and `raise` are async-signal-safe, and the text outlives the call.
    let tell = |line: &str| unsafe { libc::write(REAPER_INPUT.load(SeqCst), line.as_ptr().cast(), line.len()) };
    tell(STOP_ALL);
    // SAFETY: as above.
    unsafe { libc::raise(libc::SIGSTOP) };
    tell(CONTINUE_ALL);
}

fn tell_reaper(change: char, group: u32) {
    let mut reaper = lock(&REAPER);
    if let Some(input) = reaper.as_mut().and_then(|reaper| reaper.stdin.as_mut()) {
        input.write_all(format!("{change}{group}\n").as_bytes()).ok();
    }
}

/// While this lives, a second process knows every group, and kills them when its input ends.
/// That happens even if this process is killed outright.
pub(crate) struct Reaper(());

impl Reaper {
    /// `subcommand` must lead this program to [`reap`].
    pub(crate) fn start(subcommand: &str) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(subcommand).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        let reaper = command.spawn()?;
        REAPER_INPUT.store(reaper.stdin.as_ref().map_or(-1, AsRawFd::as_raw_fd), SeqCst);
        *lock(&REAPER) = Some(reaper);
        // SAFETY: see the handler.
        unsafe { interrupt::handle(libc::SIGTSTP, suspend) };
        Ok(Self(()))
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        REAPER_INPUT.store(-1, SeqCst);
        if let Some(mut reaper) = lock(&REAPER).take() {
            reaper.wait().ok();
        }
    }
}

/// The reaper's main loop. The line `+N` adds group N to those that it knows, and `-N` removes it.
pub(crate) fn reap() {
    let mut groups = HashSet::new();
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        match line.parse::<i32>() {
            // To `kill`, group 1 would mean every process.
            Ok(group @ 2..) => drop(groups.insert(group)),
            Ok(group) => drop(groups.remove(&group.saturating_neg())),
            Err(_) if line == STOP_ALL.trim_end() => signal_all(&groups, Signal::STOP),
            Err(_) if line == CONTINUE_ALL.trim_end() => signal_all(&groups, Signal::CONT),
            Err(_) => {}
        }
    }
    signal_all(&groups, Signal::KILL);
}

fn signal_all(groups: &HashSet<i32>, signal: Signal) {
    for group in groups.iter().copied().filter_map(Pid::from_raw) {
        kill_process_group(group, signal).ok();
    }
}
