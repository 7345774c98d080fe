//! What there is to know about a program before it is built.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use crate::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Trust {
    /// A solution: compiled and run in the sandbox, with a clean environment.
    #[default]
    Confined,
    /// A tool of the jury, such as a checker: limited and cleaned up after, but not confined.
    Trusted,
}

/// A program to build: one file, or a folder of them.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Source {
    /// The file or folder.
    pub path: PathBuf,
    pub trust: Trust,
    /// The id of its language, where the extension is not to decide.
    pub language: Option<String>,
    /// The file in a folder at which it starts, where that is not to be found out.
    pub entry: Option<PathBuf>,
    /// A folder whose files are laid over the program's own. One called `main` is its start.
    pub overlay: Option<PathBuf>,
    /// Where a trusted program's missing headers are looked for.
    pub header_folders: Vec<PathBuf>,
    /// Files that are laid beside the program's own, as those of `overlay` are.
    pub added_files: Vec<PathBuf>,
    /// Whether those are a teacher's, who forgives a `main` and prompts of the program's own, and knows it
    /// as `solution`.
    pub is_in_harness: bool,
    /// The name under which those import it, as an olympiad's grader does.
    pub module_name: Option<String>,
    /// Files that a trusted program may read where they lie, so that a change to one changes it.
    pub data_files: Vec<PathBuf>,
    /// Folders whose headers it may have even if it is confined. Missing ones are looked for there.
    pub libraries: Vec<PathBuf>,
    /// File names and texts of headers that take the place of any others of those names.
    pub generated_headers: Vec<(String, String)>,
    /// Names and values: `{{name}}` in a source becomes the value.
    pub constants: Vec<(String, String)>,
    /// Whether that holds only for the files of `overlay`.
    pub constants_only_in_overlay: bool,
    /// The Java class at which it starts, where that is not to be found out.
    pub entry_class: Option<String>,
    /// Follow its language's flags, such as the standard that it is written to.
    pub flags: Vec<String>,
    /// The compiler's CPU time, unless its language states a longer one.
    pub compile_time: Option<Duration>,
    /// The compiler's memory, in place of 2048 MiB.
    pub compile_memory_mib: Option<u64>,
    /// With more than this in its own files, it does not compile.
    pub max_code_bytes: Option<u64>,
    /// Whether each run finds the program's data files, and all that is laid over it, in its
    /// working folder.
    pub has_files_at_hand: bool,
}

/// All the files of a program, with its headers and with its constants filled in.
#[derive(Debug, Clone)]
pub struct Bundle {
    /// The id of its language.
    pub language: String,
    /// By their paths from one folder.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub units: Vec<PathBuf>,
    /// The one at which it starts.
    pub entry: PathBuf,
}

impl Source {
    /// A program whose language and entry point are found out from its files.
    pub fn new(path: impl Into<PathBuf>, trust: Trust) -> Self {
        Self { path: path.into(), trust, ..Self::default() }
    }

    pub(crate) fn rejected(&self, message: impl Into<String>) -> Error {
        Error::Compilation { path: self.path.clone(), message: message.into() }
    }

    /// The ICPC format lets a validator's folder bring its own `build` and `run` scripts.
    pub(crate) fn has_scripts(&self) -> bool {
        self.trust == Trust::Trusted
            && ["build", "run"].iter().any(|script| self.path.join(script).is_file())
    }
}
