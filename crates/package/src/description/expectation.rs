//! What a package says that each of its submissions must get.

use std::path::Path;

use globset::GlobMatcher;
use whorl_judge::Verdict::{self, *};
use whorl_judge::{Outcome, Results, Suite, Test};
use whorl_runner::Source;

pub const AC: &[Verdict] = &[Accepted];
pub const WA: &[Verdict] = &[WrongAnswer, PresentationError];
pub const TLE: &[Verdict] = &[TimeLimitExceeded];
/// The ICPC format has no verdicts for the other limits.
pub const RTE: &[Verdict] = &[RunTimeError, MemoryLimitExceeded, OutputLimitExceeded];
pub(crate) const REJECTED: &[Verdict] = &[
    WrongAnswer,
    PresentationError,
    TimeLimitExceeded,
    RunTimeError,
    MemoryLimitExceeded,
    OutputLimitExceeded,
];

pub struct JurySubmission {
    /// Such as `accepted/sol.cpp`.
    pub name: String,
    pub source: Source,
    /// All must hold. With none, nothing is known of it.
    pub expectations: Vec<Expectation>,
}

#[derive(Clone, Default)]
pub struct Expectation {
    /// The tests that it speaks of, where not all.
    pub scope: Option<Scope>,
    /// What any test may get. Empty allows anything.
    pub permitted: Vec<Verdict>,
    /// What some test must get one of. Empty asks for nothing.
    pub required: Vec<Verdict>,
    pub score: Option<(f64, f64)>,
    /// It earns points or the grader accepts it, with less than the best score.
    pub partial: bool,
    /// Whether the runs on its tests are timed to derive the time limit.
    pub sets_time_limit: bool,
    /// Whether the required verdict, given first, excuses others after it.
    pub first_verdict_suffices: bool,
}

#[derive(Clone)]
pub enum Scope {
    /// Those whose names, or folders, match.
    Tests(GlobMatcher),
    /// Those of a subtask, which need be run only until one is rejected.
    Subtask(String),
}

pub enum Breach {
    Plain(String),
    /// The format forbids it, but problemtools does not look that far.
    Tolerated(String),
}

impl Expectation {
    /// Some test gets `required`; the others get that, `AC` or one of `also`.
    pub fn some(required: &[Verdict], also: &[Verdict]) -> Self {
        Self {
            permitted: [AC, required, also].concat(),
            required: required.to_vec(),
            ..Self::default()
        }
    }

