//! The files on which a verdict depends, for judging again when one changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use whorl_package::description::CONFIG_FILE;
use whorl_package::read::{self, CPH_FOLDER, MAX_DEPTH};
use whorl_package::{Problem, files};
use whorl_runner::{Runner, Source, is_header};

/// What to watch. All paths are absolute, and no folder in them is a link.
#[derive(Default)]
pub struct Dependencies {
    files: BTreeSet<PathBuf>,
    /// Those in which a test or a file of settings counts.
    test_folders: BTreeSet<PathBuf>,
    /// Those in which a header counts, also one that no source has found yet.
    header_folders: BTreeSet<PathBuf>,
    /// Those in which any file counts.
    code_folders: BTreeSet<PathBuf>,
}

impl Dependencies {
    /// Adds a file, which need not exist. An editor may replace either a link or what it leads to.
    pub fn add_file(&mut self, path: &Path) {
        if let Ok(folder) = dunce::canonicalize(path.with_file_name(".")) {
            self.files.extend(path.file_name().map(|name| folder.join(name)));
        }
        self.files.extend(dunce::canonicalize(path));
    }

    /// Adds the tests and settings under a folder, or a zip file.
    pub fn add_place(&mut self, place: &Path) {
        let may_hold_tests = |name: &str| {
            read::may_hold_tests(name) || name == CPH_FOLDER || name.starts_with("found")
        };
        self.test_folders.extend(folders_under(place, may_hold_tests));
        self.add_file(&if place.is_dir() { place.join(CONFIG_FILE) } else { place.to_owned() });
    }

    /// Adds a program's files, as far as they can be read now, and its language's libraries.
    pub fn add_source(&mut self, source: &Source, runner: &Runner) {
        self.add_file(&source.path);
        self.header_folders.extend(dunce::canonicalize(source.path.with_file_name(".")));
        runner.files_of(source).unwrap_or_default().iter().for_each(|file| self.add_file(file));
        let libraries =
            runner.identify(source).into_iter().flat_map(|(language, _)| language.libraries());
        for folder in libraries.chain([&*source.path]) {
            self.code_folders.extend(folders_under(folder, |name| !files::is_clutter(name)));
        }
    }

    /// Adds the programs of a problem's jury, and the cases that were saved for it.
    pub fn add_jury(&mut self, problem: &Problem, runner: &Runner) {
        let jury = &problem.jury;
        for source in jury.checkers.iter().chain(&jury.interactor).chain(jury.reference_source()) {
            self.add_source(source, runner);
        }
        for folder in problem.found_folders() {
            self.add_place(&folder);
        }
    }

    /// The folders in which a change can happen. Watching these outlasts a file that is replaced.
    pub fn folders(&self) -> BTreeSet<&Path> {
        let whole = self.test_folders.iter().chain(&self.header_folders).chain(&self.code_folders);
        let of_files = self.files.iter().filter_map(|file| file.parent());
        whole.map(PathBuf::as_path).chain(of_files).collect()
    }

    /// Whether a change at this path, in one of [`Self::folders`], could change a verdict.
    pub fn include(&self, path: &Path) -> bool {
        let name = files::name_of(path);
        let folder = path.parent().unwrap_or(path);
        if self.files.contains(path) || self.test_folders.contains(path) {
            return true;
        }
        if self.test_folders.contains(folder) && (name == CPH_FOLDER || read::is_editor_file(path))
        {
            return true;
        }
        if files::is_clutter(&name) {
            return false;
        }

        let is_test = || read::classify(&format!("{}/{name}", files::name_of(folder))).is_some();
        let is_settings = files::has_extension(path, "yaml") || files::has_extension(path, "xml");
        self.code_folders.contains(folder)
            || (self.header_folders.contains(folder) && is_header(path))
            || (self.test_folders.contains(folder) && (is_settings || is_test() || path.is_dir()))
    }
}

fn folders_under(top: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries =
        walkdir::WalkDir::new(top).follow_links(true).max_depth(MAX_DEPTH - 1).into_iter();
    let folders = entries.filter_entry(|entry| {
        entry.file_type().is_dir()
            && (entry.depth() == 0 || is_wanted(&entry.file_name().to_string_lossy()))
    });
    folders.flatten().flat_map(|entry| dunce::canonicalize(entry.path())).collect()
}
