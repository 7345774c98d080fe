//! Running the other right solutions on the tests, old and new. Only the reference has given the new answers.

use whorl_judge::{Case, Judgement, Program};

use crate::harness::{Harness, rejection_on, run_until_rejection};
use crate::{Dispute, Error, Findings};

impl Findings {
    /// It has no time limit, since an answer that was not checked may be wrong.
    pub(crate) fn find_disputes(&mut self, harness: &Harness) -> Result<(), Error> {
        let answers = std::mem::take(&mut self.proposed_answers);
        let inputs = self.proposals.iter().map(|test| &test.input[..]);
        let mut cases =
            Vec::from_iter(inputs.zip(&answers).map(|(input, answer)| harness.case(input, answer)));
        cases.sort_by_key(|case| case.input.len());

        let mut solutions = harness.bench.right_solutions();
        solutions.retain(|(name, _)| Some(name) != self.subject.as_ref());
        let failures = harness.bench.builder().in_parallel(&solutions, |(name, source)| {
            let program = match harness.build(name, source)? {
                Ok(program) => program,
                Err(warning) => return Ok(Err(warning)),
            };
            failure_of(harness, name, &program, &cases).map(Ok)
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
    cases: &[Case],
) -> Result<Option<Dispute>, Error> {
    let judge = harness.lone_judge()?;
    let dispute = |test: Option<String>, input: Vec<u8>, judgement: &Judgement| {
        let reason = judgement.reason.clone().unwrap_or_default();
        Dispute { name: name.to_owned(), test, input, verdict: judgement.verdict, reason }
    };

    let mut on_tests = None;
    let results = run_until_rejection(&judge, program, &harness.tests)?;
    if let Some((index, judgement)) = results.first_rejection() {
        let test = &harness.tests.tests[index];
        on_tests = Some(dispute(Some(test.name.clone()), test.input.load()?, judgement));
        if !judgement.verdict.is_overload() {
            return Ok(on_tests);
        }
    }

    for case in cases {
        if let Some(judgement) = rejection_on(&judge, program, case)? {
            return Ok(Some(dispute(None, case.input.to_vec(), &judgement)));
        }
    }
    Ok(on_tests)
}
