//! What every system's launcher is asked to start, and what it reports.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Ending, Limits, Usage};

/// How soon a waiting runner notices that it should stop.
pub(crate) const ATTENTION: Duration = Duration::from_millis(20);

/// However busy the machine is, a run is given up after this many times its wall-clock limit.
pub(crate) const MAX_WALL_STRETCH: u32 = 10;

/// A longer gap between two looks at a program means that the watcher itself was held up.
pub(crate) const MAX_COUNTED_GAP: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Launch {
    /// Never empty, and starts with an absolute path.
    pub command: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    /// The working folder. The launcher deletes it if the runner goes away.
    pub folder: PathBuf,
    pub limits: Limits,
    /// Resident memory allowed above the limit, for a language's runtime.
    pub extra_memory_mib: u64,
    /// The size and number of the files that the runner put into the folder.
    pub placed_bytes: u64,
    pub placed_files: usize,
    /// A fork server is watched less closely: its results count only far from any limit.
    pub is_server: bool,
    pub errors: Errors,
    pub confinement: Option<Confinement>,
}

/// What becomes of a program's standard error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Errors {
    /// The report has its two ends, and apart from them so many of its first bytes.
    Reported(usize),
    /// It goes to the third descriptor that comes with the launch.
    PassedOn,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Confinement {
    /// Besides the system's own libraries. A program's own build comes last.
    pub readable: Vec<PathBuf>,
    pub processes: bool,
    pub is_compiler: bool,
    pub read_only: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Report {
    pub ending: Ending,
    pub usage: Usage,
    /// The largest main stack that was seen.
    pub stack_kib: u64,
    pub errors: Vec<u8>,
    pub first_errors: Vec<u8>,
    pub error_bytes: u64,
}

/// Why a run says nothing about its program.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Trouble {
    NotStarted(String),
    DiskFull(OsString),
    TooBusy,
    #[cfg_attr(windows, allow(dead_code))]
    OutOfMemory,
}

impl From<io::Error> for Trouble {
    fn from(error: io::Error) -> Self {
        Self::NotStarted(error.to_string())
    }
}

pub(crate) type Reply = Result<Report, Trouble>;

impl Launch {
    pub(crate) fn is_confined_run(&self) -> bool {
        self.confinement.as_ref().is_some_and(|confinement| !confinement.is_compiler)
    }

    pub(crate) fn is_confined_compiler(&self) -> bool {
        self.confinement.as_ref().is_some_and(|confinement| confinement.is_compiler)
    }
}
