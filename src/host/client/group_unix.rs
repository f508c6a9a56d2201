//! An engine's process group, and the reaper that kills the groups if this process cannot.

use std::collections::HashSet;
use std::io::{self, BufRead, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Mutex, PoisonError};

use rustix::process::{Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};
use rustix::process::{getrlimit, kill_process_group, setrlimit, waitid};

/// The most open files that macOS allows. Each engine needs three, for its pipes.
const OPEN_FILES: u64 = 10_240;

static REAPER: Mutex<Option<Child>> = Mutex::new(None);

pub(super) struct Group {
    leader: Child,
    status: Option<ExitStatus>,
}

impl Group {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        let leader = command.process_group(0).spawn()?;
        tell_reaper('+', leader.id());
        Ok(Self { leader, status: None })
    }

    pub(super) fn id(&self) -> u32 {
        self.leader.id()
    }

    pub(super) fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout, ChildStderr)> {
        Some((self.leader.stdin.take()?, self.leader.stdout.take()?, self.leader.stderr.take()?))
    }

    /// The engine's status once it has exited; what is left of its group is then killed.
    pub(super) fn status(&mut self) -> Option<ExitStatus> {
        // NOWAIT keeps the process id in use, so it cannot be given to an unrelated group before the kill.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if self.status.is_none() && !matches!(waitid(WaitId::Pid(Pid::from_child(&self.leader)), options), Ok(None)) {
            self.kill();
        }
        self.status
    }

    fn kill(&mut self) {
        kill_process_group(Pid::from_child(&self.leader), Signal::KILL).ok();
        // It may have left its group.
        self.leader.kill().ok();
        tell_reaper('-', self.leader.id());
        self.status = Some(self.leader.wait().unwrap_or_default());
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if self.status.is_none() {
            self.kill();
        }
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

fn tell_reaper(change: char, group: u32) {
    let mut reaper = REAPER.lock().unwrap_or_else(PoisonError::into_inner);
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
        *REAPER.lock().unwrap_or_else(PoisonError::into_inner) = Some(command.spawn()?);
        Ok(Self(()))
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        if let Some(mut reaper) = REAPER.lock().unwrap_or_else(PoisonError::into_inner).take() {
            reaper.wait().ok();
        }
    }
}

/// The reaper's whole life.
pub(crate) fn reap() {
    let mut groups = HashSet::new();
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        match line.parse::<i32>() {
            // To `kill`, group 1 would mean every process.
            Ok(group @ 2..) => drop(groups.insert(group)),
            Ok(group) => drop(groups.remove(&group.saturating_neg())),
            Err(_) => {}
        }
    }
    for group in groups.into_iter().filter_map(Pid::from_raw) {
        kill_process_group(group, Signal::KILL).ok();
    }
}
