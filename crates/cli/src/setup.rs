//! From the flags and the environment to a problem and a runner.

use std::hash::{BuildHasher, RandomState};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};

use anyhow::{Context, bail};
use whorl_package::description::StatementText;
use whorl_package::read::Share;
use whorl_package::{Overrides, Problem, files};
use whorl_runner::{Cancel, FileBytes, Guard, Runner, Source, Trust};
use whorl_workflow::Workbench;

use crate::arguments::Running;
use crate::progress::Progress;
use crate::{settings, terminal};

const MAX_FILE_BYTES: u64 = 2 << 30;
static CANCEL: OnceLock<Cancel> = OnceLock::new();

pub(crate) fn was_interrupted() -> bool {
    CANCEL.get().is_some_and(Cancel::is_set)
}

/// From the first call on, Ctrl-C sets this flag, which stops programs and lets the command finish tidily.
pub(crate) fn interruption() -> anyhow::Result<Cancel> {
    if CANCEL.get().is_none() {
        let _ = CANCEL.set(Cancel::on_signals()?);
    }
    Ok(CANCEL.get().cloned().unwrap_or_default())
}

pub(crate) fn solution_at(path: &Path, language: Option<&String>) -> Source {
    let mut solution = Source::new(path, Trust::Confined);
    solution.language = language.cloned();
    solution
}

pub(crate) struct Setup {
    pub problem: Problem,
    pub runner: Runner,
    jobs: usize,
}

/// What a command adds to the flags that all have.
#[derive(Default)]
pub(crate) struct Purpose<'a> {
    pub overrides: Overrides,
    /// The one that the command is about.
    pub solution: Option<&'a Source>,
    /// Whether that is someone else's, so that nothing of it may run with the user's rights.
    pub is_for_marks: bool,
    /// In place of [`interruption`].
    pub cancel: Option<Cancel>,
}

impl Setup {
    pub(crate) fn new(place: &Path, running: &Running) -> anyhow::Result<Self> {
        Self::for_purpose(place, running, Purpose::default())
    }

    pub(crate) fn for_purpose(
        place: &Path,
        running: &Running,
        purpose: Purpose,
    ) -> anyhow::Result<Self> {
        let Purpose { mut overrides, solution, is_for_marks, cancel } = purpose;
        let cancel = cancel.map_or_else(interruption, Ok)?;
        let mut problem = Problem::open_for(place, solution.map(|source| &*source.path))?;
        overrides.time_limit = running.time_limit;
        overrides.memory_limit = running.memory_limit;
        overrides.output_limit = running.output_limit;
        overrides.mode = running.comparing.mode;
        overrides.tolerance = running.comparing.tolerance;
        overrides.ignore_case = running.comparing.ignore_case.then_some(true);
        overrides.input_file.clone_from(&running.input_file);
        overrides.output_file.clone_from(&running.output_file);
        overrides.files_are_optional = running.optional_files;
        overrides.minimizes = running.minimize;
        overrides.checker.clone_from(&running.checker);
        overrides.interactor.clone_from(&running.interactor);
        overrides.convention = running.convention.map(Into::into);
        overrides.forgiven.clone_from(&running.accept);
        overrides.width.get_or_insert_with(terminal::width);
        problem.apply(overrides)?;

        let mut settings = settings::for_running(&problem, running, solution)?;
        settings.cancel = cancel;
        if solution.is_some() && !is_for_marks {
            let folders = [Path::new("."), &problem.root].into_iter();
            settings.own_folders = folders.flat_map(dunce::canonicalize).collect();
        }
        let jobs = running
            .jobs
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, usize::from);
        let runner = Runner::new(settings)?;
        if running.require_sandbox {
            runner.require_guards();
        }
        whorl_workflow::complete_list(&mut problem, &runner)?;
        Ok(Self { problem, runner, jobs })
    }

    /// Keeps a statement that has been pasted, for later runs.
    pub(crate) fn save_pasted_statement(&self) -> anyhow::Result<()> {
        let problem = &self.problem;
        let is_pasted =
            |statement: &&StatementText| statement.origin == *"-" && std::io::stdin().is_terminal();
        let Some(statement) = problem.statement.as_ref().filter(is_pasted) else { return Ok(()) };
        terminal::note(&match problem.save_statement(&Share::of(problem)?, &statement.text) {
            Ok(Some(path)) => {
                crate::command_line::omit_statement();
                format!("the statement is saved as {}, for later runs", path.display())
            }
            Ok(None) => "this statement is for this run only; no file is replaced".to_owned(),
            Err(error) => format!("the statement could not be saved: {error}"),
        });
        Ok(())
    }

    pub(crate) fn bench(&self) -> Workbench<'_> {
        let mut bench = Workbench::new(&self.problem, &self.runner, self.jobs);
        bench.backup_folder =
            dirs::data_local_dir().map(|data| data.join("whorl").join("replaced"));
        bench
    }
}

