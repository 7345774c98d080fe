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

use protocol::Request;
use rustix::process::Pid;

use crate::launch::{Launch, Reply};
use crate::platform::{Activity, Readiness, native};

/// The runner's end of one helper.
pub(crate) struct Starter {
    socket: UnixStream,
    process: Child,
}

impl Starter {
    pub(crate) fn new(scratch: &Path) -> io::Result<Self> {
        let (socket, far_end) = UnixStream::pair()?;
        protocol::send(&socket, &scratch.as_os_str(), &[])?;

        let process = Command::new(native::own_executable()?)
            .arg0("whorl-launcher")
            .envs([helper::variable_for(far_end.as_fd())])
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Ctrl-C is for the runner alone.
            .process_group(0)
            .spawn()?;
        Ok(Self { socket, process })
    }

    pub(crate) fn launch(&mut self, launch: Launch, descriptors: &[BorrowedFd]) -> io::Result<()> {
        protocol::send(&self.socket, &Request::Start(launch.into()), descriptors)
    }

    pub(crate) fn stop(&self) -> io::Result<()> {
        protocol::send(&self.socket, &Request::Stop, &[])
    }

    pub(crate) fn readiness(&self) -> Readiness<'_> {
        Readiness::to_read(self.socket.as_fd())
    }

    pub(crate) fn reply(&self) -> io::Result<Reply> {
        let lost = |cause| io::Error::other(format!("the helper process has gone ({cause})"));
        Ok(protocol::receive(&self.socket).map_err(lost)?.0)
    }

    pub(crate) fn activity(&self) -> Activity {
        native::activity(Pid::from_child(&self.process))
    }
}

impl Drop for Starter {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}
