//! Holding a package's validators to its invalid inputs, and to its valid and invalid outputs.

use whorl_judge::{Case, Program};
use whorl_package::Error;
use whorl_package::read::{self, Expected, ValidatorTest};

use crate::rulebook::Rulebook;

/// How many such tests were tried, and the names of those that went wrong with the reasons.
pub(crate) fn check(rulebook: &Rulebook) -> Result<(usize, Vec<(String, String)>), Error> {
    let builder = &rulebook.builder;
    let mut tests = read::validator_tests(builder.problem)?;
    let count = tests.len();
    if builder.problem.needs_no_answers() {
        tests.retain(|test| test.expected == Expected::InvalidInput);
    }
    if tests.len() < count {
        let warning =
            "valid and invalid outputs are not checked, since one output is not all that is judged";
        builder.warn([warning.to_owned()]);
    }

    let complaints = builder.in_parallel(&tests, |test| {
        let name = &test.test.name;
        let complaint = complaint(rulebook, test).map_err(|error| error.on_test(name))?;
        Ok(complaint.map(|reason| (name.clone(), reason)))
    });
    let complaints = complaints.into_iter().filter_map(Result::transpose);
    Ok((tests.len(), complaints.collect::<Result<_, Error>>()?))
}

fn complaint(rulebook: &Rulebook, validator_test: &ValidatorTest) -> Result<Option<String>, Error> {
    let test = &validator_test.test;
    let validators = rulebook.validators()?;
    if validator_test.expected == Expected::InvalidInput {
        // A carriage return may be just what is wrong with it.
        if validators.objection(&test.input.load_raw()?, &test.options)?.is_some() {
            return Ok(None);
        }
        if validators.programs.len() == rulebook.builder.problem.jury.validators.len() {
            return Ok(Some("no input validator rejects it".to_owned()));
        }
        rulebook.builder.warn([format!("no input validator that runs here rejects {}", test.name)]);
        return Ok(None);
    }

    let input = test.input.load()?;
    if let Some(objection) = validators.objection(&input, &test.options)? {
        return Ok(Some(format!("its input must be valid, but {objection}")));
    }

    let (Some(answer), Some(output)) = (&test.answer, &validator_test.output) else {
        return Ok(Some("it needs both an .ans and an .out file".to_owned()));
    };
    let answer = answer.load_raw()?;
    let output = output.load()?;
    let printer = Program::function(&test.name, move |_, _| Ok(output.clone()));
    let case = Case::new(&input, Some(&answer)).with_options(&test.options);
    let judgement = rulebook.untimed_judge()?.session().evaluate(&printer, &case)?;
    Ok(match (validator_test.expected, judgement.verdict.is_accepted()) {
        (Expected::InvalidOutput, true) => Some("its output is accepted".to_owned()),
        (Expected::ValidOutput, false) => {
            Some(format!("its output is rejected: {}", judgement.reason.unwrap_or_default()))
        }
        _ => None,
    })
}
