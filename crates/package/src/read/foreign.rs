//! The files in which other judges keep the limits, points and checker of a folder of tests.

use std::path::Path;

use super::yaml::Yaml;
use super::{hydro, library_checker, luogu};
use crate::{Error, Problem, files};

const FILES: [(&str, &str); 10] = [
    ("testdata/config.yaml", "Hydro"),
    ("testdata/config.yml", "Hydro"),
    ("config.yaml", "Hydro"),
    ("config.yml", "Luogu"),
    ("config.ini", "Vijos"),
    ("data.yml", "SYZOJ"),
    ("problem.conf", "UOJ"),
    ("init.yml", "DMOJ"),
    ("task.yaml", "CMS"),
    ("info.toml", "Library Checker"),
];

/// Reads the first that Whorl can, if `may_read`, and names the others.
pub(super) fn read(problem: &mut Problem, mut may_read: bool) -> Result<(), Error> {
    for (name, judge) in FILES {
        let name = Path::new(name);
        let folder = problem.root.join(name.with_file_name(""));
        let Some(path) = files::find(&folder, &files::name_of(name)) else { continue };
        if may_read && read_file(problem, &path, judge)? {
            may_read = false;
            continue;
        }
        problem.warnings.push(format!(
            "{} is not read; if it holds {judge}'s limits, points or checker, they count only in whorl.toml",
            path.display()
        ));
    }
    if hydro::is_export(&problem.root) {
        problem.title = Yaml::read(&problem.root.join("problem.yaml"), &[])?.text_at("title");
        if may_read {
            hydro::read(problem, &Yaml::parse(&problem.root.join(FILES[0].0), "", &[])?)?;
        }
    }
    Ok(())
}

/// Returns whether the file is one that Whorl reads.
fn read_file(problem: &mut Problem, path: &Path, judge: &str) -> Result<bool, Error> {
    if judge == "Library Checker" && library_checker::is_problem(&problem.root) {
        return library_checker::read(problem, path).map(|()| true);
    }
    if !["Hydro", "Luogu"].contains(&judge) {
        return Ok(false);
    }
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
