//! The helper process's own life: its start before `main`, and its loop.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Instant;

use rustix::fs::FileType;
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM};

use super::machine::Machine;
use super::protocol::{self, Request};
use super::watch::Watch;
use crate::launch::{Errors, Launch, Reply};
use crate::platform::native::{self, Confiner};
use crate::platform::unix::spawn;

/// Names the socket that is the standard input, which only the process that made it can do. So a
/// variable that someone sets or inherits starts no helper.
const SOCKET_VARIABLE: &str = "WHORL_LAUNCHER_SOCKET";

/// Runs before `main` in whatever executable links this crate, so that none has to call it.
#[used]
// SAFETY: the loader calls each entry of this section as a C function, which this is.
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = become_helper_if_asked;

/// The variable that turns the executable into a helper, if it has `socket` as its standard input.
pub(super) fn variable_for(socket: BorrowedFd) -> (&'static str, OsString) {
    // Using the entry keeps the linker from leaving it out.
    std::hint::black_box(&BEFORE_MAIN);
    (SOCKET_VARIABLE, socket_name(socket).unwrap_or_default())
}

fn socket_name(descriptor: BorrowedFd) -> Option<OsString> {
    let file = rustix::fs::fstat(descriptor).ok()?;
    let is_socket = FileType::from_raw_mode(file.st_mode) == FileType::Socket;
    is_socket.then(|| file.st_ino.to_string().into())
}

extern "C" fn become_helper_if_asked() {
    let asked = std::env::var_os(SOCKET_VARIABLE);
    if asked.is_none() || asked != socket_name(io::stdin().as_fd()) {
        return;
    }
    let mut folders = Vec::new();
    // The loop ends only by an error, which normally is that the runner has gone.
    let _ = Helper::new().and_then(|mut helper| helper.serve(&mut folders));
    for folder in folders {
        let _ = std::fs::remove_dir_all(folder);
    }
    // SAFETY: ends the process without running the host program's exit handlers.
    unsafe { libc::_exit(0) }
}

struct Helper {
    runner: UnixStream,
    /// Readable after a signal.
    wakeups: UnixStream,
    /// Keeps its descriptor's number taken, which starting a program counts on.
    _waker: UnixStream,
    errors: (PipeReader, PipeWriter),
    confiner: Confiner,
    machine: Machine,
}

impl Helper {
    fn new() -> io::Result<Self> {
        close_inherited_descriptors()?;
        // SAFETY: the runner made the socket this process's standard input; nothing else uses it.
        let runner = unsafe { UnixStream::from_raw_fd(0) };
        let (wakeups, waker) = UnixStream::pair()?;
        wakeups.set_nonblocking(true)?;

        // Handling the others, unlike ignoring them, is not passed on to programs. The helper
        // leaves when the runner does.
        for signal in [SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM] {
            signal_hook::low_level::pipe::register(signal, waker.try_clone()?)?;
        }

        let errors = io::pipe()?;
        rustix::io::ioctl_fionbio(&errors.0, true)?;
        native::enlarge_pipe(errors.0.as_fd());
        native::adopt_orphans();
        Ok(Self {
            runner,
            wakeups,
            _waker: waker,
            errors,
            confiner: Confiner::default(),
            machine: Machine::new(),
        })
    }

    /// Leaves in `folders` the scratch folder, and the one that the last program worked in.
    fn serve(&mut self, folders: &mut Vec<PathBuf>) -> io::Result<()> {
        let (scratch, _) = protocol::receive::<OsString>(&self.runner)?;
        folders.push(scratch.into());
        loop {
            if let (Request::Start(launch), streams) = protocol::receive(&self.runner)? {
                folders.truncate(1);
                folders.push(launch.folder.clone());
                let reply = self.run(&launch, &streams);
                // The streams close only now, so a peer sees their end after the report is in.
                protocol::send(&self.runner, &reply, &[])?;
            }
        }
    }

    fn run(&mut self, launch: &Launch, streams: &[OwnedFd]) -> Reply {
        if streams.len() < 2 {
            return Err(io::Error::other("too many open files").into());
        }

        let mut descriptors: Vec<_> = streams.iter().map(AsFd::as_fd).collect();
        if launch.errors != Errors::PassedOn {
            descriptors.insert(2, self.errors.1.as_fd());
        }

        let started = Instant::now();
        let pid = match &launch.confinement {
            Some(confinement) => self.confiner.spawn(launch, confinement, &descriptors)?,
            None => spawn::spawn(launch, &descriptors)?,
        };
        Watch::new(launch, pid, started, descriptors[1], &self.errors.0).until_end(
            &self.runner,
            &self.wakeups,
            &mut self.machine,
        )
    }
}

/// What the runner's own parent left open must not reach a program.
fn close_inherited_descriptors() -> io::Result<()> {
    let names = std::fs::read_dir("/dev/fd")?.flatten().map(|entry| entry.file_name());
    let open: Vec<i32> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: before `main`, no Rust value owns a descriptor.
        unsafe { libc::close(descriptor) };
    }
    Ok(())
}
