//! Checking a package against itself.

use std::time::Instant;

use whorl_judge::{Coverage, Suite};
use whorl_package::description::{Breach, Expectation, JurySubmission, Scope};
use whorl_package::{Error, Problem, files};

use crate::batch::Entry;
use crate::checked::Checked;
use crate::jury_trial::JuryFlaw;
use crate::margins::{LimitAdvice, Stopwatch};
use crate::preparation::Preparation;
use crate::workbench::Workbench;
use crate::{golden, validator_tests};

#[derive(Clone, Copy)]
pub struct Verifying {
    /// Whether every test is run, also after a TLE and after a scored group has failed.
    pub all: bool,
    /// Whether earlier results are used where programs, tests and rules are unchanged.
    pub reuse: bool,
}

pub struct Verification {
    /// Whether there was a spec or a validator to check the inputs with.
    pub validated: bool,
    /// The names of the tests whose inputs are not valid, each with the reason.
    pub invalid_inputs: Vec<(String, String)>,
    pub submissions: Vec<Checked>,
    /// How many tests of the validators there are, such as those of `data/invalid_input`.
    pub validator_tests: usize,
    /// The names of those that the validators get wrong, each with the reason.
    pub failed_validator_tests: Vec<(String, String)>,
    pub jury_flaws: Vec<JuryFlaw>,
    /// Absent where no submission that must keep the time limit was run.
    pub time_limit: Option<LimitAdvice>,
}

impl Verification {
    pub fn is_ok(&self) -> bool {
        self.has_run_a_solution() && self.has_no_failure()
    }

    /// Without one, nothing has shown that the answers are right.
    pub fn has_run_a_solution(&self) -> bool {
        self.submissions.iter().any(|checked| checked.outcome.is_ok())
    }

    pub fn has_no_failure(&self) -> bool {
        self.invalid_inputs.is_empty()
            && self.failed_validator_tests.is_empty()
            && JuryFlaw::count_faults(&self.jury_flaws) == 0
            && self.submissions.iter().all(|checked| checked.breach.is_none())
    }
}

impl Workbench<'_> {
    /// Validates every input, tries the jury's programs on spoilt texts, and judges every submission against its folder or tag.
    ///
    /// Unless [`Verifying::all`] is set, a submission stops at its first TLE, and under scoring each group stops
    /// at its first rejection.
    pub fn verify(
        &self,
        verifying: Verifying,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Verification, Error> {
        let problem = self.problem();
        let builder = self.builder();
        let reuse = verifying.reuse;
        let suite = &self.suite()?.sealed()?;
        builder
            .warn(problem.passed_over.unverified.iter().chain(&problem.listing.warnings).cloned());
        let reference = unfiled_reference(problem);
        let mut filed: Vec<_> = problem.submissions.iter().chain(&reference).collect();
        filed.sort_by_key(|filed| !filed.must_pass());

        let runnable: Vec<_> =
            filed.iter().filter(|filed| !filed.expectations.is_empty()).collect();
        if runnable.is_empty() && !filed.is_empty() {
            let advice =
                format!("`{}` lies in no folder such as accepted/ or wrong_answer/", filed[0].name);
            return Err(problem.lacks("submission of which anything is expected", advice));
        }

        let sources = Vec::from_iter(runnable.iter().map(|filed| &filed.source));
        let invalid_inputs = Preparation { bench: self, suite, reuse, progress }.run(&sources)?;
        builder.warn(golden::stale_input(self)?);

        let validated = !self.rulebook().validators()?.is_empty();
        let (validator_tests, failed_validator_tests) = validator_tests::check(self.rulebook())?;
        progress("the jury's programs");
        let started = Instant::now();
        let jury_flaws = self.try_jury(suite, reuse)?;
        tracing::debug!(took = ?started.elapsed(), "tried the jury's programs");
        progress("the time limit");
        let limit = self.judge()?.rules().limits.cpu;

        let mut submissions = Vec::new();
        for filed in filed {
            let checked = check(self, suite, filed, verifying, progress)?;
            builder.warn(only_saved_cases_fail(self, filed, &checked)?);
            submissions.push((filed, checked));
        }

        progress("the margins of the time limit");
        let time_limit = Stopwatch { bench: self, suite, limit, reuse }.advise(&mut submissions)?;
        Ok(Verification {
            validated,
            invalid_inputs,
            submissions: submissions.into_iter().map(|(_, checked)| checked).collect(),
            validator_tests,
            failed_validator_tests,
            jury_flaws,
            time_limit,
        })
    }
}

