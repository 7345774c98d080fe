//! Watching one program against its limits, and ending all that it started.

use std::io::{self, PipeReader, Read};
use std::os::fd::BorrowedFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::machine::{self, Machine};
use super::protocol::{self, Reply, Request, Trouble};
use crate::error_log::ErrorLog;
use crate::execution::{Ending, Exceeded, Usage};
use crate::launch::{Errors, Launch, MAX_COUNTED_GAP, MAX_WALL_STRETCH, Report};
use crate::platform::unix::spawn;
use crate::platform::unix::streams::poll;
use crate::platform::{Sample, native};

const TICK: Duration = Duration::from_millis(5);
/// For a server or a compiler, whose figures are not reported.
const LONG_TICK: Duration = Duration::from_millis(50);
/// How soon the standard error is emptied again while it is being written.
const BUSY_TICK: Duration = Duration::from_micros(500);
const MAX_TASKS: u64 = 512;
const MAX_FILES: usize = 1000;

pub(super) struct Watch<'a> {
    launch: &'a Launch,
    pid: Pid,
    started: Instant,
    output: BorrowedFd<'a>,
    error_pipe: &'a PipeReader,
    errors: ErrorLog,
    peak: Sample,
    /// The time in which none of its threads wanted a core or the disk.
    asleep: Duration,
    disk_was_full: bool,
}

impl<'a> Watch<'a> {
    pub(super) fn new(
        launch: &'a Launch,
        pid: Pid,
        started: Instant,
        output: BorrowedFd<'a>,
        error_pipe: &'a PipeReader,
    ) -> Self {
        Self {
            launch,
            pid,
            started,
            output,
            error_pipe,
            errors: match launch.errors {
                Errors::Reported(first_bytes) => ErrorLog::new(first_bytes),
                Errors::PassedOn => ErrorLog::default(),
            },
            peak: Sample::default(),
            asleep: Duration::ZERO,
            disk_was_full: false,
        }
    }

    pub(super) fn until_end(
        mut self,
        runner: &UnixStream,
        wakeups: &UnixStream,
        machine: &mut Machine,
    ) -> Reply {
        let forced = self.wait(runner, wakeups);
        let wall = self.started.elapsed();
        // Until the leader is reaped, its id cannot name anyone else's group.
        let _ = kill_process_group(self.pid, Signal::KILL);
        let leader = spawn::reap(self.pid)?;
        let mut usage = Usage { cpu: leader.cpu, wall, memory_kib: leader.memory_kib };
        end_orphans(&mut usage)?;
        while self.drain_errors() {}

        let ending = match (forced?, leader.ending) {
            (Some(ending), _) => ending,
            _ if self.output_is_full() => Ending::Stopped(Exceeded::Output),
            (_, Ending::Signalled(libc::SIGXFSZ)) => Ending::Stopped(Exceeded::Disk),
            _ if self.files_pass_limit() => Ending::Stopped(Exceeded::Disk),
            (_, Ending::Signalled(libc::SIGXCPU)) => Ending::Stopped(Exceeded::Cpu),
            (_, ending) => ending,
        };
        if ending == Ending::Stopped(Exceeded::Memory) {
            usage.memory_kib = usage.memory_kib.max(self.peak.resident_kib);
        }

        let report = Report {
            ending,
            usage,
            stack_kib: self.peak.stack_kib,
            errors: self.errors.ends,
            first_errors: self.errors.first,
            error_bytes: self.errors.total_bytes,
        };
        machine.trouble(self.launch, &report, self.disk_was_full).map_or(Ok(report), Err)
    }

    /// Returns why the program must be stopped, or `None` once it has ended by itself.
    fn wait(
        &mut self,
        runner: &UnixStream,
        mut wakeups: &UnixStream,
    ) -> Result<Option<Ending>, Trouble> {
        let is_compiler =
            self.launch.confinement.as_ref().is_some_and(|confinement| confinement.is_compiler);
        let tick = if self.launch.is_server || is_compiler { LONG_TICK } else { TICK };
        let mut pause = TICK;
        let mut sampled = self.started;
        loop {
            let mut events =
                [PollFd::new(runner, PollFlags::IN), PollFd::new(wakeups, PollFlags::IN)];
            poll(&mut events, pause)?;
            if !events[0].revents().is_empty() {
                protocol::receive::<Request>(runner)?;
                return Ok(Some(Ending::Dismissed));
            }

            let _ = wakeups.read(&mut [0; 64]);
            let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            if waitid(WaitId::Pid(self.pid), peek).map_err(io::Error::from)?.is_some() {
                return Ok(None);
            }

            let wrote_errors = self.drain_errors();
            if wrote_errors && self.output_is_full() {
                return Ok(Some(Ending::Stopped(Exceeded::Output)));
            }

            pause = if wrote_errors { BUSY_TICK } else { tick };
            let gap = sampled.elapsed();
            if gap >= tick {
                sampled = Instant::now();
                if let Some(limit) = self.exceeded(gap) {
                    return Ok(Some(Ending::Stopped(limit)));
                }
                if self.started.elapsed() / MAX_WALL_STRETCH > self.launch.limits.wall {
                    return Err(Trouble::TooBusy);
                }
            }
        }
    }

