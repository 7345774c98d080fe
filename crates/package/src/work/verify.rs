//! Checking a package against itself.

use whorl_judge::{Coverage, Outcome, in_parallel};

use super::batch::{self, Batch, Entry, Step};
use super::workbench::Workbench;
use crate::description::{Breach, Filed};
use crate::{Error, files};

/// What [`Workbench::verify`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Verification {
    /// Whether there was a spec or a validator to check the inputs with.
    pub validated: bool,
    /// The names of the tests whose inputs are not valid, each with the reason.
    pub invalid_inputs: Vec<(String, String)>,
    /// The package's submissions.
    pub submissions: Vec<Checked>,
}

/// One submission against what the package expects of it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The submission.
    pub entry: Entry,
    /// Its outcome, or why it was not run.
    pub outcome: Result<Outcome, String>,
    /// How the outcome differs from what is expected, if it does.
    pub breach: Option<String>,
}

impl Verification {
    /// Whether every input is valid and every submission that was run did as expected.
    pub fn is_ok(&self) -> bool {
        self.invalid_inputs.is_empty()
            && self.submissions.iter().all(|checked| checked.breach.is_none())
    }
}

pub(super) fn verify(
    bench: &Workbench,
    all: bool,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Verification, Error> {
    let problem = bench.problem();
    let (suite, validators) = (bench.suite()?, bench.rulebook().validators()?);
    bench.builder().warn(problem.unverified.iter().cloned());
    let objections = in_parallel(bench.jobs(), suite.tests.len(), |index| {
        let test = &suite.tests[index];
        progress(&test.name);
        let objection = validators.objection(&test.input.load()?, &test.options);
        let objection = objection.map_err(|error| error.on_test(&test.name))?;
        Ok(objection.map(|objection| (test.name.clone(), objection)))
    });
    let invalid_inputs =
        objections.into_iter().filter_map(Result::transpose).collect::<Result<_, Error>>()?;

    let mut filed: Vec<_> = problem.submissions.iter().collect();
    filed.sort_by_key(|filed| !filed.must_pass());
    let runnable: Vec<_> = filed.iter().filter(|filed| !filed.expectations.is_empty()).collect();
    if runnable.is_empty() && !filed.is_empty() {
        let advice =
            format!("`{}` lies in no folder such as accepted/ or wrong_answer/", filed[0].name);
        return Err(problem.lacks("submission of which anything is expected", advice));
    }
    // Compiles on all cores; what fails here fails again below, where it is reported.
    in_parallel(bench.jobs(), runnable.len(), |index| {
        progress(&runnable[index].name);
        bench.build("submission", &runnable[index].source).is_ok()
    });
    let submissions = filed
        .into_iter()
        .map(|filed| check(bench, filed, all, progress))
        .collect::<Result<_, _>>()?;
    Ok(Verification { validated: !validators.is_empty(), invalid_inputs, submissions })
}

fn check(
    bench: &Workbench,
    filed: &Filed,
    all: bool,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Checked, Error> {
    let suite = bench.suite()?;
    let path = match &bench.problem().unpacked {
        Some(unpacked) => files::relative(&unpacked.root, &filed.source.path),
        None => filed.source.path.display().to_string(),
    };
    let entry = Entry { name: filed.name.clone(), path, source: filed.source.clone() };
    let has_scopes = filed.expectations.iter().any(|expectation| expectation.scope.is_some());
    let coverage = if all || has_scopes {
        Coverage::All
    } else if suite.scoring.is_some() {
        Coverage::UntilRejection
    } else {
        Coverage::UntilTimeout
    };
    let mut outcome = Err("nothing is expected of its folder or tag".to_owned());
    if !filed.expectations.is_empty() {
        let batch = Batch { coverage, ..Batch::default() };
        let show = |_: Step| progress(&filed.name);
        batch::judge_all(bench, std::slice::from_ref(&entry), batch, &show, |_, judged| {
            outcome = match judged.outcome {
                Err(error) if error.is_missing_language() => Err(why_not_run(&error)),
                other => Ok(other?),
            };
            Ok::<_, Error>(())
        })?;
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
    Ok(Checked { entry, outcome, breach })
}

fn why_not_run(error: &Error) -> String {
    match error {
        Error::Judge(whorl_judge::Error::Runner(whorl_runner::Error::MissingTool {
            tool,
            problem,
            ..
        })) => format!("`{tool}` {problem}"),
        _ => "its language is not known".to_owned(),
    }
}
