//! Running a program once, in a fresh process.

use std::fs::{self, File};
use std::io;
use std::path::{MAIN_SEPARATOR, Path};

use crate::build::CALLS;
use crate::language::Family;
use crate::launch::{Errors, Launch, Report};
use crate::platform::{Launcher, Signal, files, handle};
use crate::text_mode::without_text_mode;
use crate::{Error, Executable, Execution, Exhausted, Limits, Listener, Runner, platform};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Argument {
    Text(String),
    /// A name in the run's scratch folder, passed as an absolute path.
    Scratch(&'static str),
}

/// What a program is given for one run.
#[derive(Clone)]
pub struct Run<'a> {
    pub input: &'a [u8],
    pub limits: Limits,
    pub arguments: Vec<Argument>,
    /// Whether a Python program is not run, and each line of the input calls its functions.
    pub is_of_calls: bool,
    /// Files to put into its scratch folder. A name that ends in `/` makes a folder.
    pub files: Vec<(&'a str, &'a [u8])>,
    /// Files to read from that folder afterwards.
    pub collect: Vec<&'a str>,
    /// A folder within it, all of whose files are read afterwards.
    pub collect_folder: Option<&'a str>,
    /// The size up to which [`Execution::first_errors`] and the start of a conversation are kept.
    pub kept_bytes: usize,
    /// In a conversation, the pipes in its folder from which it reads and to which it writes. Its
    /// standard streams then hold [`Self::input`] and [`Execution::output`].
    pub named_pipes: Option<[&'static str; 2]>,
    pub listener: Listener<'a>,
    /// Asked now and then whether to give up with [`Error::Cancelled`].
    pub unwanted: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Run<'a> {
    pub fn new(input: &'a [u8], limits: Limits) -> Self {
        Self {
            input,
            limits,
            arguments: Vec::new(),
            is_of_calls: false,
            files: Vec::new(),
            collect: Vec::new(),
            collect_folder: None,
            kept_bytes: 0,
            named_pipes: None,
            listener: &|_, _| {},
            unwanted: &|| false,
        }
    }

    /// Puts the files in place and completes the command.
    pub(crate) fn prepare(
        &self,
        program: &Executable,
        launcher: &Launcher,
    ) -> Result<Launch, Error> {
        let scratch = launcher.scratch();
        let mut launch = program.launch(self.limits, scratch)?;
        launch.errors = Errors::Reported(self.kept_bytes);
        if self.is_of_calls && program.language().family() == Some(Family::Python) {
            let entry = launch.command.len() - 1;
            launch.command.splice(entry..entry, ["-c".into(), CALLS.into()]);
        }
        // The run's files come last, and replace the program's own.
        for name in &program.files_at_hand {
            let original = program.built.path().join(name);
            let path = scratch.join(name);
            let copied = make_parent(&path).and_then(|()| fs::copy(original, &path));
            launch.placed_bytes += copied.map_err(Error::at(&path))?;
            launch.placed_files += name.components().count();
        }

        for &(name, bytes) in &self.files {
            let path = scratch.join(name);
            let placed = if name.ends_with('/') {
                fs::create_dir_all(&path)
            } else if name.contains('/') {
                make_parent(&path).and_then(|()| fs::write(&path, bytes))
            } else {
                fs::write(&path, bytes)
            };
            placed.map_err(Error::at(&path))?;
            launch.placed_bytes += bytes.len() as u64;
            launch.placed_files += name.split('/').count();
        }

        launch.command.extend(self.arguments.iter().map(|argument| match argument {
            Argument::Text(text) => text.into(),
            Argument::Scratch(name) => scratch.join(name).into_os_string(),
        }));
        Ok(launch)
    }

    pub(crate) fn conclude(
        &self,
        program: &Executable,
        launcher: &Launcher,
        report: Report,
        output: Vec<u8>,
    ) -> Result<Execution, Error> {
        program.files.require()?;
        let exhausted = program.exhausted(&report, self.limits);
        require_whole_stack(&report, exhausted, self.limits)?;

        let collect = |name: &&str| {
            let mut folders = Path::new(name).ancestors().skip(1).filter(|folder| *folder != "");
            let is_behind_link = folders.any(|folder| launcher.scratch().join(folder).is_symlink());
            (!is_behind_link).then(|| read_plain_file(&launcher.scratch().join(name)))?
        };
        let new_files =
            if output.is_empty() { self.new_files(program, launcher) } else { Vec::new() };
        Ok(Execution {
            ending: report.ending,
            usage: report.usage,
            exhausted,
            output,
            errors: without_text_mode(program.without_cache_paths(&report.errors)),
            first_errors: without_text_mode(program.without_cache_paths(&report.first_errors)),
            has_more_errors: report.error_bytes > report.first_errors.len() as u64,
            collected: self.collect.iter().map(collect).collect(),
            folder: self
                .collect_folder
                .map_or_else(Vec::new, |name| read_folder(launcher.scratch(), name)),
            new_files,
        })
    }

    fn new_files(&self, program: &Executable, launcher: &Launcher) -> Vec<String> {
        let was_placed = |name: &str| {
            self.files.iter().any(|(placed, _)| Path::new(placed).starts_with(name))
                || program.files_at_hand.iter().any(|placed| placed.starts_with(name))
        };
        let entries = fs::read_dir(launcher.scratch()).into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let mut names: Vec<_> = names.filter(|name| !was_placed(name)).collect();
        names.sort();
        names
    }
}

impl Runner {
    /// Runs a program in a fresh process. Nothing that it started is left when this returns.
    pub fn run(&self, program: &Executable, run: &Run) -> Result<Execution, Error> {
        let mut launcher = self.take_launcher()?;
        let launch = run.prepare(program, &launcher)?;
        let (report, output) = self.capture(&mut launcher, launch, run.input, run.unwanted)?;
        let execution = run.conclude(program, &launcher, report, output);
        self.keep_launcher(launcher);
        execution
    }

    pub(crate) fn capture(
        &self,
        launcher: &mut Launcher,
        launch: Launch,
        input: &[u8],
        unwanted: &dyn Fn() -> bool,
    ) -> Result<(Report, Vec<u8>), Error> {
        let limit = launch.limits.output_bytes;
        let input_file = self.stream_file()?;
        let output_file = self.stream_file()?;
        files::write_all_at(&input_file, input, 0)?;
        launcher.launch(launch, &[handle(&input_file), handle(&output_file)])?;
        let report = launcher.wait(|| self.settings.cancel.is_set() || unwanted())?;
        Ok((report, without_text_mode(read_from_start(&output_file, limit)?)))
    }

    /// A nameless file for a standard stream. Unlike a pipe, it needs no one at the other end.
    pub(crate) fn stream_file(&self) -> io::Result<File> {
        if self.settings.sandbox { platform::memory_file() } else { tempfile::tempfile() }
    }
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

pub(crate) fn read_from_start(file: &File, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; file.metadata()?.len().min(limit) as usize];
    files::read_exact_at(file, &mut bytes, 0)?;
    Ok(bytes)
}

fn read_folder(scratch: &Path, folder: &str) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(scratch.join(folder)).follow_root_links(false);
    let read = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(scratch).ok()?.to_str()?.replace(MAIN_SEPARATOR, "/");
        Some((name, read_plain_file(entry.path())?))
    };
    entries.into_iter().flatten().filter_map(read).collect()
}

/// A link that the program left could lead to the answers.
fn read_plain_file(path: &Path) -> Option<Vec<u8>> {
    fs::symlink_metadata(path)
        .ok()?
        .is_file()
        .then(|| fs::read(path).ok().map(without_text_mode))?
}

/// A crash is no verdict if the program may have had less stack than the memory limit promises.
fn require_whole_stack(
    report: &Report,
    exhausted: Option<Exhausted>,
    limits: Limits,
) -> Result<(), Error> {
    let Some(signal) = report.ending.signal() else { return Ok(()) };
    let Some(ceiling_mib) = platform::stack_ceiling_mib() else { return Ok(()) };
    let may_be_overflow = signal == Signal::BadAccess || exhausted == Some(Exhausted::Stack);
    let came_near = report.usage.memory_kib / 1024 >= ceiling_mib / 2;
    // A large local array passes a low ceiling at once, without using any memory.
    let is_low = ceiling_mib <= limits.memory_mib / 2;
    if may_be_overflow && ceiling_mib < limits.memory_mib && (came_near || is_low) {
        return Err(Error::StackCeiling { ceiling_mib });
    }
    Ok(())
}
