//! Laying out a new problem.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::Error;

const FILES: [(&str, &str); 5] = [
    ("whorl.toml", include_str!("../../template/whorl.toml")),
    ("input.spec", include_str!("../../template/input.spec")),
    ("statement.md", include_str!("../../template/statement.md")),
    ("submissions/accepted/sum.py", include_str!("../../template/submissions/accepted/sum.py")),
    (
        "submissions/wrong_answer/overflow.cpp",
        include_str!("../../template/submissions/wrong_answer/overflow.cpp"),
    ),
];

/// Without it, a clone with `core.autocrlf` gives the tests other line ends.
const GIT_ATTRIBUTES: &str =
    "# Tests are compared byte for byte.\ntests/** -text\nfound/** -text\n";

/// Writes a small, complete problem into a folder that is new or empty. Its tests are then made by
/// [`crate::Workbench::golden`].
pub fn scaffold(folder: &Path) -> Result<(), Error> {
    if !crate::files::entries(folder)?.is_empty() {
        return Err(Error::at(folder)("the folder is not empty"));
    }
    FILES.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, text))
            .map_err(Error::at(&path))
    })?;
    // A folder with only hidden files counts as empty, so this one may be the user's already.
    let path = folder.join(".gitattributes");
    let file = fs::File::options().append(true).create(true).open(&path);
    let appended = file.and_then(|mut file| {
        let gap = if file.metadata()?.len() > 0 { "\n" } else { "" };
        write!(file, "{gap}{GIT_ATTRIBUTES}")
    });
    appended.map_err(Error::at(&path))
}
