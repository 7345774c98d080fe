//! Laying out a new problem.

use std::fs;
use std::path::{Path, PathBuf};

use whorl_package::description::LOCK_FILE;
use whorl_package::{Error, files};

const ATTRIBUTES_FILE: &str = ".gitattributes";

/// The names and texts of a template's files, after those that every template has.
macro_rules! template {
    ($folder:literal: $($name:literal),*) => {
        template!(@all $folder: "whorl.toml", "input.spec", "statement.md", $($name),*)
    };
    (@all $folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("../template/", $folder, "/", $name)))),*]
    };
}

#[derive(Clone, Copy)]
pub enum ProblemKind {
    Plain,
    Checker,
    Interactive,
    Grader,
}

impl ProblemKind {
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Plain => template!("plain":
                "submissions/accepted/sum.py", "submissions/wrong_answer/overflow.cpp"),
            Self::Checker => template!("checker":
                "checker.py", "submissions/accepted/split.py", "submissions/wrong_answer/zero.py"),
            Self::Interactive => template!("interactive":
                "interactor.py", "submissions/accepted/halving.py", "submissions/wrong_answer/counting.py"),
            Self::Grader => template!("grader":
                "grader.cpp", "total.h", "submissions/accepted/total.cpp", "submissions/wrong_answer/overflow.cpp"),
        }
    }

    /// The program of the jury's that such a problem has.
    pub fn jury_file(self) -> Option<&'static str> {
        match self {
            Self::Plain => None,
            Self::Checker => Some("checker.py"),
            Self::Interactive => Some("interactor.py"),
            Self::Grader => Some("grader.cpp"),
        }
    }
}

/// Without it, a clone with `core.autocrlf` gives the tests other line ends.
const GIT_ATTRIBUTES: &str =
    "# Tests are compared byte for byte.\ntests/** -text\nfound/** -text\n";

/// A new problem's folder. Unless it is [kept](Self::keep), dropping it leaves all as it was.
pub struct Scaffold {
    folder: PathBuf,
    kind: ProblemKind,
    was_there: bool,
    /// A folder with only hidden files counts as empty, so the user may have had this one.
    earlier_attributes: Option<Vec<u8>>,
    is_kept: bool,
}

impl Scaffold {
    /// Writes a small, complete problem into a folder that is new or empty. Its tests are then made by
    /// [`crate::Workbench::golden`].
    pub fn write(folder: &Path, kind: ProblemKind) -> Result<Self, Error> {
        if !files::entries(folder)?.is_empty() {
            return Err(Error::at(folder)("the folder is not empty"));
        }
        let attributes = folder.join(ATTRIBUTES_FILE);
        let scaffold = Self {
            folder: folder.to_owned(),
            kind,
            was_there: folder.exists(),
            earlier_attributes: fs::read(&attributes).ok(),
            is_kept: false,
        };

        for (name, text) in kind.files() {
            files::write_new(&folder.join(name), text.as_bytes())?;
        }
        let mut text = scaffold.earlier_attributes.clone().unwrap_or_default();
        if !text.is_empty() {
            text.push(b'\n');
        }
        text.extend(GIT_ATTRIBUTES.bytes());
        files::replace(&attributes, &text)?;
        Ok(scaffold)
    }

    pub fn keep(mut self) {
        self.is_kept = true;
    }
}

impl Drop for Scaffold {
    fn drop(&mut self) {
        if self.is_kept {
            return;
        }

        // The error that led here is the one to report.
        let written = self.kind.files().iter().flat_map(|(name, _)| name.split('/').next());
        for path in written.chain(["tests", LOCK_FILE]).map(|name| self.folder.join(name)) {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }

        let attributes = self.folder.join(ATTRIBUTES_FILE);
        match &self.earlier_attributes {
            Some(earlier) => _ = files::replace(&attributes, earlier),
            None => _ = fs::remove_file(&attributes),
        }

        if !self.was_there {
            let _ = fs::remove_dir(&self.folder);
        }
    }
}
