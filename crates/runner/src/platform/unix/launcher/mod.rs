//! The small helper process that starts, watches and reaps programs, one at a time.
//!
//! A child's peak memory starts at its parent's, so the runner, which holds test data, cannot be
//! the parent. The helper also outlives a killed runner just long enough to clean up after it.

mod helper;
mod machine;
mod protocol;
mod watch;

use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use protocol::{Reply, Request, Trouble};
use rustix::process::Pid;
use tempfile::TempDir;

use crate::Error;
use crate::launch::{ATTENTION, Launch, Report};
use crate::platform::{Activity, Direction, is_ready, native};

/// The runner's end of one helper.
pub(crate) struct Launcher {
    socket: UnixStream,
    process: Child,
    scratch: TempDir,
    program: String,
}

impl Launcher {
    pub(crate) fn start() -> Result<Self, Error> {
        let temporary = std::path::absolute(std::env::temp_dir())?;
        let scratch = tempfile::Builder::new().prefix("whorl-").tempdir_in(&temporary);
        let scratch = scratch.map_err(Error::at(&temporary))?;
        let (socket, far_end) = UnixStream::pair()?;
        protocol::send(&socket, &scratch.path().as_os_str(), &[])?;

        let process = Command::new(native::own_executable()?)
            .arg0("whorl-launcher")
            .envs([helper::variable_for(far_end.as_fd())])
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Ctrl-C is for the runner alone.
            .process_group(0)
            .spawn()?;
        Ok(Self { socket, process, scratch, program: String::new() })
    }

    pub(crate) fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Returns whether the folder is empty now.
    pub(crate) fn clear_scratch(&self) -> bool {
        let remove = |entry: io::Result<std::fs::DirEntry>| {
            let path = entry?.path();
            std::fs::remove_file(&path).or_else(|_| std::fs::remove_dir_all(&path))
        };
        std::fs::read_dir(self.scratch())
            .and_then(|mut entries| entries.try_for_each(remove))
            .is_ok()
    }

    pub(crate) fn launch(&mut self, launch: Launch, descriptors: &[BorrowedFd]) -> io::Result<()> {
        self.program = launch.command[0].to_string_lossy().into_owned();
        protocol::send(&self.socket, &Request::Start(launch.into()), descriptors)
    }

    pub(crate) fn stop(&self) -> io::Result<()> {
        protocol::send(&self.socket, &Request::Stop, &[])
    }

    /// Blocks until the program has ended.
    pub(crate) fn report(&self) -> Result<Report, Error> {
        let lost = |cause| io::Error::other(format!("the helper process has gone ({cause})"));
        let (reply, _) = protocol::receive::<Reply>(&self.socket).map_err(lost)?;
        reply.map_err(|trouble| match trouble {
            Trouble::NotStarted(reason) => Error::Start { program: self.program.clone(), reason },
            // The run's own folder is gone by the time that anyone reads the message.
            Trouble::DiskFull(folder) => {
                Error::DiskFull { path: Path::new(&folder).with_file_name("") }
            }
            Trouble::TooBusy => Error::TooBusy,
            Trouble::OutOfMemory => Error::OutOfMemory,
        })
    }

    /// What the running program is doing.
    pub(crate) fn activity(&self) -> Activity {
        native::activity(Pid::from_child(&self.process))
    }

    /// As [`Self::report`], but stops the program once `unwanted` says so.
    pub(crate) fn wait(&self, unwanted: impl Fn() -> bool) -> Result<Report, Error> {
        while !is_ready(self.as_fd(), Direction::Read, ATTENTION)? {
            if unwanted() {
                self.stop()?;
                self.report()?;
                return Err(Error::Cancelled);
            }
        }
        self.report()
    }
}

impl AsFd for Launcher {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}
