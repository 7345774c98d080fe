//! Readers: from the files of each format to a description. They run nothing.

mod beside;
mod cargo_compete;
mod companion;
mod companions;
mod config;
mod contest;
mod editors;
mod heuristic;
mod hydro;
mod icpc;
mod judge_settings;
mod latest;
mod library_checker;
mod luogu;
mod misnamed;
mod naming;
mod olympiad;
mod ownership;
mod pairing;
mod plain;
mod polygon;
mod recipes;
mod submissions;
mod values;
mod yaml;

use std::path::Path;

pub use beside::{BESIDE_FILES, BESIDE_FOLDERS, options_beside};
pub use companion::{Task, dialogue_file};
pub use config::{Preferences, parse as parse_toml, read_spec};
pub use contest::Contest;
pub use editors::{CPH_FOLDER, is_editor_file};
pub use icpc::{Expected, GROUP_FILES, ValidatorTest, icpc_options_at, validator_tests};
pub use latest::{BUNDLE_MARK, solutions_in};
pub use naming::lone_letter;
pub use ownership::Share;
pub use pairing::classify;
pub use plain::{ACTUAL, MAX_DEPTH, may_hold_tests, tests as tests_in};
use whorl_core::Puzzle;
use whorl_judge::Suite;
pub use yaml::Yaml;

use crate::description::{CONFIG_FILE, Format, Tool};
use crate::{Error, Problem, archive, builtin, files};

impl Problem {
    /// Opens a built-in problem by its name, or a folder or zip file. A built-in name wins over a
    /// folder of that name, which `./coil` reaches.
    pub fn open(place: &Path) -> Result<Self, Error> {
        Self::open_for(place, None)
    }

    /// As [`Self::open`], for one solution. Where that lies in a plain folder, it gets the tests that
    /// editors keep for it, and not those that are named after another source.
    pub fn open_for(place: &Path, solution: Option<&Path>) -> Result<Self, Error> {
        let mut problem = match place.to_str().and_then(Puzzle::from_name) {
            Some(puzzle) => open_builtin(puzzle)?,
            None => {
                let project = solution.and_then(|path| cargo_compete::project_of(place, path));
                open_files(project.as_deref().unwrap_or(place), solution)?
            }
        };
        if let Some(Tool::Builtin(puzzle)) = problem.jury.reference {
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

fn open_files(place: &Path, solution: Option<&Path>) -> Result<Problem, Error> {
    let unpacked = archive::is_archive(place).then(|| archive::unpack(place)).transpose()?;
    let root = unpacked.as_ref().map_or(place, |unpacked| &unpacked.root).to_owned();
    if !root.is_dir() {
        return Err(Error::UnknownProblem(place.display().to_string()));
    }

    let real = dunce::canonicalize(place).map_err(Error::at(place))?;
    let name = files::name_of(&if unpacked.is_some() { real.with_extension("") } else { real });
    let blank = || Problem { name: name.clone(), root: root.clone(), ..Problem::default() };
    let config = files::find(&root, CONFIG_FILE);
    let config = config.map(|path| files::read_text(&path).map(|text| (path, text))).transpose()?;

    let mut problem = blank();
    let polygon_file = files::find(&root, "problem.xml");
    if icpc::is_package(&root) && !hydro::is_export(&root) {
        icpc::read(&mut problem)?;
        problem.warnings.extend(polygon_file.map(|path| {
            format!("{} is not read, since the folder is an ICPC package too", path.display())
        }));
    } else if let Some(path) = polygon_file {
        polygon::read(&mut problem, &path)?;
    } else {
        plain::read(&mut problem)?;
        let lists_tests = match &config {
            Some((path, text)) => config::lists_tests(path, text)?,
            None => false,
        };
        if let Err(error) = judge_settings::read(&mut problem, !lists_tests) {
            // With a `whorl.toml`, the folder has settings of its own to be judged by.
            if config.is_none() {
                return Err(error);
            }
            problem = blank();
            plain::read(&mut problem)?;
            problem.warnings.push(format!("only {CONFIG_FILE} is read, since {error}"));
        }
    }

    if matches!(problem.format, Format::Plain) {
        plain::add_spare_graders(&mut problem);
    }
    if let (Format::Plain, Some(solution)) = (&problem.format, solution) {
        problem.is_for_one_solution = true;
        heuristic::read_tools(&mut problem);
        if let Some(solution) = ownership::place_in(&root, solution) {
            editors::read(&mut problem, &solution)?;
            problem.solution = Some(solution.clone());
            if problem.has_solution_at_home() {
                cargo_compete::read(&mut problem, &solution)?;
            }
        }
    }

    match config {
        Some((path, text)) => config::read(&mut problem, &path, &text)?,
        None => problem.warnings.extend(misnamed::near_misses(&root, &[CONFIG_FILE])),
    }

    problem.unpacked = unpacked;
    problem.warnings.extend(misnamed::near_misses(&root, &["problem.yaml"]));
    Ok(problem)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unanswered {
    Kept,
    /// Only as a case that a stress test saved.
    Dropped,
    /// Also where one who works on a solution would put a test.
    KeptNearby,
}

/// The tests that a problem's files hold or name, without those that stress tests saved and those
/// of other solutions.
pub fn tests(
    problem: &Problem,
    unanswered: Unanswered,
    warnings: &mut Vec<String>,
) -> Result<Suite, Error> {
    let mut suite = tests_of_anyone(problem, unanswered, warnings)?;
    let share = Share::of(problem)?;
    suite.tests.retain(|test| share.other_owner(&test.name).is_none());
    Ok(suite)
}

/// As [`tests`], with those of other solutions.
pub fn tests_of_anyone(
    problem: &Problem,
    unanswered: Unanswered,
    warnings: &mut Vec<String>,
) -> Result<Suite, Error> {
    let mut suite = Suite::default();
    match &problem.format {
        Format::Builtin => {}
        Format::Plain => {
            let solution = problem.solution.as_deref();
            let unanswered =
                if problem.rules.scorer.is_some() { Unanswered::Kept } else { unanswered };
            suite.tests = plain::tests_for(&problem.root, solution, unanswered, warnings)?;
            if problem.is_for_practice() {
                suite.tests.extend(problem.editor_tests.iter().cloned());
            } else if !editors::stems_with_tests(&problem.root).is_empty() {
                warnings.push(
                    "the tests that an editor keeps here count only for a source that is named, and without [[groups]]"
                        .to_owned(),
                );
            }
        }
        Format::Icpc(package) => suite = icpc::suite(problem, package, unanswered, warnings)?,
        Format::Listed(listed) => {
            suite = listed.clone();
            // Only the package's own checker is known to take these.
            if problem.stated.has_other_checker {
                for test in &mut suite.tests {
                    test.options.checker_only_arguments.clear();
                    test.options.is_judged_by_message = false;
                }
            }
        }
    }
    Ok(suite)
}
