//! Gathering the files of a program. A confined compiler sees these copies and nothing else.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Source;
use crate::language::{EXECUTABLE, Family};
use crate::{Error, FileBytes, Language, Languages};

const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 2000;
const HEADER_EXTENSIONS: [&str; 7] = ["h", "hpp", "hh", "hxx", "inc", "ipp", "tcc"];
static LOCAL_INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m-u)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]"#)
        .expect("the pattern is valid")
});

pub(super) struct Sources {
    /// By their paths in the build folder.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// Those that are in the program's language.
    pub units: Vec<PathBuf>,
    pub entry: PathBuf,
    /// Includes that exist, but that the program may not have.
    pub withheld: Vec<String>,
}

/// Every file of a folder that is not hidden.
pub(super) fn files_under(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let visible = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.') || name == "__pycache__" || name == "__MACOSX")
    };
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(visible)
    {
        let entry = entry.map_err(|error| Error::at(folder)(error.into()))?;
        if entry.path().is_file() {
            files.push(entry.into_path());
        }
        if files.len() > MAX_FILES {
            return Err(Error::at(folder)(std::io::Error::other(format!(
                "holds more than {MAX_FILES} files"
            ))));
        }
    }
    Ok(files)
}

impl Sources {
    /// `roams` lets the program have any file that it includes or links to, wherever that is.
    pub(super) fn gather(
        source: &Source,
        entry: &Path,
        language: &Language,
        languages: &Languages,
        roams: bool,
    ) -> Result<Self, Error> {
        let real = |path: &Path| fs::canonicalize(path).map_err(Error::at(path));
        let is_folder = source.path.is_dir();
        let home =
            if is_folder { real(&source.path)? } else { real(&source.path)?.with_file_name("") };
        let own = if is_folder { files_under(&home)? } else { vec![real(&source.path)?] };
        let is_unit =
            |path: &Path| languages.of_file(path).is_ok_and(|found| found.id == language.id);
        let entry = if is_folder {
            home.join(entry.strip_prefix(&source.path).unwrap_or(entry))
        } else {
            own[0].clone()
        };

        let mut gatherer =
            Gatherer { home: &home, roams, files: BTreeMap::new(), withheld: Vec::new(), bytes: 0 };
        for path in &own {
            if roams || real(path)?.starts_with(&home) {
                gatherer.add(
                    path.clone(),
                    path,
                    language.id != EXECUTABLE && (*path == entry || is_unit(path)),
                )?;
            }
        }
        for (folder, path) in source.overlay.iter().flat_map(|folder| {
            files_under(folder).into_iter().flatten().map(move |path| (folder, path))
        }) {
            gatherer.add(
                home.join(path.strip_prefix(folder).unwrap_or(&path)),
                &path,
                is_unit(&path),
            )?;
        }
        let mut units: Vec<_> = gatherer
            .files
            .keys()
            .filter(|path| **path == entry || is_unit(path))
            .cloned()
            .collect();
        if is_folder && language.main.is_some() && source.overlay.is_none() {
            // An earlier attempt that lies beside the program would bring a second `main`.
            let starts = languages.entry_points(&home)?;
            units.retain(|unit| *unit == entry || !starts.contains(unit));
        }
        if language.family == Some(Family::C) {
            let included = gatherer.follow_includes(units.clone(), &source.header_folders)?;
            units.retain(|unit| *unit == entry || !included.contains(unit));
        }

        let Gatherer { files, withheld, .. } = gatherer;
        let top = home
            .ancestors()
            .find(|top| files.keys().all(|path| path.starts_with(top)))
            .unwrap_or(&home);
        let relative = |path: &Path| {
            PathBuf::from(path.strip_prefix(top).unwrap_or(path).to_string_lossy().as_ref())
        };
        let mut sources = Self {
            files: files.into_iter().map(|(path, bytes)| (relative(&path), bytes)).collect(),
            units: units.iter().map(|unit| relative(unit)).collect(),
            entry: relative(&entry),
            withheld,
        };
        sources.substitute(&source.constants);
        sources.settle_extensions(language);
        Ok(sources)
    }

