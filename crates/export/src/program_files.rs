//! A program's files, named so that another judge builds them and starts the right one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;
use whorl_package::files;
use whorl_runner::Bundle;

static PUBLIC_CLASS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m-u)(?:^|;\s*)public\s+(?:final\s+)?class\s+(\w+)")
        .expect("the pattern is valid")
});

/// Those in which an ICPC validator gives a score.
pub(crate) const SCORE_FILES: [&str; 2] = ["score.txt", "score_multiplier.txt"];

pub(crate) fn is_flat(bundle: &Bundle) -> bool {
    bundle.files.keys().all(|name| name.components().count() == 1)
}

pub(crate) fn mentions_any(source: &[u8], signs: &[&str]) -> bool {
    signs.iter().any(|sign| String::from_utf8_lossy(source).contains(sign))
}

pub(crate) struct ProgramFiles {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub entry: PathBuf,
    language: String,
}

impl ProgramFiles {
    pub(crate) fn of(bundle: Bundle) -> Self {
        let mut program =
            Self { files: bundle.files, entry: bundle.entry, language: bundle.language };
        if let Some(name) = program.better_name() {
            let renamed = program.entry.with_file_name(name);
            if !program.files.contains_key(&renamed)
                && let Some(bytes) = program.files.remove(&program.entry)
            {
                program.files.insert(renamed.clone(), bytes);
                program.entry = renamed;
            }
        }
        program
    }

    /// For a file in a language that is not known here.
    pub(crate) fn of_file(path: &Path, bytes: Vec<u8>) -> Self {
        let entry = PathBuf::from(files::name_of(path));
        Self { files: BTreeMap::from([(entry.clone(), bytes)]), entry, language: String::new() }
    }

    /// Java wants a file named after its public class. Of several scripts, Kattis runs `main.py`.
    fn better_name(&self) -> Option<String> {
        if self.language == "java" {
            let class = &PUBLIC_CLASS.captures(self.files.get(&self.entry)?)?[1];
            return Some(format!("{}.java", String::from_utf8_lossy(class)));
        }
        let module = self.entry.file_stem()?.to_str()?;
        let import = Regex::new(&format!(r"(?:import|from)\s+{}\b", regex::escape(module))).ok()?;
        let is_imported = self.files.values().any(|text| import.is_match(text));
        (self.is_script() && self.files.len() > 1 && !is_imported).then(|| "main.py".to_owned())
    }

    fn is_script(&self) -> bool {
        self.language.starts_with("py")
    }

    pub(crate) fn has_fixed_name(&self) -> bool {
        self.language == "java"
    }

    /// What a judge must be told to start it: a file, or in Java a class.
    pub(crate) fn entry_point(&self) -> Option<String> {
        if self.language == "java" {
            return Some(
                whorl_package::files::with_slashes(&self.entry.with_extension(""))
                    .replace('/', "."),
            );
        }
        self.is_script().then(|| whorl_package::files::with_slashes(&self.entry))
    }

    /// Kattis takes a file called `main`, or else the first.
    pub(crate) fn is_started_by_kattis(&self) -> bool {
        let is_main = |path: &&PathBuf| files::stem_of(path).eq_ignore_ascii_case("main");
        let mut sources =
            self.files.keys().filter(|path| path.extension() == self.entry.extension());
        let started = sources.clone().find(is_main).or(sources.next());
        self.entry_point().is_none() || started == Some(&self.entry)
    }
}
