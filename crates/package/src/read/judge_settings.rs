//! The files in which other judges keep the limits, points and checker of a folder of tests.

use std::path::{Path, PathBuf};

use super::yaml::Yaml;
use super::{hydro, library_checker, luogu};
use crate::{Error, Problem, files};

const HYDRO_FILE: &str = "testdata/config.yaml";

/// Returns whether the file is of a kind that it knows.
type Reader = fn(&mut Problem, &Path) -> Result<bool, Error>;

/// Each with its judge and its reader.
const READABLE: [(&str, &str, Reader); 5] = [
    (HYDRO_FILE, "Hydro", read_yaml),
    ("testdata/config.yml", "Hydro", read_yaml),
    ("config.yaml", "Hydro", read_yaml),
    ("config.yml", "Luogu", read_yaml),
    ("info.toml", "Library Checker", read_library_checker),
];
/// Each with its judge, and words that tell it from another tool's file of that name.
const UNREADABLE: [(&str, &str, &[&str]); 7] = [
    ("config.ini", "Vijos", &["|"]),
    ("data.yml", "SYZOJ", &["subtasks", "inputFile", "specialJudge"]),
    ("problem.conf", "UOJ", &["n_tests", "time_limit", "use_builtin"]),
    ("init.yml", "DMOJ", &["test_cases", "archive", "checker"]),
    ("task.yaml", "CMS", &["time_limit", "timeout", "n_input", "score_type", "memory_limit"]),
    ("problem.json", "tps", &["time_limit", "memory_limit"]),
    ("config", "pisek", &["[task]", "[tests]"]),
];

/// Reads the first that Whorl can, if `may_read`, and names the others.
pub(super) fn read(problem: &mut Problem, mut may_read: bool) -> Result<(), Error> {
    for (name, judge, reader) in READABLE {
        let name = Path::new(name);
        let folder = problem.root.join(name.with_file_name(""));
        let Some(path) = files::find(&folder, &files::name_of(name)) else { continue };
        if may_read && reader(problem, &path)? {
            may_read = false;
            continue;
        }
        problem.warnings.push(format!(
            "{} is not read; if it holds {judge}'s limits, points or checker, they count only in whorl.toml",
            path.display()
        ));
    }

    if may_read {
        let unread = unreadable_files(&problem.root).into_iter();
        problem.passed_over.unread_settings.extend(unread.map(|(path, judge)| {
            format!(
                "{} has {judge}'s settings, which are not read",
                files::without_dot(&path).display()
            )
        }));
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
        if files::read_text(&path).is_ok_and(|text| signs.iter().any(|sign| text.contains(sign))) {
            found.push((path, judge));
        }
    }

    // Lemon keeps a contest's settings above `data/PROBLEM/`.
    let real = root.canonicalize().unwrap_or_default();
    let contest = real.parent().filter(|parent| parent.ends_with("data")).and_then(Path::parent);
    let beside = [root].into_iter().chain(contest).flat_map(files::entries).flatten();
    let is_lemons = |path: &PathBuf| {
        path.extension().is_some_and(|extension| extension == "cdf")
            && files::read_text(path).is_ok_and(|text| text.trim_start().starts_with(['{', '<']))
    };
    found.extend(beside.filter(is_lemons).map(|path| (path, "Lemon")));
    found
}

fn read_library_checker(problem: &mut Problem, path: &Path) -> Result<bool, Error> {
    if !library_checker::is_problem(&problem.root) {
        return Ok(false);
    }
    library_checker::read(problem, path)?;
    Ok(true)
}

/// Hydro and Luogu use the same names, so the keys decide.
fn read_yaml(problem: &mut Problem, path: &Path) -> Result<bool, Error> {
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
