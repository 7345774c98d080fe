//! Writing a report so that a full disk leaves the old one, and no half of the new.

use std::fs::File;
use std::io;
use std::path::Path;

use whorl_runner::system;

pub(super) fn replace(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let old = path.symlink_metadata().ok();
    // A link, a pipe or /dev/stdout must be written through, not replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return write(&mut File::create(path)?);
    }

    let folder = path.with_file_name(".");
    let mut new = match system::lasting(0o666).tempfile_in(folder) {
        // The file may be the user's to write, though its folder is not.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            return write(&mut File::create(path)?);
        }
        new => new?,
    };
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    write(new.as_file_mut())?;
    new.as_file().sync_all()?;
    Ok(new.persist(path).map(drop)?)
}