    pub fn of_folder(folder: &str, modern: bool) -> Option<Self> {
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

    pub fn covers(&self, test: &Test) -> bool {
        match &self.scope {
            None => true,
            Some(Scope::Subtask(name)) => test.options.groups.contains(name),
            Some(Scope::Tests(pattern)) => {
                Path::new(&test.name).ancestors().any(|part| pattern.is_match(part))
            }
        }
    }

    pub fn breach(&self, outcome: &Outcome, suite: &Suite) -> Option<Breach> {
        let Some(results) = outcome.results() else {
            let must_compile = !self.required.contains(&CompileError);
            return must_compile.then(|| Breach::Plain("it does not compile".to_owned()));
        };
        let tests = || {
            results
                .judged()
                .filter(|(index, _)| self.covers(&suite.tests[*index]))
                .map(|(index, judgement)| (&suite.tests[index].name, judgement.verdict))
        };
        if let Some((name, verdict)) = tests().find(|(_, verdict)| !self.permits(*verdict)) {
            let overall = results.grade.as_ref().map_or(results.verdict(), |grade| grade.verdict);
            return Some(if self.first_verdict_suffices && self.required.contains(&overall) {
                Breach::Tolerated(format!(
                    "besides {overall} it gets {verdict} on {name}, which the format forbids and problemtools passes"
                ))
            } else {
                Breach::Plain(format!("it gets {verdict} on {name}"))
            });
        }

        let has_required = self.required.is_empty()
            || tests().any(|(_, verdict)| self.required.contains(&verdict));
        let wanted =
            Vec::from_iter(self.required.iter().map(|verdict| verdict.code())).join(" or ");
        let Some(Scope::Subtask(subtask)) = &self.scope else {
            let unmet = (!has_required).then(|| format!("no test gives it {wanted}"));
            return unmet.or_else(|| self.breach_of_score(results)).map(Breach::Plain);
        };

        // By its worst test, since a subtask may be worth no points.
        let covered = results.judged().filter(|(index, _)| self.covers(&suite.tests[*index]));
        let worst = covered
            .map(|(_, judgement)| judgement)
            .min_by(|left, right| left.share().total_cmp(&right.share()))?;
        let breach = match worst.share() {
            _ if self.required.is_empty() && !self.partial => return None,
            1.0.. => format!("it passes subtask {subtask}"),
            0.0 if self.partial => format!("it earns nothing in subtask {subtask}"),
            share if share > 0.0 && self.score.is_some() => {
                format!("it earns a part of subtask {subtask}")
            }
            _ if has_required => return None,
            // The score is the same, and which rejection comes first depends on the machine.
            _ => {
                let verdict = worst.verdict;
                return Some(Breach::Tolerated(format!(
                    "it fails subtask {subtask} by {verdict}, not {wanted}"
                )));
            }
        };
        Some(Breach::Plain(breach))
    }

    pub(crate) fn is_about_points(&self) -> bool {
        self.partial || self.score.is_some()
    }

    fn breach_of_score(&self, results: &Results) -> Option<String> {
        let Some(whole) = &results.grade else {
            return self.is_about_points().then(|| "the problem has no scores".to_owned());
        };

        let mut pending = vec![whole];
        while let Some(grade) = pending.pop() {
            if matches!(&self.scope, Some(Scope::Tests(pattern)) if !pattern.is_match(&grade.name))
            {
                pending.extend(&grade.groups);
            } else if self.partial && !grade.verdict.is_accepted() && grade.score <= 0.0 {
                return Some(format!("the grader gives it {} and no points", grade.verdict));
            } else if self.partial && grade.is_best() {
                return Some("it gets the best score".to_owned());
            } else if let Some((low, high)) = self.score
                && !(low - 1e-6..=high + 1e-6).contains(&grade.score)
            {
                let wanted = if low == high { low.to_string() } else { format!("{low} to {high}") };
                return Some(format!("it scores {}, not {wanted}", grade.score));
            }
        }
        None
    }

    pub(crate) fn permits(&self, verdict: Verdict) -> bool {
        self.permitted.is_empty() || self.permitted.contains(&verdict)
    }
}

impl JurySubmission {
    /// Whether it is meant to earn only some of the points.
    pub fn is_partial(&self) -> bool {
        let speaks_of_points = |expectation: &Expectation| {
            expectation.is_about_points() || matches!(expectation.scope, Some(Scope::Subtask(_)))
        };
        !self.must_pass() && self.expectations.iter().any(speaks_of_points)
    }

    pub fn must_pass(&self) -> bool {
        self.of_all_tests().any(|expectation| expectation.permitted == AC)
    }

    fn of_all_tests(&self) -> impl Iterator<Item = &Expectation> {
        self.expectations.iter().filter(|expectation| expectation.scope.is_none())
    }

    /// If it is filed as wrong, the verdicts of which some test must give it one.
    pub fn required_rejection(&self) -> Option<&[Verdict]> {
        let asks_for_rejection = |Expectation { partial, required, .. }: &&Expectation| {
            (*partial || !required.is_empty())
                && !required.contains(&Accepted)
                && !required.contains(&CompileError)
        };
        Some(&self.of_all_tests().find(asks_for_rejection)?.required)
    }

    /// The least and the most, if it states them.
    pub fn score(&self) -> Option<(f64, f64)> {
        self.of_all_tests().find_map(|expectation| expectation.score)
    }
}
