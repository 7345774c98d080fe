//! A folder of problems.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::pairing::{Role, classify};
use crate::{Error, files};

/// Each of these makes a folder a problem.
const MARKS: [&str; 10] = [
    "whorl.toml",
    "problem.yaml",
    "problem.xml",
    "domjudge-problem.ini",
    "task.yaml",
    "task.yaml.orig",
    "problem.json",
    "info.toml",
    "testdata/config.yaml",
    "submissions",
];
const TEST_FOLDERS: [&str; 4] = ["", "tests", "data", "testdata"];
/// As in `day1/problems/A`.
const MAX_DEPTH: usize = 3;

#[derive(Default)]
pub struct Contest {
    /// In natural order.
    pub problems: Vec<PathBuf>,
    /// Folders that have tests, and nothing that says how to judge or make them.
    pub bare: Vec<PathBuf>,
}

impl Contest {
    /// `None` if the folder is a problem itself, or holds none.
    pub fn at(folder: &Path) -> Result<Option<Self>, Error> {
        if is_problem(folder) || has_tests(folder)? {
            return Ok(None);
        }
        let mut contest = Self::default();
        contest.search(folder, MAX_DEPTH)?;
        Ok((!contest.problems.is_empty()).then_some(contest))
    }

    fn search(&mut self, folder: &Path, depth: usize) -> Result<(), Error> {
        let mut inner = files::entries(folder)?;
        inner.retain(|path| path.is_dir() && depth > 0);
        inner.sort_by(|left, right| natord::compare(&files::name_of(left), &files::name_of(right)));
        for path in inner {
            if is_problem(&path) {
                self.problems.push(path);
            } else if has_tests(&path)? {
                self.bare.push(path);
            } else {
                self.search(&path, depth - 1)?;
            }
        }
        Ok(())
    }
}

fn is_problem(folder: &Path) -> bool {
    MARKS.iter().any(|mark| folder.join(mark).exists()) || files::find(folder, MARKS[0]).is_some()
}

/// A stray `input.txt` is none, since it has no answer.
fn has_tests(folder: &Path) -> Result<bool, Error> {
    let mut roles = HashMap::new();
    for inner in TEST_FOLDERS {
        for path in files::entries(&folder.join(inner))? {
            let Some((role, name)) = classify(&files::name_of(&path)) else { continue };
            let is_input = role == Role::Input;
            if roles.insert(name, is_input) == Some(!is_input) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
