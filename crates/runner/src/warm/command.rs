//! The command that starts a program's server.

use std::ffi::OsString;
use std::fs::{self};

use crate::build::Compiler;
use crate::launch::Launch;
use crate::runner::lock;
use crate::server::{JAVA_START, Server};
use crate::{CacheEntry, Error, Executable, Key, Runner, Source, Trust};

const PYTHON_SERVER: &str = include_str!("python/server.py");
const PYTHON_FOOTPRINT: &str = include_str!("python/footprint.py");
const JAVA_SERVER: [(&str, &str); 2] = [
    ("WhorlClasses.java", include_str!("java/WhorlClasses.java")),
    ("WhorlServer.java", include_str!("java/WhorlServer.java")),
];
/// The server needs to make a `FileDescriptor` for each pipe; Java 8 lets it without being told.
/// The optimising compiler would take more of a core than it saves on classes that live for one case.
const JAVA_OPTIONS: [&str; 3] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "-XX:TieredStopAtLevel=1",
];

impl Server {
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
