//! The files in which other judges keep the limits, points and checker of a folder of tests.

use std::path::{Path, PathBuf};

use super::olympiad::{italian, tps};
use super::yaml::Yaml;
use super::{hydro, library_checker, luogu};
use crate::{Error, Problem, files};

const HYDRO_FILE: &str = "testdata/config.yaml";

/// Each with its judge.
const READABLE: [(&str, &str); 8] = [
    (HYDRO_FILE, "Hydro"),
    ("testdata/config.yml", "Hydro"),
    ("config.yaml", "Hydro"),
    ("config.yml", "Luogu"),
    (library_checker::FILE, "Library Checker"),
    (italian::ORIGINAL, "CMS"),
    (italian::FILE, "CMS"),
    (tps::FILE, "tps"),
];
/// Each with its judge, and words that tell it from another tool's file of that name.
const UNREADABLE: [(&str, &str, &[&str]); 6] = [
    ("config.ini", "Vijos", &["|"]),
    ("data.yml", "SYZOJ", &["subtasks", "inputFile", "specialJudge"]),
    ("problem.conf", "UOJ", &["n_tests", "time_limit", "use_builtin"]),
    ("init.yml", "DMOJ", &["test_cases", "archive", "checker"]),
    // What tps exports for CMS has no `subtasks.json`.
    (tps::FILE, "tps", &["time_limit", "memory_limit"]),
    ("config", "pisek", &["[task]", "[tests]"]),
];

/// Reads the first that Whorl can, if `may_read`, and names the others.
pub(super) fn read(problem: &mut Problem, mut may_read: bool) -> Result<(), Error> {
    for (name, judge) in READABLE {
        let name = Path::new(name);
        let folder = problem.root.join(name.with_file_name(""));
        let Some(path) = files::find(&folder, &files::name_of(name)) else { continue };
        let is_made_from_original = name == italian::FILE && problem.is_for_cms;
        if is_made_from_original || !is_judges(problem, name, &path) {
            continue;
        }
        if may_read && read_file(problem, name, &path)? {
            may_read = false;
            continue;
        }
        problem.warnings.push(format!(
            "{} is not read; if it holds {judge}'s limits, points or checker, they count only in whorl.toml",
            path.display()
        ));
    }

    if may_read {
        for (path, judge) in unreadable_files(&problem.root) {
            let path = files::without_dot(&path);
            let unread = format!("{} has {judge}'s settings, which are not read", path.display());
            problem.passed_over.unread_settings.push(unread);
        }
    }

    if hydro::is_export(&problem.root) {
        problem.title = Yaml::read(&problem.root.join("problem.yaml"), &[])?.text_at("title");
        if may_read {
            hydro::read(problem, &Yaml::parse(&problem.root.join(HYDRO_FILE), "", &[])?)?;
        }
    }
    Ok(())
}

fn unreadable_files(root: &Path) -> Vec<(PathBuf, &'static str)> {
    let mut found = Vec::new();
    for (name, judge, signs) in UNREADABLE {
        let Some(path) = files::find(root, name) else { continue };
        if files::mentions_any(&path, signs) {
            found.push((path, judge));
        }
    }

    // Lemon keeps a contest's settings above `data/PROBLEM/`.
    let real = dunce::canonicalize(root).unwrap_or_default();
    let contest = real.parent().filter(|parent| parent.ends_with("data")).and_then(Path::parent);
    let beside = [root].into_iter().chain(contest).flat_map(files::entries).flatten();
    let is_lemons = |path: &PathBuf| {
        files::has_extension(path, "cdf")
            && files::read_text(path).is_ok_and(|text| text.trim_start().starts_with(['{', '<']))
    };
    found.extend(beside.filter(is_lemons).map(|path| (path, "Lemon")));
    found
}

/// Other tools have files of these names too.
fn is_judges(problem: &Problem, name: &Path, path: &Path) -> bool {
    match name.to_str() {
        Some(italian::FILE | italian::ORIGINAL) => italian::is_own(path),
        Some(tps::FILE) => tps::is_own(&problem.root),
        _ => true,
    }
}

/// Returns whether the file is of a known kind.
fn read_file(problem: &mut Problem, name: &Path, path: &Path) -> Result<bool, Error> {
    if name == italian::FILE || name == italian::ORIGINAL {
        return italian::read(problem, path).map(|()| true);
    }
    if name == tps::FILE {
        return tps::read(problem, path).map(|()| true);
    }
    if name == library_checker::FILE {
        if !library_checker::is_problem(&problem.root) {
            return Ok(false);
        }
        return library_checker::read(problem, path).map(|()| true);
    }

    // Hydro and Luogu use the same names, so the keys decide.
    let yaml = Yaml::read(path, &[])?;
    if luogu::is_own(&yaml) {
        luogu::read(problem, &yaml)?;
    } else if hydro::is_own(&yaml) || hydro::is_export(&problem.root) {
        hydro::read(problem, &yaml)?;
    } else {
        return Ok(false);
    }
    Ok(true)
}
