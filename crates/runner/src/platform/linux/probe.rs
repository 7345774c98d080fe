//! Reading the launcher's descendants from `/proc`; see proc_pid_stat(5).

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid};

use crate::platform::{Activity, Sample};

/// A sample stops at this many tasks, far past any limit, so that it always ends.
const MAX_SAMPLED_TASKS: usize = 4096;
/// Below this much resident memory the stack is not worth another read.
const LARGE_KIB: u64 = 4096;
/// The number that the manual gives to the field after the program's name.
const FIRST_STAT_FIELD: usize = 3;

/// What a thread is doing that is blocked in a call; see proc_pid_syscall(5).
fn blocked_in(call: &str) -> Activity {
    let mut words = call.split_whitespace();
    // Where the kernel does not tell, a pipe is the likely cause.
    let Some(number) = words.next().and_then(|number| number.parse().ok()) else {
        return Activity::WaitingForPeer;
    };

    let arguments: Vec<_> = words.collect();
    let argument = |index: usize| arguments.get(index).copied().unwrap_or_default();
    let is_null = |index| argument(index) == "0x0";
    let is_minus_one = |index| argument(index).ends_with("ffffffff");
    let has_no_timeout = match number {
        libc::SYS_read | libc::SYS_readv | libc::SYS_write | libc::SYS_writev => true,
        libc::SYS_epoll_pwait => is_minus_one(3),
        libc::SYS_pselect6 if !is_null(0) => is_null(4),
        libc::SYS_ppoll if !is_null(0) => is_null(2),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => is_minus_one(3),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select if !is_null(0) => is_null(4),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll if !is_null(0) => is_minus_one(2),
        _ => return Activity::Asleep,
    };
    if has_no_timeout { Activity::WaitingForPeer } else { Activity::WaitingForPeerOrTimer }
}

/// The fields of a process's or thread's `stat` file.
struct Stat {
    /// On a core, waiting for one, or waiting for the disk.
    is_runnable: bool,
    fields: Vec<u64>,
}

impl Stat {
    fn read(pid: Pid, name: &str) -> Option<Self> {
        let text = read(pid, name);
        // The program's name, in brackets, may itself hold blanks and brackets.
        let (_, fields) = text.rsplit_once(") ")?;
        Some(Self {
            is_runnable: fields.starts_with(['R', 'D']),
            fields: fields.split(' ').map(|field| field.parse().unwrap_or(0)).collect(),
        })
    }

    fn field(&self, number: usize) -> u64 {
        self.fields.get(number - FIRST_STAT_FIELD).copied().unwrap_or(0)
    }
}

struct Process {
    pid: Pid,
    stat: Stat,
    threads: Vec<String>,
}

impl Process {
    fn read(pid: Pid) -> Option<Self> {
        let stat = Stat::read(pid, "stat")?;
        let threads = if stat.field(20) == 1 {
            vec![pid.as_raw_pid().to_string()]
        } else {
            let tasks = fs::read_dir(format!("/proc/{}/task", pid.as_raw_pid())).ok()?;
            tasks.flatten().filter_map(|task| task.file_name().into_string().ok()).collect()
        };
        Some(Self { pid, stat, threads })
    }

    fn usage(&self) -> Sample {
        let ticks: u64 = (14..=17).map(|number| self.stat.field(number)).sum();
        Sample {
            cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            is_runnable: self.is_runnable(),
            resident_kib: self.stat.field(24) * page_size() as u64 / 1024,
            stack_kib: 0,
            tasks: self.threads.len() as u64,
        }
    }

    /// The process's own state is only that of its main thread.
    fn is_runnable(&self) -> bool {
        let is_runnable = |thread: &String| {
            Stat::read(self.pid, &format!("task/{thread}/stat"))
                .is_some_and(|stat| stat.is_runnable)
        };
        self.stat.is_runnable || self.threads.iter().skip(1).any(is_runnable)
    }

    fn blocked_threads(&self) -> impl Iterator<Item = Activity> {
        self.threads
            .iter()
            .map(|thread| blocked_in(&read(self.pid, &format!("task/{thread}/syscall"))))
    }
}

/// The processes below a helper, which has one thread.
fn descendants(helper: Pid) -> Vec<Process> {
    let mut pending = children(helper, &[helper.as_raw_pid().to_string()]);
    let mut found = Vec::new();
    let mut tasks = 0;
    while tasks < MAX_SAMPLED_TASKS
        && let Some(pid) = pending.pop()
    {
        if let Some(process) = Process::read(pid) {
            tasks += process.threads.len();
            pending.extend(children(pid, &process.threads));
            found.push(process);
        }
    }
    found
}

/// The sum over all descendants of this process.
pub(crate) fn sample() -> Sample {
    let with_stack = |process: &Process| {
        let mut usage = process.usage();
        if usage.resident_kib > LARGE_KIB {
            usage.stack_kib =
                number_after(&read(process.pid, "status"), "\nVmStk:").min(usage.resident_kib);
        }
        usage
    };
    descendants(getpid()).iter().map(with_stack).sum()
}

/// What the program of a helper is doing.
pub(crate) fn activity(helper: Pid) -> Activity {
    let processes = descendants(helper);
    // With no process, it is the helper that has yet to start or to report.
    if processes.is_empty() || processes.iter().any(Process::is_runnable) {
        return Activity::Working;
    }
    processes.iter().flat_map(Process::blocked_threads).min().unwrap_or(Activity::Working)
}

/// The children of this process, which has one thread.
pub(crate) fn orphans() -> Vec<Pid> {
    children(getpid(), &[getpid().as_raw_pid().to_string()])
}

/// Each thread lists the children that it started itself.
fn children(process: Pid, threads: &[String]) -> Vec<Pid> {
    let lists: String =
        threads.iter().map(|thread| read(process, &format!("task/{thread}/children"))).collect();
    lists.split(' ').filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

/// How many processes the kernel has ended for lack of memory since it started.
pub(crate) fn killed_for_memory() -> u64 {
    number_after(&fs::read_to_string("/proc/vmstat").unwrap_or_default(), "\noom_kill ")
}

/// The disk space that a process holds in files which it has deleted but keeps open.
pub(crate) fn unlinked_bytes(pid: Pid) -> u64 {
    let open =
        fs::read_dir(format!("/proc/{}/fd", pid.as_raw_pid())).into_iter().flatten().flatten();
    // Its standard streams are memory files, which have no name either.
    let streams = super::memory_file().and_then(|file| file.metadata()).map(|file| file.dev()).ok();
    open.filter_map(|descriptor| fs::metadata(descriptor.path()).ok())
        .filter(|file| file.is_file() && file.nlink() == 0 && Some(file.dev()) != streams)
        .map(|file| file.len())
        .sum()
}

/// Empty once the process has gone.
fn read(pid: Pid, name: &str) -> String {
    let bytes = fs::read(format!("/proc/{}/{name}", pid.as_raw_pid())).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn number_after(text: &str, label: &str) -> u64 {
    let number = || text.split_once(label)?.1.split_whitespace().next()?.parse().ok();
    number().unwrap_or(0)
}

/// The two questions that the portable code asks of a system.
#[cfg(feature = "portable")]
pub(crate) fn children_of(parent: Pid) -> Vec<Pid> {
    Process::read(parent).map_or(Vec::new(), |process| children(parent, &process.threads))
}

#[cfg(feature = "portable")]
pub(crate) fn usage_of(pid: Pid) -> Option<Sample> {
    Process::read(pid).map(|process| process.usage())
}
