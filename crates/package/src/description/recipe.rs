//! How one golden test is made.

use std::path::PathBuf;

use whorl_spec::Scale;

use super::{Format, Problem, Tool};

#[derive(Debug, Clone)]
pub(crate) struct Recipe {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    pub origin: Origin,
}

#[derive(Debug, Clone)]
pub(crate) enum Origin {
    /// The input file is someone's own work, and is never written.
    Written,
    Text(String),
    Seed(u64, Scale),
    /// `file` is where a generator that writes several tests puts this one.
    Generator {
        tool: Tool,
        arguments: Vec<String>,
        file: Option<String>,
    },
}

impl Problem {
    /// The folder that holds the tests which `whorl.toml` lists.
    pub(crate) fn tests_folder(&self) -> PathBuf {
        self.root.join(if matches!(self.format, Format::Icpc(_)) { "data" } else { "tests" })
    }
}
