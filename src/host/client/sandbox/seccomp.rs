//! The system calls that are kept from a sandboxed engine.

use std::collections::BTreeMap;

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W, SECCOMP_RET_ERRNO, c_int, c_long};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule, sock_filter,
};

/// Calls that would move a process off its core, or out of the group that is paused. They succeed and do nothing,
/// since a sound program may make them.
const IGNORED: [c_long; 3] = [libc::SYS_sched_setaffinity, libc::SYS_setsid, libc::SYS_setpgid];

const REFUSED: [c_long; 9] = [
    // The user's keyrings, where a bot could leave notes.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    // It could open a socket to a virtual machine's host.
    libc::SYS_io_uring_setup,
    // These could take over the process whose death ends the sandbox.
    libc::SYS_ptrace,
    libc::SYS_process_vm_writev,
    // These could ask for SIGCONT within a structure, which a filter cannot read.
    libc::SYS_clone3,
    libc::SYS_mq_notify,
    libc::SYS_timer_create,
];

/// The calls that send a signal, each with the place of that argument.
const SENDERS: [(c_long, u8); 6] = [
    (libc::SYS_kill, 1),
    (libc::SYS_tkill, 1),
    (libc::SYS_tgkill, 2),
    (libc::SYS_rt_sigqueueinfo, 1),
    (libc::SYS_rt_tgsigqueueinfo, 2),
    (libc::SYS_pidfd_send_signal, 1),
];
const F_SETSIG: c_int = 10;
/// With this bit, a call's number is that of x32, which has each call a second time.
const X32: u32 = 0x4000_0000;

fn refusals() -> anyhow::Result<BpfProgram> {
    let mut rules: BTreeMap<i64, _> = REFUSED.into_iter().map(|call| (call as _, Vec::new())).collect();
    let mut refuse_if = |call: c_long, arguments: &[(u8, SeccompCmpOp, c_int)]| {
        let conditions = arguments.iter().map(|(place, test, value)| {
            SeccompCondition::new(*place, SeccompCmpArgLen::Dword, test.clone(), *value as u64)
        });
        rules.insert(call as _, vec![SeccompRule::new(conditions.collect::<Result<_, _>>()?)?]);
        anyhow::Ok(())
    };
    refuse_if(libc::SYS_socket, &[(0, Eq, libc::AF_VSOCK)])?;
    // SIGCONT would wake a bot on its opponent's turn, whether it is sent now or by the kernel later.
    for (call, place) in SENDERS {
        refuse_if(call, &[(place, Eq, libc::SIGCONT)])?;
    }
    refuse_if(libc::SYS_fcntl, &[(1, Eq, F_SETSIG), (2, Eq, libc::SIGCONT)])?;
    refuse_if(libc::SYS_prctl, &[(0, Eq, libc::PR_SET_PDEATHSIG), (1, Eq, libc::SIGCONT)])?;
    refuse_if(libc::SYS_clone, &[(0, MaskedEq(libc::CSIGNAL as u64), libc::SIGCONT)])?;
    let (refusal, processor) = (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH.try_into()?);
    Ok(SeccompFilter::new(rules, SeccompAction::Allow, refusal, processor)?.try_into()?)
}

/// The filter, as bubblewrap reads it.
pub(super) fn filter() -> anyhow::Result<Vec<u8>> {
    // seccompiler has one answer for all its rules, and no test of a number's bits, so these steps come before its own.
    let step = |code: u32, skipped_if_false, k| sock_filter { code: code as u16, jt: 0, jf: skipped_if_false, k };
    let answer_if =
        |test, number, error| [step(BPF_JMP | test, 1, number), step(BPF_RET, 0, SECCOMP_RET_ERRNO | error)];
    let mut program = vec![step(BPF_LD | BPF_W | BPF_ABS, 0, 0)];
    program.extend(answer_if(BPF_JSET, X32, libc::ENOSYS as u32));
    program.extend(IGNORED.into_iter().flat_map(|call| answer_if(BPF_JEQ, call as u32, 0)));
    program.extend(refusals()?);
    let bytes = |it: &sock_filter| [&it.code.to_ne_bytes()[..], &[it.jt, it.jf], &it.k.to_ne_bytes()].concat();
    Ok(program.iter().flat_map(bytes).collect())
}
