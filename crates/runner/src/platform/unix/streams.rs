//! Pipes and terminals, and waiting for them.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

use crate::platform::Direction;

pub(crate) type Handle<'a> = BorrowedFd<'a>;
pub(crate) type OwnedHandle = OwnedFd;

pub(crate) fn handle(stream: &impl AsFd) -> Handle<'_> {
    stream.as_fd()
}

pub(crate) fn set_nonblocking(stream: &impl AsFd) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(stream, true)?)
}

pub(crate) fn is_one_place(first: Handle, second: Handle) -> bool {
    let identity = |file| rustix::fs::fstat(file).ok().map(|file| (file.st_dev, file.st_ino));
    identity(first).is_some_and(|first| Some(first) == identity(second))
}

pub(crate) fn is_ready(
    stream: Handle,
    direction: Direction,
    timeout: Duration,
) -> io::Result<bool> {
    poll(&mut [event(stream, direction)], timeout)
}

/// Waits until one of the streams is ready, and says of each whether it is.
pub(crate) fn ready_among(
    streams: &[(Handle, Direction)],
    timeout: Duration,
) -> io::Result<Vec<bool>> {
    let mut events = Vec::from_iter(streams.iter().map(|&(stream, way)| event(stream, way)));
    poll(&mut events, timeout)?;
    Ok(events.iter().map(|event| !event.revents().is_empty()).collect())
}

fn event(stream: Handle, direction: Direction) -> PollFd {
    let flags = match direction {
        Direction::Read => PollFlags::IN,
        Direction::Write => PollFlags::OUT,
    };
    PollFd::from_borrowed_fd(stream, flags)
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
pub(crate) fn pseudo_terminal() -> io::Result<(OwnedFd, OwnedFd)> {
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