/// Where `submissions/` has no right solution, the reference stands in for one.
fn unfiled_reference(problem: &Problem) -> Option<JurySubmission> {
    let reference = problem.jury.reference_source()?;
    if problem.submissions.iter().any(JurySubmission::must_pass) {
        return None;
    }
    Some(JurySubmission {
        name: files::relative(&problem.root, &reference.path),
        source: reference.clone(),
        expectations: vec![Expectation::some(&[], &[])],
    })
}

/// A warning, since the problem's own tests would let the submission pass.
fn only_saved_cases_fail(
    bench: &Workbench,
    filed: &JurySubmission,
    checked: &Checked,
) -> Result<Option<String>, Error> {
    let first_rejected = checked.results().and_then(|results| results.first_rejected);
    let Some(index) = first_rejected else { return Ok(None) };
    let name = &bench.suite()?.tests[index].name;
    if filed.must_pass() || bench.own_tests()?.iter().any(|test| test.name == *name) {
        return Ok(None);
    }
    Ok(Some(format!(
        "only the saved case {name} rejects {}, and no other judge reads saved cases; `whorl audit --fix` makes tests of them",
        filed.name
    )))
}

fn check(
    bench: &Workbench,
    suite: &Suite,
    filed: &JurySubmission,
    Verifying { all, reuse }: Verifying,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Checked, Error> {
    let path = match &bench.problem().unpacked {
        Some(unpacked) => files::relative(&unpacked.root, &filed.source.path),
        None => filed.source.path.display().to_string(),
    };
    let entry = Entry { name: filed.name.clone(), path, source: filed.source.clone() };
    let has_scopes = (filed.expectations.iter())
        .any(|expectation| matches!(expectation.scope, Some(Scope::Tests(_))));
    let coverage = if all || has_scopes {
        Coverage::All
    } else if suite.scoring.is_some() {
        Coverage::UntilRejection
    } else {
        Coverage::UntilTimeout
    };

    let mut outcome = Err("nothing is expected of its folder or tag".to_owned());
    let mut reused = false;
    if !filed.expectations.is_empty() {
        let judged = bench.judge_one(suite, &entry, coverage, reuse, &|_| progress(&filed.name))?;
        reused = judged.reused;
        outcome = match judged.outcome {
            Err(error) if error.is_missing_language() => Err(why_not_run(&error)),
            other => Ok(other?),
        };
    }

    let mut breach = None;
    for expectation in &filed.expectations {
        match outcome.as_ref().ok().and_then(|outcome| expectation.breach(outcome, suite)) {
            Some(Breach::Plain(reason)) => breach = breach.or(Some(reason)),
            Some(Breach::Tolerated(reason)) => {
                bench.builder().warn([format!("{}: {reason}", filed.name)])
            }
            None => {}
        }
    }

    let grade = outcome.as_ref().ok().and_then(|outcome| outcome.results()?.grade.as_ref());
    if let Some(grade) = grade
        && filed.must_pass()
        && breach.is_none()
        && grade.maximum.is_finite()
        && !grade.is_best()
    {
        bench.builder().warn([format!(
            "{} passes every test, and scores {} where the best is {}",
            filed.name, grade.score, grade.maximum
        )]);
    }
    Ok(Checked { entry, outcome, breach, reused, peak: None })
}

fn why_not_run(error: &Error) -> String {
    use whorl_runner::Error::MissingTool;
    match error {
        Error::Judge(whorl_judge::Error::Runner(MissingTool { tool, problem, .. })) => {
            format!("`{tool}` {problem}")
        }
        Error::NoGrader { .. } => error.to_string(),
        _ => "its language is not known".to_owned(),
    }
}
