//! The record of which files were generated. Only these are ever deleted, or replaced unseen.
//!
//! Each line is a BLAKE3 hash, two blanks and a path from the problem's folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use whorl_package::{Error, files};

pub(crate) const FILE: &str = "whorl.lock";

#[derive(Default, PartialEq, Eq)]
pub(crate) struct Manifest(pub BTreeMap<PathBuf, blake3::Hash>);

impl Manifest {
    pub(crate) fn read(root: &Path) -> Result<Self, Error> {
        let path = root.join(FILE);
        let text = if path.exists() { files::read_text(&path)? } else { String::new() };
        let entry = |(number, line): (usize, &str)| {
            let parsed = line.split_once("  ").and_then(|(hash, name)| {
                Some((files::inside(root, name.trim_end()).ok()?, hash.parse().ok()?))
            });
            parsed.ok_or_else(|| {
                Error::at(&path)(format!("line {number} is not a hash and a path; delete the line"))
            })
        };
        (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty())
            .map(entry)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// Whether a file holds what was generated, or what git's `core.autocrlf` makes of that.
    pub(crate) fn vouches_for(&self, path: &Path, stored: &[u8]) -> bool {
        self.0.get(path).is_some_and(|hash| {
            blake3::hash(stored) == *hash
                || blake3::hash(&whorl_checker::normalise(stored.to_vec())) == *hash
        })
    }

    pub(crate) fn to_text(&self, root: &Path) -> String {
        self.0
            .iter()
            .map(|(path, hash)| format!("{hash}  {}\n", files::relative(root, path)))
            .collect()
    }
}
