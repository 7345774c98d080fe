//! Lasting copies of the files that someone wrote or edited, made before they are replaced.

use std::path::{Path, PathBuf};
use std::{fs, io};

use whorl_package::{Error, files};

use crate::workbench::Workbench;

/// Every format passes over a hidden folder.
const IN_PROBLEM: &str = ".whorl-replaced";

/// Returns the copy's path. It is never in the cache, which may be emptied at any time.
pub(super) fn keep(bench: &Workbench, path: &Path, bytes: &[u8]) -> Result<PathBuf, Error> {
    let keep_in = |top: &Path| -> io::Result<PathBuf> {
        // Named by the content, so that no copy replaces another.
        let folder = top.join(&blake3::hash(bytes).to_hex()[..16]);
        fs::create_dir_all(&folder)?;
        let copy = folder.join(files::name_of(path));
        files::staged(&folder, bytes)?.persist(&copy)?;
        Ok(copy)
    };
    if let Some(Ok(copy)) = bench.backup_folder.as_deref().map(keep_in) {
        return Ok(copy);
    }
    let in_problem = bench.problem().root.join(IN_PROBLEM);
    keep_in(&in_problem).map_err(Error::at(&in_problem))
}
