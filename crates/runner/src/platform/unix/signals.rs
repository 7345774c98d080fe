//! What the numbers of signals mean.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGKILL, SIGSEGV, SIGTERM, SIGTRAP};

use crate::Ending;
use crate::platform::Signal;

impl Ending {
    pub fn signal(self) -> Option<Signal> {
        let Self::Signalled(number) = self else { return None };
        Some(match number {
            SIGSEGV | SIGBUS => Signal::BadAccess,
            SIGFPE => Signal::Arithmetic,
            SIGABRT => Signal::Abort,
            SIGILL | SIGTRAP => Signal::IllegalInstruction,
            SIGKILL => Signal::Kill,
            SIGHUP | SIGINT | SIGTERM => Signal::Termination,
            _ => Signal::Other,
        })
    }
}

pub fn signal_name(number: i32) -> String {
    signal_hook::low_level::signal_name(number)
        .map_or_else(|| format!("signal {number}"), str::to_owned)
}

/// From a status as `wait` gives it.
pub(crate) fn ending_of(status: i32) -> Ending {
    let status = ExitStatus::from_raw(status);
    status.signal().map_or(Ending::Exited(status.code().unwrap_or(-1)), Ending::Signalled)
}

/// Has Ctrl-C and SIGTERM set a flag. A second such signal ends the process.
pub(crate) fn set_on_interrupt(flag: &Arc<AtomicBool>) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(flag))?;
        signal_hook::flag::register(signal, Arc::clone(flag))?;
    }
    Ok(())
}
