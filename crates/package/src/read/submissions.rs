//! The folder `submissions/`, which plain problems share with ICPC packages.

use std::path::Path;

use whorl_runner::{Source, Trust};

use crate::description::{Expectation, JurySubmission};
use crate::{Error, Problem, files};

/// DOMjudge's way for a submission to state its score.
const SCORE_TAG: &str = "@EXPECTED_SCORE@";

/// The programs in `submissions/`, each with what its folder's name asks for.
pub(super) fn by_folder(problem: &mut Problem, modern: bool) -> Result<Vec<JurySubmission>, Error> {
    let Some(top) = files::find(&problem.root, "submissions") else { return Ok(Vec::new()) };
    let mut filed = Vec::new();
    for folder in files::entries(&top)? {
        let is_document = folder.extension().is_none_or(|extension| {
            ["yaml", "yml", "md", "txt"].iter().any(|known| extension == *known)
        });
        if folder.is_file() && !is_document {
            problem.passed_over.unverified.push(format!(
                "{} is not run, since it lies in no folder such as accepted/",
                folder.display()
            ));
        }
        for path in files::entries(&folder)? {
            let of_folder = Expectation::of_folder(&files::name_of(&folder), modern);
            let expectations =
                Vec::from_iter(stated_score(&path, problem).into_iter().chain(of_folder));
            let mut source = Source::new(&path, Trust::Confined);
            source.language = (!modern && asks_for_python2(&path)).then(|| "python2".to_owned());
            filed.push(JurySubmission { name: files::relative(&top, &path), source, expectations });
        }
    }
    Ok(filed)
}

/// From a comment in the source, or in one of a folder's sources.
fn stated_score(path: &Path, problem: &mut Problem) -> Option<Expectation> {
    let sources = if path.is_dir() { files::entries(path).ok()? } else { vec![path.to_owned()] };
    let stated = sources.iter().find_map(|source| {
        let text = files::read_text(source).ok()?.to_ascii_uppercase();
        let line = text.split_once(SCORE_TAG)?.1.lines().next().unwrap_or_default();
        Some(line.trim_start_matches([':', ' ', '\t']).trim_end_matches([' ', '*', '/']).to_owned())
    })?;
    let (low, high) = stated.split_once("..").unwrap_or((&stated, &stated));
    let score = low.trim().parse().ok().zip(high.trim().parse().ok());
    if score.is_none() {
        problem.passed_over.unverified.push(format!(
            "{}: {SCORE_TAG} is not read, since `{stated}` is no score such as 40 or 30..40",
            path.display()
        ));
    }
    score.map(|score| Expectation { score: Some(score), ..Expectation::default() })
}

pub(super) fn asks_for_python2(path: &Path) -> bool {
    let asks = |line: &str| line.starts_with("#!") && line.contains("python2");
    files::has_extension(path, "py")
        && files::read_text(path).is_ok_and(|text| text.lines().next().is_some_and(asks))
}
