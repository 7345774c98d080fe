//! The record of which files were generated. Only these are ever deleted, or replaced unseen.
//!
//! Each line is a BLAKE3 hash, two blanks and a path from the problem's folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use whorl_package::description::LOCK_FILE;
use whorl_package::{Error, files};

use crate::pending::Pending;

#[derive(Default, PartialEq, Eq)]
pub(crate) struct Manifest(pub BTreeMap<PathBuf, blake3::Hash>);

impl Manifest {
    pub(crate) fn read(root: &Path) -> Result<Self, Error> {
        let path = root.join(LOCK_FILE);
        let text = if path.exists() { files::read_text(&path)? } else { String::new() };
        let entry = |line: &str| {
            let (hash, name) = line.split_once("  ")?;
            Some((files::inside(root, name.trim_end()).ok()?, hash.parse().ok()?))
        };

        let mut hashes = BTreeMap::new();
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let Some((file, hash)) = entry(line) else {
                let reason = format!("line {number} is not a hash and a path; delete the line");
                return Err(Error::at(&path)(reason));
            };
            hashes.insert(file, hash);
        }
        Ok(Self(hashes))
    }

    /// Whether a file holds what was generated, or what git's `core.autocrlf` makes of that.
    pub(crate) fn vouches_for(&self, path: &Path, stored: &[u8]) -> bool {
        self.0.get(path).is_some_and(|hash| {
            blake3::hash(stored) == *hash
                || blake3::hash(&whorl_checker::normalise(stored.to_vec())) == *hash
        })
    }

    pub(crate) fn stage(&self, root: &Path, pending: &mut Pending) -> Result<(), Error> {
        let line =
            |(path, hash): (&PathBuf, _)| format!("{hash}  {}\n", files::relative(root, path));
        pending.add(&root.join(LOCK_FILE), String::from_iter(self.0.iter().map(line)).as_bytes())
    }
}
