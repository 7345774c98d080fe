//! Windows. Each run is a job object, which a thread of the runner watches.
//!
//! A process does not inherit its parent's peak memory here, and a job ends with its last handle.
//! So no helper process is needed.

mod code_page;
mod command_line;
pub mod files;
mod image;
mod job;
pub(super) mod named_pipes;
pub(super) mod signals;
mod starter;
pub(super) mod streams;
mod watch;

use std::io;

pub(crate) use code_page::{is_in_code_page, within_code_page};
pub(crate) use image::enlarge_stack;
pub(super) use starter::Starter;
use windows_sys::core::BOOL;

pub use super::fallback::keep_on_core;
pub(crate) use super::fallback::{memory_file, own_executable, prefer_huge_pages};
use super::{Guard, Habits};

pub(crate) const HABITS: Habits = Habits {
    languages: include_str!("languages.toml"),
    // The runtimes need the first few, and Rust finds Microsoft's linker by the others.
    kept_variables: &[
        "SystemRoot",
        "SystemDrive",
        "ComSpec",
        "PATHEXT",
        "JAVA_HOME",
        "ProgramFiles",
        "ProgramFiles(x86)",
        "ProgramData",
        "LIB",
        "INCLUDE",
    ],
    home_variables: &["HOME", "USERPROFILE", "LOCALAPPDATA"],
    search_path: &[],
    guards_need_trial: false,
    can_fork: false,
    has_elf: false,
    has_text_mode: true,
};

/// An AppContainer would be one, but only after a change to the rights of each toolchain's folders.
pub(crate) fn guards() -> Vec<Guard> {
    let all = Guard::all(("file guard", false), ("call guard", false)).into_iter();
    all.map(|guard| Guard { is_usual: false, ..guard }).collect()
}

/// A program brings its own stack.
pub(crate) fn stack_ceiling_mib() -> Option<u64> {
    None
}

/// For a call that returns 0 if it fails.
fn checked(outcome: BOOL) -> io::Result<()> {
    if outcome == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
