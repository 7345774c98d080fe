//! Where a program's server comes from, and the command that starts it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::build::Compiler;
use crate::launcher::Launch;
use crate::runner::lock;
use crate::{CacheEntry, Error, Executable, Key, Language, Runner, Source, Trust};

/// What is linked into compiled programs. [`crate::build`] makes an object of each `.c` file.
pub(crate) const SHIM: [(&str, &str); 7] = [
    ("calls.h", include_str!("native/calls.h")),
    ("faults.c", include_str!("native/faults.c")),
    ("machine.h", include_str!("native/machine.h")),
    ("pages.h", include_str!("native/pages.h")),
    ("protocol.h", include_str!("native/protocol.h")),
    ("reuse.c", include_str!("native/reuse.c")),
    ("serve.c", include_str!("native/serve.c")),
];
const PYTHON_SERVER: &str = include_str!("python/server.py");
const PYTHON_FOOTPRINT: &str = include_str!("python/footprint.py");
const JAVA_SERVER: [(&str, &str); 2] = [
    ("WhorlClasses.java", include_str!("java/WhorlClasses.java")),
    ("WhorlServer.java", include_str!("java/WhorlServer.java")),
];
/// The end of a command that the Java server can take over.
const JAVA_START: [&str; 3] = ["-cp", "{folder}/classes", "{class}"];
/// The server needs to make a `FileDescriptor` for each pipe; Java 8 lets it without being told.
/// The optimising compiler would take more of a core than it saves on classes that live for one case.
const JAVA_OPTIONS: [&str; 3] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "-XX:TieredStopAtLevel=1",
];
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

    /// Turns a program's command into its server's. Returns the files that the server runs from.
    pub(super) fn take_over(
        &self,
        runner: &Runner,
        program: &Executable,
        launch: &mut Launch,
    ) -> Result<Option<CacheEntry>, Error> {
        let command = launch.command.len();
        let last = launch.command.len() - 1;
        let python = ["-c", PYTHON_SERVER].map(OsString::from);
        match self {
            Self::LinkedIn => {}
            Self::Python => drop(launch.command.splice(last..last, python)),
            Self::PythonTool(interpreter) => {
                launch.command.splice(0..0, [interpreter.into()].into_iter().chain(python));
            }
            Self::Java => {
                let classes = java_classes(runner, program)?;
                let options = JAVA_OPTIONS.into_iter().map(OsString::from);
                let start = ["-cp".into(), classes.path().into(), "WhorlServer".into()];
                let class_path_flag = command - JAVA_START.len();
                launch.command.splice(class_path_flag..=class_path_flag, options.chain(start));
                if let Some(confinement) = &mut launch.confinement {
                    confinement.readable.push(classes.path().to_owned());
                }
                return Ok(Some(classes));
            }
        }

        // The Python server finds the source of its other half here.
        let value = if *self == Self::LinkedIn { "1" } else { PYTHON_FOOTPRINT };
        launch.environment.push(("WHORL_FORK_SERVER".into(), value.into()));
        if let Some(confinement) = &mut launch.confinement {
            confinement.processes = true;
        }
        Ok(None)
    }
}

/// Without classes if the compiler refuses, and then the server does not start.
fn java_classes(runner: &Runner, program: &Executable) -> Result<CacheEntry, Error> {
    let language = &program.language;
    let toolchain = &*program.toolchain;
    let source = Source::new(&program.entry, Trust::Confined);
    let compiler = Compiler { runner, language, toolchain, source: &source };
    let _one_at_a_time = lock(&runner.shared_build);
    runner.cache.entry(Key::new("java server").with(&(&toolchain.stamp, JAVA_SERVER)), |folder| {
        let mut command = vec![toolchain.placeholders.fill("{tool}")];
        command.extend(["-J-XX:-UsePerfData", "-J-XX:TieredStopAtLevel=1"].map(str::to_owned));
        for (name, text) in JAVA_SERVER {
            fs::write(folder.join(name), text).map_err(Error::at(folder))?;
            command.push(name.to_owned());
        }
        compiler.run(command, folder, &[]).map(drop)
    })
}
