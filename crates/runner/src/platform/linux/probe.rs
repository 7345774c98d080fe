//! Reading the launcher's descendants from `/proc`; see proc_pid_stat(5).

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid};

use crate::platform::Sample;

/// A sample stops at this many tasks, far past any limit, so that it always ends.
const MAX_SAMPLED_TASKS: u64 = 4096;
/// Below this much resident memory the stack is not worth another read.
const LARGE_KIB: u64 = 4096;
/// The number that the manual gives to the field after the program's name.
const FIRST_STAT_FIELD: usize = 3;

/// The sum over all descendants of this process.
pub(crate) fn sample() -> Sample {
    let mut total = Sample::default();
    let mut pending = orphans();
    while let Some(pid) = pending.pop().filter(|_| total.tasks < MAX_SAMPLED_TASKS) {
        let stat = read(pid, "stat");
        // The program's name, in brackets, may itself hold blanks and brackets.
        let Some((_, fields)) = stat.rsplit_once(") ") else { continue };
        let fields: Vec<u64> = fields.split(' ').map(|field| field.parse().unwrap_or(0)).collect();
        let field = |number: usize| fields.get(number - FIRST_STAT_FIELD).copied().unwrap_or(0);
        let (ticks, threads) = ((14..=17).map(field).sum::<u64>(), field(20));
        let resident_kib = field(24) * page_size() as u64 / 1024;
        total.cpu += Duration::from_millis(ticks * 1000 / clock_ticks_per_second());
        total.tasks += threads;
        total.resident_kib += resident_kib;
        if resident_kib > LARGE_KIB {
            let stack = number_after(&read(pid, "status"), "\nVmStk:");
            total.stack_kib = total.stack_kib.max(stack.min(resident_kib));
        }
        total.queued =
            total.queued.max(Duration::from_nanos(number_after(&read(pid, "schedstat"), " ")));
        pending.extend(children(pid, threads));
    }
    total
}

/// The children of this process, which has one thread.
pub(crate) fn orphans() -> Vec<Pid> {
    children(getpid(), 1)
}

/// Each thread lists the children that it started itself.
fn children(process: Pid, thread_count: u64) -> Vec<Pid> {
    let threads: Vec<String> = if thread_count == 1 {
        vec![process.as_raw_pid().to_string()]
    } else {
        let tasks = fs::read_dir(format!("/proc/{}/task", process.as_raw_pid()));
        tasks
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|task| task.file_name().into_string().ok())
            .collect()
    };
    let lists: String =
        threads.iter().map(|thread| read(process, &format!("task/{thread}/children"))).collect();
    lists.split(' ').filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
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
