//! The system calls that a confined program may make, as a seccomp filter.
//!
//! All others fail with ENOSYS, on which runtimes fall back as they would on an old kernel. That
//! also turns `clone3`, whose flags a filter cannot see, into `clone`.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch,
};

/// Stands for the process's own id until the process exists. No real id is as large.
const OWN_PID: u32 = 0x7A5A_5A5A;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_splice,
    SYS_copy_file_range, SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_unlinkat, SYS_renameat2,
    SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore, SYS_msync, SYS_brk,
    SYS_futex, SYS_membarrier, SYS_rseq, SYS_set_robust_list, SYS_set_tid_address,
    SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_getcpu,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait,
    SYS_rt_sigpending, SYS_sigaltstack, SYS_restart_syscall,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_delete, SYS_times,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
    SYS_getpid, SYS_gettid, SYS_getppid, SYS_getpgid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_getgroups, SYS_getrusage, SYS_uname, SYS_sysinfo, SYS_getrandom,
    SYS_execve, SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group,
];

/// The older forms, which newer architectures never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_HERE: &[c_long] = &[
    SYS_arch_prctl, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat,
    SYS_unlink, SYS_rename, SYS_renameat, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_wait,
    SYS_alarm, SYS_pause, SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_sendfile,
];
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_HERE: &[c_long] = &[];

/// Which filter a program gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Needs {
    pub processes: bool,
    pub is_compiler: bool,
}

pub(super) fn is_available() -> bool {
    // SAFETY: a kernel with filters rejects the null pointer as EFAULT and installs nothing.
    let result = unsafe { prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER as c_ulong, 0usize) };
    result < 0
        && io::Error::last_os_error().raw_os_error() == Some(EFAULT)
        && architecture().is_ok()
}

fn architecture() -> Result<TargetArch, BackendError> {
    std::env::consts::ARCH.try_into()
}

pub(super) fn filter(needs: Needs) -> Result<BpfProgram, BackendError> {
    let masked = |index: u8, mask: c_int, value: c_int| {
        let test = SeccompCmpOp::MaskedEq(mask as u32 as u64);
        SeccompRule::new(vec![SeccompCondition::new(
            index,
            SeccompCmpArgLen::Dword,
            test,
            value as u32 as u64,
        )?])
    };
    let one_of = |index: u8, values: &[c_int]| -> Result<Vec<_>, _> {
        values.iter().map(|&value| masked(index, !0, value)).collect()
    };
    // No nameless files, and no O_TRUNC on a read-only open, which Landlock misses before Linux 6.2.
    let open_flags = |index: u8| -> Result<Vec<_>, _> {
        let nameless = O_TMPFILE & !O_DIRECTORY;
        [(O_TRUNC, 0), (O_ACCMODE, O_WRONLY), (O_ACCMODE, O_RDWR)]
            .map(|(mask, value)| masked(index, mask | nameless, value))
            .into_iter()
            .collect()
    };
    let namespaces = CLONE_NEWUSER
        | CLONE_NEWNS
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_NEWIPC
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP;
    let thread = if needs.processes { 0 } else { CLONE_THREAD };
    let requests =
        [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as c_int);
    // Not F_SETOWN, which aims signals at any process.
    let controls = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL];

    let mut rules = BTreeMap::from([
        (SYS_clone, vec![masked(0, namespaces | CLONE_PARENT | thread, thread)?]),
        (SYS_openat, open_flags(2)?),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, open_flags(1)?),
        (SYS_ioctl, one_of(1, &requests)?),
        (SYS_fcntl, one_of(1, &controls)?),
        (SYS_prctl, one_of(0, &[PR_SET_NAME, PR_GET_NAME])?),
        (SYS_prlimit64, one_of(0, &[0])?),
    ]);
    let own_signals_only = !(needs.processes && super::files::scopes_signals());
    for call in [SYS_kill, SYS_tkill, SYS_tgkill] {
        rules.insert(call, if own_signals_only { one_of(0, &[OWN_PID as c_int])? } else { vec![] });
    }
    let mut allowed = [ALLOWED, ALLOWED_HERE].concat();
    #[cfg(target_arch = "x86_64")]
    if needs.processes {
        allowed.extend([SYS_fork, SYS_vfork]);
    }
    if needs.is_compiler {
        allowed.extend([
            SYS_mkdirat,
            SYS_fchmod,
            SYS_fchmodat,
            SYS_utimensat,
            SYS_umask,
            SYS_flock,
        ]);
        allowed.extend([SYS_fallocate, SYS_socketpair, SYS_recvfrom]);
        #[cfg(target_arch = "x86_64")]
        allowed.extend([SYS_mkdir, SYS_rmdir, SYS_chmod]);
    }
    rules.extend(allowed.into_iter().map(|call| (call, vec![])));
    SeccompFilter::new(
        rules,
        SeccompAction::Errno(ENOSYS as u32),
        SeccompAction::Allow,
        architecture()?,
    )?
    .try_into()
}

/// Runs in the new process before `exec`.
pub(super) fn enforce(filter: &mut BpfProgram) -> io::Result<()> {
    let pid = rustix::process::getpid().as_raw_pid() as u32;
    filter.iter_mut().filter(|step| step.k == OWN_PID).for_each(|step| step.k = pid);
    seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
}
