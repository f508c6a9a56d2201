//! A limit on the memory that an engine's processes hold.
//!
//! A limit on address space would be simpler, but Node and Java reserve gigabytes that they never use. So one thread,
//! which starts with the first limit, measures what is resident and kills an engine that holds too much.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant};
use std::{io, thread};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::lock;

const SHORTEST_REST: Duration = Duration::from_millis(10);
/// The thread rests this many times as long as it works, so that it takes little from the engines.
const REST_PER_WORK: u32 = 80;
/// The rest has a bound, since a suspension can make the work seem very long.
const LONGEST_REST: Duration = Duration::from_millis(50);
/// Listing all the machine's processes is slow, so new children are looked for only once in this many rounds.
const ROUNDS_PER_CENSUS: usize = 4;

/// The least memory that Java needs beside its heap.
const RUNTIME_MIB: u64 = 80;
const LEAST_HEAP_MIB: u64 = 16;

/// `None` until the thread has started.
static WATCHED: Mutex<Option<Vec<Weak<MemoryLimit>>>> = Mutex::new(None);

/// In MiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Excess {
    pub held: u64,
    pub allowed: u64,
}

/// The variables that tell Java and Node of a limit. Without them, each sizes its heap by the machine's memory.
pub(super) fn heap_limits(mebibytes: u64) -> [(&'static str, String); 2] {
    let heap = mebibytes.saturating_sub(RUNTIME_MIB.max(mebibytes / 4)).max(LEAST_HEAP_MIB);
    [("JAVA_TOOL_OPTIONS", format!("-Xmx{heap}m")), ("NODE_OPTIONS", format!("--max-old-space-size={heap}"))]
}

pub(super) struct MemoryLimit {
    mebibytes: u64,
    leader: Pid,
    processes: Mutex<Vec<Pid>>,
    excess: OnceLock<Excess>,
}

impl MemoryLimit {
    /// The limit holds for as long as the result lives.
    pub(super) fn watch(leader: u32, mebibytes: u64) -> io::Result<Arc<Self>> {
        let leader = Pid::from_u32(leader);
        let limit = Arc::new(Self { mebibytes, leader, processes: Mutex::new(vec![leader]), excess: OnceLock::new() });
        let mut watched = lock(&WATCHED);
        if watched.is_none() {
            // Otherwise sysinfo keeps a file open for each process of the machine.
            sysinfo::set_open_files_limit(0);
            thread::Builder::new().spawn(keep_watch)?;
        }
        watched.get_or_insert_default().push(Arc::downgrade(&limit));
        Ok(limit)
    }

    /// The first excess, if any. Each process's peak counts too, to catch memory that was freed between two rounds.
    pub(super) fn excess(&self) -> Option<Excess> {
        self.note(lock(&self.processes).iter().filter_map(|&process| peak(process)).max().unwrap_or(0));
        self.excess.get().copied()
    }

    /// Looks for the engine's processes now, without waiting for the thread.
    pub(super) fn survey(&self) {
        let mut system = System::new();
        let dependants = take_census(&mut system);
        self.find_processes(&system, &dependants);
        self.enforce(&system);
    }

    fn is_exceeded_by(&self, bytes: u64) -> bool {
        bytes.div_ceil(1 << 20) > self.mebibytes
    }

    fn note(&self, bytes: u64) {
        if self.is_exceeded_by(bytes) {
            self.excess.get_or_init(|| Excess { held: bytes.div_ceil(1 << 20), allowed: self.mebibytes });
        }
    }

    /// The engine's processes are those known already, those in its group, and all that descend from them.
    fn find_processes(&self, system: &System, dependants: &HashMap<Pid, Vec<Pid>>) {
        let mut processes = lock(&self.processes);
        processes.retain(|&process| process == self.leader || system.process(process).is_some());
        let mut next = 0;
        while let Some(process) = processes.get(next).copied() {
            for dependant in dependants.get(&process).into_iter().flatten() {
                if !processes.contains(dependant) {
                    processes.push(*dependant);
                }
            }
            next += 1;
        }
    }

    fn enforce(&self, system: &System) {
        let processes: Vec<&Process> = lock(&self.processes).iter().filter_map(|&id| system.process(id)).collect();
        if self.is_exceeded_by(processes.iter().map(|process| process.memory()).sum()) {
            // That sum counts a page again for each process that shares it, as forked workers do.
            self.note(processes.iter().map(|process| fair_share(process)).sum());
            self.note(processes.iter().map(|process| process.memory()).max().unwrap_or(0));
        }
        if self.excess.get().is_some() {
            processes.iter().for_each(|process| super::group::kill_process(process.pid().as_u32()));
        }
    }
}

fn measure(system: &mut System, processes: ProcessesToUpdate) {
    system.refresh_processes_specifics(processes, true, ProcessRefreshKind::nothing().without_tasks().with_memory());
}

fn keep_watch() {
    // This thread may have inherited a binding to one game's core, where it would slow that game alone.
    #[cfg(target_os = "linux")]
    rustix::thread::sched_getaffinity(Some(rustix::process::getpid()))
        .and_then(|cores| rustix::thread::sched_setaffinity(None, &cores))
        .ok();
    let mut system = System::new();
    let mut rest = SHORTEST_REST;
    loop {
        let mut work = Duration::ZERO;
        for round in 0..ROUNDS_PER_CENSUS {
            thread::sleep(rest);
            let start = Instant::now();
            let limits = living_limits();
            if round == 0 {
                let dependants = take_census(&mut system);
                limits.iter().for_each(|limit| limit.find_processes(&system, &dependants));
            } else {
                let known: Vec<Pid> = limits.iter().flat_map(|limit| lock(&limit.processes).clone()).collect();
                measure(&mut system, ProcessesToUpdate::Some(&known));
            }
            limits.iter().for_each(|limit| limit.enforce(&system));
            work += start.elapsed();
        }
        rest = (work * REST_PER_WORK / ROUNDS_PER_CENSUS as u32).clamp(SHORTEST_REST, LONGEST_REST);
    }
}

fn living_limits() -> Vec<Arc<MemoryLimit>> {
    let mut watched = lock(&WATCHED);
    let watched = watched.get_or_insert_default();
    watched.retain(|limit| limit.strong_count() > 0);
    watched.iter().filter_map(Weak::upgrade).collect()
}

/// Measures all the machine's processes. Returns, for each, its children and the members of the group that it leads.
fn take_census(system: &mut System) -> HashMap<Pid, Vec<Pid>> {
    measure(system, ProcessesToUpdate::All);
    let mut dependants: HashMap<Pid, Vec<Pid>> = HashMap::new();
    for (&id, process) in system.processes() {
        // Windows goes on naming a dead parent, whose number may have passed to a younger process.
        let is_older = |parent: &Pid| system.process(*parent).is_some_and(|it| it.start_time() <= process.start_time());
        let group = super::group::leader_of(id.as_u32()).map(Pid::from_u32);
        for owner in process.parent().filter(is_older).into_iter().chain(group) {
            dependants.entry(owner).or_default().push(id);
        }
    }
    dependants
}

/// A size in bytes from one of a process's files in `/proc`. Only Linux has them.
fn size_in_proc(process: Pid, file: &str, key: &str) -> Option<u64> {
    let text = cfg!(target_os = "linux").then(|| std::fs::read(format!("/proc/{process}/{file}")))?.ok()?;
    let text = String::from_utf8_lossy(&text);
    let kibibytes = text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?;
    kibibytes.parse::<u64>().ok().map(|size| size << 10)
}

fn peak(process: Pid) -> Option<u64> {
    size_in_proc(process, "status", "VmHWM:")
}

/// What a process holds, with each shared page divided among those that share it.
fn fair_share(process: &Process) -> u64 {
    // A process that has just ended holds nothing, and one that hides its pages still shows their total.
    let share =
        size_in_proc(process.pid(), "smaps_rollup", "Pss:").or_else(|| size_in_proc(process.pid(), "status", "VmRSS:"));
    if cfg!(target_os = "linux") { share.unwrap_or(0) } else { process.memory() }
}
