//! Checking a package against itself.

use whorl_judge::{Coverage, Outcome, in_parallel};

use crate::expectation::Filed;
use crate::{Batch, Entry, Error, Step, Workbench};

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

impl Workbench<'_> {
    /// Validates every input, and judges every submission against its folder or tag.
    ///
    /// Unless `all` is set, a submission stops at its first TLE, and under scoring each group stops
    /// at its first rejection.
    pub fn verify(
        &self,
        all: bool,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Verification, Error> {
        let (suite, validators) = (self.suite()?, self.validators()?);
        let objections = in_parallel(self.jobs, suite.tests.len(), |index| {
            let test = &suite.tests[index];
            progress(&test.name);
            Ok(validators
                .objection(&test.input.load()?, &test.options)?
                .map(|objection| (test.name.clone(), objection)))
        });
        let invalid_inputs =
            objections.into_iter().filter_map(Result::transpose).collect::<Result<_, Error>>()?;

        let mut filed: Vec<_> = self.problem.submissions.iter().collect();
        filed.sort_by_key(|filed| !filed.must_pass());
        let runnable: Vec<_> =
            filed.iter().filter(|filed| !filed.expectations.is_empty()).collect();
        if runnable.is_empty() && !filed.is_empty() {
            let advice =
                format!("`{}` lies in no folder such as accepted/ or wrong_answer/", filed[0].name);
            return Err(self.problem.lacks("submission of which anything is expected", advice));
        }
        // Compiles on all cores; what fails here fails again below, where it is reported.
        in_parallel(self.jobs, runnable.len(), |index| {
            progress(&runnable[index].name);
            self.build("submission", &runnable[index].source).is_ok()
        });
        let submissions = filed
            .into_iter()
            .map(|filed| self.check(filed, all, progress))
            .collect::<Result<_, _>>()?;
        Ok(Verification { validated: !validators.is_empty(), invalid_inputs, submissions })
    }

    fn check(
        &self,
        filed: &Filed,
        all: bool,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Checked, Error> {
        let suite = self.suite()?;
        let path = match &self.problem.unpacked {
            Some(unpacked) => crate::files::relative(&unpacked.root, &filed.source.path),
            None => filed.source.path.display().to_string(),
        };
        let entry = Entry { name: filed.name.clone(), path, source: filed.source.clone() };
        let coverage =
            if all || filed.expectations.iter().any(|expectation| expectation.scope.is_some()) {
                Coverage::All
            } else if suite.scoring.is_some() {
                Coverage::UntilRejection
            } else {
                Coverage::UntilTimeout
            };
        let mut outcome = Err("nothing is expected of its folder or tag".to_owned());
        if !filed.expectations.is_empty() {
            self.judge_all(
                std::slice::from_ref(&entry),
                Batch { coverage, ..Batch::default() },
                &|_: Step| progress(&filed.name),
                |_, judged| {
                    outcome = match judged.outcome {
                        Err(error) if error.is_missing_language() => Err(why_not_run(&error)),
                        other => Ok(other?),
                    };
                    Ok::<_, Error>(())
                },
            )?;
        }
        let breach = outcome.as_ref().ok().and_then(|outcome| {
            filed.expectations.iter().find_map(|expectation| expectation.breach(outcome, suite))
        });
        Ok(Checked { entry, outcome, breach })
    }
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
