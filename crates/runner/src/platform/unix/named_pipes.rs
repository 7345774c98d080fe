//! The two named pipes through which a program talks, as CMS's managers do.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::streams::{Incoming, Outgoing};

pub(crate) struct NamedPipes {
    /// The one that it reads, until it has opened that.
    unopened: Option<PathBuf>,
    /// Keeps the one that it writes from ending before it has opened that.
    stand_in: Option<File>,
}

impl NamedPipes {
    pub(crate) fn make(read: &Path, written: &Path) -> io::Result<(Self, Incoming)> {
        make_pipe(read)?;
        make_pipe(written)?;
        let incoming = Incoming(without_waiting().read(true).open(written)?);
        let stand_in = without_waiting().write(true).open(written)?;
        Ok((Self { unopened: Some(read.to_owned()), stand_in: Some(stand_in) }, incoming))
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.unopened.is_none()
    }

    /// The way to the program, as soon as that has opened its end.
    pub(crate) fn connect(&mut self) -> Option<Outgoing> {
        let file = without_waiting().write(true).open(self.unopened.as_ref()?).ok()?;
        self.unopened = None;
        // The program may have put something else in the pipe's place.
        let is_pipe = std::os::unix::fs::FileTypeExt::is_fifo(&file.metadata().ok()?.file_type());
        is_pipe.then_some(Outgoing(file))
    }

    /// From now on, the program's own end is all that keeps its output open.
    pub(crate) fn release(&mut self) {
        self.stand_in = None;
    }
}

fn without_waiting() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.custom_flags(libc::O_NONBLOCK | libc::O_NOFOLLOW);
    options
}

fn make_pipe(path: &Path) -> io::Result<()> {
    let name = std::ffi::CString::new(path.as_os_str().as_encoded_bytes())?;
    // SAFETY: `name` ends with a zero byte, and outlives the call.
    if unsafe { libc::mkfifo(name.as_ptr(), 0o600) } == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}
