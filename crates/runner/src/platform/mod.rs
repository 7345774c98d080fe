//! The one seam between systems. What only Linux has is in `linux`; `unix` is the plain way, which
//! other systems use throughout and Linux uses to start programs that are not confined.

pub mod files;
#[cfg(target_os = "linux")]
mod linux;
pub(crate) mod unix;

use std::time::Duration;

#[cfg(target_os = "linux")]
use linux as native;
pub use native::keep_on_core;
pub(crate) use native::{
    Confiner, activity, adopt_orphans, enlarge_pipe, guards, killed_for_memory, memory_file,
    orphans, own_executable, prefer_huge_pages, sample, unlinked_bytes,
};
#[cfg(not(target_os = "linux"))]
use unix::plain as native;

/// One part of the confinement, and whether this system has it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Guard {
    pub name: &'static str,
    /// What it keeps a submission from.
    pub stops: &'static str,
    /// Whether it works here.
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
