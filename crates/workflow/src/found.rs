//! Saving the cases that a stress test finds, as ordinary tests.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use whorl_judge::Test;
use whorl_package::read::ACTUAL;
use whorl_package::{Error, files};

/// The extension of a file that names the sources whose case it is, one on each line.
const FOR: &str = "for";
/// The extension of a file that names the test whose settings a saved case has.
const LIKE: &str = "like";
/// The extension of a file that marks a case which the checker decides without an answer.
const CHECK: &str = "check";
/// The extension of a file that marks a case which only a guessed spec says is valid.
const GUESS: &str = "guess";
/// The extension of the input as it was before a guess shrank it, in a released `found/`.
const UNSHRUNK: &str = "unshrunk";

const SIBLINGS: [&str; 8] = ["ans", "out", ACTUAL, FOR, LIKE, CHECK, GUESS, UNSHRUNK];

pub struct SavedCase {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub actual: PathBuf,
    pub is_known: bool,
}

impl SavedCase {
    /// Has the case judged with the settings of the problem's test of this name.
    pub(crate) fn treat_like(&self, test: &str) -> Result<(), Error> {
        self.write(LIKE, test)
    }

    /// Keeps the case from the other solutions in a folder of several problems.
    pub(crate) fn keep_for(&self, source: &str) -> Result<(), Error> {
        let mut sources = owners(&self.input)?;
        if (self.is_known && sources.is_empty()) || sources.iter().any(|known| known == source) {
            return Ok(());
        }
        sources.push(source.to_owned());
        self.write(FOR, &sources.join("\n"))
    }

    pub(crate) fn leave_to_checker(&self) -> Result<(), Error> {
        self.write(CHECK, "This case has no answer; the checker gets the output in its place.")
    }

    /// Keeps the case out of marks and exports until it is confirmed.
    pub(crate) fn mark_as_guess(&self) -> Result<(), Error> {
        self.write(GUESS, "This input comes from a guessed spec. If it is valid, delete this file.")
    }

    /// Deletes it again, as far as that can be done, unless the user has had it before.
    pub(crate) fn withdraw(&self) {
        if !self.is_known {
            for extension in ["in"].into_iter().chain(SIBLINGS) {
                let _ = fs::remove_file(self.input.with_extension(extension));
            }
        }
    }

    fn write(&self, extension: &str, text: &str) -> Result<(), Error> {
        files::replace(&self.input.with_extension(extension), format!("{text}\n").as_bytes())
    }
}

/// The sources that [`SavedCase::keep_for`] named. With none, the case is everyone's.
pub(crate) fn owners(input: &Path) -> Result<Vec<String>, Error> {
    let text = files::read_text_if_any(&input.with_extension(FOR))?;
    Ok(text.lines().map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect())
}

pub(crate) fn guess_mark(test: &Test) -> Option<PathBuf> {
    Some(test.input.path()?.with_extension(GUESS)).filter(|mark| mark.exists())
}

/// Deletes a saved case that has become a test.
pub(crate) fn remove(test: &Test) -> Result<(), Error> {
    let Some(input) = test.input.path() else { return Ok(()) };
    let answer = test.answer.as_ref().and_then(|answer| answer.path());
    let named = [input].into_iter().chain(answer).map(Path::to_owned);
    let all = named.chain(SIBLINGS.map(|sibling| input.with_extension(sibling)));
    for path in all.filter(|path| path.is_file()) {
        fs::remove_file(&path).map_err(Error::at(&path))?;
    }
    Ok(())
}

pub(crate) fn is_left_to_checker(input: &Path) -> bool {
    input.with_extension(CHECK).exists()
}

/// The file in which [`SavedCase::treat_like`] named a test, and that name.
pub(crate) fn model_name(input: &Path) -> Result<Option<(PathBuf, String)>, Error> {
    let path = input.with_extension(LIKE);
    if !path.is_file() {
        return Ok(None);
    }
    let name = files::read_text(&path)?.trim().to_owned();
    Ok(Some((path, name)))
}

/// Saves a case under the first number that is free, and no file appears unless all could be
/// written. Of a case that is there already, only the solution's output is replaced.
pub fn save_case(
    folder: &Path,
    input: &[u8],
    answer: Option<&[u8]>,
    actual: &[u8],
) -> Result<SavedCase, Error> {
    let has_same_answer = |path: &PathBuf| match (answer, path.with_extension("ans")) {
        (Some(answer), stored) => files::holds(&stored, answer),
        (None, stored) => !stored.exists(),
    };
    if let Some(input) = copies(folder, "in", input)?.into_iter().find(has_same_answer) {
        let answer = answer.map(|_| input.with_extension("ans"));
        let path = input.with_extension(ACTUAL);
        files::replace(&path, actual)?;
        return Ok(SavedCase { input, answer, actual: path, is_known: true });
    }

    let answer = answer.map(|answer| stage(folder, answer)).transpose()?;
    let actual = stage(folder, actual)?;
    let input = claim(folder, "", "in", stage(folder, input)?)?;
    Ok(SavedCase {
        answer: answer.map(|answer| name(answer, input.with_extension("ans"))).transpose()?,
        actual: name(actual, input.with_extension(ACTUAL))?,
        input,
        is_known: false,
    })
}

/// Saves an input once, under a name that starts with `prefix` and is not a test's.
pub fn save_input(folder: &Path, prefix: &str, input: &[u8]) -> Result<PathBuf, Error> {
    let mut copies = copies(folder, "txt", input)?.into_iter();
    let known = copies.find(|path| files::name_of(path).starts_with(prefix));
    known.map_or_else(|| claim(folder, prefix, "txt", stage(folder, input)?), Ok)
}

/// The files of a folder that have this extension and this content.
fn copies(folder: &Path, extension: &str, bytes: &[u8]) -> Result<Vec<PathBuf>, Error> {
    let mut paths = files::entries(folder)?;
    paths.retain(|path| files::has_extension(path, extension) && files::holds(path, bytes));
    Ok(paths)
}

fn stage(folder: &Path, bytes: &[u8]) -> Result<NamedTempFile, Error> {
    fs::create_dir_all(folder).map_err(Error::at(folder))?;
    files::staged(folder, bytes).map_err(Error::at(folder))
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
        if SIBLINGS.iter().chain([&extension]).any(|sibling| path.with_extension(sibling).exists())
        {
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
