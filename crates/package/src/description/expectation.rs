//! What a package says that each of its submissions must get.

use std::path::Path;

use globset::GlobMatcher;
use whorl_judge::Verdict::{self, *};
use whorl_judge::{Outcome, Results, Suite};
use whorl_runner::{Source, Trust};

use crate::{Error, files};

pub(crate) const AC: &[Verdict] = &[Accepted];
pub(crate) const WA: &[Verdict] = &[WrongAnswer, PresentationError];
pub(crate) const TLE: &[Verdict] = &[TimeLimitExceeded];
/// The ICPC format has no verdicts for the other limits.
pub(crate) const RTE: &[Verdict] = &[RunTimeError, MemoryLimitExceeded, OutputLimitExceeded];
pub(crate) const REJECTED: &[Verdict] = &[
    WrongAnswer,
    PresentationError,
    TimeLimitExceeded,
    RunTimeError,
    MemoryLimitExceeded,
    OutputLimitExceeded,
];

/// A submission that comes with a package.
#[derive(Debug, Clone)]
pub(crate) struct Filed {
    /// Such as `accepted/sol.cpp`.
    pub name: String,
    pub source: Source,
    /// All must hold. With none, nothing is known of it.
    pub expectations: Vec<Expectation>,
    pub sets_time_limit: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Expectation {
    /// The tests that it speaks of, where not all.
    pub scope: Option<GlobMatcher>,
    /// What any test may get. Empty allows anything.
    pub permitted: Vec<Verdict>,
    /// What some test must get one of. Empty asks for nothing.
    pub required: Vec<Verdict>,
    pub score: Option<(f64, f64)>,
    /// Accepted by the grader, with less than the best score.
    pub partial: bool,
}

impl Expectation {
    /// Some test gets `required`; the others get that, `AC` or one of `also`.
    pub(crate) fn some(required: &[Verdict], also: &[Verdict]) -> Self {
        Self {
            permitted: [AC, required, also].concat(),
            required: required.to_vec(),
            ..Self::default()
        }
    }

    pub(crate) fn of_folder(folder: &str, modern: bool) -> Option<Self> {
        Some(match &*folder.to_lowercase() {
            "accepted" => Self::some(&[], &[]),
            "wrong_answer" => Self::some(WA, &[]),
            "time_limit_exceeded" => Self::some(TLE, if modern { &[] } else { WA }),
            "run_time_error" => Self::some(RTE, if modern { &[] } else { REJECTED }),
            "rejected" => Self::some(REJECTED, &[]),
            "brute_force" => Self::some(&[TLE, RTE].concat(), &[]),
            "partially_accepted" => Self { partial: true, ..Self::default() },
            "presentation_error" => Self::some(&[PresentationError], &[]),
            "memory_limit_exceeded" => Self::some(&[MemoryLimitExceeded], &[]),
            "output_limit_exceeded" => Self::some(&[OutputLimitExceeded], &[]),
            "compile_error" | "compiler_error" => Self::some(&[CompileError], &[]),
            _ => return None,
        })
    }

    /// How an outcome differs from this, if it does.
    pub(crate) fn breach(&self, outcome: &Outcome, suite: &Suite) -> Option<String> {
        let Some(results) = outcome.results() else {
            return (!self.required.contains(&CompileError))
                .then(|| "it does not compile".to_owned());
        };
        let in_scope = |name: &str| {
            self.scope
                .as_ref()
                .is_none_or(|scope| Path::new(name).ancestors().any(|part| scope.is_match(part)))
        };
        let tests = || {
            results
                .judged()
                .map(|(index, judgement)| (&suite.tests[index].name, judgement.verdict))
                .filter(|(name, _)| in_scope(name))
        };
        if let Some((name, verdict)) = tests()
            .find(|(_, verdict)| !self.permitted.is_empty() && !self.permitted.contains(verdict))
        {
            return Some(format!("it gets {verdict} on {name}"));
        }
        if !self.required.is_empty()
            && !tests().any(|(_, verdict)| self.required.contains(&verdict))
        {
            let wanted: Vec<_> = self.required.iter().map(|verdict| verdict.code()).collect();
            return Some(format!("no test gives it {}", wanted.join(" or ")));
        }
        self.breach_of_score(results)
    }

    fn breach_of_score(&self, results: &Results) -> Option<String> {
        let Some(whole) = &results.grade else {
            return self.partial.then(|| "the problem has no scores".to_owned());
        };
        let mut pending = vec![whole];
        while let Some(grade) = pending.pop() {
            if self.scope.as_ref().is_some_and(|scope| !scope.is_match(&grade.name)) {
                pending.extend(&grade.groups);
            } else if self.partial && !grade.verdict.is_accepted() {
                return Some(format!("the grader gives it {}", grade.verdict));
            } else if self.partial && grade.score >= grade.maximum {
                return Some("it gets the best score".to_owned());
            } else if let Some((low, high)) =
                self.score.filter(|(low, high)| !(low - 1e-6..=high + 1e-6).contains(&grade.score))
            {
                return Some(format!("it scores {}, not {low} to {high}", grade.score));
            }
        }
        None
    }

    pub(crate) fn permits_timeout(&self) -> bool {
        self.permitted.is_empty() || self.permitted.contains(&TimeLimitExceeded)
    }
}

impl Filed {
    pub(crate) fn must_pass(&self) -> bool {
        self.expectations
            .iter()
            .any(|expectation| expectation.scope.is_none() && expectation.permitted == AC)
    }
}

/// The programs in `submissions/`, each with what its folder's name asks for.
pub(crate) fn by_folder(root: &Path, modern: bool) -> Result<Vec<Filed>, Error> {
    let Some(top) = files::find(root, "submissions") else { return Ok(Vec::new()) };
    let mut filed = Vec::new();
    for folder in files::entries(&top)? {
        for path in files::entries(&folder)? {
            let expectations =
                Vec::from_iter(Expectation::of_folder(&files::name_of(&folder), modern));
            let mut source = Source::new(&path, Trust::Confined);
            source.language = (!modern && asks_for_python2(&path)).then(|| "python2".to_owned());
            filed.push(Filed {
                name: files::relative(&top, &path),
                source,
                expectations,
                sets_time_limit: false,
            });
        }
    }
    Ok(filed)
}

pub(crate) fn asks_for_python2(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "py")
        && files::read_text(path).is_ok_and(|text| {
            text.lines()
                .next()
                .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
        })
}
