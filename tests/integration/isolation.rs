//! No sandboxed bot can take a rival's processor time.
#![cfg(target_os = "linux")]

use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use crate::common::*;
use crate::sandbox::{attempt, processes_with};

/// Its three workers try to leave its group and its core, and to wake all the others. They end after two minutes.
const HOG: &str = "
import contextlib, os, signal, sys, time
ready, done = os.pipe()
for escape in (os.setsid, os.setpgrp, lambda: os.sched_setaffinity(0, range(os.cpu_count()))):
    if os.fork() == 0:
        escape()
        os.write(done, b'.')
        for _ in range(120_000):
            with contextlib.suppress(OSError):
                os.kill(0, signal.SIGCONT)
            time.sleep(0.001)
        sys.exit()
    os.read(ready, 1)
for line in sys.stdin:
    words = line.split()
    print({'ugi': 'ugiok', 'isready': 'readyok', 'go': 'bestmove ' + words[-1]}.get(words[0], ''), flush=True)
";

#[test]
fn a_bot_stands_still_on_its_opponents_turn_and_stays_on_its_core() {
    if !has_sandbox() || !has_python() {
        return;
    }
    let (folder, mark) = (Folder::with(&[("a/bot.py", HOG)]), format!("hog-{}", std::process::id()));
    folder.write_program("b/bot", &shell_bot("exec sleep 120"));
    let line = format!("match --pairs 1 --log log --timeout 900 --bots a b --each depth=1 arg={mark}");
    let mut command = folder.command(&Vec::from_iter(line.split(' ')));
    let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the opponent thinks", || {
        folder.written_so_far("log").lines().any(|line| line.contains(" b[") && line.contains("> go"))
    });
    let hogs = || Vec::from_iter(processes_with(&mark).into_iter().filter(|stat| stat.contains("(python")));
    eventually("all have stopped", || hogs().iter().filter(|stat| stat.contains(") T ")).count() == 4);
    let ids = Vec::from_iter(hogs().iter().map(|stat| stat.split(' ').next().unwrap().parse::<u32>().unwrap()));
    let switches = || Vec::from_iter(ids.iter().map(|&id| process_status(id, "voluntary_ctxt_switches")));
    thread::sleep(Duration::from_millis(50));
    let before = switches();
    thread::sleep(Duration::from_millis(300));
    assert_eq!(switches(), before);
    // A list of several cores would be no number.
    let cores = Vec::from_iter(ids.iter().map(|&id| process_status(id, "Cpus_allowed_list")));
    assert_eq!(cores, [cores[0]; 4]);
    run.kill().and_then(|()| run.wait()).unwrap();
    eventually("all are gone", || processes_with(&mark).is_empty());
}

#[test]
fn a_bot_cannot_have_itself_woken() {
    if !has_program("perl", &["-v"]) {
        return;
    }
    let (wake, other) = (libc::SIGCONT, libc::SIGURG);
    let call = |number: libc::c_long, arguments: &str| {
        attempt(&format!("perl -e '$b = \"\\0\" x 256; exit(syscall({number}, {arguments}) < 0)'"))
    };
    for (number, arguments) in [
        (libc::SYS_kill, "0 + $$, SIGNAL"),
        (libc::SYS_tgkill, "0 + $$, 0 + $$, SIGNAL"),
        (libc::SYS_fcntl, "0, 10, SIGNAL"),
        (libc::SYS_prctl, "1, SIGNAL"),
        (libc::SYS_clone, "SIGNAL, 0, 0, 0, 0"),
    ] {
        for (signal, works) in [(wake, [true, false]), (other, [true, true])] {
            let arguments = arguments.replace("SIGNAL", &signal.to_string());
            assert!(call(number, &arguments).is_none_or(|found| found == works), "{number}({arguments})");
        }
    }
    assert!(call(libc::SYS_timer_create, "0, 0, $b").is_none_or(|works| works == [true, false]));
}

/// Most kernels lack x32, so the filter that bubblewrap is given is run here.
#[test]
#[cfg(target_arch = "x86_64")]
fn the_filter_refuses_every_call_of_x32() {
    let folder = Folder::new();
    let copy = format!(
        "until [ $1 = --seccomp ]; do shift; done; /bin/cat /dev/fd/$2 > '{}'; exit 1",
        folder.path("filter").display()
    );
    folder.write_program("bin/bwrap", &copy);
    Run::of(folder.command(&["check", "--sandbox"]).env("PATH", folder.path("bin"))).expect(2, "does not start");
    let filter = fs::read(folder.path("filter")).unwrap();
    let verdict = |call: u32| {
        const X86_64: u32 = 0xc000_003e;
        let (mut steps, mut value) = (filter.chunks(8), 0);
        loop {
            let step = steps.next().unwrap();
            let k = u32::from_le_bytes(step[4..].try_into().unwrap());
            let jump = |holds: bool| usize::from(step[if holds { 2 } else { 3 }]);
            let skipped = match step[0] {
                0x06 => return k,
                0x05 => k as usize,
                0x15 => jump(value == k),
                0x45 => jump(value & k != 0),
                code => {
                    value = if code == 0x54 { value & k } else { *[call, X86_64].get(k as usize / 4).unwrap_or(&0) };
                    0
                }
            };
            steps.by_ref().take(skipped).for_each(drop);
        }
    };
    let refused = libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32;
    assert_eq!([libc::SYS_read, libc::SYS_keyctl].map(|call| verdict(call as u32)), [libc::SECCOMP_RET_ALLOW, refused]);
    assert!((0..600).all(|call| verdict(0x4000_0000 | call) == refused));
}

#[test]
fn a_timed_run_waits_for_a_core_that_another_run_holds() {
    use std::io::{BufRead, BufReader};
    use std::os::linux::net::SocketAddrExt;
    use std::os::unix::net::{SocketAddr, UnixDatagram};
    use std::process::{Command, Stdio};

    if !has_program("taskset", &["--version"]) {
        return;
    }
    let core = unsafe { libc::sched_getcpu() }.to_string();
    let name = SocketAddr::from_abstract_name(format!("tictac-core-{core}")).unwrap();
    let mut claim = None;
    eventually("the core is free", || UnixDatagram::bind_addr(&name).map(|socket| claim = Some(socket)).is_ok());
    let start = |limit: &str| {
        let flags = "match --game trek --pairs 1 --affinity --engine name=a --engine name=b --each".split(' ');
        let mut command = Command::new("taskset");
        command.args(["-c", &core, env!("CARGO_BIN_EXE_tictac")]).args(flags).arg(limit);
        let mut run = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut first_line = String::new();
        BufReader::new(run.stderr.as_mut().unwrap()).read_line(&mut first_line).unwrap();
        (run, first_line)
    };
    let (mut untimed, first_line) = start("depth=1");
    assert!(first_line.starts_with("Playing"), "{first_line}");
    assert!(untimed.wait().unwrap().success());
    let (mut timed, first_line) = start("st=0.01");
    assert!(first_line.starts_with("Waiting for a core"), "{first_line}");
    drop(claim);
    assert!(timed.wait().unwrap().success());
}
