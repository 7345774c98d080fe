//! Running a compiler under limits.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::executable::{command, environment};
use crate::launcher::{Confinement, Launch};
use crate::toolchain::Toolchain;
use crate::{Ending, Error, Exceeded, Language, Limits, Runner, Trust};

const DEFAULT_SECONDS: u32 = 30;

pub(super) struct Compiler<'a> {
    pub runner: &'a Runner,
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub trust: Trust,
}

impl Compiler<'_> {
    /// Runs one command in `folder`, and returns its messages if it fails.
    pub(super) fn run(
        &self,
        words: Vec<String>,
        folder: &Path,
        also_readable: &[PathBuf],
    ) -> Result<Option<String>, Error> {
        let seconds = self.language.compile_time.unwrap_or(DEFAULT_SECONDS);
        let limits = Limits::for_tool(Duration::from_secs(seconds.into()));
        let placeholders = self.toolchain.placeholders.clone().text("memory", limits.memory_mib);
        // Whatever a compiler caches or leaves in its home goes away with this folder.
        let home = tempfile::tempdir_in(folder).map_err(Error::at(folder))?;
        let confined = self.runner.settings.sandbox && self.trust == Trust::Confined;
        let launch = Launch {
            command: command(self.language, words)?,
            environment: environment(
                self.language,
                self.toolchain,
                &placeholders,
                home.path(),
                self.trust,
            ),
            folder: folder.to_owned(),
            limits,
            extra_memory_mib: 0,
            placed_bytes: 0,
            confinement: confined.then(|| Confinement {
                readable: [&self.toolchain.readable, also_readable].concat(),
                processes: true,
                is_compiler: true,
            }),
        };
        let mut launcher = self.runner.take_launcher()?;
        let (report, output) = self.runner.capture(&mut launcher, launch, b"", &|| false)?;
        self.runner.keep_launcher(launcher);
        let reason = match report.ending {
            Ending::Exited(0) => return Ok(None),
            // A wrapper or the loader could not start the compiler, which is no fault of the source.
            Ending::Exited(126 | 127) => {
                let reason = String::from_utf8_lossy(&report.errors).trim().to_owned();
                return Err(Error::Start {
                    program: format!("the {} compiler", self.language.name()),
                    reason,
                });
            }
            Ending::Stopped(Exceeded::Cpu | Exceeded::Wall) => {
                format!("the compiler did not finish in {seconds} s\n")
            }
            Ending::Stopped(Exceeded::Memory) => {
                format!("the compiler needed more than {} MiB\n", limits.memory_mib)
            }
            Ending::Stopped(_) => {
                "the compiler wrote too much or started too many processes\n".to_owned()
            }
            _ => String::new(),
        };
        let messages = [&output[..output.len().min(8 << 10)], &report.errors].concat();
        Ok(Some(reason + &String::from_utf8_lossy(&messages)))
    }
}
