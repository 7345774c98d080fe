//! Saving the cases that a stress test finds, as ordinary tests.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::Error;

const ACTUAL: &str = "actual";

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

/// Saves a case under the first number that is free. No file is ever replaced.
pub fn save_case(
    folder: &Path,
    input: &[u8],
    answer: Option<&[u8]>,
    actual: &[u8],
) -> Result<SavedCase, Error> {
    let input = claim(folder, "", "in", input)?;
    let write = |extension: &str, bytes: &[u8]| {
        let path = input.with_extension(extension);
        create(&path, bytes).map_err(Error::at(&path)).map(|()| path)
    };
    Ok(SavedCase {
        answer: answer.map(|answer| write("ans", answer)).transpose()?,
        actual: write(ACTUAL, actual)?,
        input,
    })
}

/// Saves an input that a program of the jury failed on, under a name that is not a test's.
pub fn save_jury_input(folder: &Path, input: &[u8]) -> Result<PathBuf, Error> {
    claim(folder, "jury-fault-", "txt", input)
}

/// Such an input is a test even without an answer: it must not crash or pass a limit.
pub(crate) fn is_saved_case(input: &Path) -> bool {
    input.with_extension(ACTUAL).exists()
}

fn claim(folder: &Path, prefix: &str, extension: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
    fs::create_dir_all(folder).map_err(Error::at(folder))?;
    let mut number = 0;
    loop {
        number += 1;
        let path = folder.join(format!("{prefix}{number:03}.{extension}"));
        if [extension, "ans", "out", ACTUAL]
            .iter()
            .any(|sibling| path.with_extension(sibling).exists())
        {
            continue;
        }
        match create(&path, bytes) {
            // Another shard was quicker.
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            outcome => return outcome.map_err(Error::at(&path)).map(|()| path),
        }
    }
}

fn create(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    fs::File::create_new(path)?.write_all(bytes)
}
