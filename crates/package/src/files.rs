//! Reading a package's small files and folders.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;
use whorl_runner::{FileBytes, system};

use crate::Error;

const MAX_TEXT_BYTES: u64 = 8 << 20;

/// A configuration file, however an editor saved it.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let bytes = FileBytes::open(path, MAX_TEXT_BYTES).map_err(Error::at(path))?;
    Ok(String::from_utf8_lossy(&whorl_checker::normalise(bytes.into_vec())).into_owned())
}

/// A file that is not there is as good as an empty one.
pub fn read_text_if_any(path: &Path) -> Result<String, Error> {
    if path.is_file() { read_text(path) } else { Ok(String::new()) }
}

/// False for a file that cannot be read.
pub fn mentions_any(path: &Path, signs: &[&str]) -> bool {
    read_text(path).is_ok_and(|text| signs.iter().any(|sign| text.contains(sign)))
}

/// What systems and editors leave behind.
pub fn is_clutter(name: &str) -> bool {
    let known = ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"];
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || name.ends_with('~')
        || known.iter().any(|known| name.eq_ignore_ascii_case(known))
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual == extension)
}

/// In any letter case.
pub fn has_extension_among(path: &Path, known: &[impl AsRef<str>]) -> bool {
    let extension = path.extension().unwrap_or_default();
    known.iter().any(|known| extension.eq_ignore_ascii_case(known.as_ref()))
}

pub fn relative(root: &Path, path: &Path) -> String {
    with_slashes(path.strip_prefix(root).unwrap_or(path))
}

/// With `/` between its parts on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// What a folder holds apart from clutter, by name. A folder that is not there holds nothing.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(Error::at(folder))?;
    paths.retain(|path| !is_clutter(&name_of(path)));
    paths.sort();
    Ok(paths)
}

/// The entry of a folder that has this name in any letter case.
pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let mut entries = std::fs::read_dir(folder).ok()?.flatten();
    Some(entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name))?.path())
}

pub fn is_same(left: &Path, right: &Path) -> bool {
    // Opening a pipe to compare it could block.
    let is_stored = |path: &Path| path.is_file() || path.is_dir();
    is_stored(left) && is_stored(right) && same_file::is_same_file(left, right).unwrap_or(false)
}

/// The real path of a place, or of the nearest folder above it that exists.
pub fn nearest_existing(place: &Path) -> PathBuf {
    let place = Path::new(".").join(place);
    place.ancestors().find_map(|part| dunce::canonicalize(part).ok()).unwrap_or_default()
}

/// The place need not exist yet.
pub fn lies_within(place: &Path, folder: &Path) -> bool {
    dunce::canonicalize(folder).is_ok_and(|folder| nearest_existing(place).starts_with(folder))
}

/// A finished file in `folder` that is deleted unless it is given a name.
pub fn staged(folder: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = system::lasting(0o666).tempfile_in(folder)?;
    // Past the wrapper, whose errors name the temporary file.
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// `root` joined with a path that a file names, unless that leads out of `root`.
pub fn inside(root: &Path, path: &str) -> Result<PathBuf, Error> {
    let stays = Path::new(path).components().all(|part| match part {
        Component::Normal(name) => !system::is_reserved(name),
        other => other == Component::CurDir,
    });
    if stays && !path.is_empty() {
        Ok(root.join(path))
    } else {
        Err(Error::at(root)(format!("`{path}` is not a path within the folder")))
    }
}

/// `path` with `.extension` added, whatever points its name already has.
pub fn with_suffix(path: &Path, extension: &str) -> PathBuf {
    let mut text = path.as_os_str().to_owned();
    text.push(format!(".{extension}"));
    text.into()
}

/// Words split as a shell would, though no shell ever sees them.
pub(crate) fn split_words(path: &Path, text: &str) -> Result<Vec<String>, Error> {
    shlex::split(text).ok_or_else(|| Error::at(path)(format!("a quote is not closed in `{text}`")))
}

/// The name of a file that a solution reads or writes in its scratch folder.
pub(crate) fn stream_name(file: &Path, name: Option<String>) -> Result<Option<String>, Error> {
    match name.as_deref().map(str::trim) {
        None | Some("") => Ok(None),
        Some(name) if name.contains(['/', '\0']) || name.starts_with('.') || name.len() > 255 => {
            Err(Error::at(file)(format!("`{name}` must be a plain file name")))
        }
        Some(name) => Ok(Some(name.to_owned())),
    }
}

/// Writes a file whole, unless its name is taken. Returns whether it was free.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<bool, Error> {
    // `create_dir_all` fails on a missing folder whose path ends in `/.`.
    let folder = Path::new(".").join(path.with_file_name(""));
    let file = std::fs::create_dir_all(&folder).and_then(|()| staged(&folder, bytes));
    match file.map_err(Error::at(&folder))?.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(failed) => Err(Error::at(path)(failed.error)),
    }
}

pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    FileBytes::open(path, bytes.len() as u64).is_ok_and(|stored| *stored == *bytes)
}

/// A path as a person would type it.
pub fn without_dot(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).to_owned()
}

/// Writes a file whole, in the place of any other. A link is followed.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let real = dunce::canonicalize(path).unwrap_or(path.to_owned());
    let file = staged(&real.with_file_name("."), bytes).map_err(Error::at(path))?;
    file.persist(real).map(drop).map_err(|failed| Error::at(path)(failed.error))
}
