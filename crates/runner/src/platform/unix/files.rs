//! Files, where systems differ.

use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

/// The same for all names of one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    pub fn of(file: &Metadata) -> Self {
        Self { device: file.dev(), inode: file.ino() }
    }
}

/// From a Unix mode such as `0o644`.
pub fn permissions(mode: u32) -> Permissions {
    Permissions::from_mode(mode)
}

/// A new file that only its owner can use.
pub fn create_private(path: &Path, is_executable: bool) -> io::Result<File> {
    let mode = if is_executable { 0o700 } else { 0o600 };
    File::options().write(true).create_new(true).mode(mode).open(path)
}

pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Leaves the file's position as it is.
pub fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

pub(crate) fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

/// An error unless it can be written to afterwards.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    Ok(rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?)
}

/// A time that every write changes, and that no program can set.
pub(crate) fn changed_at(file: &Metadata) -> (i64, i64) {
    (file.ctime(), file.ctime_nsec())
}

/// Whether this process's standard input is a saved file, and no pipe or terminal.
pub fn is_input_a_file() -> io::Result<bool> {
    Ok(File::from(io::stdin().as_fd().try_clone_to_owned()?).metadata()?.is_file())
}