    /// `gap` is the time since the last call.
    fn exceeded(&mut self, gap: Duration) -> Option<Exceeded> {
        let now = native::sample();
        let limits = self.launch.limits;
        self.peak.resident_kib = self.peak.resident_kib.max(now.resident_kib);
        self.peak.stack_kib = self.peak.stack_kib.max(now.stack_kib);
        self.disk_was_full |= machine::disk_is_full(&self.launch.folder);
        if !now.is_runnable {
            self.asleep += gap.min(MAX_COUNTED_GAP);
        }

        let own_wall = self.started.elapsed().min(self.asleep + now.cpu);
        let memory_kib = limits.memory_kib().saturating_add(self.launch.extra_memory_mib << 10);
        // The stack has a limit of its own, unless the program lifts it. Letting it get there makes
        // endless recursion a stack overflow every time, not a race between two verdicts.
        let allowed_stack_kib = now.stack_kib.min(limits.memory_kib());
        [
            (now.resident_kib.saturating_sub(allowed_stack_kib) > memory_kib, Exceeded::Memory),
            (now.tasks > MAX_TASKS, Exceeded::Tasks),
            (self.output_is_full(), Exceeded::Output),
            (self.files_pass_limit(), Exceeded::Disk),
            (now.cpu > limits.cpu, Exceeded::Cpu),
            (own_wall > limits.wall, Exceeded::Wall),
        ]
        .into_iter()
        .find_map(|(passed, limit)| passed.then_some(limit))
    }

    fn output_is_full(&self) -> bool {
        let limits = self.launch.limits;
        let errors = if limits.errors_are_output { self.errors.total_bytes } else { 0 };
        let output = rustix::fs::fstat(self.output).map_or(0, |file| file.st_size as u64);
        output + errors > limits.output_bytes
    }

    fn files_pass_limit(&self) -> bool {
        if self.launch.confinement.as_ref().is_none_or(|confinement| confinement.is_compiler) {
            return false;
        }
        let max_files = MAX_FILES + self.launch.placed_files;
        let files = walkdir::WalkDir::new(&self.launch.folder).min_depth(1).into_iter().flatten();
        let sizes: Vec<_> = files
            .take(max_files + 1)
            .map(|file| file.metadata().map_or(0, |file| file.len()))
            .collect();
        // Only a program that has run for a while can have written much.
        let unlinked =
            if self.started.elapsed() > TICK { native::unlinked_bytes(self.pid) } else { 0 };
        let allowed = self.launch.limits.output_bytes.saturating_add(self.launch.placed_bytes);
        sizes.len() > max_files || sizes.iter().sum::<u64>() + unlinked > allowed
    }

    /// Reads at most a pipeful. Returns whether there was any.
    fn drain_errors(&mut self) -> bool {
        let mut any = false;
        let mut chunk = [0; 32 << 10];
        for _ in 0..32 {
            let Ok(length @ 1..) = self.error_pipe.read(&mut chunk) else { break };
            any = true;
            self.errors.add(&chunk[..length]);
        }
        any
    }
}

/// Ends and charges the processes that outlived their parents.
fn end_orphans(usage: &mut Usage) -> io::Result<()> {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    while waitid(WaitId::All, peek).is_ok() {
        let orphans = native::orphans();
        if orphans.is_empty() {
            break;
        }
        for &orphan in &orphans {
            let _ = kill_process(orphan, Signal::KILL);
        }
        for orphan in orphans {
            let reaped = spawn::reap(orphan)?;
            usage.cpu += reaped.cpu;
            usage.memory_kib = usage.memory_kib.max(reaped.memory_kib);
        }
    }
    Ok(())
}
