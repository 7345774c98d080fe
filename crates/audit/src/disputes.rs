//! Running the other right solutions on the tests, old and new. Only the reference has given the new answers.

use whorl_judge::{Judge, Judgement, Program, in_parallel};

use crate::harness::{Harness, run_until_rejection};
use crate::{Dispute, Error, Findings, Witness};

impl Findings {
    /// It has no time limit, since an answer that was not checked may be wrong.
    pub(crate) fn find_disputes(&mut self, harness: &Harness) -> Result<(), Error> {
        let mut inputs = std::mem::take(&mut self.proposed);
        inputs.sort_by_key(|witness| witness.input.len());
        // What excuses a mutant of a slow subject excuses no other solution.
        inputs.iter_mut().for_each(|witness| witness.is_too_much_for_subject = false);

        let mut solutions = harness.bench.right_solutions();
        solutions.retain(|(name, _)| Some(name) != self.subject.as_ref());
        let failures = in_parallel(harness.bench.builder().jobs, solutions.len(), |index| {
            let (name, source) = &solutions[index];
            let program = match harness.build(name, source)? {
                Ok(program) => program,
                Err(warning) => return Ok(Err(warning)),
            };
            failure_of(harness, name, &program, &inputs).map(Ok)
        });
        for failure in failures {
            match failure? {
                Err(warning) => self.warn(warning),
                Ok(Some(rejection)) if rejection.verdict.is_overload() => self.warn(format!(
                    "{} gets {} on {}, so `whorl verify` will fail",
                    rejection.name,
                    rejection.verdict,
                    rejection.place()
                )),
                Ok(dispute) => self.disputes.extend(dispute),
            }
        }
        Ok(())
    }
}

/// A wrong answer goes before a limit that is exceeded.
fn failure_of(
    harness: &Harness,
    name: &str,
    program: &Program,
    inputs: &[Witness],
) -> Result<Option<Dispute>, Error> {
    let judge = harness.lone_judge()?;
    let on_tests = failure_on_tests(harness, &judge, name, program)?;
    if on_tests.as_ref().is_some_and(|rejection| !rejection.verdict.is_overload()) {
        return Ok(on_tests);
    }
    for witness in inputs {
        if let Some(judgement) = harness.rejection(&judge, program, witness)? {
            return Ok(Some(dispute(name, None, witness.input.clone(), &judgement)));
        }
    }
    Ok(on_tests)
}

fn failure_on_tests(
    harness: &Harness,
    judge: &Judge,
    name: &str,
    program: &Program,
) -> Result<Option<Dispute>, Error> {
    let results = run_until_rejection(judge, program, &harness.tests)?;
    let Some((index, judgement)) = results.first_rejection() else { return Ok(None) };
    let test = &harness.tests.tests[index];
    Ok(Some(dispute(name, Some(test.name.clone()), test.input.load()?, judgement)))
}

fn dispute(name: &str, test: Option<String>, input: Vec<u8>, judgement: &Judgement) -> Dispute {
    let verdict = judgement.verdict;
    let reason = judgement.reason.clone().unwrap_or_default();
    Dispute { name: name.to_owned(), test, input, verdict, reason }
}
