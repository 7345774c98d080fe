//! Assembling and installing a seccomp filter; see seccomp(2).
//!
//! The kernel compiles the filter anew for every run, in time that grows with its length. A general
//! compiler such as `seccompiler` spends five steps on each call, which was half the cost of a run.

use std::io;
use std::mem::offset_of;

use libc::*;

/// Stands for the process's own id until the process exists. No real id is as large.
pub(super) const OWN_PID: c_int = 0x7A5A_5A5A;

/// `AUDIT_ARCH_*` of linux/audit.h. Both are little-endian, so an argument's low half comes first.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xC000_00B7)
} else {
    None
};

/// A call that is allowed if an `int` argument, masked, is one of the values.
pub(super) struct Rule {
    pub call: c_long,
    pub argument: usize,
    pub mask: c_int,
    pub values: Vec<c_int>,
}

pub(super) struct Filter(Vec<sock_filter>);

pub(super) fn is_available() -> bool {
    // SAFETY: a kernel with filters rejects the null pointer as EFAULT and installs nothing.
    let result = unsafe { prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER as c_ulong, 0usize) };
    result < 0
        && io::Error::last_os_error().raw_os_error() == Some(EFAULT)
        && ARCHITECTURE.is_some()
}

fn step(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: usize) -> sock_filter {
    step(BPF_LD | BPF_W | BPF_ABS, offset as u32)
}

/// Skips `if_true` or `if_false` steps.
fn jump(test: u32, k: u32, if_true: usize, if_false: usize) -> sock_filter {
    let [jt, jf] = [if_true, if_false].map(|steps| steps.try_into().expect("the lists are short"));
    sock_filter { jt, jf, ..step(BPF_JMP | test, k) }
}

impl Filter {
    /// Allows the calls that are listed or meet a rule. All others fail with ENOSYS.
    pub(super) fn new(mut allowed: Vec<c_long>, rules: &[Rule]) -> Self {
        let allow = step(BPF_RET, SECCOMP_RET_ALLOW);
        let deny = step(BPF_RET, SECCOMP_RET_ERRNO | ENOSYS as u32);
        let mut steps = vec![
            load(offset_of!(seccomp_data, arch)),
            jump(BPF_JEQ, ARCHITECTURE.unwrap_or(0), 1, 0),
            step(BPF_RET, SECCOMP_RET_KILL_PROCESS),
            load(offset_of!(seccomp_data, nr)),
        ];
        for Rule { call, argument, mask, values } in rules {
            steps.push(jump(BPF_JEQ, *call as u32, 0, values.len() + 4));
            steps.extend([
                load(offset_of!(seccomp_data, args) + 8 * argument),
                step(BPF_ALU | BPF_AND, *mask as u32),
            ]);
            steps.extend(
                values
                    .iter()
                    .enumerate()
                    .map(|(index, &value)| jump(BPF_JEQ, value as u32, values.len() - index, 0)),
            );
            steps.extend([deny, allow]);
        }

        // Runs of consecutive numbers, highest first: above a run is denied, and within it allowed.
        allowed.sort_unstable_by(|left, right| right.cmp(left));
        let runs: Vec<_> = allowed.chunk_by(|higher, lower| higher - lower <= 1).collect();
        for (index, run) in runs.iter().enumerate() {
            let later = 2 * (runs.len() - 1 - index);
            steps.push(jump(BPF_JGT, run[0] as u32, later + 1, 0));
            steps.push(jump(BPF_JGE, run[run.len() - 1] as u32, later + 1, 0));
        }
        steps.extend([deny, allow]);
        Self(steps)
    }

    /// Runs in the new process before `exec`.
    pub(super) fn enforce(&mut self) -> io::Result<()> {
        let pid = rustix::process::getpid().as_raw_pid() as u32;
        self.0.iter_mut().filter(|step| step.k == OWN_PID as u32).for_each(|step| step.k = pid);
        let program = sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr() };
        // SAFETY: `program` and the steps that it points to outlive the call, which copies them.
        let result =
            unsafe { prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER as c_ulong, &raw const program) };
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }
}
