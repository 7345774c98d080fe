//! The system calls that a confined program may make, as a seccomp filter.
//!
//! All others fail with ENOSYS, on which runtimes fall back as they would on an old kernel. That
//! also turns `clone3`, whose flags a filter cannot see, into `clone`.

use libc::*;

use super::filter::{Filter, OWN_PID, Rule};
use crate::launch::Confinement;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_splice,
    SYS_copy_file_range, SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_unlinkat, SYS_renameat2,
    SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_mincore, SYS_msync, SYS_brk,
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
const ALLOWED_HERE: &[c_long] = GENERIC_FORMS;

/// `renameat`, `sendfile`, `getrlimit` and `setrlimit` in asm-generic/unistd.h, which 64-bit Arm
/// uses. glibc's `rename` is the first; the `libc` crate does not name them all there.
#[cfg(any(test, not(target_arch = "x86_64")))]
const GENERIC_FORMS: &[c_long] = &[38, 71, 163, 164];

pub(super) fn filter(confinement: &Confinement) -> Filter {
    let one_of = |call, argument, values: &[c_int]| Rule {
        call,
        argument,
        mask: !0,
        values: values.to_vec(),
    };

    // No nameless files, and no O_TRUNC on a read-only open, which Landlock misses before Linux 6.2.
    let open = |call, argument| Rule {
        mask: O_ACCMODE | O_TRUNC | (O_TMPFILE & !O_DIRECTORY),
        ..one_of(
            call,
            argument,
            &[O_RDONLY, O_WRONLY, O_RDWR, O_WRONLY | O_TRUNC, O_RDWR | O_TRUNC],
        )
    };
    let namespaces = CLONE_NEWUSER
        | CLONE_NEWNS
        | CLONE_NEWPID
        | CLONE_NEWNET
        | CLONE_NEWIPC
        | CLONE_NEWUTS
        | CLONE_NEWCGROUP;

    let thread = if confinement.processes { 0 } else { CLONE_THREAD };
    let further_filter: &[c_int] = if confinement.processes { &[PR_SET_SECCOMP] } else { &[] };
    let requests =
        [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as c_int);
    let mut rules = vec![
        Rule { mask: namespaces | CLONE_PARENT | thread, ..one_of(SYS_clone, 0, &[thread]) },
        // Shared memory that no file backs can be dropped from the resident size and still be kept.
        Rule {
            mask: MAP_SHARED | MAP_ANONYMOUS,
            ..one_of(SYS_mmap, 3, &[0, MAP_SHARED, MAP_ANONYMOUS])
        },
        open(SYS_openat, 2),
        #[cfg(target_arch = "x86_64")]
        open(SYS_open, 1),
        one_of(SYS_ioctl, 1, &requests),
        // Not F_SETOWN, which aims signals at any process.
        one_of(SYS_fcntl, 1, &[F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL]),
        // A further filter, as a reused process has, can only take more away.
        one_of(SYS_prctl, 0, &[&[PR_SET_NAME, PR_GET_NAME], further_filter].concat()),
        // Java's file channels make one. With no call that takes an address, it is only a pipe.
        one_of(SYS_socketpair, 0, &[AF_UNIX]),
        one_of(SYS_prlimit64, 0, &[0]),
    ];

    let mut allowed = [ALLOWED, ALLOWED_HERE].concat();
    let signals = [SYS_kill, SYS_tkill, SYS_tgkill];
    if confinement.processes && super::files::scopes_signals() {
        allowed.extend(signals);
    } else {
        rules.extend(signals.map(|call| one_of(call, 0, &[OWN_PID])));
    }

    #[cfg(target_arch = "x86_64")]
    if confinement.processes {
        allowed.extend([SYS_fork, SYS_vfork]);
    }
    if confinement.is_compiler {
        allowed.extend([
            SYS_mkdirat,
            SYS_fchmod,
            SYS_fchmodat,
            SYS_utimensat,
            SYS_umask,
            SYS_flock,
        ]);
        allowed.extend([SYS_fallocate, SYS_recvfrom]);
        #[cfg(target_arch = "x86_64")]
        allowed.extend([SYS_mkdir, SYS_rmdir, SYS_chmod]);
    }
    Filter::new(allowed, &rules)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_generic_numbers_are_those_of_the_kernels_header() {
        let header = std::fs::read_to_string("/usr/include/asm-generic/unistd.h");
        let Ok(header) = header else {
            assert!(std::env::var("CI").as_deref() != Ok("true"), "no kernel headers");
            return;
        };
        let number = |name: &str| {
            let (_, rest) = header.split_once(&format!("#define __NR{name} ")).unwrap();
            rest.lines().next().unwrap().trim().parse::<libc::c_long>().unwrap()
        };
        let names = ["_renameat", "3264_sendfile", "_getrlimit", "_setrlimit"];
        assert_eq!(names.map(number), super::GENERIC_FORMS);
    }
}
