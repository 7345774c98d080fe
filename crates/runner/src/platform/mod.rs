//! The one interface to the system: a port provides the names that are exported here, and nothing
//! outside this folder names a system.
//!
//! `unix` has the helper process that starts and watches programs. `linux` adds the confinement and
//! the figures from `/proc`, and `macos` its own of both. `windows` watches a job object from a thread.

#[cfg(any(not(target_os = "linux"), feature = "portable"))]
mod fallback;
mod gauge;
mod launcher;
#[cfg(target_os = "linux")]
#[cfg_attr(feature = "portable", allow(dead_code, unused_imports, unreachable_pub))]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;
pub mod words;

use std::sync::RwLock;
use std::time::Duration;

pub(crate) use launcher::Launcher;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
use linux as native;
pub use native::keep_on_core;
pub(crate) use native::{HABITS, guards, memory_file, own_executable, prefer_huge_pages};
pub use system::files;
pub(crate) use system::named_pipes::NamedPipes;
pub use system::signals::signal_name;
pub(crate) use system::signals::{ending_of, set_on_interrupt};
pub(crate) use system::streams::{
    Handle, Incoming, Outgoing, OwnedHandle, Readiness, handle, is_ready, ready_among,
};
pub(crate) use system::{enlarge_stack, is_in_code_page, stack_ceiling_mib, within_code_page};
#[cfg(unix)]
use unix as system;
#[cfg(all(unix, any(not(target_os = "linux"), feature = "portable")))]
use unix::portable as native;
#[cfg(windows)]
use {windows as native, windows as system};

/// On Windows a program that the standard library starts inherits the streams of every run that is
/// starting at that moment, and keeps them open. Such a start writes this lock, and a run reads it.
pub(crate) static INHERITANCE: RwLock<()> = RwLock::new(());

/// How programs are built and started on a system.
pub(crate) struct Habits {
    /// Changes to the rows of `languages.toml`.
    pub languages: &'static str,
    /// The variables of the user's that every program needs.
    pub kept_variables: &'static [&'static str],
    /// Those that name a home folder, which for a program is its scratch folder.
    pub home_variables: &'static [&'static str],
    /// The end of a confined program's `PATH`. With none, it is the user's.
    pub search_path: &'static [&'static str],
    /// Whether a language is confined only once a small program in it has worked so.
    pub guards_need_trial: bool,
    pub can_fork: bool,
    /// Whether compilers make ELF files, whose assembly a traced build rewrites.
    pub has_elf: bool,
    /// Whether a program's `\n` comes out as `\r\n`.
    pub has_text_mode: bool,
}

/// One part of the confinement, and whether this system has it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Guard {
    pub name: &'static str,
    /// What it keeps a submission from.
    pub stops: &'static str,
    pub available: bool,
    /// Whether systems of this kind have it as a rule.
    pub is_usual: bool,
}

impl Guard {
    /// Each guard by its name on this system, and whether it is on.
    fn all(of_files: (&'static str, bool), of_calls: (&'static str, bool)) -> Vec<Self> {
        vec![
            Self {
                name: of_files.0,
                stops: "reading and writing files outside its runtime and scratch folder",
                available: of_files.1,
                is_usual: true,
            },
            Self {
                name: of_calls.0,
                stops: "sockets, new processes, and signalling or tracing other processes",
                available: of_calls.1,
                is_usual: true,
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

impl std::iter::Sum for Sample {
    fn sum<I: Iterator<Item = Self>>(processes: I) -> Self {
        processes.fold(Self::default(), |total, process| Self {
            cpu: total.cpu + process.cpu,
            is_runnable: total.is_runnable || process.is_runnable,
            resident_kib: total.resident_kib + process.resident_kib,
            stack_kib: total.stack_kib.max(process.stack_kib),
            tasks: total.tasks + process.tasks,
        })
    }
}

/// What one side of a conversation is doing at one moment. Of its threads, the first here decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(dead_code, reason = "each system tells only some of them")]
pub(crate) enum Activity {
    Working,
    /// An event loop, which may be listening or only sleeping.
    WaitingForPeerOrTimer,
    WaitingForPeer,
    Asleep,
    /// Waiting or asleep, on a system that does not tell which.
    Blocked,
}

/// The kinds of signal that Whorl tells apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    BadAccess,
    /// Where the system tells it from other bad accesses.
    StackOverflow,
    Arithmetic,
    Abort,
    IllegalInstruction,
    Kill,
    /// Someone has asked it to end.
    Termination,
    Other,
}
