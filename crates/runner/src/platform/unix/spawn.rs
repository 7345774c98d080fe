//! Starting and reaping programs with what every Unix has.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use crate::Ending;
use crate::launch::Launch;

const MAX_OPEN_FILES: u64 = 256;

/// The resource limits of a run. Polling decides first; these hold if it cannot.
fn resource_limits(launch: &Launch) -> Vec<(Resource, Rlimit)> {
    let limits = launch.limits;
    let mut wanted = vec![
        (Resource::Core, 0, 0),
        // Contestants lift this one themselves. The memory limit still holds then.
        (Resource::Stack, limits.memory_mib.saturating_mul(1 << 20), u64::MAX),
        // One byte more than the limit shows that it was passed.
        (Resource::Fsize, limits.output_bytes.saturating_add(1), 0),
        // SIGXCPU comes first, and SIGKILL a second later.
        (Resource::Cpu, limits.cpu.as_secs().min(u32::MAX.into()) + 2, 1),
    ];
    if launch.is_confined_run() {
        wanted.push((Resource::Nofile, MAX_OPEN_FILES, 0));
    }

    let within_hard_limit = |(resource, soft, grace): (Resource, u64, u64)| {
        let ceiling = getrlimit(resource).maximum;
        let capped = |value: u64| match ceiling {
            Some(ceiling) => Some(value.min(ceiling)),
            None => (value < i64::MAX as u64).then_some(value),
        };
        (resource, Rlimit { current: capped(soft), maximum: capped(soft.saturating_add(grace)) })
    };
    wanted.into_iter().map(within_hard_limit).collect()
}

/// Runs in a new process before `exec`: it allocates nothing and takes no lock.
fn prepare_child(descriptors: &[RawFd], limits: &[(Resource, Rlimit)]) -> io::Result<()> {
    rustix::process::setsid()?;
    for (target, &source) in (0..).zip(descriptors) {
        // SAFETY: plain descriptor numbers. The launcher keeps 0 to 5 occupied, so no source is
        // overwritten by an earlier target.
        if unsafe { libc::dup2(source, target) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    for &(resource, limit) in limits {
        match setrlimit(resource, limit) {
            // macOS refuses a size that it cannot map. A compiled program brings its own stack there.
            Err(_) if resource == Resource::Stack && cfg!(target_vendor = "apple") => {}
            outcome => outcome?,
        }
    }
    Ok(())
}

pub(crate) fn spawn(launch: &Launch, descriptors: &[BorrowedFd]) -> io::Result<Pid> {
    Ok(Pid::from_child(&command(launch, descriptors).spawn()?))
}

/// Starts a program in its own session, with `descriptors` as its 0, 1, 2 and so on.
///
/// It forks. With vfork the program's peak memory would start at the launcher's 3 MiB, while a
/// fork leaves the pages of the launcher's code behind.
pub(crate) fn command(launch: &Launch, descriptors: &[BorrowedFd]) -> Command {
    let descriptors: Vec<_> = descriptors.iter().map(AsRawFd::as_raw_fd).collect();
    let limits = resource_limits(launch);
    let mut command = Command::new(&launch.command[0]);
    command.args(&launch.command[1..]).current_dir(&launch.folder);
    command.env_clear().envs(launch.environment.iter().cloned());
    // SAFETY: `prepare_child` only makes system calls, which is allowed between fork and exec.
    unsafe { command.pre_exec(move || prepare_child(&descriptors, &limits)) };
    command
}

/// A process that has ended, with all that it waited for.
pub(crate) struct Reaped {
    pub ending: Ending,
    pub cpu: Duration,
    pub memory_kib: u64,
}

pub(crate) fn reap(pid: Pid) -> io::Result<Reaped> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live values of the right types.
    while unsafe { libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }

    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let units_per_kib = if cfg!(target_vendor = "apple") { 1024 } else { 1 };
    Ok(Reaped {
        ending: super::signals::ending_of(status),
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        memory_kib: usage.ru_maxrss as u64 / units_per_kib,
    })
}

/// The most stack that a program can be given, if the system sets a bound.
pub(crate) fn stack_ceiling_mib() -> Option<u64> {
    let applies = !cfg!(target_vendor = "apple");
    getrlimit(Resource::Stack).maximum.filter(|_| applies).map(|bytes| bytes >> 20)
}

/// The limits of a run see to that, or the linker's flags.
pub(crate) fn enlarge_stack(_program: &std::path::Path) -> io::Result<()> {
    Ok(())
}
