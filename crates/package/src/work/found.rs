//! Saving the cases that a stress test finds, as ordinary tests.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use whorl_judge::Test;

use crate::read::ACTUAL;
use crate::{Error, files};

/// The extension of a file that names the test whose settings a saved case has.
const LIKE: &str = "like";
/// The extension of a file that marks a case which the checker decides without an answer.
const CHECK: &str = "check";
/// The extension of a file that marks a case which only a guessed spec says is valid.
const GUESS: &str = "guess";
/// The extension of the input as it was before a guess shrank it.
const UNSHRUNK: &str = "unshrunk";

/// The files of a saved case.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SavedCase {
    /// The input.
    pub input: PathBuf,
    /// The expected output, if there was one.
    pub answer: Option<PathBuf>,
    /// What the solution printed.
    pub actual: PathBuf,
}

impl SavedCase {
    /// Has the case judged with the settings of the problem's test of this name.
    pub fn treat_like(&self, test: &str) -> Result<(), Error> {
        self.add_line(LIKE, test)
    }

    /// Has the checker judge outputs on the case, though it has no answer.
    pub fn leave_to_checker(&self) -> Result<(), Error> {
        self.add_line(CHECK, "This case has no answer; the checker gets the output in its place.")
    }

    /// Has judging say that the case may not be valid.
    pub fn mark_as_guess(&self) -> Result<(), Error> {
        self.add_line(
            GUESS,
            "This input comes from a guessed spec. If it is valid, delete this file.",
        )
    }

    /// Keeps the input that the case was shrunk from beside it, and returns where.
    pub fn keep_unshrunk(&self, input: &[u8]) -> Result<PathBuf, Error> {
        self.add_file(UNSHRUNK, input)
    }

    fn add_line(&self, extension: &str, line: &str) -> Result<(), Error> {
        self.add_file(extension, format!("{line}\n").as_bytes()).map(drop)
    }

    fn add_file(&self, extension: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        let path = self.input.with_extension(extension);
        name(stage(&path.with_file_name(""), bytes)?, path)
    }
}

/// A warning, if the case rests on a guess.
pub(super) fn doubt(test: &Test) -> Option<String> {
    let (name, mark) = (&test.name, test.input.path()?.with_extension(GUESS));
    mark.exists().then(|| {
        format!(
            "{name} comes from a guessed spec; delete the case if it is not valid, and {} if it is",
            files::name_of(&mark)
        )
    })
}

pub(super) fn is_left_to_checker(input: &Path) -> bool {
    input.with_extension(CHECK).exists()
}

/// The file in which [`SavedCase::treat_like`] named a test, and that name.
pub(super) fn model_name(input: &Path) -> Result<Option<(PathBuf, String)>, Error> {
    let path = input.with_extension(LIKE);
    if !path.is_file() {
        return Ok(None);
    }
    let name = files::read_text(&path)?.trim().to_owned();
    Ok(Some((path, name)))
}

/// Saves a case under the first number that is free. No file is ever replaced, and none appears
/// unless all could be written.
pub fn save_case(
    folder: &Path,
    input: &[u8],
    answer: Option<&[u8]>,
    actual: &[u8],
) -> Result<SavedCase, Error> {
    let answer = answer.map(|answer| stage(folder, answer)).transpose()?;
    let actual = stage(folder, actual)?;
    let input = claim(folder, "", "in", stage(folder, input)?)?;
    Ok(SavedCase {
        answer: answer.map(|answer| name(answer, input.with_extension("ans"))).transpose()?,
        actual: name(actual, input.with_extension(ACTUAL))?,
        input,
    })
}

/// Saves the slowest input that was found, if it passes, under a name that is not a test's.
pub fn save_slow_input(folder: &Path, input: &[u8]) -> Result<PathBuf, Error> {
    claim(folder, "slowest-", "txt", stage(folder, input)?)
}

/// Saves an input that a program of the jury failed on, under a name that is not a test's.
pub fn save_jury_input(folder: &Path, input: &[u8]) -> Result<PathBuf, Error> {
    claim(folder, "jury-fault-", "txt", stage(folder, input)?)
}

fn stage(folder: &Path, bytes: &[u8]) -> Result<NamedTempFile, Error> {
    fs::create_dir_all(folder)
        .and_then(|()| files::staged(folder, bytes))
        .map_err(Error::at(folder))
}

fn name(file: NamedTempFile, path: PathBuf) -> Result<PathBuf, Error> {
    file.persist_noclobber(&path).map_err(|failed| Error::at(&path)(failed.error))?;
    Ok(path)
}

fn claim(
    folder: &Path,
    prefix: &str,
    extension: &str,
    mut file: NamedTempFile,
) -> Result<PathBuf, Error> {
    let mut number = 0;
    loop {
        number += 1;
        let path = folder.join(format!("{prefix}{number:03}.{extension}"));
        let siblings = [extension, "ans", "out", ACTUAL, LIKE, CHECK, GUESS, UNSHRUNK];
        if siblings.iter().any(|sibling| path.with_extension(sibling).exists()) {
            continue;
        }
        match file.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            // Another shard was quicker.
            Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => file = failed.file,
            Err(failed) => return Err(Error::at(&path)(failed.error)),
        }
    }
}
