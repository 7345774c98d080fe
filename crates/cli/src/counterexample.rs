//! A small input that a student's program fails on, made without a look at the hidden tests.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::bail;
use whorl_fuzzer::{Budget, Failure};
use whorl_infer::{Example, Guess};
use whorl_judge::{Suite, Test};
use whorl_runner::{Key, Source};
use whorl_workflow::{Model, Workbench};

use crate::setup::{was_interrupted, working};
use crate::{stress_setup, terminal};

const MAX_BYTES: usize = 1000;
/// A hidden test may be the same input with more blanks.
const MAX_HIDDEN_BYTES: u64 = 16 * MAX_BYTES as u64;
const CASES: u64 = 2000;
const SEARCHING_TIME: Duration = Duration::from_secs(1);
const SHRINKING_TIME: Duration = Duration::from_secs(2);
/// The next is tried if a search ends at a hidden test.
const SEEDS: [u64; 3] = [90_001, 90_002, 90_003];

pub(crate) struct Searcher<'b, 'a> {
    bench: &'b Workbench<'a>,
    model: Model,
    /// Where there is no spec.
    guess: Option<Guess>,
    samples: Vec<Example>,
    /// Only to make sure that none is given away by chance.
    hidden: HashSet<Key>,
}

fn key_of(input: &[u8]) -> Key {
    let tokens = input.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    tokens.fold(Key::new("input"), Key::with_bytes)
}

impl<'b, 'a> Searcher<'b, 'a> {
    /// Says why, if there will be no such inputs.
    pub(crate) fn prepare(bench: &'b Workbench<'a>, suite: &Suite) -> Option<Self> {
        let made =
            working(bench, "preparing the search for failing inputs", |_| Self::new(bench, suite));
        let name = bench.problem().name();
        made.inspect_err(|error| {
            terminal::note(&format!("feedback on {name} has no small failing inputs: {error}"))
        })
        .ok()
    }

    fn new(bench: &'b Workbench<'a>, suite: &Suite) -> anyhow::Result<Self> {
        let (problem, rulebook) = (bench.problem(), bench.rulebook());
        if !problem.gives_answers() {
            bail!("name a right solution as `reference` in its whorl.toml");
        }
        rulebook.reference()?;
        let model = rulebook.model(None)?;
        if !model.options.files.is_empty() || !model.options.arguments.is_empty() {
            bail!("a new input would need the files or arguments of a test");
        }
        let all = suite.tests.iter().chain(bench.own_tests()?);
        let is_small = |test: &&Test| test.input.size() <= MAX_HIDDEN_BYTES;
        let visible = Vec::from_iter(bench.own_tests()?.iter().filter(|test| problem.shows(test)));
        let mut hidden = HashSet::new();
        for test in all.filter(|test| !problem.shows(test)).filter(is_small) {
            hidden.insert(key_of(&test.input.load()?));
        }
        let mut samples = Vec::new();
        for test in visible.iter().copied().filter(is_small) {
            let input = test.input.load()?;
            hidden.remove(&key_of(&input));
            samples.push(Example::new(&test.name, &input));
        }
        if visible.is_empty() && !rulebook.makes_inputs() {
            bail!("it has no `spec`, and no visible test to guess one from");
        }
        let guess = match rulebook.spec() {
            Some(_) => None,
            None if rulebook.makes_inputs() => Some(Guess::new(std::mem::take(&mut samples))),
            None => Some(rulebook.guess_from(&visible)?),
        };
        stress_setup::inputs(rulebook, guess.as_ref())?;
        Ok(Self { bench, model, guess, samples, hidden })
    }

    /// A fault of the jury costs only this input, and gets a warning.
    pub(crate) fn search(&self, source: &Source) -> anyhow::Result<Option<Failure>> {
        match self.try_search(source) {
            Err(error) if !was_interrupted() => {
                terminal::warn(format!("a search for a small failing input was given up: {error}"));
                Ok(None)
            }
            found => found,
        }
    }

    fn try_search(&self, source: &Source) -> anyhow::Result<Option<Failure>> {
        let program = self.bench.build("submission", source)?;
        let is_hidden = |input: &[u8]| self.hidden.contains(&key_of(input));
        let tester = stress_setup::tester(self.bench, &program, &self.model, self.guess.as_ref())?
            .with_samples(&self.samples)
            .avoiding(&is_hidden)
            .briefly(SHRINKING_TIME);
        let inputs = stress_setup::inputs(self.bench.rulebook(), self.guess.as_ref())?;
        let mut budget = Budget::default();
        budget.cases = Some(CASES);
        budget.time = Some(SEARCHING_TIME);
        for seed in SEEDS {
            match tester.stress(inputs, seed, budget, &|_| {})?.failure {
                Some(failure) if is_hidden(&failure.input) => {}
                found => {
                    return Ok(
                        found.filter(|own| own.input.len() <= MAX_BYTES && !own.is_intermittent)
                    );
                }
            }
        }
        Ok(None)
    }
}
