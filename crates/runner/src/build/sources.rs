//! Gathering the files of a program. A confined compiler sees these copies and nothing else.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::entry::{defines_main, is_called_main};
use super::{fill_constants, harness, java, python_modules};
use crate::language::{EXECUTABLE, Family};
use crate::platform::files::set_mode;
use crate::platform::is_in_code_page;
use crate::{Error, FileBytes, Language, Settings, Source, Trust};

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
    pub originals: Vec<PathBuf>,
    /// Includes that exist, but that the program may not have: as it names them, and where they are.
    pub withheld: Vec<(String, PathBuf)>,
    /// The size of the files, without those that were laid over them.
    pub own_bytes: u64,
}

/// Whether a file's extension is that of a C or C++ header.
pub fn is_header(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    HEADER_EXTENSIONS.iter().any(|header| extension.eq_ignore_ascii_case(header))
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

impl Source {
    /// The files that are laid over its own, each with its path from the program's folder.
    fn laid_over(&self) -> Result<Vec<(PathBuf, PathBuf)>, Error> {
        let mut files = Vec::new();
        if let Some(overlay) = &self.overlay {
            let named =
                |path: PathBuf| (path.strip_prefix(overlay).unwrap_or(&path).to_owned(), path);
            files.extend(files_under(overlay)?.into_iter().map(named));
        }
        let beside = |path: &PathBuf| Some((path.file_name()?.into(), path.clone()));
        files.extend(self.added_files.iter().filter_map(beside));
        Ok(files)
    }
}

impl Sources {
    /// A program that `is_unconfined` may have any file that it includes or links to, wherever that is.
    pub(super) fn gather(
        source: &Source,
        entry: &Path,
        language: &Language,
        settings: &Settings,
        is_unconfined: bool,
    ) -> Result<Self, Error> {
        let languages = &settings.languages;
        let real = |path: &Path| dunce::canonicalize(path).map_err(Error::at(path));
        let is_folder = source.path.is_dir();
        let home =
            if is_folder { real(&source.path)? } else { real(&source.path)?.with_file_name("") };
        let listed = if is_folder { files_under(&home)? } else { vec![real(&source.path)?] };
        let is_unit =
            |path: &Path| languages.of_file(path).is_ok_and(|found| found.id == language.id);
        let mut entry = if is_folder {
            home.join(entry.strip_prefix(&source.path).unwrap_or(entry))
        } else {
            listed[0].clone()
        };

        let mut gatherer = Gatherer {
            home: &home,
            libraries: language.libraries().flat_map(dunce::canonicalize).collect(),
            header_libraries: source.libraries.iter().flat_map(dunce::canonicalize).collect(),
            is_unconfined,
            files: BTreeMap::new(),
            originals: Vec::new(),
            withheld: Vec::new(),
            bytes: 0,
        };
        for path in &listed {
            if is_unconfined || real(path)?.starts_with(&home) {
                gatherer.add(
                    path.clone(),
                    path,
                    language.id != EXECUTABLE && (*path == entry || is_unit(path)),
                )?;
            }
        }
        let own_bytes = gatherer.bytes;
        let mut drivers = Vec::new();
        let mut overlaid = Vec::new();
        for (name, path) in source.laid_over()? {
            let place = home.join(name);
            gatherer.add(place.clone(), &path, is_unit(&path))?;
            overlaid.push(place.clone());
            let main_tells =
                language.family == Some(Family::C) || source.added_files.contains(&path);
            let has_main = main_tells && defines_main(&gatherer.files[&place], language)?;
            // Of several scripts, the teacher names the start first.
            let is_called = source.is_in_harness || source.module_name.is_some();
            let starts_harness = is_called && language.main.is_none();
            if is_unit(&path) && (is_called_main(&path) || has_main || starts_harness) {
                drivers.push(place);
            }
        }
        let own_entry = entry.clone();
        if (source.entry.is_none() || source.is_in_harness)
            && let Some(driver) = drivers.into_iter().min_by_key(|path| path.components().count())
        {
            entry = driver;
        }
        let mut units: Vec<_> = gatherer
            .files
            .keys()
            .filter(|path| **path == own_entry || is_unit(path))
            .cloned()
            .collect();
        if is_folder && language.main.is_some() && overlaid.is_empty() {
            // An earlier attempt that lies beside the program would bring a second `main`.
            let starts = languages.entry_points(&home)?;
            let (kept, other_starts): (Vec<_>, Vec<_>) =
                units.into_iter().partition(|unit| *unit == entry || !starts.contains(unit));
            units = kept;
            if language.family == Some(Family::Java) {
                units.extend(java::used_among(other_starts, &units, &gatherer.files, languages));
            }
        }
        if language.family == Some(Family::C) {
            let included = gatherer.follow_includes(units.clone(), source)?;
            units.retain(|unit| *unit == entry || !included.contains(unit));
        }

        let is_own_solution = source.trust == Trust::Confined && !settings.own_folders.is_empty();
        if language.family == Some(Family::Python) && is_own_solution && !is_folder {
            let modules = python_modules(&own_entry, &[&home])?;
            for file in modules.into_values().filter_map(|module| module.file) {
                if !gatherer.files.contains_key(&file) {
                    gatherer.add(file.clone(), &file, true)?;
                }
            }
        }

        if source.is_in_harness {
            harness::attach(&mut gatherer.files, &own_entry, &entry, language)?;
            units.retain(|unit| gatherer.files.contains_key(unit));
        }

        if !gatherer.files.contains_key(&entry) && !source.has_scripts() {
            let name = entry.file_name().unwrap_or_default().display();
            return Err(source.rejected(format!("{name} is no file within its folder")));
        }
        let Gatherer { mut files, originals, withheld, .. } = gatherer;
        for (place, bytes) in &mut files {
            let takes_constants = !source.constants_only_in_overlay || overlaid.contains(place);
            if takes_constants && !source.constants.is_empty() && str::from_utf8(bytes).is_ok() {
                *bytes =
                    fill_constants(bytes, &source.constants).map_err(Error::at(&source.path))?;
            }
        }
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
            originals,
            withheld,
            own_bytes,
        };
        if let Some(name) = &source.module_name
            && language.family != Some(Family::C)
            && own_entry != entry
        {
            let own = relative(&own_entry);
            let extension = own.extension().unwrap_or_default();
            sources.rename(&own, &own.with_file_name(name).with_extension(extension));
        }
        sources.settle_extensions(language);
        if matches!(language.family, Some(Family::C | Family::Java)) {
            sources.settle_letters();
        }
        Ok(sources)
    }

    pub(super) fn rename(&mut self, from: &Path, to: &Path) {
        if !self.files.contains_key(to)
            && let Some(bytes) = self.files.remove(from)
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
            if !language.has_extension_of(&unit) {
                self.rename(&unit, &unit.with_extension(usual));
            }
        }
    }

    /// Where a compiler could not read a source's name.
    fn settle_letters(&mut self) {
        for (number, unit) in (1..).zip(self.units.clone()) {
            if !is_in_code_page(unit.file_name().unwrap_or_default()) {
                let plain = unit.with_file_name(format!("source{number}"));
                self.rename(&unit, &plain.with_extension(unit.extension().unwrap_or_default()));
            }
        }
    }

    pub(super) fn write_to(&self, folder: &Path) -> Result<(), Error> {
        self.files.iter().try_for_each(|(name, bytes)| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, bytes))
                .and_then(|()| set_mode(&path, 0o755))
                .map_err(Error::at(&path))
        })
    }
}

