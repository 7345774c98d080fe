//! The files of a problem that a checker, a generator or a validator may read, under any name that it
//! computes. A stored result holds only while they are unchanged.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;
use whorl_package::description::CONFIG_FILE;
use whorl_package::read::{self, MAX_DEPTH};
use whorl_package::{Problem, ReportKind, files};
use whorl_runner::{Runner, Source, is_header};

const MAX_FILES: usize = 5000;
/// Of statements, downloads and Whorl's own files.
const NO_DATA: [&str; 11] =
    ["md", "tex", "pdf", "html", "png", "jpg", "svg", "zip", "lock", "spec", "actual"];
/// A compiled program runs in a scratch folder, and has only these ways to learn of another.
static WAY_OUT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)"/[\w.]|getenv|env::var|getProperty"#).expect("the pattern is valid")
});

pub(crate) fn data_files(problem: &Problem, source: &Source, runner: &Runner) -> Vec<PathBuf> {
    let Ok((language, entry)) = runner.identify(source) else { return Vec::new() };
    let text = std::fs::read(&entry).unwrap_or_default();
    if !language.runs_from_source() && !WAY_OUT.is_match(&text) {
        return Vec::new();
    }

    let languages = &runner.settings().languages;
    let is_code = |path: &Path| {
        let mut known = languages.iter();
        known.any(|language| files::has_extension_among(path, language.extensions()))
            || is_header(path)
    };
    // A folder of programs is a student's or another tool's, unless this one names it.
    let may_hold_data = |folder: &Path| {
        let name = files::name_of(folder);
        let is_named = text.windows(name.len().max(1)).any(|window| window == name.as_bytes());
        let holds_code =
            || files::entries(folder).unwrap_or_default().iter().any(|path| is_code(path));
        read::may_hold_tests(&name) && (is_named || !holds_code())
    };
    let is_data = |top: &Path, path: &Path| {
        let name = files::name_of(path).to_lowercase();
        !is_code(path)
            && !files::is_clutter(&name)
            && name != CONFIG_FILE
            && !files::has_extension_among(path, &NO_DATA)
            && read::classify(&files::relative(top, path)).is_none()
            && ReportKind::of(path).is_none()
    };

    let mut found = Vec::new();
    let beside = entry.with_file_name(".");
    let mut tops =
        Vec::from_iter([&beside, &problem.root].into_iter().flat_map(dunce::canonicalize));
    tops.dedup();
    for top in &tops {
        let walk = walkdir::WalkDir::new(top).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_type().is_dir() || may_hold_data(entry.path())
        });
        let paths = walk.flatten().take(10 * MAX_FILES).map(walkdir::DirEntry::into_path);
        found.extend(paths.filter(|path| path.is_file() && is_data(top, path)).take(MAX_FILES));
    }
    found
}
