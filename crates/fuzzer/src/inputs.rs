//! Where the inputs of a stress test come from.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use whorl_infer::{Example, Guess};
use whorl_judge::{Program, Session};
use whorl_spec::{Dice, Scale, Spec};

use crate::Error;

/// How many of a generator's first inputs are compared with one another.
const WATCHED_INPUTS: usize = 300;
const MAX_FIRST_CASES: usize = 10;
const MAX_FIRST_CASE_BYTES: usize = 1000;

#[derive(Debug, Clone, Copy)]
pub enum Inputs<'a> {
    Spec(&'a Spec),
    /// A function of a seed and a scale that knows where the bugs are.
    Aimed(fn(u64, Scale) -> Vec<u8>),
    /// The user's program, which gets a seed as its first argument.
    Generator(&'a Program),
    /// A guess from examples. An input that the jury's programs fail on is taken for a bad guess.
    Guess(&'a Guess),
}

/// A generator's seeds count up from a place that the run's seed picks, as in a shell loop. They are
/// positive and below 2³¹.
pub(crate) fn generator_seed(seed: u64, index: u64) -> u32 {
    const SEEDS: u64 = (1 << 31) - 1;
    ((Dice::new(seed, u64::MAX).word() % SEEDS + index % SEEDS) % SEEDS + 1) as u32
}

/// The small examples of a guess, which are its first cases.
pub(crate) fn first_cases(guess: &Guess) -> &[Example] {
    let small =
        guess.examples().partition_point(|example| example.input().len() <= MAX_FIRST_CASE_BYTES);
    &guess.examples()[..small.min(MAX_FIRST_CASES)]
}

pub(crate) fn from_generator(
    session: &mut Session,
    generator: &Program,
    seed: u32,
    spec: Option<&Spec>,
) -> Result<Vec<u8>, Error> {
    let input =
        session.generate(generator, &[seed.to_string()], None).map_err(|error| match error {
            whorl_judge::Error::Jury(cause) => Error::GeneratorFailed { seed, cause },
            other => other.into(),
        })?;
    let input = whorl_checker::normalise(input);
    match spec {
        Some(spec) => spec.tidy(&input).map_err(|cause| Error::Generator { seed, cause, input }),
        None => Ok(input),
    }
}

/// Notices a generator that keeps giving the same inputs.
#[derive(Default)]
pub(crate) struct Variety {
    hasher: RandomState,
    distinct: HashSet<u64>,
    seen: usize,
}

impl Variety {
    pub(crate) fn add(&mut self, input: &[u8]) {
        if self.seen < WATCHED_INPUTS {
            self.seen += 1;
            self.distinct.insert(self.hasher.hash_one(input));
        }
    }

    pub(crate) fn warning(&self) -> Option<String> {
        match (self.distinct.len(), self.seen) {
            (1, seen @ 5..) => Some(format!(
                "the generator ignores its seed: {seen} seeds gave the same input; seed it from its first argument"
            )),
            (distinct, seen @ 20..) if distinct * 4 <= seen => Some(format!(
                "the generator repeats itself: {seen} seeds gave only {distinct} different inputs"
            )),
            _ => None,
        }
    }
}
