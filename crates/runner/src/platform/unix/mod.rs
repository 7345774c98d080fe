//! What every Unix has.

pub mod files;
mod launcher;
pub(super) mod named_pipes;
#[cfg(any(not(target_os = "linux"), feature = "portable"))]
pub(super) mod portable;
#[cfg(any(not(target_os = "linux"), feature = "portable"))]
mod seatbelt;
pub(super) mod signals;
pub(super) mod spawn;
pub(super) mod streams;

pub(super) use launcher::Starter;
pub(crate) use spawn::{enlarge_stack, stack_ceiling_mib};

/// Programs get their arguments as they are.
pub(crate) fn is_in_code_page(_: &std::ffi::OsStr) -> bool {
    true
}

pub(crate) fn within_code_page(path: &std::path::Path) -> std::path::PathBuf {
    path.to_owned()
}
