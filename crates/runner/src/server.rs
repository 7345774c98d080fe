//! The kinds of server that can run a program's cases without starting it anew.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::Language;

/// The end of a command that the Java server can take over.
pub(crate) const JAVA_START: [&str; 3] = ["-cp", "{folder}/classes", "{class}"];
const MAX_SHEBANG_BYTES: u64 = 256;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Server {
    LinkedIn,
    Python,
    /// The language's tool is itself a Python script, which this interpreter runs.
    PythonTool(PathBuf),
    /// It cannot fork, and is itself the reused process.
    Java,
}

impl Server {
    /// For a tool as `pip` installs it, whose first line names its interpreter.
    pub(crate) fn of_tool(tool: &Path) -> Option<Self> {
        let mut line = String::new();
        BufReader::new(File::open(tool).ok()?.take(MAX_SHEBANG_BYTES)).read_line(&mut line).ok()?;
        let interpreter = Path::new(line.strip_prefix("#!")?.trim());
        let is_python = interpreter.file_name()?.to_str()?.starts_with("python3");
        (is_python && interpreter.is_file()).then(|| Self::PythonTool(interpreter.to_owned()))
    }

    pub(crate) fn of_java(language: &Language) -> Option<Self> {
        language.run.ends_with(&JAVA_START.map(str::to_owned)).then_some(Self::Java)
    }
}
