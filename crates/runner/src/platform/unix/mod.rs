//! What every Unix has.

pub mod files;
pub(super) mod launcher;
#[cfg_attr(
    target_os = "linux",
    allow(dead_code, unreachable_pub, reason = "type-checked here too")
)]
pub(super) mod plain;
pub(super) mod signals;
pub(super) mod spawn;
pub(super) mod streams;
