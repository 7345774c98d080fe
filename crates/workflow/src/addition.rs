//! Adding a test that someone typed.

use std::path::{Path, PathBuf};

use whorl_judge::{Data, Test};
use whorl_package::read::{self, Share, Unanswered};
use whorl_package::{Error, Problem, files};

use crate::choice::listed;
use crate::rulebook::Rulebook;

pub struct AddedTest {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Whether a test had this input before. It has then at most gained an answer.
    pub is_known: bool,
}

/// What the path of a new test starts with, up to its number.
fn stem_for_additions(problem: &Problem) -> Result<PathBuf, Error> {
    // Anywhere else it would change the scores, or be a stray among golden data.
    if !problem.has_loose_tests() {
        return Ok(problem.found_folder().join("added-"));
    }

    let source = match &problem.solution {
        Some(solution) => {
            let share = Share::of(problem)?;
            Some(share.source().map_or(solution.clone(), |name| problem.root.join(name)))
        }
        None => match &Vec::from_iter(Share::owners(problem)?)[..] {
            [] => None,
            [only] => Some(problem.root.join(only)),
            several => {
                let advice = format!("say with --for whose test it is: {}", listed(several));
                return Err(problem.lacks("single problem", advice));
            }
        },
    };

    if let Some(source) = source {
        return Ok(source.with_file_name(files::stem_of(&source) + "_added-"));
    }

    let folders = [problem.tests_folder(), problem.root.join("test")];
    let folder = folders.into_iter().find(|folder| folder.is_dir());
    Ok(folder.unwrap_or_else(|| problem.root.clone()).join("added-"))
}

/// An error if [`Rulebook::add_test`] could not tell where a test belongs.
pub fn require_place_for_test(problem: &Problem) -> Result<(), Error> {
    stem_for_additions(problem).map(drop)
}

impl Rulebook<'_> {
    /// Saves a test where judging finds it. No file is replaced.
    pub fn add_test(&self, input: &[u8], answer: Option<&[u8]>) -> Result<AddedTest, Error> {
        let stem = files::without_dot(&stem_for_additions(self.builder.problem)?);
        if let Some((path, stored)) = self.test_with(input, &stem)? {
            return complete(path, stored, answer);
        }

        let mut number = 0;
        loop {
            number += 1;
            let path = stem.with_file_name(format!("{}{number}.in", files::name_of(&stem)));
            let is_taken = ["ans", "out"].iter().any(|other| path.with_extension(other).exists());
            if !is_taken && files::write_new(&path, input)? {
                let added = complete(path.clone(), None, answer);
                let added = added.inspect_err(|_| _ = std::fs::remove_file(&path))?;
                return Ok(AddedTest { is_known: false, ..added });
            }
        }
    }

    /// The `.in` file of a test that has this input, and its answer.
    fn test_with(
        &self,
        input: &[u8],
        stem: &Path,
    ) -> Result<Option<(PathBuf, Option<Data>)>, Error> {
        let problem = self.builder.problem;
        let ignored = &mut Vec::new();
        let folder = stem.with_file_name(".");
        let tests = if problem.has_loose_tests() {
            read::tests(problem, Unanswered::Kept, ignored)?.tests
        } else if folder.is_dir() {
            read::tests_in(&folder, Unanswered::Kept, ignored)?
        } else {
            Vec::new()
        };
        for Test { input: data, answer, .. } in tests {
            // With CRLF and in UTF-16, a text takes up to four times the room.
            let may_be_equal = data.size() <= 4 * input.len() as u64 + 4;
            if let Some(path) = data.path()
                && files::has_extension(path, "in")
                && may_be_equal
                && data.load()? == input
            {
                return Ok(Some((files::without_dot(path), answer)));
            }
        }
        Ok(None)
    }
}

/// Gives an input its answer, unless it has one.
fn complete(
    input: PathBuf,
    stored: Option<Data>,
    answer: Option<&[u8]>,
) -> Result<AddedTest, Error> {
    let mut path = stored.as_ref().and_then(Data::path).map(files::without_dot);
    match (stored, answer) {
        (Some(stored), Some(answer))
            if stored.load()?.trim_ascii_end() != answer.trim_ascii_end() =>
        {
            let file = path.unwrap_or(input);
            let reason = "it is another answer to the same input; edit or delete it";
            return Err(Error::at(&file)(reason));
        }
        (None, Some(answer)) => {
            _ = files::write_new(path.insert(input.with_extension("ans")), answer)?
        }
        _ => {}
    }
    Ok(AddedTest { input, answer: path, is_known: true })
}
