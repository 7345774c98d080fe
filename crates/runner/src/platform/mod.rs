//! The one interface to the system: a port provides the names that are exported here, and nothing
//! outside this folder names a system. `unix` has the helper process that starts and watches programs,
//! and `linux` adds the confinement and the figures from `/proc`.

#[cfg(target_os = "linux")]
mod linux;
mod unix;

use std::time::Duration;

#[cfg(target_os = "linux")]
use linux as native;
pub use native::keep_on_core;
pub(crate) use native::{guards, memory_file, own_executable, prefer_huge_pages};
pub use unix::files;
pub(crate) use unix::launcher::Launcher;
#[cfg(not(target_os = "linux"))]
use unix::plain as native;
pub use unix::signals::signal_name;
pub(crate) use unix::signals::{ending_of, set_on_interrupt};
pub(crate) use unix::spawn::stack_ceiling_mib;
pub(crate) use unix::streams::{
    Handle, OwnedHandle, handle, is_one_place, is_ready, pseudo_terminal, ready_among,
    set_nonblocking,
};

/// One part of the confinement, and whether this system has it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Guard {
    pub name: &'static str,
    /// What it keeps a submission from.
    pub stops: &'static str,
    pub available: bool,
}

impl Guard {
    fn all(landlock: bool, seccomp: bool) -> Vec<Self> {
        vec![
            Self {
                name: "Landlock",
                stops: "reading and writing files outside its runtime and scratch folder",
                available: landlock,
            },
            Self {
                name: "seccomp",
                stops: "sockets, new processes, and signalling or tracing other processes",
                available: seccomp,
            },
        ]
    }
}

/// What the processes of a run are using at one moment.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Sample {
    pub cpu: Duration,
    /// Some thread is on a core, or waits for one or for the disk.
    pub is_runnable: bool,
    pub resident_kib: u64,
    /// The main thread's stack.
    pub stack_kib: u64,
    pub tasks: u64,
}

/// What one side of a conversation is doing at one moment. Of its threads, the first here decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Activity {
    Working,
    /// An event loop, which may be listening or only sleeping.
    WaitingForPeerOrTimer,
    WaitingForPeer,
    Asleep,
}

/// The kinds of signal that Whorl tells apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    BadAccess,
    Arithmetic,
    Abort,
    IllegalInstruction,
    Kill,
    /// Someone has asked it to end.
    Termination,
    Other,
}

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Read,
    Write,
}
