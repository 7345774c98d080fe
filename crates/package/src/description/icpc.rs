//! What an ICPC package says beyond the rules: how to read its tests, and to build a submission.

use std::path::Path;
use std::time::Duration;

use whorl_runner::Source;

use crate::Error;

#[derive(Default)]
pub struct IcpcPackage {
    /// Each as `name` and as `name.variant`.
    pub constants: Vec<(String, String)>,
    /// Of the 2025-09 format or one of its drafts, and not of the legacy one.
    pub is_modern: bool,
    pub is_scored: bool,
    pub validator_scores: bool,
    pub lower_is_better: bool,
    /// Legacy flags for every test.
    pub validator_flags: Vec<String>,
    /// The format's codes. Empty allows all.
    pub languages: Vec<String>,
    pub compile_time: Option<Duration>,
    pub compile_memory_mib: Option<u64>,
    pub max_code_bytes: Option<u64>,
}

impl IcpcPackage {
    /// Gives a solution the package's included files, constants and limits.
    pub fn equip(&self, root: &Path, source: &mut Source, language: &str) {
        let mut codes = codes_of(language);
        codes.sort_by_key(|code| !self.languages.contains(code));
        let folders = codes.iter().map(String::as_str).chain(["default"]);
        source.overlay =
            folders.map(|name| root.join("include").join(name)).find(|path| path.is_dir());
        source.constants.clone_from(&self.constants);
        source.has_files_at_hand = true;
        source.compile_time = self.compile_time;
        source.compile_memory_mib = self.compile_memory_mib;
        source.max_code_bytes = self.max_code_bytes;
    }

    pub fn require_allowed(&self, source: &Source, language: &str) -> Result<(), Error> {
        let is_listed = codes_of(language).iter().any(|code| self.languages.contains(code));
        if is_listed || self.languages.is_empty() {
            return Ok(());
        }
        let allowed = self.languages.join(", ");
        Err(Error::at(&source.path)(format!("the problem allows only these languages: {allowed}")))
    }
}

/// The codes of the format's language table that one of our languages stands for.
fn codes_of(language: &str) -> Vec<String> {
    let codes = match language {
        "python" | "pypy" => vec!["python3", "python3numpy"],
        "c" => vec!["c", "cgmp"],
        "cpp" => vec!["cpp", "cppgmp"],
        "java" => vec!["java", "javaalgs4"],
        same => vec![same],
    };
    codes.into_iter().map(str::to_owned).collect()
}
