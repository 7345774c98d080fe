//! Finding where a program of several files starts.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::sources::files_under;
use crate::language::{EXECUTABLE, Family};
use crate::{Error, Language, Languages};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Comments and string literals, in the languages that follow C and in Python.
static C_PROSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u)//[^\n]*|/\*(?s:.)*?\*/|(?<text>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])')"#)
});
pub(super) static PYTHON_PROSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?-u)#[^\n]*|"""(?s:.)*?"""|'''(?s:.)*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#)
});
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?m-u)(?:^|[;:])[ \t]*(?:import|from)\b[^\n;]*|\b(?:require|import|from)[ (]*["'][^"'\n]*"#,
    )
});
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\w-]+"));
static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w+"));
static INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m-u)^[ \t]*#[ \t]*include[ \t]*"[^"\n]*"#));
static JAVA_STATIC_MAIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\bstatic\b[\w\s]*\bvoid\s+main\s*\(\s*(?:final\s+)?String\b"));

struct Candidate<'a> {
    path: PathBuf,
    language: &'a Language,
    text: Vec<u8>,
}

impl Languages {
    /// The files of a folder at which a program starts.
    ///
    /// Where no file looks like a start, the first source stands in, for the compiler to reject.
    pub(crate) fn entry_points(&self, folder: &Path) -> Result<Vec<PathBuf>, Error> {
        self.entry_points_among(files_under(folder)?)
    }

    /// The words by which a source or a header may name other files of its program: those of a
    /// script's imports, and else those of all the code and its includes.
    pub fn names_used_in(&self, path: &Path, text: &[u8]) -> HashSet<String> {
        match self.of_file(path) {
            Ok(language) if language.main.is_none() => {
                HashSet::from_iter(imported_names(text, language))
            }
            _ => {
                let code = code_of(text);
                let includes =
                    INCLUDE.find_iter(text).flat_map(|line| WORD.find_iter(line.as_bytes()));
                let words = IDENTIFIER.find_iter(&code).chain(includes);
                let names = words.map(|word| String::from_utf8_lossy(word.as_bytes()).into_owned());
                names.filter(|name| name != "main").collect()
            }
        }
    }

    /// Whether a source is in a language that has a `main` function, and defines one.
    pub fn defines_main(&self, path: &Path) -> bool {
        let text = fs::read(path).unwrap_or_default();
        self.of_file(path).and_then(|language| defines_main(&text, language)).unwrap_or(false)
    }

    pub fn entry_points_among(
        &self,
        files: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Vec<PathBuf>, Error> {
        let mut sources = Vec::new();
        for path in files {
            // A binary beside the sources is only what they were compiled to.
            if let Ok(language) = self.of_file(&path)
                && language.id != EXECUTABLE
            {
                let text = fs::read(&path).map_err(Error::at(&path))?;
                sources.push(Candidate { path, language, text });
            }
        }

        let mut imported = HashSet::new();
        for Candidate { path, language, text } in &sources {
            imported.extend(
                imported_names(text, language).into_iter().filter(|name| *name != stem(path)),
            );
        }

        let mut starts = Vec::new();
        for source in &sources {
            let is_start = if source.language.main.is_some() {
                defines_main(&source.text, source.language)?
            } else {
                let name = stem(&source.path);
                is_called_main(&source.path) || !(name == "__init__" || imported.contains(&name))
            };
            if is_start {
                starts.push(source);
            }
        }

        // Beside Java's classic `main`, another method of that name is a helper's.
        let is_java = |source: &Candidate| source.language.family == Some(Family::Java);
        let is_classic = |source: &Candidate| JAVA_STATIC_MAIN.is_match(&code_of(&source.text));
        if starts.iter().any(|start| is_java(start) && is_classic(start)) {
            starts.retain(|start| !is_java(start) || is_classic(start));
        }

        if starts.is_empty() {
            starts.extend(sources.first());
        }
        Ok(starts.into_iter().map(|start| start.path.clone()).collect())
    }
}

/// The only one, or the only one that is called `main`.
pub(super) fn chief(starts: &[PathBuf]) -> Option<&PathBuf> {
    let called_main: Vec<_> = starts.iter().filter(|path| is_called_main(path)).collect();
    match (starts, &called_main[..]) {
        ([only], _) | (_, &[only]) => Some(only),
        _ => None,
    }
}

pub(super) fn is_called_main(path: &Path) -> bool {
    ["main", "__main__"].contains(&&*stem(path).to_lowercase())
}

pub(super) fn defines_main(text: &[u8], language: &Language) -> Result<bool, Error> {
    let Some(main) = &language.main else { return Ok(false) };
    let main = Regex::new(main).map_err(|error| Error::Configuration {
        language: language.id.clone(),
        reason: error.to_string(),
    })?;
    Ok(main.is_match(&code_of(text)))
}

fn code_of(text: &[u8]) -> Vec<u8> {
    C_PROSE.replace_all(text, b" ").into_owned()
}

/// Every word of a script's imports. A language with a `main` function has no scripts.
pub(super) fn imported_names(text: &[u8], language: &Language) -> Vec<String> {
    let code = if language.main.is_some() {
        return Vec::new();
    } else if language.id.starts_with("py") || language.family == Some(Family::Python) {
        PYTHON_PROSE.replace_all(text, b" ")
    } else {
        // Here a module is named by a string.
        C_PROSE.replace_all(text, |prose: &Captures| {
            prose.name("text").map_or(Vec::new(), |text| text.as_bytes().to_vec())
        })
    };
    let words = IMPORT.find_iter(&code).flat_map(|import| WORD.find_iter(import.as_bytes()));
    words.map(|word| String::from_utf8_lossy(word.as_bytes()).into_owned()).collect()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
