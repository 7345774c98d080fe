//! Trying the jury's own programs on spoilt outputs and inputs.
//!
//! A spoilt output may be right by chance, so accepting one counts only if it happens on every test
//! that is tried. A crash counts at once.

mod bounds;
mod checker;
mod spoiling;
mod validator;

use serde::{Deserialize, Serialize};
use whorl_judge::{Data, Suite, Test};
use whorl_package::Error;
use whorl_runner::Key;

use crate::workbench::Workbench;

/// Of the tests that a spoiling must get past, and of what one of them has in its files.
const MAX_TESTS: usize = 6;
const MAX_TEST_BYTES: u64 = 256 << 10;
const MAX_SHOWN_BYTES: usize = 1000;

/// Something that a checker, an interactor or a validator does and should not.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct JuryFlaw {
    /// Such as `the checker check.cpp`.
    pub program: String,
    /// What it was given, such as `an empty output`.
    pub given: String,
    /// How it crashed or hung. Otherwise it accepted.
    pub failure: Option<String>,
    /// The test that this was made from.
    pub test: Option<String>,
    /// The start of what it was given.
    pub text: Vec<u8>,
    /// Otherwise it is only lenient, or may be right.
    pub is_fault: bool,
}

impl JuryFlaw {
    fn accepting(
        program: &str,
        given: &str,
        test: Option<&Test>,
        text: &[u8],
        is_fault: bool,
    ) -> Self {
        Self {
            program: program.to_owned(),
            given: given.to_owned(),
            failure: None,
            test: test.map(|test| test.name.clone()),
            text: text[..text.len().min(MAX_SHOWN_BYTES)].to_vec(),
            is_fault,
        }
    }

    pub fn count_faults(flaws: &[Self]) -> usize {
        flaws.iter().filter(|flaw| flaw.is_fault).count()
    }

    /// Such as `the checker check.cpp accepts an empty output`.
    pub fn summary(&self) -> String {
        let verb = if self.failure.is_some() { "fails on" } else { "accepts" };
        format!("{} {verb} {}", self.program, self.given)
    }
}

impl Workbench<'_> {
    /// `suite` is sealed. With `reuse`, programs that were found sound are not tried again.
    pub(crate) fn try_jury(&self, suite: &Suite, reuse: bool) -> Result<Vec<JuryFlaw>, Error> {
        let rulebook = self.rulebook();
        let statement = bounds::statement_of(self.problem())?;
        let key = Key::of_this_build("jury's flaws")
            .with(&(suite.key()?, self.builder().rules()?.key(), &rulebook.validators()?.programs))
            .with(&(rulebook.spec().map(|spec| &spec.text), &statement));
        let cache = self.builder().runner.cache();
        let known = cache.note(key).and_then(|note| postcard::from_bytes(&note).ok());
        if let Some(flaws) = known.filter(|_| reuse) {
            return Ok(flaws);
        }

        let mut flaws = checker::try_common_slips(self)?;
        if let Some(mut gate) = validator::Gate::of(self)? {
            let spec = rulebook.spec();
            flaws.extend(validator::try_broken_inputs(&mut gate, spec)?);
            flaws.extend(bounds::try_past_bounds(&mut gate, spec, statement.as_deref())?);
        }
        if JuryFlaw::count_faults(&flaws) == 0 {
            cache.set_note(key, &postcard::to_stdvec(&flaws).unwrap_or_default())?;
        }
        Ok(flaws)
    }
}

fn size_of(test: &Test) -> u64 {
    test.input.size() + test.answer.as_ref().map_or(0, Data::size)
}

/// The smallest first. There is one even if all are large.
fn small_tests<'t>(tests: impl IntoIterator<Item = &'t Test>) -> Vec<&'t Test> {
    let mut tests = Vec::from_iter(tests);
    tests.sort_by_cached_key(|test| size_of(test));
    let small = tests.partition_point(|test| size_of(test) <= MAX_TEST_BYTES);
    tests.truncate(small.max(1));
    tests
}

/// A few of them from the first to the last.
fn spread<T: Copy>(all: &[T]) -> Vec<T> {
    let count = all.len().min(MAX_TESTS);
    (0..count).map(|place| all[place * (all.len() - 1) / (count - 1).max(1)]).collect()
}
