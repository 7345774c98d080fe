//! Giving the input validators inputs that are broken.

use std::time::{Duration, Instant};

use whorl_judge::{Case, Session, Test, TestOptions};
use whorl_package::Error;
use whorl_package::description::Format;
use whorl_spec::Spec;

use super::spoiling::{Gravity, OF_INPUTS, Spoiling};
use super::{JuryFlaw, small_tests, spread};
use crate::validators::Validators;
use crate::workbench::Workbench;

/// A validator that takes longer has not accepted the input, which is all that matters.
const PATIENCE: Duration = Duration::from_secs(3);

/// The problem's validator programs, all together.
pub(super) struct Gate<'w, 'a> {
    validators: &'w Validators<'a>,
    /// A script's start would take longer than all that it is asked.
    session: Session<'w>,
    /// Such as `the input validator v.py`.
    pub name: String,
    /// The tests that they are asked about.
    pub tests: Vec<&'w Test>,
    /// Whether the spec goes wherever they go, and so makes up for them.
    pub has_spec_beside: bool,
}

impl<'w, 'a> Gate<'w, 'a> {
    /// `None` unless there are some, and all can be run here.
    pub(super) fn of(bench: &'w Workbench<'a>) -> Result<Option<Self>, Error> {
        let problem = bench.problem();
        let validators = bench.rulebook().validators()?;
        let programs = &validators.programs;
        let is_validated =
            |test: &&Test| programs.iter().any(|one| !one.calls(&test.options).is_empty());
        let tests = Vec::from_iter(bench.own_tests()?.iter().filter(is_validated));
        if tests.is_empty() || programs.len() < problem.jury.validators.len() {
            return Ok(None);
        }

        let name = match &programs[..] {
            [only] => only.program().name().to_owned(),
            _ => "the set of input validators".to_owned(),
        };
        let has_spec_beside = problem.spec.is_some() && matches!(problem.format, Format::Plain);
        let session = validators.judge.warm_session();
        Ok(Some(Self { validators, session, name, tests, has_spec_beside }))
    }

    pub(super) fn accepts(&mut self, input: &[u8], options: &TestOptions) -> Result<bool, Error> {
        let started = Instant::now();
        let is_overdue = || started.elapsed() > PATIENCE;
        let mut case = Case::new(input, None).with_options(options);
        case.unwanted = &is_overdue;
        match self.session.admits(&self.validators.programs, &case) {
            Err(whorl_judge::Error::Jury(_)) => Ok(false),
            Err(error) if error.is_cancelled() && is_overdue() => Ok(false),
            accepts => Ok(accepts?),
        }
    }
}

pub(super) fn try_broken_inputs(
    gate: &mut Gate,
    spec: Option<&Spec>,
) -> Result<Vec<JuryFlaw>, Error> {
    let tests = small_tests(gate.tests.iter().copied());
    // Each doubt costs a run on each test, and half of them are enough to rule out chance.
    let tests = spread(&tests[..tests.len().div_ceil(2)]);
    let inputs = tests.into_iter().map(|test| Ok((test, test.input.load()?)));
    let inputs = inputs.collect::<Result<Vec<_>, Error>>()?;

    let has_spec_beside = gate.has_spec_beside;
    let try_one = |spoiling: &Spoiling| {
        let mut first_accepted = None;
        for (test, input) in &inputs {
            let Some(spoilt) = (spoiling.apply)(input) else {
                // The tests differ in this, so it is no rule of the format.
                if spoiling.gravity == Gravity::Fault {
                    return Ok(None);
                }
                continue;
            };
            let may_be_valid =
                spoilt == *input || spec.is_some_and(|spec| spec.validate(&spoilt).is_ok());
            if may_be_valid || !gate.accepts(&spoilt, &test.options)? {
                return Ok(None);
            }
            let is_fault = spoiling.gravity == Gravity::Fault && !has_spec_beside;
            first_accepted.get_or_insert_with(|| {
                JuryFlaw::accepting(&gate.name, spoiling.name, Some(test), &spoilt, is_fault)
            });
        }
        Ok(first_accepted)
    };

    let is_wanted = |spoiling: &&Spoiling| spoiling.gravity == Gravity::Fault || !has_spec_beside;
    OF_INPUTS.iter().filter(is_wanted).map(try_one).filter_map(Result::transpose).collect()
}
