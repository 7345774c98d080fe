//! The files that lie beside a solution by custom: its statement, and a brute force.

use std::path::{Path, PathBuf};

use whorl_runner::Languages;

use super::naming::{SEPARATORS, stem_of};
use super::{Share, solutions_in};
use crate::description::{Format, StatementText};
use crate::{Error, Problem, files};

/// The best first.
const STATEMENT_EXTENSIONS: [&str; 5] = ["md", "tex", "html", "htm", "txt"];
const STATEMENT_FOLDERS: [&str; 5] =
    ["statement", "problem_statement", "testo", "statements/english", "statements/russian"];
pub(super) const BRUTE_FORCE_NAMES: [&str; 3] = ["brute", "naive", "slow"];

impl Problem {
    /// The one that the user named, or else `statement.*`. In a folder of several problems, that of
    /// `a.cpp` is `a.statement.*`.
    pub fn statement_text(&self, share: &Share) -> Result<Option<StatementText>, Error> {
        if self.statement.is_some() || self.is_builtin() {
            return Ok(self.statement.clone());
        }

        let Some(path) = self.statement_file(share) else { return Ok(None) };
        Ok(Some(StatementText {
            text: files::read_text(&path)?,
            origin: files::without_dot(&path),
        }))
    }

    /// Wherever a setter's format keeps them, those in English first.
    pub fn statement_files(&self) -> Result<Vec<PathBuf>, Error> {
        let is_named = |path: &PathBuf| {
            let name = files::name_of(path).to_lowercase();
            ["statement", "problem.", "problem_", "task."]
                .iter()
                .any(|start| name.starts_with(start))
        };
        let mut paths = files::entries(&self.root)?;
        paths.retain(is_named);
        for folder in STATEMENT_FOLDERS {
            paths.extend(files::entries(&self.root.join(folder))?);
        }

        let is_document = |path: &PathBuf| {
            files::has_extension_among(path, &STATEMENT_EXTENSIONS)
                || files::has_extension(path, "pdf")
        };
        paths.retain(is_document);
        paths.sort_by_key(|path| {
            let stem = files::stem_of(path).to_lowercase();
            let is_english =
                [".en", "english", "problem", "statement"].iter().any(|end| stem.ends_with(end));
            !is_english
        });
        Ok(paths)
    }

    fn statement_file(&self, share: &Share) -> Option<PathBuf> {
        let (folder, stems) = self.statement_names(share);
        let names = stems
            .iter()
            .flat_map(|stem| STATEMENT_EXTENSIONS.map(|extension| format!("{stem}.{extension}")));
        names.filter_map(|name| files::find(&folder, &name)).find(|path| path.is_file())
    }

    /// The folder, and the names without an extension, the best first.
    fn statement_names(&self, share: &Share) -> (PathBuf, Vec<String>) {
        let source = share.source().map(|source| self.root.join(source));
        let folder = source.as_deref().and_then(Path::parent).unwrap_or(&self.root);
        let mut stems =
            Vec::from_iter(source.iter().map(|source| format!("{}.statement", stem_of(source))));
        if source.is_none() || folder != self.root {
            stems.extend(["statement", "statement.en"].map(str::to_owned));
        }
        (folder.to_owned(), stems)
    }

    /// Keeps a statement where later runs find it, and returns that file. `None` unless the problem is
    /// a plain folder that has none.
    pub fn save_statement(&self, share: &Share, text: &str) -> Result<Option<PathBuf>, Error> {
        if !self.has_loose_tests() || text.trim().is_empty() || self.statement_file(share).is_some()
        {
            return Ok(None);
        }
        let (folder, stems) = self.statement_names(share);
        let path = files::without_dot(&folder.join(format!("{}.txt", stems[0])));
        Ok(files::write_new(&path, text.as_bytes())?.then_some(path))
    }

    /// Takes the `brute.*`, `naive.*` or `slow.*` in a folder for the brute force, unless something
    /// else gives the answers. One with the solution's name in front, as `a_brute.py`, comes first.
    pub fn adopt_brute_force(
        &mut self,
        folder: &Path,
        solution: Option<&Path>,
        languages: &Languages,
    ) -> Result<Option<PathBuf>, Error> {
        let has_reference =
            self.jury.reference.is_some() || self.submissions.iter().any(|filed| filed.must_pass());
        if has_reference || self.jury.brute_force.is_some() || self.jury.interactor.is_some() {
            return Ok(None);
        }

        let mut sources = sources_in(folder, languages)?;
        if self.has_solution_at_home() && !files::is_same(folder, &self.root) {
            sources.extend(sources_in(&self.root, languages)?);
        }
        sources.retain(|source| solution.is_none_or(|solution| !files::is_same(source, solution)));
        let prefixes = solution.into_iter().flat_map(|solution| {
            SEPARATORS.map(|separator| format!("{}{separator}", stem_of(solution)))
        });
        for prefix in prefixes.chain([String::new()]) {
            for name in BRUTE_FORCE_NAMES.map(|name| format!("{prefix}{name}")) {
                match Vec::from_iter(sources.iter().filter(|source| stem_of(source) == name))[..] {
                    [] => {}
                    [only] => {
                        self.set_brute_force(only.clone());
                        return Ok(Some(only.clone()));
                    }
                    [first, second, ..] => {
                        return Err(Error::at(first)(format!(
                            "it or {} may be the brute force; choose one with --brute",
                            second.display()
                        )));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The solution of a plain folder that has one source besides its helpers.
    pub fn lone_solution(&self, languages: &Languages) -> Result<Option<PathBuf>, Error> {
        if !matches!(self.format, Format::Plain) {
            return Ok(None);
        }
        let mut sources = solutions_in(&self.root, languages)?;
        Ok(if sources.len() == 1 { sources.pop() } else { None })
    }
}

pub(super) fn sources_in(folder: &Path, languages: &Languages) -> Result<Vec<PathBuf>, Error> {
    let paths = files::entries(folder)?
        .into_iter()
        .filter(|path| path.is_file() && languages.of_file(path).is_ok());
    Ok(paths.map(|path| files::without_dot(&path)).collect())
}