    pub(super) fn rename(&mut self, from: &Path, to: &Path) {
        if let Some(bytes) =
            (!self.files.contains_key(to)).then(|| self.files.remove(from)).flatten()
        {
            self.files.insert(to.to_owned(), bytes);
            for path in self.units.iter_mut().chain([&mut self.entry]).filter(|path| *path == from)
            {
                to.clone_into(path);
            }
        }
    }

    /// Compilers go by the extension, and know only its usual spelling.
    fn settle_extensions(&mut self, language: &Language) {
        let Some(usual) = language.extensions.first() else { return };
        for unit in self.units.clone() {
            if !language
                .extensions
                .iter()
                .any(|known| unit.extension().is_some_and(|own| own == known.as_str()))
            {
                self.rename(&unit, &unit.with_extension(usual));
            }
        }
    }

    fn substitute(&mut self, constants: &[(String, String)]) {
        for (name, value) in constants {
            for bytes in self.files.values_mut() {
                if let Ok(text) = str::from_utf8(bytes) {
                    *bytes = text.replace(&format!("{{{{{name}}}}}"), value).into_bytes();
                }
            }
        }
    }

    pub(super) fn write_to(&self, folder: &Path) -> Result<(), Error> {
        use std::os::unix::fs::PermissionsExt;
        self.files.iter().try_for_each(|(name, bytes)| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, bytes))
                .and_then(|()| fs::set_permissions(&path, fs::Permissions::from_mode(0o755)))
                .map_err(Error::at(&path))
        })
    }
}

struct Gatherer<'a> {
    home: &'a Path,
    roams: bool,
    files: BTreeMap<PathBuf, Vec<u8>>,
    withheld: Vec<String>,
    bytes: u64,
}

impl Gatherer<'_> {
    fn add(&mut self, place: PathBuf, path: &Path, is_text: bool) -> Result<(), Error> {
        let mut bytes = Vec::new();
        let saved =
            FileBytes::open(path, MAX_BYTES.saturating_sub(self.bytes)).map_err(Error::at(path))?;
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        decoder
            .utf8_passthru(true)
            .bom_sniffing(is_text)
            .strip_bom(is_text)
            .build(&*saved)
            .read_to_end(&mut bytes)?;
        self.bytes += bytes.len() as u64;
        self.files.insert(place, bytes);
        Ok(())
    }

    /// Adds the headers that `pending` include, and theirs. Returns all that is included.
    fn follow_includes(
        &mut self,
        mut pending: Vec<PathBuf>,
        header_folders: &[PathBuf],
    ) -> Result<Vec<PathBuf>, Error> {
        let mut included = Vec::new();
        while let Some(file) = pending.pop() {
            let names = LOCAL_INCLUDE.captures_iter(&self.files[&file]);
            let names: Vec<_> =
                names.map(|found| String::from_utf8_lossy(&found[1]).into_owned()).collect();
            for name in names {
                let place = without_dots(&file.with_file_name(&name));
                let offered = header_folders
                    .iter()
                    .map(|folder| folder.join(&name))
                    .find(|path| path.is_file());
                if included.contains(&place) || included.len() >= MAX_FILES {
                    continue;
                } else if self.files.contains_key(&place) {
                } else if place.is_file() && self.may_have(&place) {
                    self.add(place.clone(), &place, true)?;
                } else if let Some(path) = offered.filter(|_| self.roams) {
                    self.add(place.clone(), &path, true)?;
                } else {
                    self.withheld.extend(place.is_file().then_some(name));
                    continue;
                }
                included.push(place.clone());
                pending.push(place);
            }
        }
        Ok(included)
    }

    /// A header in the program's own folder. Test data and other submissions are no headers.
    fn may_have(&self, path: &Path) -> bool {
        self.roams
            || fs::canonicalize(path).is_ok_and(|real| {
                let extension = real.extension().unwrap_or_default().to_ascii_lowercase();
                real.starts_with(self.home)
                    && HEADER_EXTENSIONS.iter().any(|header| extension == *header)
            })
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == std::path::Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
