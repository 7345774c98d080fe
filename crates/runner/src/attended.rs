//! A run that a person watches: what the program writes is handed on at once.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

use crate::launcher::{ATTENTION, ErrorLog, Errors, Launcher, Report, wait_for};
use crate::{Ending, Error, Exceeded, Executable, Execution, Run, Runner};

/// A program that waits for a person has all the time that it needs.
const UNLIMITED_WALL: Duration = Duration::from_secs(u32::MAX as u64);

/// The streams of the person who watches a run.
#[derive(Debug, Clone, Copy)]
pub struct Console<'a> {
    /// What the program reads in place of [`Run::input`]. It then has no wall-clock limit.
    pub input: Option<BorrowedFd<'a>>,
    /// Where its output will be shown.
    pub output: BorrowedFd<'a>,
    /// Where its standard error will be shown.
    pub errors: BorrowedFd<'a>,
}

/// Where a piece of text belongs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    /// On the standard output.
    Output,
    /// On the standard error. Where both lead to one place, all text comes this way, in its order.
    Errors,
}

impl<'a> Console<'a> {
    /// A console that is not read from.
    pub fn new(output: BorrowedFd<'a>, errors: BorrowedFd<'a>) -> Self {
        Self { input: None, output, errors }
    }

    fn is_one_place(&self) -> bool {
        let identity = |file| rustix::fs::fstat(file).ok().map(|file| (file.st_dev, file.st_ino));
        identity(self.output).is_some_and(|output| Some(output) == identity(self.errors))
    }
}

impl Runner {
    /// As [`Self::run`], but `show` gets what the program writes, as it comes, and the execution has
    /// no output. The output limit holds for each stream.
    pub fn attend(
        &self,
        program: &Executable,
        run: &Run,
        console: Console,
        show: &mut dyn FnMut(Stream, &[u8]),
    ) -> Result<Execution, Error> {
        let mut launcher = self.take_launcher()?;
        let mut launch = run.prepare(program, &launcher)?;
        launch.errors = Errors::PassedOn;
        if console.input.is_some() {
            launch.limits.wall = UNLIMITED_WALL;
        }
        let given = self.stream_file()?;
        given.write_all_at(run.input, 0)?;
        let mut conduits = vec![Conduit::to(console.errors, Stream::Errors)?];
        if !console.is_one_place() {
            conduits.insert(0, Conduit::to(console.output, Stream::Output)?);
        }
        let output = &conduits[0].far_end;
        let errors = &conduits[conduits.len() - 1].far_end;
        let input = console.input.unwrap_or(given.as_fd());
        launcher.launch(launch, &[input, output.as_fd(), errors.as_fd()])?;

        let is_unwanted = || self.settings.cancel.is_set() || (run.unwanted)();
        let has_ended = AtomicBool::new(false);
        let has_flooded = AtomicBool::new(false);
        let mut log = ErrorLog::default();
        let mut has_shown = false;
        // The queue keeps a slow terminal from costing the program time.
        let (queue, pieces) = mpsc::channel();
        let mut report = thread::scope(|scope| {
            for conduit in conduits {
                let queue = queue.clone();
                let flags = (&has_ended, &has_flooded);
                scope.spawn(move || conduit.drain(&queue, run.limits.output_bytes, flags));
            }
            drop(queue);
            let waiting = scope.spawn(|| {
                let report = wait(&launcher, &is_unwanted, &has_flooded);
                has_ended.store(true, Ordering::Release);
                report
            });
            for (stream, piece) in pieces.iter().take_while(|_| !is_unwanted()) {
                has_shown |= stream == Stream::Output;
                if stream == Stream::Errors {
                    log.add(&piece);
                    show(stream, &program.without_cache_paths(&piece));
                } else {
                    show(stream, &piece);
                }
            }
            waiting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        if is_unwanted() {
            return Err(Error::Cancelled);
        }
        if has_flooded.into_inner() {
            report.ending = Ending::Stopped(Exceeded::Output);
        }
        report.errors = log.ends;
        let mut execution = run.conclude(program, &launcher, report, Vec::new())?;
        if has_shown {
            execution.new_files.clear();
        }
        self.keep_launcher(launcher);
        Ok(execution)
    }
}

/// Unlike [`Launcher::wait`], it keeps the figures of a program that it stops.
fn wait(
    launcher: &Launcher,
    is_unwanted: &dyn Fn() -> bool,
    has_flooded: &AtomicBool,
) -> Result<Report, Error> {
    while !wait_for(&mut [PollFd::new(launcher, PollFlags::IN)], ATTENTION)? {
        if is_unwanted() || has_flooded.load(Ordering::Relaxed) {
            launcher.stop()?;
            break;
        }
    }
    launcher.report()
}

/// What a program writes one of its streams into.
struct Conduit {
    stream: Stream,
    near_end: File,
    far_end: OwnedFd,
}

impl Conduit {
    /// A terminal gets a terminal, since runtimes hold back what they write to a pipe.
    fn to(destination: BorrowedFd, stream: Stream) -> io::Result<Self> {
        let (near_end, far_end) = if destination.is_terminal() {
            pseudo_terminal()?
        } else {
            io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))?
        };
        Ok(Self { stream, near_end: near_end.into(), far_end })
    }

    /// Until the stream is closed. What comes past `limit` is dropped.
    fn drain(
        self,
        queue: &Sender<(Stream, Vec<u8>)>,
        limit: u64,
        (has_ended, has_flooded): (&AtomicBool, &AtomicBool),
    ) {
        let Self { stream, mut near_end, far_end } = self;
        drop(far_end);
        let mut room = limit;
        let mut piece = vec![0; 64 << 10];
        loop {
            // Where orphans cannot be ended, one may hold the stream open.
            let was_over = has_ended.load(Ordering::Acquire);
            let ready = wait_for(&mut [PollFd::new(&near_end, PollFlags::IN)], ATTENTION);
            match ready {
                Ok(true) => {}
                Ok(false) if !was_over => continue,
                _ => return,
            }
            // A terminal whose other side is closed gives an error in place of an end.
            let Ok(length @ 1..) = near_end.read(&mut piece) else { return };
            let kept = room.min(length as u64);
            room -= kept;
            if kept > 0 {
                let _ = queue.send((stream, piece[..kept as usize].to_vec()));
            }
            if kept < length as u64 {
                has_flooded.store(true, Ordering::Relaxed);
            }
        }
    }
}

/// One that changes no byte.
fn pseudo_terminal() -> io::Result<(OwnedFd, OwnedFd)> {
    let near_end = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    fcntl_setfd(&near_end, FdFlags::CLOEXEC)?;
    grantpt(&near_end)?;
    unlockpt(&near_end)?;
    let flags = OFlags::WRONLY | OFlags::NOCTTY | OFlags::CLOEXEC;
    let far_end = rustix::fs::open(ptsname(&near_end, Vec::new())?, flags, Mode::empty())?;
    let mut settings = tcgetattr(&far_end)?;
    settings.make_raw();
    tcsetattr(&far_end, OptionalActions::Now, &settings)?;
    Ok((near_end, far_end))
}
