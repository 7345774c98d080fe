//! What a problem is, and the readers of each format. Nothing here runs a program.
//!
//! Start at [`Problem::open`] in `read/mod.rs`, which decides which format a folder is in. Each reader
//! in `read/` fills in the same [`Problem`] of `description/`.
//!
//! To add a package format, write a reader. If the format is a folder of tests with one file of
//! settings, list it in `read/judge_settings.rs`; if it has a layout of its own, call it from
//! `read/mod.rs`.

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