/// Does slow work under a progress line, and then shows the warnings that it gave rise to.
pub(crate) fn working<T>(bench: &Workbench, text: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let outcome = work(&Progress::new(text));
    bench.builder().take_warnings().into_iter().for_each(terminal::warn);
    outcome
}

fn missing_guards(running: &Running) -> Vec<String> {
    let guards = Runner::guards().into_iter();
    let missing = guards.filter(|guard| !guard.available && !running.no_sandbox);
    let describe = |Guard { name, stops, .. }| {
        format!("{name} is off, so nothing keeps a submission from {stops}")
    };
    missing.map(describe).collect()
}

/// Says once which guards are off, or refuses if they are required.
pub(crate) fn check_sandbox(running: &Running) -> anyhow::Result<()> {
    static SAID: Once = Once::new();
    let missing = missing_guards(running);
    if running.require_sandbox && !missing.is_empty() {
        bail!("--require-sandbox cannot be met: {}", missing.join("; "));
    }
    // Where the system never has them, there is nothing to mend.
    if Runner::guards().iter().all(|guard| guard.is_usual) {
        SAID.call_once(|| missing.iter().for_each(terminal::warn));
    }
    Ok(())
}

/// Other people's code runs with the user's rights only on request.
pub(crate) fn require_sandbox_for_class(running: &Running) -> anyhow::Result<()> {
    if !missing_guards(running).is_empty() {
        bail!(
            "this system cannot confine a class's programs; use Linux, which on Windows is WSL 2, or give --no-sandbox to run them with your own rights"
        );
    }
    Ok(())
}

/// `-` is the standard input.
pub(crate) fn read_file(path: &Path) -> anyhow::Result<FileBytes> {
    let outcome = if path == "-" {
        FileBytes::read(std::io::stdin().lock(), MAX_FILE_BYTES)
    } else {
        FileBytes::open(path, MAX_FILE_BYTES)
    };
    outcome.with_context(|| path.display().to_string())
}

/// An input file as if it had been saved with plain UTF-8 and LF.
pub(crate) fn read_input(path: &Path) -> anyhow::Result<Vec<u8>> {
    Ok(whorl_checker::normalise(read_file(path)?.into_vec()))
}

/// Read before Ctrl-C is caught, since someone may be pasting it.
pub(crate) fn statement_at(path: &Path) -> anyhow::Result<StatementText> {
    if files::has_extension(path, "pdf") {
        bail!("{}: a PDF file cannot be read; copy its text into statement.txt", path.display());
    }
    if path == "-" && std::io::stdin().is_terminal() {
        terminal::note("paste the statement, and end it with Ctrl-D on a line of its own");
    }
    let text = String::from_utf8_lossy(&read_input(path)?).into_owned();
    Ok(StatementText { origin: path.to_owned(), text })
}

/// The input of a test and its file. Those of a zip have no path that the user could give.
pub(crate) fn test_named(
    bench: &Workbench,
    name: &Path,
) -> Option<anyhow::Result<(Vec<u8>, Option<PathBuf>)>> {
    let suite = working(bench, "preparing the problem", |_| bench.suite()).ok()?;
    let ending = format!("-{}", name.display());
    let numbered = Vec::from_iter(suite.tests.iter().filter(|test| test.name.ends_with(&ending)));
    let only_numbered = if numbered.len() == 1 { numbered.first().copied() } else { None };
    let input = &suite.tests.iter().find(|test| *name == *test.name).or(only_numbered)?.input;
    Some(input.load().map(|bytes| (bytes, input.path().map(Path::to_owned))).map_err(Into::into))
}

/// Short enough to type.
pub(crate) fn new_seed() -> u64 {
    1 + RandomState::new().hash_one(()) % 999_999
}
