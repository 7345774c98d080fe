//! Tests that editors keep for a source in one file: cph's, and competitest.nvim's single file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use whorl_judge::{Data, Test};
use whorl_runner::FileBytes;

use super::companion::{Sample, Task};
use crate::{Error, Overrides, Problem, files};

pub(crate) const CPH_FOLDER: &str = ".cph";
const CPH_EXTENSION: &str = "prob";
const COMPETITEST_EXTENSION: &str = "testcases";
const MAX_FILE_BYTES: u64 = 256 << 20;

/// A Lua table in MessagePack, which is a list if its keys are 1 to n.
#[derive(Deserialize)]
#[serde(untagged)]
enum Numbered {
    Map(BTreeMap<u64, Sample>),
    List(Vec<Sample>),
}

pub(crate) fn is_editor_file(path: &Path) -> bool {
    path.extension().is_some_and(|own| own == CPH_EXTENSION || own == COMPETITEST_EXTENSION)
}

/// The names of the sources in a folder for which cph has a file, each with that file. It is called
/// `.NAME_HASH.prob`, with a hash of the source's absolute path.
pub(super) fn cph_files(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = std::fs::read_dir(folder.join(CPH_FOLDER)).into_iter().flatten().flatten();
    let with_source = |path: PathBuf| {
        let stem = path.file_stem().filter(|_| is_editor_file(&path))?.to_str()?;
        Some((stem.strip_prefix('.')?.rsplit_once('_')?.0.to_owned(), path))
    };
    entries.filter_map(|entry| with_source(entry.path())).collect()
}

pub(super) fn competitest_file(solution: &Path) -> Option<PathBuf> {
    Some(solution.with_extension(COMPETITEST_EXTENSION)).filter(|path| path.is_file())
}

pub(super) fn has_tests(solution: &Path) -> bool {
    let in_cph = cph_files(&solution.with_file_name("."));
    competitest_file(solution).is_some()
        || in_cph.iter().any(|(name, _)| *name == files::name_of(solution))
}

/// Further down lie students' folders, whose files must not set the tests or the limits.
pub(super) fn read(problem: &mut Problem, solution: &Path) -> Result<(), Error> {
    let folder = solution.parent().unwrap_or(&problem.root);
    if folder != problem.root {
        problem.warnings.extend(has_tests(solution).then(|| {
            let folder = files::without_dot(folder);
            format!(
                "the tests that an editor keeps beside {} are read only with -p {}",
                files::name_of(solution),
                folder.display()
            )
        }));
        return Ok(());
    }
    read_cph(problem, solution)?;
    let Some(path) = competitest_file(solution) else { return Ok(()) };
    let bytes = FileBytes::open(&path, MAX_FILE_BYTES).map_err(Error::at(&path))?;
    let samples = match rmp_serde::from_slice(&bytes) {
        Ok(Numbered::Map(samples)) => samples,
        Ok(Numbered::List(samples)) => (1..).zip(samples).collect(),
        Err(_) => {
            return Err(Error::at(&path)("it does not hold tests as competitest.nvim saves them"));
        }
    };
    let tests =
        samples.iter().map(|(number, sample)| test(format!("competitest/{number}"), sample));
    problem.editor_tests.extend(tests);
    Ok(())
}

fn read_cph(problem: &mut Problem, solution: &Path) -> Result<(), Error> {
    let mut tasks = Vec::new();
    for (name, path) in cph_files(&solution.with_file_name(".")) {
        if name == files::name_of(solution) {
            let bytes = FileBytes::open(&path, MAX_FILE_BYTES).map_err(Error::at(&path))?;
            let text = whorl_checker::normalise(bytes.into_vec());
            tasks.push((serde_json::from_slice::<Task>(&text).map_err(Error::at(&path))?, path));
        }
    }
    // A folder that was moved has a file for each place that it has been in.
    let rank = |(task, path): &(Task, PathBuf)| {
        let is_here =
            task.src_path.as_ref().is_some_and(|own| files::is_same(own.as_ref(), solution));
        (is_here, path.metadata().and_then(|file| file.modified()).ok())
    };
    let Some((task, path)) = tasks.into_iter().max_by_key(rank) else { return Ok(()) };
    let terms = task.terms(&path, &mut problem.warnings);
    problem.apply_settings(Overrides {
        time_limit: terms.time_limit,
        memory_limit: terms.memory_limit,
        input_file: terms.input_file,
        output_file: terms.output_file,
        ..Overrides::default()
    })?;
    if let Some(checker) = task.custom_checker_path.as_ref().filter(|path| !path.trim().is_empty())
    {
        problem.possible_checkers.push(checker.into());
    }
    if task.interactive == Some(true) {
        problem.warnings.push(format!(
            "cph marks the problem as interactive; without --interactor, {} is only given each input and compared",
            files::name_of(solution)
        ));
    }
    // cph shows a blank case to fill in.
    let filled = (1..)
        .zip(&task.tests)
        .filter(|(_, sample)| !sample.input.is_empty() || sample.answer().is_some());
    problem
        .editor_tests
        .extend(filled.map(|(number, sample)| test(format!("cph/{number}"), sample)));
    Ok(())
}

fn test(name: String, sample: &Sample) -> Test {
    let data = |text: &str| Data::Bytes(text.as_bytes().into());
    Test::new(name, data(&sample.input), sample.answer().map(data))
}