struct Gatherer<'a> {
    home: &'a Path,
    libraries: Vec<PathBuf>,
    header_libraries: Vec<PathBuf>,
    is_unconfined: bool,
    files: BTreeMap<PathBuf, Vec<u8>>,
    originals: Vec<PathBuf>,
    withheld: Vec<(String, PathBuf)>,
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
        self.originals.push(path.to_owned());
        Ok(())
    }

    /// Adds the headers that `pending` include, and theirs. Returns all that is included.
    fn follow_includes(
        &mut self,
        mut pending: Vec<PathBuf>,
        source: &Source,
    ) -> Result<Vec<PathBuf>, Error> {
        let mut included = Vec::new();
        while let Some(file) = pending.pop() {
            let names = LOCAL_INCLUDE.captures_iter(&self.files[&file]);
            let names: Vec<_> =
                names.map(|found| String::from_utf8_lossy(&found[1]).into_owned()).collect();
            for name in names {
                let place = without_dots(&file.with_file_name(&name));
                let folders = source.header_folders.iter().chain(&source.libraries);
                // A jury's program takes its `testlib.h` along when it is exported.
                let of_language =
                    if source.trust == Trust::Trusted { &self.libraries[..] } else { &[] };
                let offered =
                    Vec::from_iter(folders.chain(of_language).map(|folder| folder.join(&name)));

                let mut offered = offered.into_iter();
                let generated =
                    source.generated_headers.iter().find(|(header, _)| place.ends_with(header));
                if included.contains(&place) || included.len() >= MAX_FILES {
                    continue;
                } else if let Some((_, text)) = generated {
                    self.files.insert(place.clone(), text.clone().into_bytes());
                } else if self.files.contains_key(&place) {
                } else if place.is_file() && self.may_have(&place) {
                    self.add(place.clone(), &place, true)?;
                } else if let Some(path) =
                    offered.find(|path| path.is_file() && self.may_have(path))
                {
                    self.add(place.clone(), &path, true)?;
                } else {
                    self.withheld.extend(place.is_file().then_some((name, place)));
                    continue;
                }
                included.push(place.clone());
                pending.push(place);
            }
        }
        Ok(included)
    }

    /// A header in the program's own folder, or a library's file. Test data and other submissions
    /// are no headers.
    fn may_have(&self, path: &Path) -> bool {
        let is_allowed = |real: PathBuf| {
            let mut of_headers =
                self.header_libraries.iter().map(PathBuf::as_path).chain([self.home]);
            (of_headers.any(|folder| real.starts_with(folder)) && is_header(&real))
                || self.libraries.iter().any(|library| real.starts_with(library))
        };
        self.is_unconfined || dunce::canonicalize(path).is_ok_and(is_allowed)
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
