//! From the flags and the environment to a problem and a runner.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};

use anyhow::{Context, bail};
use whorl_package::{Overrides, Problem, Workbench, read_languages, read_spec};
use whorl_runner::{Cancel, FileBytes, Runner, Settings};

use crate::arguments::Running;
use crate::progress::Progress;
use crate::terminal;

const MAX_FILE_BYTES: u64 = 2 << 30;
static CANCEL: OnceLock<Cancel> = OnceLock::new();

pub(crate) fn was_interrupted() -> bool {
    CANCEL.get().is_some_and(Cancel::is_set)
}

pub(crate) struct Setup {
    pub problem: Problem,
    pub runner: Runner,
    jobs: usize,
}

impl Setup {
    pub(crate) fn new(place: &Path, running: &Running, spec: Option<&str>) -> anyhow::Result<Self> {
        let mut overrides = Overrides::default();
        overrides.spec = spec.map(read_spec).transpose()?;
        Self::with_overrides(place, running, overrides)
    }

    /// From here on, Ctrl-C stops programs and lets the command finish tidily.
    pub(crate) fn with_overrides(
        place: &Path,
        running: &Running,
        mut overrides: Overrides,
    ) -> anyhow::Result<Self> {
        if CANCEL.get().is_none() {
            let _ = CANCEL.set(Cancel::on_signals()?);
        }
        let mut problem = Problem::open(place)?;
        overrides.time_limit = running.time_limit;
        overrides.memory_limit = running.memory_limit;
        overrides.output_limit = running.output_limit;
        overrides.mode = running.comparing.mode;
        overrides.tolerance = running.comparing.tolerance;
        overrides.checker.clone_from(&running.checker);
        overrides.interactor.clone_from(&running.interactor);
        overrides.convention = running.convention.map(Into::into);
        overrides.width = Some(terminal::width());
        problem.apply(overrides)?;
        if let Some(ceiling) = Runner::stack_ceiling_mib()
            && ceiling < problem.rules().limits.memory_mib
        {
            terminal::warn(format!(
                "this shell limits the stack to {ceiling} MiB (`ulimit -Hs`), so deep recursion may crash within the memory limit"
            ));
        }

        let mut settings = user_settings()?;
        settings.languages.extend(problem.languages())?;
        settings.sandbox = !running.no_sandbox;
        settings.sanitize = running.sanitize;
        settings.shortcuts = !running.no_shortcuts;
        settings.cancel = CANCEL.get().cloned().unwrap_or_default();
        let jobs = running
            .jobs
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, usize::from);
        Ok(Self { problem, runner: Runner::new(settings)?, jobs })
    }

    pub(crate) fn bench(&self) -> Workbench<'_> {
        let bench = Workbench::new(&self.problem, &self.runner, self.jobs);
        match dirs::data_local_dir() {
            Some(data) => bench.backing_up_to(data.join("whorl/replaced")),
            None => bench,
        }
    }
}

/// Does slow work under a progress line, and then shows the warnings that it gave rise to.
pub(crate) fn working<T>(bench: &Workbench, text: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let outcome = work(&Progress::new(text));
    bench.take_warnings().into_iter().for_each(terminal::warn);
    outcome
}

pub(crate) fn configuration_file() -> PathBuf {
    path_from("WHORL_CONFIG")
        .or_else(|| Some(dirs::config_dir()?.join("whorl/config.toml")))
        .unwrap_or_default()
}

fn path_from(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from)
}

pub(crate) fn user_settings() -> anyhow::Result<Settings> {
    let mut settings = Settings::default();
    settings.languages = read_languages(&configuration_file())?;
    settings.cache_folder =
        path_from("WHORL_CACHE").or_else(|| Some(dirs::cache_dir()?.join("whorl")));
    if let Ok(limit) = std::env::var("WHORL_CACHE_LIMIT") {
        settings.cache_limit_mib =
            limit.parse().context("WHORL_CACHE_LIMIT must be a number of MiB")?;
    }
    Ok(settings)
}

/// Says once which guards are off, or refuses if they are required.
pub(crate) fn check_sandbox(running: &Running) -> anyhow::Result<()> {
    static SAID: Once = Once::new();
    let guards =
        Runner::guards().into_iter().filter(|guard| !guard.available && !running.no_sandbox);
    let missing: Vec<_> = guards
        .map(|guard| {
            format!("{} is off, so nothing keeps a submission from {}", guard.name, guard.stops)
        })
        .collect();
    if running.require_sandbox && !missing.is_empty() {
        bail!("--require-sandbox cannot be met: {}", missing.join("; "));
    }
    SAID.call_once(|| missing.iter().for_each(terminal::warn));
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

/// Short enough to type.
pub(crate) fn new_seed() -> u64 {
    1 + RandomState::new().hash_one(()) % 999_999
}
