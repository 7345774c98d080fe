//! Finding where a program of several files starts.

use std::fs;
use std::path::{Path, PathBuf};

use regex::bytes::Regex;

use super::sources::files_under;
use crate::language::EXECUTABLE;
use crate::{Error, Language, Languages};

impl Languages {
    /// The files of a folder at which a program starts.
    ///
    /// Where no file looks like a start, the first source stands in, for the compiler to reject.
    pub fn entry_points(&self, folder: &Path) -> Result<Vec<PathBuf>, Error> {
        let mut sources = Vec::new();
        for path in files_under(folder)? {
            // A binary beside the sources is only what they were compiled to.
            if let Some(language) =
                self.of_file(&path).ok().filter(|language| language.id != EXECUTABLE)
            {
                sources.push((fs::read(&path).map_err(Error::at(&path))?, path, language));
            }
        }
        let mut starts = Vec::new();
        for (text, path, language) in &sources {
            let others =
                sources.iter().filter(|(_, other, _)| other != path).map(|(text, ..)| &text[..]);
            if is_start(language, path, text, others)? {
                starts.push(path.clone());
            }
        }
        if starts.is_empty() {
            starts.extend(sources.into_iter().map(|(_, path, _)| path).take(1));
        }
        Ok(starts)
    }
}

/// The only one, or the only one that is called `main`.
pub(super) fn chief(starts: &[PathBuf]) -> Option<&PathBuf> {
    let is_main = |path: &&PathBuf| ["main", "__main__"].contains(&&*stem(path).to_lowercase());
    match (starts, &starts.iter().filter(is_main).collect::<Vec<_>>()[..]) {
        ([only], _) | (_, &[only]) => Some(only),
        _ => None,
    }
}

fn is_start<'a>(
    language: &Language,
    path: &Path,
    text: &[u8],
    mut others: impl Iterator<Item = &'a [u8]>,
) -> Result<bool, Error> {
    let compile = |pattern: &str| {
        Regex::new(pattern).map_err(|error| Error::Configuration {
            language: language.id.clone(),
            reason: error.to_string(),
        })
    };
    if let Some(main) = &language.main {
        return Ok(compile(main)?.is_match(text));
    }
    let import =
        compile(&format!(r"\b(import|from|require)\b[^\n]*\b{}\b", regex::escape(&stem(path))))?;
    Ok(stem(path) != "__init__" && !others.any(|other| import.is_match(other)))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
