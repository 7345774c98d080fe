//! A compiled command or a function: the same thing to every caller.

use std::fmt;
use std::sync::Arc;

use whorl_runner::{Executable, Key};

type Function = dyn Fn(&[String], &[u8]) -> Result<Vec<u8>, String> + Send + Sync;

/// Something that turns arguments and an input into an output.
#[derive(Clone)]
pub struct Program {
    name: String,
    pub(crate) body: Body,
    /// What a generator finds in its folder.
    pub(crate) files: Vec<(String, Arc<[u8]>)>,
}

#[derive(Clone)]
pub(crate) enum Body {
    Built(Arc<Executable>),
    Function(Arc<Function>),
}

impl Program {
    /// A built program. Messages call it by `name`, such as `the brute force slow.py`.
    pub fn built(name: impl Into<String>, executable: Executable) -> Self {
        Self { name: name.into(), body: Body::Built(Arc::new(executable)), files: Vec::new() }
    }

    /// A function of the arguments and the input. It runs in this process, without limits.
    pub fn function(
        name: impl Into<String>,
        function: impl Fn(&[String], &[u8]) -> Result<Vec<u8>, String> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), body: Body::Function(Arc::new(function)), files: Vec::new() }
    }

    /// The same generator, which also finds these files in its folder.
    pub fn with_files(mut self, files: Vec<(String, Arc<[u8]>)>) -> Self {
        self.files.extend(files);
        self
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Changes when the program does. A function is known by its name.
    pub fn key(&self) -> Key {
        let key = self.executable().map_or_else(|| Key::new(&self.name), Executable::key);
        self.files.iter().fold(key, |key, (name, bytes)| key.with(name).with_bytes(bytes))
    }

    /// Whether a small case takes it about a millisecond or less in a warm session.
    pub fn starts_quickly(&self) -> bool {
        self.executable()
            .is_none_or(|built| built.has_fork_server() && built.extra_memory_mib() == 0)
    }

    /// Whether it is a function, or in C, C++ or Rust.
    pub fn is_native(&self) -> bool {
        self.executable().is_none_or(Executable::is_native)
    }

    /// What its language multiplies the time limit by.
    pub fn time_factor(&self) -> f64 {
        self.executable().and_then(|built| built.language().time_factor()).unwrap_or(1.0)
    }

    /// `None` for a function.
    pub fn executable(&self) -> Option<&Executable> {
        match &self.body {
            Body::Built(executable) => Some(executable),
            Body::Function(_) => None,
        }
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.key().fmt(out)
    }
}
