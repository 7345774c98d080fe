//! What a problem is, and the readers of each format. Nothing here runs a program.
//!
//! Start at [`Problem::open`] in `read/mod.rs`, which decides which format a folder is in. Each reader
//! in `read/` fills in the same [`Problem`] of `description/`, so to add a package format, write a
//! reader and call it from there.

pub mod archive;
pub mod builtin;
pub mod description;
mod error;
pub mod files;
pub mod read;
mod report_kind;

pub use description::{Overrides, Problem};
pub use error::Error;
pub use report_kind::ReportKind;
