//! Pipes and terminals, and waiting for them.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

pub(crate) type Handle<'a> = BorrowedFd<'a>;
pub(crate) type OwnedHandle = OwnedFd;

pub(crate) fn handle(stream: &impl AsFd) -> Handle<'_> {
    stream.as_fd()
}

/// Something that can be waited for.
#[derive(Clone, Copy)]
pub(crate) struct Readiness<'a>(Handle<'a>, PollFlags);

impl<'a> Readiness<'a> {
    pub(super) fn to_read(stream: Handle<'a>) -> Self {
        Self(stream, PollFlags::IN)
    }
}

/// What a program writes into. A read never blocks once it is ready.
pub(crate) struct Incoming(pub(super) File);

/// What a program reads from. A write never blocks.
pub(crate) struct Outgoing(pub(super) File);

impl Incoming {
    /// With the program's end.
    pub(crate) fn pipe() -> io::Result<(Self, OwnedHandle)> {
        let (near_end, far_end) = io::pipe()?;
        rustix::io::ioctl_fionbio(&near_end, true)?;
        Ok((Self(OwnedFd::from(near_end).into()), far_end.into()))
    }

    /// One that the program takes for a terminal.
    pub(crate) fn terminal() -> io::Result<(Self, OwnedHandle)> {
        let (near_end, far_end) = pseudo_terminal()?;
        Ok((Self(near_end.into()), far_end))
    }

    pub(crate) fn readiness(&self) -> Readiness<'_> {
        Readiness::to_read(self.0.as_fd())
    }
}

impl Read for Incoming {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }
}

impl Outgoing {
    /// With the program's end.
    pub(crate) fn pipe() -> io::Result<(Self, OwnedHandle)> {
        let (far_end, near_end) = io::pipe()?;
        rustix::io::ioctl_fionbio(&near_end, true)?;
        Ok((Self(OwnedFd::from(near_end).into()), far_end.into()))
    }

    pub(crate) fn readiness(&self) -> Readiness<'_> {
        Readiness(self.0.as_fd(), PollFlags::OUT)
    }
}

impl Write for Outgoing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn is_ready(Readiness(stream, flags): Readiness, timeout: Duration) -> io::Result<bool> {
    poll(&mut [PollFd::from_borrowed_fd(stream, flags)], timeout)
}

/// Waits until one of them is ready, and says of each whether it is.
pub(crate) fn ready_among(awaited: &[Readiness], timeout: Duration) -> io::Result<Vec<bool>> {
    let mut events = Vec::from_iter(
        awaited.iter().map(|&Readiness(stream, flags)| PollFd::from_borrowed_fd(stream, flags)),
    );
    poll(&mut events, timeout)?;
    Ok(events.iter().map(|event| !event.revents().is_empty()).collect())
}

/// Whether any became ready. A signal ends the wait early.
pub(super) fn poll(events: &mut [PollFd], timeout: Duration) -> io::Result<bool> {
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match rustix::event::poll(events, Some(&timeout)) {
        Err(rustix::io::Errno::INTR) => Ok(false),
        ready => Ok(ready? > 0),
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
