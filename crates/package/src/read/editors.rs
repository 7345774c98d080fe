//! Tests that editors keep for a source in one file: cph's, and competitest.nvim's single file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use whorl_judge::{Data, Test};
use whorl_runner::FileBytes;

use super::companion::{Sample, Task};
use super::naming::{lineage, stem_of};
use crate::{Error, Problem, files};

pub const CPH_FOLDER: &str = ".cph";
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

pub fn is_editor_file(path: &Path) -> bool {
    files::has_extension(path, CPH_EXTENSION) || files::has_extension(path, COMPETITEST_EXTENSION)
}

/// The editors' files in a folder, each with the name of its source. cph's is called
/// `.NAME_HASH.prob`, with a hash of the source's absolute path.
fn files_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let folders = [folder.to_owned(), folder.join(CPH_FOLDER)];
    let entries = folders.into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    let with_source = |path: PathBuf| {
        let source = match path.extension()?.to_str()? {
            COMPETITEST_EXTENSION => path.file_name()?.to_str()?,
            CPH_EXTENSION => path.file_stem()?.to_str()?.strip_prefix('.')?.rsplit_once('_')?.0,
            _ => return None,
        };
        Some((source.to_owned(), path))
    };
    entries.filter_map(|entry| with_source(entry.path())).collect()
}

pub(crate) fn stems_with_tests(folder: &Path) -> BTreeSet<String> {
    files_in(folder).iter().map(|(source, _)| stem_of(source.as_ref())).collect()
}

/// One editor's files for a solution, or else for the source that it is a rewrite or a variant of.
fn files_for(solution: &Path, extension: &str) -> Vec<PathBuf> {
    let own_name = files::name_of(solution);
    let own_stem = stem_of(solution);
    let mut ranked = Vec::new();
    for (source, path) in files_in(&solution.with_file_name(".")) {
        let distance = lineage(&own_stem).position(|stem| stem == stem_of(source.as_ref()));
        if let Some(distance) = distance
            && files::has_extension(&path, extension)
        {
            ranked.push(((distance, source != own_name), path));
        }
    }
    let best = ranked.iter().map(|(rank, _)| *rank).min();
    ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, path)| path).collect()
}

pub(super) fn has_tests(solution: &Path) -> bool {
    let stems = stems_with_tests(&solution.with_file_name("."));
    lineage(&stem_of(solution)).any(|stem| stems.contains(stem))
}

/// Further down lie students' folders, whose files must not set the tests or the limits.
pub(super) fn read(problem: &mut Problem, solution: &Path) -> Result<(), Error> {
    let folder = solution.parent().unwrap_or(&problem.root);
    if folder != problem.root {
        if has_tests(solution) {
            problem.warnings.push(format!(
                "the tests that an editor keeps beside {} are read only with -p {}",
                files::name_of(solution),
                files::without_dot(folder).display()
            ));
        }
        return Ok(());
    }

    read_cph(problem, solution)?;
    let Some(path) = files_for(solution, COMPETITEST_EXTENSION).pop() else { return Ok(()) };
    let bytes = FileBytes::open(&path, MAX_FILE_BYTES).map_err(Error::at(&path))?;
    let samples = match rmp_serde::from_slice(&bytes) {
        Ok(Numbered::Map(samples)) => samples,
        Ok(Numbered::List(samples)) => (1..).zip(samples).collect(),
        Err(_) => {
            return Err(Error::at(&path)("it does not hold tests as competitest.nvim saves them"));
        }
    };
    for (number, sample) in &samples {
        problem.editor_tests.push(test(format!("competitest/{number}"), sample));
    }
    Ok(())
}

fn read_cph(problem: &mut Problem, solution: &Path) -> Result<(), Error> {
    let mut tasks = Vec::new();
    for path in files_for(solution, CPH_EXTENSION) {
        let bytes = FileBytes::open(&path, MAX_FILE_BYTES).map_err(Error::at(&path))?;
        let text = whorl_checker::normalise(bytes.into_vec());
        tasks.push((serde_json::from_slice::<Task>(&text).map_err(Error::at(&path))?, path));
    }

    // A folder that was moved has a file for each place that it has been in.
    let rank = |(task, path): &(Task, PathBuf)| {
        let saved_in = task.src_path.as_ref().map(|source| Path::new(source).with_file_name("."));
        let is_here = saved_in.is_some_and(|folder| files::is_same(&folder, &problem.root));
        (is_here, path.metadata().and_then(|file| file.modified()).ok())
    };
    let Some((task, path)) = tasks.into_iter().max_by_key(rank) else { return Ok(()) };

    let terms = task.terms(&path, &mut problem.warnings);
    problem.apply_settings(terms)?;

    if let Some(checker) = task.custom_checker_path.as_ref().filter(|path| !path.trim().is_empty())
    {
        problem.passed_over.missing_jury = Some(format!("cph has the checker {checker}"));
    }

    if task.interactive == Some(true) {
        problem.passed_over.missing_jury = Some("cph marks the problem as interactive".to_owned());
    }

    for (number, sample) in (1..).zip(&task.tests) {
        // cph shows a blank case to fill in.
        if !sample.input.is_empty() || sample.answer().is_some() {
            problem.editor_tests.push(test(format!("cph/{number}"), sample));
        }
    }
    Ok(())
}

fn test(name: String, sample: &Sample) -> Test {
    let data = |text: &str| Data::Bytes(text.as_bytes().into());
    Test::new(name, data(&sample.input), sample.answer().map(data))
}
