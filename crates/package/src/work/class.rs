//! Finding the submissions in files, folders and zip files.

use std::path::{Path, PathBuf};

use whorl_runner::{Runner, Source, Trust, is_header};

use super::batch::Entry;
use crate::archive::{self, Unpacked};
use crate::{Error, files};

/// The submissions under some paths. Unpacked files last as long as this value.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Class {
    /// In natural order within each path.
    pub entries: Vec<Entry>,
    /// Files that are no submission and no mere clutter, each with the reason.
    pub passed_over: Vec<(String, String)>,
    /// Whether any path was a folder or a zip file.
    pub has_folders: bool,
    unpacked: Vec<Unpacked>,
}

impl Class {
    /// A file is one submission. In a folder or zip file, each file or subfolder is one.
    pub fn find(paths: &[PathBuf], runner: &Runner) -> Result<Self, Error> {
        let mut class = Self::default();
        for path in paths {
            let unpacked = archive::is_archive(path).then(|| archive::unpack(path)).transpose()?;
            let root = unpacked.as_ref().map_or(path, |unpacked| &unpacked.root);
            // The one folder in a zip is usually a wrapper, but one student's if it is one program.
            let is_one_program = unpacked.is_some()
                && {
                    let starts = runner.settings().languages.entry_points(root).unwrap_or_default();
                    matches!(&starts[..], [only] if only.with_extension("").ends_with("main") && only.parent() == Some(root))
                };
            if root.is_dir() && !is_one_program {
                let mut members = files::entries(root)?;
                members.sort_by(|left, right| {
                    natord::compare_ignore_case(&files::name_of(left), &files::name_of(right))
                });
                let mut finder = Finder { class: &mut class, runner, root, shown: path };
                members.iter().for_each(|member| finder.member(member));
                class.has_folders = true;
            } else {
                let shown = path.display().to_string();
                class.entries.push(Entry {
                    name: shown.clone(),
                    path: shown,
                    source: Source::new(root, Trust::Confined),
                });
            }
            class.unpacked.extend(unpacked);
        }
        if paths.len() > 1 {
            class.entries.iter_mut().for_each(|entry| entry.name.clone_from(&entry.path));
        }
        Ok(class)
    }
}

struct Finder<'a> {
    class: &'a mut Class,
    runner: &'a Runner,
    root: &'a Path,
    /// The root as the user gave it.
    shown: &'a Path,
}

impl Finder<'_> {
    fn member(&mut self, path: &Path) {
        let languages = &self.runner.settings().languages;
        let starts = if path.is_dir() {
            languages.entry_points(path).unwrap_or_default()
        } else {
            Vec::new()
        };
        let language = match self.runner.identify(&Source::new(path, Trust::Confined)) {
            Ok((language, entry)) => {
                self.add(path);
                starts.iter().filter(|start| **start != entry).for_each(|start| {
                    self.pass_over(start, "another file beside it is the main one")
                });
                Some(language.id())
            }
            // Which of several programs the student means is not ours to guess.
            Err(_) if starts.len() > 1 => {
                starts.iter().for_each(|start| self.add(start));
                None
            }
            Err(whorl_runner::Error::UnknownExtension { .. }) => {
                return self.pass_over(path, "not in a known language");
            }
            Err(whorl_runner::Error::NoProgram { .. }) => {
                return self.pass_over(path, "holds no source in a known language");
            }
            Err(error) => return self.pass_over(path, &error.to_string()),
        };
        let inside = walkdir::WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
        for file in inside
            .filter_entry(|entry| !files::is_clutter(&entry.file_name().to_string_lossy()))
            .flatten()
        {
            let file = file.path();
            let is_part = is_header(file)
                || languages.of_file(file).is_ok_and(|own| Some(own.id()) == language);
            if file.is_file() && !is_part && !starts.iter().any(|start| start == file) {
                self.pass_over(file, "not a part of the program");
            }
        }
    }

    fn shown(&self, path: &Path) -> String {
        self.shown.join(files::relative(self.root, path)).display().to_string()
    }

    fn add(&mut self, path: &Path) {
        let entry = Entry {
            name: files::relative(self.root, path),
            path: self.shown(path),
            source: Source::new(path, Trust::Confined),
        };
        self.class.entries.push(entry);
    }

    fn pass_over(&mut self, path: &Path, reason: &str) {
        let shown = self.shown(path);
        self.class.passed_over.push((shown, reason.to_owned()));
    }
}
