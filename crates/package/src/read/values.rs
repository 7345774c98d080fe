//! Values that several formats state, and their bounds.

use std::path::{Path, PathBuf};
use std::time::Duration;

use whorl_core::Puzzle;
use whorl_judge::Suite;
use whorl_runner::Trust;

use crate::description::{Format, Tool};
use crate::{Error, Problem};

pub(super) const MAX_TESTS: usize = 100_000;
const BUILTIN_PREFIX: &str = "builtin:";

/// The program that a key of `file` names, as a path or as `builtin:NAME`.
pub(super) fn named_tool(
    problem: &Problem,
    file: &Path,
    name: &str,
    trust: Trust,
) -> Result<Tool, Error> {
    if let Some(name) = name.strip_prefix(BUILTIN_PREFIX) {
        let unknown = || Error::at(file)(format!("`{name}` is not a built-in problem"));
        return Puzzle::from_name(name).map(Tool::Builtin).ok_or_else(unknown);
    }
    Ok(Tool::Source(problem.source(named_file(problem, file, name)?, trust).into()))
}

pub(super) fn named_file(problem: &Problem, file: &Path, name: &str) -> Result<PathBuf, Error> {
    let path = problem.root.join(name);
    if !path.exists() {
        return Err(Error::at(file)(format!("it names `{name}`, which does not exist")));
    }
    Ok(path)
}

pub(super) fn unknown_key(file: &Path, key: &str) -> String {
    format!("{}: `{key}` is not a key of the format, and is not read", file.display())
}

/// A time from a file, which must be above zero and at most an hour.
pub(super) fn seconds(path: &Path, key: &str, value: f64) -> Result<Duration, Error> {
    if (0.001..=3600.0).contains(&value) {
        return Ok(Duration::from_secs_f64(value));
    }
    Err(Error::at(path)(format!("`{key}` is {value} s, but must be from 0.001 to 3600")))
}

/// A size from a file, which must be from 1 MiB to 1 TiB.
pub(super) fn mebibytes(path: &Path, key: &str, value: f64) -> Result<u64, Error> {
    if (1.0..=f64::from(1 << 20)).contains(&value) {
        return Ok(value.ceil() as u64);
    }
    Err(Error::at(path)(format!("`{key}` is {value} MiB, but must be from 1 to 1048576")))
}

/// Gives a problem tests that each have limits. The highest become the problem's; the given ones are
/// for one without tests.
pub(super) fn list_tests(problem: &mut Problem, mut suite: Suite, time: Duration, memory_mib: u64) {
    let time = suite.tests.iter().filter_map(|test| test.options.time_limit).max().unwrap_or(time);
    let memory =
        suite.tests.iter().filter_map(|test| test.options.memory_mib).max().unwrap_or(memory_mib);
    problem.set_time_limit(time);
    problem.set_memory_limit(memory);
    for options in suite.tests.iter_mut().map(|test| &mut test.options) {
        options.time_limit.take_if(|limit| *limit == time);
        options.memory_mib.take_if(|limit| *limit == memory);
    }
    problem.format = Format::Listed(suite);
}
