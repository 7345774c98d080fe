//! New file contents, held back until all of them can be written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use whorl_package::Error;
use whorl_runner::system;

const STAGING: &str = ".whorl-staging";

/// The contents lie in one nameless file, so even SIGKILL leaves nothing of them.
pub(crate) struct Pending {
    spool: File,
    /// Each file's place, offset and length.
    files: Vec<(PathBuf, u64, usize)>,
    length: u64,
}

impl Pending {
    pub(crate) fn new() -> Result<Self, Error> {
        Ok(Self {
            spool: tempfile::tempfile().map_err(Error::at(&std::env::temp_dir()))?,
            files: Vec::new(),
            length: 0,
        })
    }

    pub(crate) fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.spool.write_all(bytes).map_err(Error::at(&std::env::temp_dir()))?;
        self.files.push((path.to_owned(), self.length, bytes.len()));
        self.length += bytes.len() as u64;
        Ok(())
    }

    /// Whatever can fail, such as on a full disk, is done before the first file is replaced.
    pub(crate) fn commit(self, root: &Path) -> Result<(), Error> {
        if self.files.is_empty() {
            return Ok(());
        }
        let lock = File::open(root).and_then(|folder| folder.lock().map(|()| folder));
        let _lock = lock.map_err(Error::at(root))?;
        let staging = root.join(STAGING);
        let _ = fs::remove_dir_all(&staging);
        let outcome = fs::create_dir(&staging)
            .map_err(Error::at(root))
            .and_then(|()| self.replace_through(&staging));
        let _ = fs::remove_dir_all(&staging);
        outcome
    }

    fn replace_through(&self, staging: &Path) -> Result<(), Error> {
        let staged = |index: usize| staging.join(index.to_string());
        for (index, (path, offset, length)) in self.files.iter().enumerate() {
            let stage = || {
                let folder = path.parent().unwrap_or(staging);
                fs::create_dir_all(folder)?;
                tempfile::tempfile_in(folder)?;
                if path.is_dir() {
                    return Err(io::Error::from(io::ErrorKind::IsADirectory));
                }
                let mut bytes = vec![0; *length];
                system::read_exact_at(&self.spool, &mut bytes, *offset)?;
                fs::write(staged(index), bytes)
            };
            stage().map_err(Error::at(path))?;
        }

        self.files.iter().enumerate().try_for_each(|(index, (path, ..))| {
            fs::rename(staged(index), path).map_err(Error::at(path))
        })
    }
}
