//! Readers: from the files of each format to a description. They run nothing.

mod config;
mod icpc;
mod misnamed;
mod pairing;
mod plain;
mod polygon;
mod recipes;
mod submissions;
mod values;

use std::path::Path;

pub use config::{read_languages, read_spec};
pub(crate) use icpc::{GROUP_FILES, options_at as icpc_options_at};
pub(crate) use pairing::classify;
pub(crate) use plain::{ACTUAL, tests as tests_in};
use whorl_core::Puzzle;
use whorl_judge::Suite;

use crate::description::{CONFIG_FILE, Format, Tool};
use crate::{Error, Problem, archive, builtin, files};

impl Problem {
    /// Opens a built-in problem by its name, or a folder or zip file. A built-in name wins over a
    /// folder of that name, which `./coil` reaches.
    pub fn open(place: &Path) -> Result<Self, Error> {
        let mut problem = match place.to_str().and_then(Puzzle::from_name) {
            Some(puzzle) => open_builtin(puzzle)?,
            None => open_files(place)?,
        };
        if let Some(Tool::Builtin(puzzle)) = problem.reference {
            problem.presentation.case_finder = Some(builtin::case_finder(puzzle));
        }
        Ok(problem)
    }
}

fn open_builtin(puzzle: Puzzle) -> Result<Problem, Error> {
    let name = puzzle.name();
    let mut problem =
        Problem { name: name.to_owned(), format: Format::Builtin, ..Problem::default() };
    config::read(&mut problem, Path::new(name), builtin::config_text(puzzle))?;
    Ok(problem)
}

fn open_files(place: &Path) -> Result<Problem, Error> {
    let unpacked = archive::is_archive(place).then(|| archive::unpack(place)).transpose()?;
    let root = unpacked.as_ref().map_or(place, |unpacked| &unpacked.root).to_owned();
    if !root.is_dir() {
        return Err(Error::UnknownProblem(place.display().to_string()));
    }
    let real = std::fs::canonicalize(place).map_err(Error::at(place))?;
    let name = files::name_of(&if unpacked.is_some() { real.with_extension("") } else { real });
    let mut problem = Problem { name, root: root.clone(), unpacked, ..Problem::default() };
    let polygon_file = files::find(&root, "problem.xml");
    if icpc::is_package(&root) {
        icpc::read(&mut problem)?;
        problem.warnings.extend(polygon_file.map(|path| {
            format!("{} is not read, since the folder is an ICPC package too", path.display())
        }));
    } else if let Some(path) = polygon_file {
        polygon::read(&mut problem, &path)?;
    } else {
        plain::read(&mut problem)?;
    }
    match files::find(&root, CONFIG_FILE) {
        Some(path) => config::read(&mut problem, &path, &files::read_text(&path)?)?,
        None => problem.warnings.extend(misnamed::near_misses(&root, &[CONFIG_FILE])),
    }
    problem.warnings.extend(misnamed::near_misses(&root, &["problem.yaml"]));
    Ok(problem)
}

/// Whether an input without an answer counts as a test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unanswered {
    Kept,
    Dropped,
}

/// The tests that a problem's files hold or name, without those that stress tests saved.
pub(crate) fn tests(
    problem: &Problem,
    unanswered: Unanswered,
    warnings: &mut Vec<String>,
) -> Result<Suite, Error> {
    let mut suite = Suite::default();
    match &problem.format {
        Format::Builtin => {}
        Format::Plain => suite.tests = plain::tests(&problem.root, unanswered, warnings)?,
        Format::Icpc(package) => suite = icpc::suite(problem, package, unanswered, warnings)?,
        Format::Polygon(listed) => {
            suite = listed.clone();
            // Only the package's own checker is known to take these.
            if problem.has_other_checker {
                suite.tests.iter_mut().for_each(|test| test.options.checker_only_arguments.clear());
            }
        }
    }
    Ok(suite)
}
