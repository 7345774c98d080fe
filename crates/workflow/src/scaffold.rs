//! Laying out a new problem.

use std::fs;
use std::path::{Path, PathBuf};

use whorl_package::{Error, files};

const ATTRIBUTES_FILE: &str = ".gitattributes";

const FILES: [(&str, &str); 5] = [
    ("whorl.toml", include_str!("../template/whorl.toml")),
    ("input.spec", include_str!("../template/input.spec")),
    ("statement.md", include_str!("../template/statement.md")),
    ("submissions/accepted/sum.py", include_str!("../template/submissions/accepted/sum.py")),
    (
        "submissions/wrong_answer/overflow.cpp",
        include_str!("../template/submissions/wrong_answer/overflow.cpp"),
    ),
];

/// Without it, a clone with `core.autocrlf` gives the tests other line ends.
const GIT_ATTRIBUTES: &str =
    "# Tests are compared byte for byte.\ntests/** -text\nfound/** -text\n";

/// A new problem's folder. Unless it is [kept](Self::keep), dropping it leaves all as it was.
pub struct Scaffold {
    folder: PathBuf,
    was_there: bool,
    /// A folder with only hidden files counts as empty, so the user may have had this one.
    earlier_attributes: Option<Vec<u8>>,
    is_kept: bool,
}

impl Scaffold {
    /// Writes a small, complete problem into a folder that is new or empty. Its tests are then made by
    /// [`crate::Workbench::golden`].
    pub fn write(folder: &Path) -> Result<Self, Error> {
        if !files::entries(folder)?.is_empty() {
            return Err(Error::at(folder)("the folder is not empty"));
        }
        let attributes = folder.join(ATTRIBUTES_FILE);
        let scaffold = Self {
            folder: folder.to_owned(),
            was_there: folder.exists(),
            earlier_attributes: fs::read(&attributes).ok(),
            is_kept: false,
        };

        for (name, text) in FILES {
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
        let written = FILES.iter().flat_map(|(name, _)| name.split('/').next());
        for path in written.chain(["tests", "whorl.lock"]).map(|name| self.folder.join(name)) {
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
