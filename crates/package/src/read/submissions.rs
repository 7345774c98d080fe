//! The folder `submissions/`, which plain problems share with ICPC packages.

use std::path::Path;

use whorl_runner::{Source, Trust};

use crate::description::{Expectation, Filed};
use crate::{Error, Problem, files};

/// The programs in `submissions/`, each with what its folder's name asks for.
pub(super) fn by_folder(problem: &mut Problem, modern: bool) -> Result<Vec<Filed>, Error> {
    let Some(top) = files::find(&problem.root, "submissions") else { return Ok(Vec::new()) };
    let mut filed = Vec::new();
    for folder in files::entries(&top)? {
        let is_document = folder
            .extension()
            .is_none_or(|own| ["yaml", "yml", "md", "txt"].iter().any(|known| own == *known));
        if folder.is_file() && !is_document {
            problem.unverified.push(format!(
                "{} is not run, since it lies in no folder such as accepted/",
                folder.display()
            ));
        }
        for path in files::entries(&folder)? {
            let expectations =
                Vec::from_iter(Expectation::of_folder(&files::name_of(&folder), modern));
            let mut source = Source::new(&path, Trust::Confined);
            source.language = (!modern && asks_for_python2(&path)).then(|| "python2".to_owned());
            filed.push(Filed { name: files::relative(&top, &path), source, expectations });
        }
    }
    Ok(filed)
}

pub(super) fn asks_for_python2(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "py")
        && files::read_text(path).is_ok_and(|text| {
            text.lines()
                .next()
                .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
        })
}
