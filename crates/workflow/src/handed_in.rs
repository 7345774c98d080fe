//! Telling a plain folder's tests from the `input.txt` and `output.txt` of students whose work lies
//! in it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use whorl_judge::{Suite, Test};
use whorl_package::description::Format;
use whorl_package::{Problem, archive, files};
use whorl_runner::Languages;

/// A setter's programs lie beside tests too.
const TOOL_NAMES: [&str; 6] = ["gen", "check", "chk", "valid", "make", "interact"];

/// `named` are the submissions on the command line. Returns a warning if that changes the tests.
pub(crate) fn leave_out(
    suite: &mut Suite,
    problem: &Problem,
    languages: &Languages,
    named: &[PathBuf],
) -> Option<String> {
    if !matches!(problem.format, Format::Plain) {
        return None;
    }
    let root = dunce::canonicalize(&problem.root).ok()?;
    // A download is often unpacked beside its zip file.
    let unpacked = |path: &PathBuf| {
        if archive::is_archive(path) { path.with_extension("") } else { path.clone() }
    };
    let named = Vec::from_iter(named.iter().flat_map(|path| dunce::canonicalize(unpacked(path))));
    let solution = problem.solution.as_ref().and_then(|path| dunce::canonicalize(path).ok());
    let mut survey =
        Survey { root: &root, named: &named, solution, languages, known: HashMap::new() };

    let folder_of = |test: &Test| {
        let within = test.input.path()?.parent()?.strip_prefix(&problem.root).ok()?;
        Some(root.join(within))
    };
    let is_students = |test: &mut Test| folder_of(test).is_some_and(|at| survey.is_students(&at));
    let mut left_out = Vec::from_iter(suite.tests.extract_if(.., is_students));

    // Otherwise a folder that is named may be one program with the problem's only tests.
    let is_in_named = |test: &Test| {
        let mut within = named.iter().filter(|path| path.starts_with(&root));
        folder_of(test).is_some_and(|at| within.any(|path| at.starts_with(path)))
    };
    if !suite.tests.iter().all(is_in_named) {
        left_out.extend(suite.tests.extract_if(.., |test| is_in_named(test)));
    }

    let first = &left_out.first()?.name;
    Some(format!("files among the submissions, such as {first}, are not taken for tests"))
}

struct Survey<'a> {
    root: &'a Path,
    named: &'a [PathBuf],
    solution: Option<PathBuf>,
    languages: &'a Languages,
    known: HashMap<PathBuf, bool>,
}

impl Survey<'_> {
    fn is_students(&mut self, folder: &Path) -> bool {
        if folder == self.root {
            return false;
        }
        if let Some(&known) = self.known.get(folder) {
            return known;
        }
        let is_students = self.is_students_top(folder)
            || folder.parent().is_some_and(|parent| self.is_students(parent));
        self.known.insert(folder.to_owned(), is_students);
        is_students
    }

    /// It holds a program, and lies in a class: a folder that is named, or holds others like it.
    fn is_students_top(&self, folder: &Path) -> bool {
        let is_being_worked_on =
            self.solution.as_ref().is_some_and(|file| file.starts_with(folder))
                || self.named.iter().any(|path| path == folder);
        let Some(class) = folder.parent() else { return false };
        if is_being_worked_on || !self.holds_program(folder) {
            return false;
        }

        let is_in_class =
            |path: &PathBuf| path == class || (path.is_dir() && path.parent() == Some(class));
        let is_anothers =
            |path: &PathBuf| path != folder && (self.is_program(path) || self.holds_program(path));
        if class == self.root {
            let is_test_folder = files::name_of(folder).to_lowercase().starts_with("test");
            let is_neighbour =
                |path: &PathBuf| is_in_class(path) && self.share_a_name(path, folder);
            return !is_test_folder
                && self.named.iter().any(|path| path == class || is_neighbour(path));
        }
        self.named.iter().any(is_in_class)
            || files::entries(class).unwrap_or_default().iter().any(is_anothers)
    }

    /// Students call their programs alike, and a teacher's solution seldom so.
    fn share_a_name(&self, first: &Path, second: &Path) -> bool {
        let entries = files::entries(first).unwrap_or_default();
        let mut programs = entries.iter().filter(|path| self.is_program(path));
        programs.any(|path| second.join(files::name_of(path)).is_file())
    }

    fn holds_program(&self, folder: &Path) -> bool {
        let places = [folder.to_owned(), folder.join("src")];
        places
            .iter()
            .flat_map(|place| files::entries(place))
            .flatten()
            .any(|path| self.is_program(&path))
    }

    fn is_program(&self, path: &Path) -> bool {
        let name = files::name_of(path).to_lowercase();
        let mut extensions = self.languages.iter().flat_map(|language| language.extensions());
        extensions.any(|extension| name.ends_with(&format!(".{extension}")))
            && !TOOL_NAMES.iter().any(|tool| name.starts_with(tool))
    }
}
