//! Unpacking a zip file, within its folder and within limits.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use whorl_runner::system;

use crate::{Error, files};

pub const EXTENSIONS: [&str; 2] = ["zip", "kpp"];
pub const MAX_BYTES: u64 = 2 << 30;
const MAX_ENTRIES: usize = 100_000;
pub const MAX_DEPTH: usize = 32;

/// An unpacked zip file, which is deleted with this value.
pub struct Unpacked {
    /// Inside the one folder that a zip is often wrapped in.
    pub root: PathBuf,
    _folder: TempDir,
}

pub fn is_archive(path: &Path) -> bool {
    path.is_file() && files::has_extension_among(path, &EXTENSIONS)
}

pub(crate) fn unpack(path: &Path) -> Result<Unpacked, Error> {
    let folder = TempDir::with_prefix("whorl-zip-").map_err(Error::at(&std::env::temp_dir()))?;
    let top = dunce::canonicalize(&folder).map_err(Error::at(folder.path()))?;
    extract(path, &top).map_err(Error::at(path))?;
    let root = match &files::entries(&top)?[..] {
        [only] if only.is_dir() => only.clone(),
        _ => top,
    };
    Ok(Unpacked { root, _folder: folder })
}

fn extract(path: &Path, top: &Path) -> io::Result<()> {
    let too_large = || {
        io::Error::other(format!(
            "it unpacks to more than the limit of {} GiB or {MAX_ENTRIES} files",
            MAX_BYTES >> 30
        ))
    };

    let mut archive = zip::ZipArchive::new(io::BufReader::new(File::open(path)?))?;
    if archive.len() > MAX_ENTRIES
        || archive.decompressed_size().is_some_and(|size| size > MAX_BYTES.into())
    {
        return Err(too_large());
    }

    let mut room = MAX_BYTES;
    let mut links = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        // Many tools write UTF-8 names without saying so, and some write Windows paths.
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let name = if name.contains('\u{fffd}') { entry.name()?.replace('\\', "/") } else { name };
        let place = match files::inside(top, &name) {
            Ok(place) if name.split('/').count() <= MAX_DEPTH => place,
            _ => {
                return Err(io::Error::other(format!(
                    "`{name}` leads outside the folder, or more than {MAX_DEPTH} levels into it"
                )));
            }
        };
        if name.ends_with('/') {
            fs::create_dir_all(place)?;
            continue;
        }

        fs::create_dir_all(place.parent().unwrap_or(top))?;
        if entry.is_symlink() {
            links.push((name, place, io::read_to_string(entry.take(4096))?));
            continue;
        }

        let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let mut file = system::create_private(&place, is_executable)?;
        // The declared sizes may be lies.
        room = room
            .checked_sub(io::copy(&mut (&mut entry).take(room + 1), &mut file)?)
            .ok_or_else(too_large)?;
    }

    // Links come last, when every folder is a real one, so nothing is ever written through them.
    links.iter().try_for_each(|(_, place, target)| system::symlink(target.as_ref(), place, top))?;
    for (name, place, _) in &links {
        if !dunce::canonicalize(place).is_ok_and(|real| real.starts_with(top)) {
            let reason = format!("the link `{name}` leads to nothing within the folder");
            return Err(io::Error::other(reason));
        }
    }
    Ok(())
}
